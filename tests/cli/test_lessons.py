"""add, list, show, edit, forget and restore."""

import os
import stat
from pathlib import Path

import click
import pytest

from hotstove import __version__
from hotstove.base import paths
from hotstove.core import editing, repository
from tests.support import git, stored_text

ADD = ("add", "--lesson", "Pull first.", "--on", "post-tool", "--evidence", "pr:1")


def test_add_stores_every_option(cli, store):
    more = ("--on", "prompt-submit,post-tool", "--match-terms", "a, b", "--match-terms", "c", "--budget", "2")
    added = cli(*ADD, *more, "--json").json
    assert added == cli("show", added["id"][:6]).json == cli("list", "--json").json[0]
    assert added["trigger"]["on"] == ["post-tool", "prompt-submit"]
    assert (added["trigger"]["match"]["terms"], added["trigger"]["budget"]) == (["a, b", "c"], 2)
    assert (added["confidence"], added["source"], added["authored_version"]) == (
        "tentative",
        "manual",
        __version__,
    )
    assert stat.S_IMODE(os.stat(store.folder.file("lessons.md")).st_mode) == 0o600


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((*ADD, "--global", "--in", "."), "one scope"),
        ((*ADD, "--in", "absent"), "not a folder of this project"),
        ((*ADD, "--in", ".."), "not a folder of this project"),
        ((*ADD, "--in", "."), "Leave out --in"),
        (ADD[:3] + ADD[5:], "--on is missing"),
        ((*ADD, "--on", "stop"), "session-start, prompt-submit, post-tool"),
        ((*ADD, "--evidence", "hunch:1"), "bead, pr, session, command, text"),
        ((*ADD, "--evidence", "pr:"), "KIND:REF"),
        ((*ADD, "--lesson", " "), "empty"),
        ((*ADD, "--lesson", "x" * 301), "limit is 300"),
        ((*ADD, "--budget", "0"), "--budget"),
        ((*ADD, "--match-commands", "a && b"), "one command"),
        ((*ADD, "--match-terms", " "), "--match-terms is empty"),
    ],
)
def test_bad_usage(cli, arguments, complaint):
    assert complaint in cli(*arguments, code=2).stderr
    assert cli("list", "--json").json == []


def test_adding_again_merges_and_independent_evidence_establishes(cli):
    cli(*ADD)
    assert cli(*ADD, "--json").json["confidence"] == "tentative"
    cli("add", "--lesson", " pull  FIRST", "--on", "post-tool", "--evidence", "session:s2")
    [lesson] = cli("list", "--json", "--confidence", "established", "--source", "manual").json
    assert [item["ref"] for item in lesson["evidence"]] == ["1", "s2"]
    assert cli("list", "--json", "--source", "probe").json == []


def test_ids_differ_in_any_script(add):
    texts = ["先运行迁移", "先运行测试", "Сначала тесты", "!!!", "???"]
    assert len({add(text) for text in texts}) == len(texts)


def test_edit_keeps_the_id_and_the_authored_version(cli, add):
    id = add("Pull first.", "post-tool", "--match-tools", "Bash")
    edited = cli("edit", id, "--lesson", "Rebase.", "--match-tools", "", "--match-errors", "--json").json
    assert (edited["id"], edited["lesson"]) == (id, "Rebase.")
    assert (edited["trigger"]["match"]["tools"], edited["trigger"]["match"]["errors"]) == ([], True)


def test_edit_in_an_editor(cli, add, tmp_path):
    id = add("Pull first.")
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\nsed "$EDIT" "$1" >"$1.new" && mv "$1.new" "$1"\n')
    editor.chmod(0o755)
    cli("edit", id, env={"EDITOR": str(editor), "EDIT": f"s/Pull/Rebase/; s/{__version__}/9/"})
    assert (
        cli("show", id).json.items() >= {"lesson": "Rebase first.", "authored_version": __version__}.items()
    )
    refused = cli("edit", id, env={"EDITOR": str(editor), "EDIT": "s/Rebase/Merge/; s/- on/- no/"}, code=1)
    assert "Merge first." in refused.stdout
    assert "no terminal" in cli("edit", id, code=2).stderr


def test_a_note_written_in_the_editor_is_kept_and_shown_next_time(cli, add):
    id = add("Pull first.")
    cli("edit", id, env={"EDITOR": """sh -c 'echo "Ask Ann, API_TOKEN=hunter2" >>"$0"'"""})
    assert "Ask Ann" in stored_text() and "hunter2" not in stored_text()
    cli("edit", id, env={"EDITOR": "grep -q Ann"})


