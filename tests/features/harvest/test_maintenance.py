import json
import os
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.base.errors import Unavailable
from hotstove.base.folder import Folder
from hotstove.features.harvest import github

FIX, BUILD = "f" * 40, "1.1.0+gb01dfac"


def on_disk():
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in _everything()}


def _everything():
    return Path(os.environ["HOME"]).rglob("*")


def closed(reason="COMPLETED", closer=None, state="CLOSED"):
    nodes = [{"closer": closer}]
    return {"state": state, "stateReason": reason, "timelineItems": {"nodes": nodes}}


@pytest.fixture
def book(store):
    return Path(store.folder.path, "plugins/tool.md")


@pytest.fixture
def maintain(cli, plugin):
    def run(version, *options, code=0):
        revision = cli("maintain", *plugin(version), "--json").json["revision"]
        return cli("maintain", *plugin(version), "--revision", revision, "--json", *options, code=code)

    return run


def test_a_plugins_lessons_have_their_own_stamped_file_and_are_delivered(add, plugin, book, hook, texts):
    add("Mind the project.")
    add("Name the files for a subagent.", "session-start", *plugin("1.0.0+content.ab12"))
    assert "<!-- plugin-version: 1.0.0+content.ab12 -->" in book.read_text()
    assert "subagent" not in (book.parent.parent / "lessons.md").read_text()
    assert texts(*plugin()) == ["Name the files for a subagent."]
    assert "Name the files for a subagent." in hook("SessionStart", source="startup").context


def test_reading_changes_nothing_and_says_when_maintenance_is_due(cli, add, plugin):
    assert cli("list", *plugin(), "--json").json == []
    assert "No maintenance is due" in cli("maintain", *plugin()).stdout
    assert not os.path.exists(paths.state_root())
    id = add("Wait.", "session-start", *plugin())
    assert "is due" not in cli("list", *plugin()).output
    before = on_disk()
    assert "Maintenance is due" in cli("list", *plugin("1.1.0")).output
    cli("show", id, *plugin("1.1.0"))
    shown = cli("maintain", *plugin("1.1.0")).stdout
    assert id in shown and "Wait." in shown and "Revision: " in shown
    assert on_disk() == before


def test_adding_under_a_new_version_leaves_maintenance_due(cli, add, plugin):
    add("Old.", "session-start", *plugin())
    add("New.", "session-start", *plugin("1.1.0"))
    assert cli("maintain", *plugin("1.1.0"), "--json").json["due"]


def test_a_lesson_that_cannot_be_saved_is_printed(cli, plugin):
    options = ("--lesson", "Keep me.", "--on", "session-start", "--evidence", "text:x", *plugin())
    printed = cli("add", *options, code=1, env={"XDG_STATE_HOME": "relative"}).stdout
    assert printed.startswith("unavailable") and "Keep me." in printed


def test_applies_removals_amendments_and_versions_after_a_backup(cli, add, plugin, book, maintain):
    stale, vague, sound = (add(text, "session-start", *plugin()) for text in ("Stale.", "Vague.", "Sound."))
    original, older = book.read_bytes(), book.with_name("tool.md.pre-0.9.0")
    older.write_text("older")
    outcome = maintain("1.1.0", "--remove", stale, "--amend", vague, "Exact.").json
    assert (outcome["removed"], outcome["amended"], outcome["validated"]) == (
        [stale],
        [vague],
        [vague, sound],
    )
    assert (book.with_name("tool.md.pre-1.0.0").read_bytes(), older.read_text()) == (original, "older")
    listed = cli("list", *plugin("1.1.0"), "--json")
    assert [
        (each["lesson"], each["authored_version"], each["last_validated_version"]) for each in listed.json
    ] == [
        ("Exact.", "1.0.0", "1.1.0"),
        ("Sound.", "1.0.0", "1.1.0"),
    ]
    assert listed.stderr == ""
    assert "No maintenance is due" in maintain("1.1.0", code=1).stderr
    cli("restore", stale)


def test_a_version_that_returns_does_not_cost_its_first_backup(add, plugin, book, maintain):
    id = add("Wait.", "session-start", *plugin())
    first = book.read_bytes()
    maintain("1.1.0", "--amend", id, "Wait longer.")
    maintain("1.0.0")
    maintain("1.2.0")
    assert first in [path.read_bytes() for path in book.parent.glob("tool.md.pre-1.0.0*")]


@pytest.mark.parametrize("change", ["lessons", "plugin"])
def test_a_revision_that_no_longer_stands_applies_nothing(cli, add, plugin, change):
    id = add("Wait.", "session-start", *plugin())
    revision = cli("maintain", *plugin("1.1.0"), "--json").json["revision"]
    if change == "lessons":
        add("Unchecked.", "session-start", *plugin("1.1.0"))
    before, options = on_disk(), plugin("1.2.0" if change == "plugin" else "1.1.0")
    assert (
        "no longer stands" in cli("maintain", *options, "--revision", revision, "--remove", id, code=1).stderr
    )
    assert on_disk() == before


def test_an_edit_while_gh_is_asked_applies_nothing(add, plugin, book, maintain, monkeypatch):
    add("Work around it.", "session-start", *plugin(), "--upstream", "makers/tool#7")
    asked = iter(["", "\nA note.\n"])  # First by the review.

    def issue(link):
        book.write_text(book.read_text() + next(asked))
        return github.Issue("OPEN", "", "")

    monkeypatch.setattr(github, "issue", issue)
    assert "no longer stands" in maintain(BUILD, code=1).stderr
    assert book.read_text().endswith("A note.\n") and not book.with_name("tool.md.pre-1.0.0").exists()


