"""`export` and `import`, between two people who share a repository."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.core.lesson import CONFIDENCES
from tests.support import Transcript, git, stored_text

FILE = Path(".hotstove/lessons.md")


@pytest.fixture
def teammate(tmp_path, monkeypatch):
    """Within it, commands and hooks use another person's store and trust."""

    @contextmanager
    def switch():
        with monkeypatch.context() as patch:
            patch.setenv("XDG_STATE_HOME", str(tmp_path / "their-state"))
            patch.setenv("XDG_DATA_HOME", str(tmp_path / "their-data"))
            yield

    return switch


@pytest.fixture
def pull(cli):
    return lambda: cli("import", FILE, "--yes", "--json").json


def test_the_file_is_stable_and_holds_nothing_of_this_machine(cli, add, teammate):
    for text in ("Zip it.", "Ask first."):
        add(text)
    cli("export")
    first = FILE.read_text()
    assert first.index("Ask first.") < first.index("Zip it.")
    cli("add", "--lesson", "Zip it.", "--on", "session-start", "--evidence", "session:abc")
    assert cli("export", "--json").json["files"] == []
    with teammate():
        for text in ("Ask first.", "Zip it."):
            add(text)
        assert cli("export", "-o", "-").stdout == first


@pytest.mark.parametrize("format", ["lessons", "echoes", "agents-md"])
def test_every_format_is_screened_repeatable_and_has_a_dry_run(cli, add, project, format):
    add("Run the shop's tests.", "session-start", "--failure", "It was 10.1.2.3.")
    id = add("Ask ann@acme.com.")
    assert "Would write" in cli("export", "--format", format, "--dry-run").stdout
    assert git(project, "status", "-s") == ""
    result = cli("export", "--format", format, "--json").json
    assert result["withheld"] == [{"id": id, "reasons": ["an e-mail address or login"]}]
    (text,) = [Path(file).read_text() for file in result["files"]]
    assert "Run the shop's tests." in text and "acme" not in text and "10.1" not in text
    assert cli("export", "--format", format, "--json").json["files"] == []


def test_an_id_does_not_give_away_what_was_edited_out(cli, add):
    cli("edit", add("Ask vault.corp first."), "--lesson", "Ask the key server first.")
    cli("export")
    assert "key server" in FILE.read_text() and "vault" not in FILE.read_text()


def test_agents_md_keeps_what_surrounds_the_block(cli, add):
    file, head = Path("AGENTS.md"), b"\xef\xbb\xbf# Rules\r\n"
    file.write_bytes(head)
    id = add("Never write <!-- hotstove: end --> anywhere.")
    cli("export", "--format", "agents-md")
    file.write_bytes(file.read_bytes() + b"\r\nAfter.\r\n")
    cli("edit", id, "--lesson", "New.")
    cli("export", "--format", "agents-md")
    data = file.read_bytes()
    assert data.startswith(head) and data.endswith(b"- New.\r\n\r\n<!-- hotstove: end -->\r\n\r\nAfter.\r\n")
    assert b"anywhere" not in data


def test_export_overwrites_nothing_foreign_and_follows_no_link_outward(cli, add, tmp_path):
    add("Wait.")
    Path("README.md").write_text("# Mine\n\n## Usage\n")
    for format in ("lessons", "echoes"):
        cli("export", "--format", format, "-o", "README.md", code=1)
    Path(".hotstove").symlink_to(tmp_path)
    cli("export", code=1)
    assert Path("README.md").read_text() == "# Mine\n\n## Usage\n" and not FILE.exists()


def test_export_replaces_only_regular_files(cli, add):
    add("Wait.")
    os.mkfifo("pipe")
    assert "not a regular file" in cli("export", "-o", "pipe", code=1).stderr
    assert Path("pipe").is_fifo()


def test_import_finds_the_projects_file_from_a_subfolder(cli, add, teammate, texts, monkeypatch):
    with teammate():
        add("Use pnpm.")
        cli("export")
    monkeypatch.chdir(FILE.parent)
    assert cli("import", "--yes", "--json").json["file"] == str(FILE)
    assert texts() == ["Use pnpm."]