def test_an_edit_does_not_undo_what_changed_while_the_editor_was_open(cli, add, monkeypatch):
    id = add("Pull first.")

    def slow_editor(text, **_):
        add("Pull first.", "session-start", "--evidence", "pr:7")
        return text.replace("Pull", "Rebase")

    monkeypatch.setattr(click, "edit", slow_editor)
    assert "Rebase first." in cli("edit", id, env={"EDITOR": "vi"}, code=1).stdout
    assert {"kind": "pr", "ref": "7"} in cli("show", id).json["evidence"]


def test_the_old_words_of_a_reworded_lesson_are_a_new_lesson(cli, add):
    cli("edit", add("Use pnpm."), "--lesson", "Use bun.")
    assert add("Use pnpm.") == add("Use pnpm.")
    assert [lesson["lesson"] for lesson in cli("list", "--json").json] == ["Use bun.", "Use pnpm."]


def test_add_says_when_it_stores_other_words_than_it_was_given(cli):
    said = cli("add", "--lesson", "Set API_TOKEN=hunter2", "--on", "post-tool", "--evidence", "pr:1").stderr
    assert said == "It is stored as: Set API_TOKEN=[redacted]\n"


def test_an_id_may_be_typed_in_any_case(cli, add):
    id = add("Pull first.")
    cli("forget", " PULL ")
    assert f"hotstove restore {id}" in cli("show", "Pull", code=1).stderr


def test_the_last_decision_holds_though_the_clock_was_set_back(add, store):
    id = add("Pull first.")
    editing.forget(store, id, now=300)
    editing.restore(store, id, now=200)
    assert not repository.forgotten(store)
    editing.forget(store, id, now=100)
    assert editing.restore(store, id, now=0).text == "Pull first."


def test_forget_and_restore(cli, add):
    id = add("Pull first.", "post-tool", "--match-commands", "git push")
    before = cli("show", id).json
    cli("forget", id)
    assert cli("list", "--json").json == []
    assert f"hotstove restore {id}" in cli("show", id, code=1).stderr
    [gone] = cli("list", "--forgotten", "--json").json
    assert gone == before | {"status": "forgotten", "reason": gone["reason"]}
    cli("restore", id)
    assert cli("show", id).json == before
    cli("restore", id, code=1)


def test_an_ambiguous_id_is_refused(cli, add):
    add("Pull first.")
    add("Pull often.")
    assert "begins 2 ids" in cli("forget", "pull", code=1).stderr


def test_secrets_and_control_characters_reach_no_file_or_output(cli, project):
    git(project, "remote", "add", "origin", "https://ann:hunter2@example.com/acme/shop.git")
    text = "Use [bold]API_TOKEN=hunter2[/] \x1b[2Jin /home/ann/x"
    shown = cli(
        "add", "--lesson", text, "--on", "post-tool", "--evidence", "command:curl -u a:hunter2"
    ).output
    shown += cli("list").output
    assert "[bold]" in shown
    for leak in ("hunter2", "\x1b", "/home/ann", "example.com"):
        assert leak not in shown + stored_text()


def test_reading_writes_nothing(cli):
    assert "No lessons yet" in cli("list").stdout
    assert not Path(paths.state_root()).exists()


@pytest.mark.parametrize("root", ["state", "{project}/state"])
def test_a_relative_root_or_one_inside_the_project_is_unavailable(cli, hook, project, root):
    env = {"XDG_STATE_HOME": root.format(project=project)}
    assert "XDG_STATE_HOME" in cli(*ADD, env=env, code=1).stderr
    assert hook("SessionStart", env=env).output == {}
    assert os.listdir(project) == [".git"]


def test_a_dry_run_of_edit_or_forget_leaves_the_lesson_and_its_guard(cli, add):
    id = add("Never force.", "post-tool", "--match-commands", "git push --force")
    cli("guard", id)
    before = cli("list", "--json").json, cli("guard", "--json").json
    assert "Ask first." in cli("edit", id, "--lesson", "Ask first.", "--dry-run").stdout
    edited = cli("edit", id, "--confidence", "Established", "--dry-run", "--json").json
    assert edited["confidence"] == "established"
    assert cli("forget", id, "--dry-run").stdout == f"Would forget {id} and remove its guard.\n"
    assert (cli("list", "--json").json, cli("guard", "--json").json) == before
