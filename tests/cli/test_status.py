import sys
import time
from pathlib import Path

import pytest
from rich.cells import cell_len

from hotstove.base.text import printable
from hotstove.clients import history
from hotstove.features.outcomes import runs
from hotstove.learning.processing import process_events
from tests.features.web import story
from tests.support import Transcript

NOTE = "---\nkind: research-finding\ntopic: Keys\nconfidence: weak\n---\n" + "".join(
    f"## {name}\nSomething.\n" for name in ("FINDINGS", "INFERENCES", "GAPS", "RECOMMENDATION")
)


def screen(cli, *arguments):
    return cli("status", *arguments, env={"COLUMNS": "80"}).stdout


def test_with_no_data_it_says_what_to_do_next_and_writes_nothing(cli, home):
    shown = screen(cli)
    assert "Nothing has been learned here yet." in shown
    assert "hotstove install  registers" in shown and "hotstove learn" in shown
    assert not (home / ".local/state").exists()
    cli("install")
    assert "hotstove install" not in screen(cli)


def test_it_counts_what_happened(cli, store):
    story.run_python(store, 3, told=False, right=False)
    story.run_python(store, 2, told=False, right=False)
    story.run_python(store, 1, told=True, right=True)
    story.run_python(store, 0, told=True, right=False)
    story.correct(store, story.CORRECTIONS[0])
    cli("knowledge", "add", "--source", "research", "--slug", "keys", input=NOTE)
    cli("probe", "How are releases signed?", code=1)
    for success in (True, True, True, False):
        runs.record(store, "reviewer", success, time.time())

    status = cli("status", "--json").json
    [mistake] = status["top_mistakes"]
    assert mistake["lesson"] == "`python` is not found here; use `python3`."
    assert [mistake[name] for name in ("occurrences", "delivered", "held", "ignored")] == [3, 2, 1, 1]
    assert status["lessons"] == {"total": 1, "proven": 0, "established": 1, "tentative": 0}
    assert [week["repeats"] for week in status["weeks"]] == [0, 1, 0, 1]
    assert (status["observations"]["total"], status["observations"]["last_24_hours"]) == (5, 2)
    assert status["next_steps"] == []
    shown = " ".join(screen(cli).split())
    for expected in (
        "1 finding waiting",
        ": 0 1 0 1 ",
        "use `python3`. 3 2 1 1",
        "Research 1 note",
        "reviewer: 4 runs, 75% success",
        "1 unanswered: How are releases signed?",
        "The hooks are not registered.",
    ):
        assert expected in shown


def test_a_busy_project_fits_one_screen(cli, store, add):
    story.play(store, time.time())
    for number in range(20):
        runs.record(store, f"{'役割' * 28}{number}", True, time.time())
        cli("probe", f"question{number} " + "長い質問" * 60, code=1)
    add("Keep it.")
    with Path(store.folder.file("lessons.md")).open("a") as file:
        file.write("\n## typo\n- lesson: Unfinished.\n- on: never\n")
    shown = screen(cli)
    assert "falling" in shown and "Notice" in shown and "more roles" in shown
    assert len(shown.splitlines()) < 24
    assert max(map(cell_len, shown.splitlines())) <= 80


def test_a_long_lesson_keeps_its_remedy(cli, store):
    error = "bash: line 1: docker-compose: command not found"
    session = Transcript(store.project.root).prompt("Start it.").bash("docker-compose up -d", error, 127)
    process_events(
        store, list(history.events(str(session.bash("docker compose up -d").path))), time.time(), live=True
    )
    assert "\n  compose`.\n" in screen(cli)


def test_a_profile_narrows_it(cli, store, add):
    add("Before the profile.")
    runs.record(store, "builder", True, time.time())
    cli("profile", "create", "release", "--purpose", "Ship.", "--role", "tagger")
    cli("profile", "promote", "release")
    cli("profile", "use", "release")
    add("Under the profile.")
    runs.record(store, "tagger", True, time.time())

    whole, narrowed = cli("status", "--json").json, cli("status", "--json", "--profile", " Release").json
    assert (whole["profile"], whole["lessons"]["total"], len(whole["outcomes"])) == ("release", 2, 2)
    assert (narrowed["lessons"]["total"], [each["role"] for each in narrowed["outcomes"]]) == (1, ["tagger"])
    assert "profile: release" in screen(cli)
    assert "There is no profile 'relaese'" in cli("status", "--profile", "relaese", code=1).stderr


def test_it_shows_the_hooks_health(cli, hook):
    cli("install")
    assert "registered; none has run yet" in screen(cli)
    hook("SessionStart", source="startup")
    assert "healthy; last ran" in screen(cli)
    hook("Stop", raw=b"not json", faulty=True)
    assert "hotstove doctor" in " ".join(screen(cli).split())
    cli("config", "set", "learn.enabled", "false")
    assert "switched off" in screen(cli)


def test_stored_text_is_neither_markup_nor_control(cli, store):
    hostile = "[bold]a[/] :smile: \x1b[2J\x9b31m\x07\u202e"
    store.history.write("INSERT INTO gaps VALUES ('topic', ?, 1, 0)", hostile)
    store.history.put("profile", hostile)
    shown = screen(cli)
    assert shown.count("[bold]a[/] :smile:") == 2
    assert shown == printable(shown)
    assert cli("status", "--json").stdout.isascii()


def test_html_is_written_unless_it_is_a_dry_run(cli, add, project):
    add("Keep prices in cents.")
    assert cli("status", "--html", "page.html", "--dry-run", "--json").json["dry_run"]
    assert not (project / "page.html").exists()
    cli("status", "--html", "page.html")
    assert "Keep prices in cents." in (project / "page.html").read_text()
    assert cli("status", "--html", "-").stdout.lstrip().startswith("<!doctype html>")
    assert "absent/page.html" in cli("status", "--html", "absent/page.html", code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "module"),
    [(["status", "--html", "page.html"], "jinja2"), (["serve", "--port", "0"], "uvicorn"), (["mcp"], "mcp")],
)
def test_a_missing_extra_gives_the_command_that_installs_it(cli, monkeypatch, arguments, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert module in cli(*arguments, code=1).stderr.partition("-m pip install")[2]