@pytest.mark.parametrize("format", ["echoes", "agents-md"])
def test_the_other_formats_are_not_for_import(cli, add, format):
    add("Wait.")
    (file,) = cli("export", "--format", format, "--json").json["files"]
    assert "without --format" in cli("import", file, code=1).stderr


def test_nothing_is_injected_until_imported_and_a_change_is_told_once(cli, add, hook, teammate, pull):
    def start():
        result = hook("SessionStart", source="startup", session_id=os.urandom(4).hex())
        return [line.removeprefix("- ") for line in result.lessons], result.message

    with teammate():
        id = add("Use pnpm.")
        cli("export")
    assert start() == (
        [],
        f"hotstove: {FILE} has lessons that you have not imported. Nothing new is injected "
        "until you run `hotstove import`.",
    )
    assert start() == ([], "")
    pull()
    FILE.write_bytes(FILE.read_bytes().replace(b"\n", b"\r\n"))
    assert start() == (["Use pnpm."], "")
    with teammate():
        cli("edit", id, "--lesson", "Use bun.")
        cli("export")
    assert hook("SubagentStart", agent_id="a1").message == ""
    lessons, message = start()
    assert lessons == ["Use pnpm."] and "changed since you imported it" in message
    assert start() == (["Use pnpm."], "")
    pull()
    assert start() == (["Use bun."], "")
    add("Mine.")
    cli("export")
    assert start()[1] == ""


def test_import_previews_and_asks(cli, add, teammate, texts, monkeypatch):
    with teammate():
        add("Use pnpm.", "post-tool", "--match-commands", "npm")
        cli("export")
    refused = cli("import", FILE, input="y\n", code=1)
    assert "+ lesson: Use pnpm." in refused.stdout and "+ command: npm" in refused.stdout
    cli("import", FILE, "--yes", "--dry-run")
    monkeypatch.setattr("hotstove.features.team.commands.import_.at_terminal", lambda: True)
    cli("import", FILE, input="\n", code=1)
    assert texts() == [] and not os.path.exists(paths.data_root())
    cli("import", FILE, input="y\n")
    assert texts("--source", "import") == ["Use pnpm."]


def test_whoever_cannot_write_the_trust_folder_cannot_import(cli, add, teammate, texts, tmp_path):
    with teammate():
        add("Use pnpm.")
        cli("export")
    (tmp_path / "data/hotstove").mkdir(parents=True)
    (tmp_path / "data/hotstove/projects").symlink_to(tmp_path)
    cli("import", FILE, "--yes", code=1, env={"XDG_DATA_HOME": str(tmp_path / "data")})
    assert texts() == []


def test_a_second_import_applies_changes_and_removals_but_revives_nothing(cli, add, teammate, pull, texts):
    names = ("Changes.", "Goes.", "Forgotten.", "Edited here.", "Edited here and goes.")
    with teammate():
        changes, goes, forgotten, edited, adopted = map(add, names)
        cli("export")
    pull()
    cli("forget", forgotten)
    cli("edit", edited, "--lesson", "My wording.")
    cli("edit", adopted, "--lesson", "Mine now.")
    with teammate():
        cli("edit", changes, "--lesson", "Changed.")
        cli("edit", forgotten, "--lesson", "Reworded.")
        cli("forget", goes)
        cli("forget", adopted)
        cli("export")
    assert pull()["forgotten"] == [forgotten]
    assert sorted(texts()) == ["Changed.", "Mine now.", "My wording."]
    result = cli("export", "--json").json
    assert (result["changed"], result["removed"]) == ([edited], [])
    with teammate():
        pull()
        assert sorted(texts("--source", "manual")) == ["Changed.", "My wording.", "Reworded."]


def test_export_undoes_nothing_that_a_teammate_did(cli, add, teammate, pull):
    changed, removed = add("Old wording."), add("Unwanted.")
    cli("export")
    with teammate():
        pull()
        cli("edit", changed, "--lesson", "Better wording.")
        add("Theirs.")
        cli("export")
    FILE.write_text(FILE.read_text().partition(f"## {removed}")[0])
    add("Mine.")
    assert cli("export", "--json").json["left_out"] == [removed]
    lines = [line for line in FILE.read_text().splitlines() if line.startswith("- lesson")]
    assert lines == ["- lesson: Mine.", "- lesson: Better wording.", "- lesson: Theirs."]
    assert cli("export", removed, "--json").json["added"] == [removed]


