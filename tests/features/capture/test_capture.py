import json
from pathlib import Path

import pytest

from hotstove.base import paths
from tests.features.capture.samples import SAVED_AS, texts, write

DRILL = """# Drill: flaky checkout tests

## Result

The fixtures shared one
database.

## Prevention

- Run `make reset-db` first
- Give each worker a schema (shop-9)
"""
DRILL_LESSON = "The fixtures shared one database. "
DRILL_LESSON += "Prevent: Run `make reset-db` first; Give each worker a schema (shop-9)."


def bead(id, title="", status="closed", under=None, **fields):
    links = [{"issue_id": id, "depends_on_id": under, "type": "parent-child"}] if under else None
    return {"id": id, "title": title, "status": status, "dependencies": links} | fields


def export(project, *beads, saved_as="plain"):
    write(
        project, ".beads/issues.jsonl", SAVED_AS[saved_as]("".join(json.dumps(each) + "\n" for each in beads))
    )


def written(cli, *arguments, **options):
    return [each["lesson"] for each in cli("capture", "--json", *arguments, **options).json["write"]]


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_a_drill_in_markdown(cli, project, saved_as):
    write(project, "notes/flaky.md", SAVED_AS[saved_as](DRILL.replace("## Result", "## RESULT:")))
    [lesson] = written(cli, "notes")
    assert lesson["lesson"] == DRILL_LESSON
    assert (lesson["source"], lesson["confidence"]) == ("capture:drill", "tentative")
    assert lesson["evidence"] == [{"kind": "text", "ref": "notes/flaky.md"}]
    assert lesson["trigger"]["match"]["commands"] == ["make reset-db"]


@pytest.mark.parametrize(("status", "confidence"), [("open", "tentative"), ("Closed ", "established")])
def test_a_drill_has_held_once_a_prevention_is_closed(cli, project, status, confidence):
    drill = bead("shop-1", "Flaky tests", labels=["Drill"], description=DRILL, close_reason="done")
    export(project, drill, bead("shop-9", "Schema per worker", status))
    [lesson] = written(cli)
    assert (lesson["lesson"], lesson["confidence"]) == (DRILL_LESSON, confidence)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("## What\nIt broke.\n## Why\nStale cache.\n\nPREVENT: Clear the\ncache.", "Clear the cache."),
        ("WHY: Haste.\n## What\nIt broke.\n## Why\nStale cache.", "Stale cache."),
        ("## What\nIt broke.\n\nWHY: Haste.\nWHO: Us.", "Haste."),
        ("## What went well\nTeamwork.\n## What happened\nIt broke.", "It broke."),
        ("- **Prevent:** Очищайте кэш.", "Очищайте кэш."),
        ("PREVENT：部署前清除缓存。", "部署前清除缓存。"),
        ("```\nPREVENT: An example.\n```\n## Why\n<!-- fill in -->\nStale cache.", "Stale cache."),
    ],
)
def test_a_retrospective_gives_the_first_of_its_parts(cli, project, body, text):
    write(project, "retro.md", f"# Retro: outage\n\n{body}\n")
    [lesson] = written(cli, "retro.md")
    assert (lesson["lesson"], lesson["source"], lesson["confidence"]) == (text, "capture:retro", "tentative")


@pytest.mark.parametrize("saved_as", ["plain", "bom", "crlf", "spaces"])
def test_debt_counts_from_two_pull_requests(cli, project, saved_as):
    export(
        project,
        bead("d1", "Handlers swallow errors", labels=["debt"], description="Raised in PR #12 and #15."),
        bead("d2", "[debt] Missing timeouts", notes="PR #12"),
        bead("d3", "Debt: missing timeouts", labels=["pr:20"]),
        bead("d4", "Debt: long functions", description="PR #12, and PR 12 again"),
        saved_as=saved_as,
    )
    report = cli("capture", "--source", "act", "--json").json
    lessons = [each["lesson"] for each in report["write"]]
    assert [each["lesson"] for each in lessons] == ["Handlers swallow errors", "Missing timeouts"]
    assert {each["confidence"] for each in lessons} == {"established"}
    assert [each["ref"] for each in lessons[1]["evidence"]] == ["d2", "d3", "12", "20"]
    assert [each["artifact"] for each in report["skipped"]] == ["d4"]