def test_a_removed_lesson_comes_back_with_its_notes(cli, add, plugin, book, maintain):
    id = add("Wait.", "session-start", *plugin())
    book.write_text(book.read_text() + "\nAsked for by the release team.\n")
    assert maintain("1.1.0", "--remove", "wait").json["removed"] == [id]
    cli("restore", id)
    assert "Asked for by the release team." in book.read_text()


@pytest.mark.parametrize("failing", ["tool.md.pre-1.0.0", "tool.md", "decisions.jsonl"])
def test_any_failed_write_leaves_the_file_unchanged(add, plugin, book, maintain, monkeypatch, texts, failing):
    id, other = (add(text, "session-start", *plugin()) for text in ("Wait.", "Go."))
    before = book.read_bytes()

    def faulty(real):
        def write(folder, name, *arguments, **options):
            if name == failing:
                raise Unavailable("the disk is full.", "Free some.")
            real(folder, name, *arguments, **options)

        return write

    for method in ("write", "append"):
        monkeypatch.setattr(Folder, method, faulty(getattr(Folder, method)))
    printed = maintain("1.1.0", "--remove", id, "--amend", other, "Run.", code=1).stdout
    assert printed.startswith("unavailable") and "Run." in printed
    assert (book.read_bytes(), texts("--forgotten")) == (before, [])


def test_one_bad_change_applies_none(cli, add, plugin, maintain):
    id = add("Wait.", "session-start", *plugin())
    before = on_disk()
    maintain("1.1.0", "--remove", id, "--remove", "nonesuch", code=1)
    maintain("1.1.0", "--amend", id, "x" * 301, code=2)
    maintain("1.1.0", "--amend", id, "Go.", "--remove", id, code=2)
    cli("maintain", *plugin("1.1.0"), "--remove", id, code=2)
    assert on_disk() == before


def test_a_hand_edited_file_keeps_its_typo_and_cannot_steer_the_backup(add, plugin, book, maintain):
    add("Wait.", "session-start", *plugin())
    book.write_text(
        book.read_text().replace("version: 1.0.0 -->", "version: ../x -->") + "\n## t\n- leson: a\n"
    )
    result = maintain("1.1.0")
    assert "leson" in result.stderr and "- leson: a" in book.read_text()
    assert Path(result.json["backup"]).parent == book.parent


@pytest.mark.parametrize(
    ("issue", "status", "pruned"),
    [
        (closed(closer={"oid": FIX}), "ahead", True),
        (closed(closer={"mergeCommit": {"oid": FIX}}), "identical", True),
        (closed(closer={"oid": FIX}), "behind", False),
        (closed(closer={"oid": FIX}), "diverged", False),
        (closed(closer={"oid": FIX}), None, False),
        (closed("NOT_PLANNED", {"oid": FIX}), "ahead", False),
        (closed("DUPLICATE", {"oid": FIX}), "ahead", False),
        (closed("REOPENED", {"oid": FIX}, state="OPEN"), "ahead", False),
        (closed(), "ahead", False),
        (closed(closer={"mergeCommit": None}), "ahead", False),
        (None, "ahead", False),
    ],
)
def test_a_linked_lesson_goes_only_with_its_fix(add, plugin, gh, maintain, texts, issue, status, pruned):
    id = add("Work around it.", "session-start", *plugin(), "--upstream", "makers/tool#7")
    gh.set(
        issues={"makers/tool#7": issue}, comparisons={f"repos/makers/tool/compare/{FIX}...b01dfac": status}
    )
    assert maintain(BUILD).json["pruned"] == [id] * pruned
    assert texts() == ["Work around it."] * (not pruned)


def test_a_plugin_with_no_version_is_judged_by_the_commit_that_the_client_installed(cli, add, gh, home):
    def install(commit):
        folder = home / ".claude/plugins/cache/market/tool" / commit[:12]
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text(commit)
        copy = {"installPath": str(folder), "version": commit[:12], "gitCommitSha": commit}
        (folder.parents[3] / "installed_plugins.json").write_text(
            json.dumps({"plugins": {"tool@market": [copy]}})
        )
        return "--plugin", folder

    id = add("Work around it.", "session-start", *install("a" * 40), "--upstream", "makers/tool#7")
    comparison = f"repos/makers/tool/compare/{FIX}...{'b' * 40}"
    gh.set(issues={"makers/tool#7": closed(closer={"oid": FIX})}, comparisons={comparison: "ahead"})
    assert cli("maintain", *install("b" * 40), "--json").json["upstream"][id]["fixed"]


def test_says_in_words_why_a_linked_lesson_stays(cli, add, plugin):
    add("Work around it.", "session-start", *plugin(), "--upstream", "makers/tool#7")
    assert "Stays: gh failed: gh: Could not resolve to an Issue" in cli("maintain", *plugin(BUILD)).stdout


@pytest.mark.parametrize("version", ["1.1.0", "1.1.0+content.gabcdef1"])
def test_a_build_that_names_no_commit_never_calls_gh(add, plugin, gh, maintain, texts, version):
    id = add("Work around it.", "session-start", *plugin(), "--upstream", "makers/tool#7")
    assert "stays until its upstream issue is fixed" in maintain(version, "--remove", id, code=1).stderr
    maintain(version)
    assert (gh.calls, texts()) == ([], ["Work around it."])


@pytest.mark.parametrize("script", [None, "echo '<html>'", "echo '[]'", "exec /bin/sleep 30"])
def test_a_missing_garbled_or_hanging_gh_keeps_the_lesson(
    add, plugin, maintain, tmp_path, monkeypatch, script
):
    id = add("Work around it.", "session-start", *plugin(), "--upstream", "makers/tool#7")
    if script:
        (tmp_path / "gh").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(github, "SECONDS", 0.2)
    assert maintain(BUILD).json["validated"] == [id]