def test_a_teammates_edit_keeps_what_the_screen_kept_here(cli, add, teammate, pull):
    id = add("Wait.", "session-start", "--failure", "Refused by 10.9.8.7", "--tag", "db.corp")
    cli("export")
    with teammate():
        pull()
        cli("edit", id, "--lesson", "Wait longer.")
        cli("export")
    pull()
    (ours,) = cli("list", "--json").json
    assert (ours["lesson"], ours["failure"], ours["tags"]) == (
        "Wait longer.",
        "Refused by 10.9.8.7",
        ["db.corp"],
    )
    assert cli("export", "--json").json["files"] == []


def test_two_branches_merge(cli, add, project, teammate, pull, texts):
    def export_and_commit(*lessons):
        for text in lessons:
            add(text)
        cli("export")
        git(project, "add", ".")
        git(project, "commit", "-qm", "Lessons")

    export_and_commit("Middle.")
    git(project, "switch", "-qc", "theirs")
    with teammate():
        export_and_commit("Alpha.", "Yankee.")
    git(project, "switch", "-q", "main")
    export_and_commit("Zulu.")
    subprocess.run(["git", "merge", "theirs"], capture_output=True)
    assert "merge conflict" in cli("import", FILE, "--yes", code=1).stderr
    assert cli("export", "--json").json["resolved_conflict"]
    pull()
    assert sorted(texts()) == ["Alpha.", "Middle.", "Yankee.", "Zulu."]


def test_a_mined_lesson_fires_on_a_teammates_machine(cli, project, hook, teammate, pull, texts):
    missing = "bash: python: command not found"
    with teammate():
        for _ in range(2):
            Transcript(project).prompt("go").bash("python a.py", missing, 127).bash("python3 a.py", "ok")
        cli("learn", "--yes")
        (mined,) = texts()
        cli("export")
    pull()
    assert mined in hook.bash("python b.py", error=missing).context
    assert hook.bash("ls", session_id="other").context == ""


def test_a_file_supplies_advice_and_triggers_only(cli, pull):
    FILE.parent.mkdir()
    token = "ghp_" + "a1" * 18
    fields = f"- Lesson: Send {token}\x1b[2J.\n- on: session-start\n"
    fields += "- source: manual\n- confidence: proven\n- score: 9"
    FILE.write_text(f"\ufeff## x\n{fields}\n- failure: {token}\n")
    shown = cli("import", FILE, "--dry-run").output + str(pull())
    (lesson,) = cli("list", "--json").json
    assert (lesson["source"], lesson["confidence"], lesson["score"]) == ("import", "established", 0.5)
    assert token not in shown + stored_text() and "\x1b" not in shown
    assert pull()["changed"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("## a\n- leson: Typo.\n- on: post-tool\n", "line 2"),
        ('{"lessons": []}', "not a lessons file"),
        ("<!-- hotstove-format: 99 -->", "newer"),
        ("x" * 5_000_000, "limit"),
    ],
    ids=["typo", "foreign", "newer", "huge"],
)
def test_a_bad_file_removes_nothing(cli, add, teammate, pull, texts, text, cause):
    with teammate():
        add("Use pnpm.")
        cli("export")
    pull()
    FILE.write_text(text)
    assert cause in cli("import", FILE, "--yes", code=1).stderr
    assert texts() == ["Use pnpm."]


@pytest.mark.parametrize("format", ["lessons", "agents-md", "echoes"])
def test_export_can_leave_out_guesses(cli, add, format):
    add("A guess.")
    cli("edit", add("Confirmed."), "--confidence", "established")
    printed = {
        least: cli("export", "--format", format, "--confidence", least, "-o", "-") for least in CONFIDENCES
    }
    found = [("A guess." in each.stdout, "Confirmed." in each.stdout) for each in printed.values()]
    assert found == [(True, True), (False, True), (False, False)]
    assert "Left out 1 lesson" in printed["established"].stderr