def test_a_workflow_gives_the_learn_lines_of_its_closed_steps(cli, project):
    export(
        project,
        bead("m", "Release"),
        bead(
            "m.1", under="m", close_reason="Shipped.\nlearn: Tag first.\nLearning: Sign tags.\nlearned a lot"
        ),
        bead("m.2", status="open", under="m", notes="learn: Unfinished."),
        bead("other", notes="learn: Unrelated."),
    )
    assert written(cli) == []
    lessons = written(cli, "--source", "mol", "--mol", "m")
    assert [each["lesson"] for each in lessons] == ["Tag first.", "Sign tags."]
    assert {(each["source"], each["confidence"]) for each in lessons} == {("capture:mol", "established")}
    cli("capture", "--source", "mol", code=2)
    cli("capture", "--mol", "absent", code=1)


def test_the_trigger_comes_from_what_is_quoted_or_else_the_title(cli, hook, project):
    export(
        project,
        bead("r1", "Retro: a", notes="PREVENT: Regenerate `api/schema.json`."),
        bead("r2", "Retro: b", notes="PREVENT: Run `npm run lint` after `web/app.ts` changes."),
        bead("r3", "Retro: the invoice rounding", notes="PREVENT: Round once."),
    )
    cli("capture")
    assert hook.bash("cat api/schema.json").lessons == ["Regenerate `api/schema.json`."]
    assert hook.bash("npm run lint").lessons == hook.bash("cat web/app.ts", session_id="s2").lessons != []
    assert hook("UserPromptSubmit", prompt="the retro").lessons == []
    assert hook("UserPromptSubmit", prompt="Fix invoices").lessons == ["Round once."]


def test_a_dry_run_shows_write_merge_and_skipped_and_writes_nothing(cli, project):
    retros = [bead(id, "Retro: cache", notes="WHY: Stale cache.") for id in ("r1", "r2")]
    export(project, *retros, bead("r3", "Retro: x", "open"), bead("r4", "Retro: y"), bead("t", "A task"))
    lines = [line for line in cli("capture", "--dry-run").stdout.splitlines() if line[0] != " "]
    assert [line.split()[:2] for line in lines[:4]] == [
        ["write", "r1"],
        ["merge", "r2"],
        ["skipped", "r3"],
        ["skipped", "r4"],
    ]
    assert lines[2].endswith("it is not closed")
    assert not list(Path(paths.state_root()).rglob("*"))


def test_a_second_run_adds_nothing_and_undoes_no_edit_or_forgetting(cli, project, store):
    export(project, *[bead(id, "Retro: x", notes=f"WHY: Because {id}.") for id in ("r1", "r2", "r3")])
    first, second, _ = written(cli)
    cli("forget", first["id"]), cli("edit", second["id"], "--lesson", "Edited.")
    before = store.folder.read("lessons.md")
    assert cli("capture").stdout.endswith("Wrote 0, merged 0 and skipped 3.\n")
    assert store.folder.read("lessons.md") == before


def test_bad_input_is_named_and_the_rest_is_read(cli, project):
    assert ".beads/issues.jsonl" in cli("capture", code=1).stderr
    lines = '{"id": \n' + json.dumps(bead("r1", "Retro: x", notes="WHY: " + "Long. " * 99))
    assert "line 1 is skipped" in cli("capture", "-", input=lines).stderr
    assert len(texts(cli)[0]) <= 300
    (project / "old.md").write_bytes("## Why\ncafé".encode("cp1252"))
    assert "not UTF-8" in cli("capture", "old.md", code=1).stderr


def test_a_json_array_of_beads(cli):
    listing = json.dumps([bead("r1", "Retro: x", "ＣＬＯＳＥＤ", notes="WHY: Haste.")], indent=2)
    assert [each["lesson"] for each in written(cli, "-", input=listing)] == ["Haste."]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Came up in #21, #22", ["21", "22"]),
        ("PRs 21, 22 and 23.", ["21", "22", "23"]),
        ("Pull requests #21 and #22", ["21", "22"]),
        ("PR21, PR22", ["21", "22"]),
        ("PR #21, 14 files; closes #9", []),
    ],
)
def test_ways_to_name_pull_requests(cli, project, text, numbers):
    bead = {"id": "d", "title": "Debt: close handles", "status": "closed", "description": text}
    write(project, ".beads/issues.jsonl", json.dumps(bead))
    evidence = [item for each in written(cli) for item in each["evidence"]]
    assert [item["ref"] for item in evidence if item["kind"] == "pr"] == numbers


def test_colour_codes_pasted_from_a_terminal_are_left_out(cli, project):
    write(project, "retro.md", "## Why\n\nIt broke.\n\n\x1b[32mPREVENT: Pin the image.\x1b[0m\n")
    assert [each["lesson"] for each in written(cli, "retro.md")] == ["Pin the image."]
