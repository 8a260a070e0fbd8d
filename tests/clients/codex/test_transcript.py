"""On rollouts that the real Codex wrote: see record.py."""

import json
import shutil
import uuid

import pytest

from hotstove.clients import history
from hotstove.clients.codex import transcript
from hotstove.core.events import Call, Change, Compaction, Prompt, Reply, TaskEnd
from tests.clients.codex.record import FIX, MISTAKE, ROLLOUTS

SHOP = "/home/dev/shop"
EVERY_FORMAT = pytest.mark.parametrize("name", ["direct", "scripted", "version-0.120"])


def events(name, kind=object):
    return [event for event in history.events(str(ROLLOUTS / f"{name}.jsonl")) if isinstance(event, kind)]


def place(home, name, day="25", project=SHOP):
    """Where Codex would have put it."""
    text = (ROLLOUTS / f"{name}.jsonl").read_text()
    meta = json.loads(text.partition("\n")[0])["payload"]
    path = home / f".codex/sessions/2026/12/{day}/rollout-2026-12-{day}T10-00-00-{meta['id']}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace(SHOP, str(project)))
    return str(path)


@EVERY_FORMAT
def test_commands_read_alike_however_they_were_recorded(name):
    mistake, fix, elsewhere, search = events(name, Call)[:4]
    assert (mistake.kind, mistake.command, mistake.status, mistake.exit_code) == (
        "shell",
        MISTAKE,
        "failed",
        129,
    )
    assert mistake.output.startswith("error: unknown option")
    assert (fix.command, fix.status, fix.cwd, fix.branch) == (FIX, "ok", SHOP, "main")
    assert elsewhere.cwd == elsewhere.output == f"{SHOP}/web ui"
    assert (search.command, search.status) == ("grep absent /dev/null", "ok")
    assert mistake.turn != fix.turn != elsewhere.turn == search.turn
    assert mistake.started <= mistake.time <= fix.started


@EVERY_FORMAT
def test_patches_read_alike_however_they_were_recorded(name):
    added, updated = [call for call in events(name, Call) if call.kind == "edit"][:2]
    assert added.changes == (Change(f"{SHOP}/cart.py", None, "tax = 1\ntotal = 2\n"),)
    assert updated.changes == (Change(f"{SHOP}/cart.py", "tax = 1", "tax = 3"),)
    assert updated.paths == (f"{SHOP}/cart.py",)


@EVERY_FORMAT
def test_only_what_the_person_wrote_is_a_prompt(name):
    assert [(each.text, each.human, each.typed) for each in events(name, Prompt)] == [
        ("Fix the tax.", True, False)
    ]
    assert [reply.text for reply in events(name, Reply)].count("Looking.") == 1


def test_a_patch_that_does_not_apply_changes_nothing():
    refused = events("direct", Call)[-1]
    assert (refused.status, refused.changes, refused.paths) == ("invalid", (), (f"{SHOP}/cart.py",))


def test_the_older_shell_tool():
    last = events("version-0.120", Call)[-1]
    assert (last.command, last.status, last.exit_code) == ("ls --count", "failed", 2)


def test_each_unusual_call_is_one_event_with_its_final_status():
    assert [(call.kind, call.status, call.exit_code) for call in events("unusual", Call)] == [
        ("shell", "failed", 3),  # It outlasted the wait.
        ("shell", "ok", None),
        ("shell", "failed", 1),  # The sandbox stopped it.
        ("shell", "unapproved", None),
        ("edit", "ok", None),  # A patch given to the shell.
        ("other", "unknown-tool", None),
        ("shell", "invalid", None),
    ]


def test_compaction_is_seen_and_its_summary_is_no_reply():
    assert len(events("compacted", Compaction)) == 1
    assert [reply.text for reply in events("compacted", Reply) if reply.text] == ["Done."]


def test_a_subagent_is_its_own_conversation_in_its_parents_session():
    spawn, [end] = events("delegating", Call)[0], events("delegating", TaskEnd)
    assert (spawn.kind, spawn.status, spawn.text) == ("agent", "background", "Count the files.")
    assert (end.task, end.status, end.summary) == (spawn.child, "completed", "Could not count.")
    assert {(each.session, each.agent) for each in events("delegating-subagent")} == {
        (spawn.session, spawn.child)
    }
    assert [prompt.human for prompt in events("delegating-subagent", Prompt)] == [False]


def test_a_subagent_that_inherits_its_parents_history_is_read_for_its_own_work():
    spawn, [end] = events("collaborating", Call)[1], events("collaborating", TaskEnd)
    assert (spawn.kind, spawn.status) == ("agent", "background")
    assert (end.task, end.status) == (spawn.child, "completed")
    assert '"echo parent' in (ROLLOUTS / "collaborating-subagent.jsonl").read_text().replace("\\", "")
    assert [(call.agent, call.command) for call in events("collaborating-subagent", Call)] == [
        (spawn.child, "ls --count")
    ]


def test_a_subagents_rollout_is_found_past_midnight(home):
    parent, child = place(home, "delegating"), place(home, "delegating-subagent", day="26")
    other = place(home, "direct", day="26")
    assert transcript.HISTORY.subagents(parent) == [child]
    assert transcript.HISTORY.subagents(child) == transcript.HISTORY.subagents("x.jsonl") == []
    assert sorted(transcript.HISTORY.addresses()) == sorted([parent, child, other])


@pytest.mark.parametrize("day", ["25", "27"])
def test_a_reverted_thread_keeps_its_subagents_of_before_and_after(home, day):
    parent, child = place(home, "delegating", day="24"), place(home, "delegating-subagent", day="26")
    reverted = place(home, "delegating", day=day)
    reverted = shutil.move(reverted, reverted.replace(".jsonl", f"_{uuid.uuid4()}.jsonl"))
    assert transcript.HISTORY.subagents(reverted) == transcript.HISTORY.subagents(parent) == [child]


@pytest.mark.parametrize("name", sorted(path.stem for path in ROLLOUTS.iterdir()))
def test_reading_a_line_at_a_time_loses_and_repeats_nothing(name, tmp_path):
    growing, cursor, found = tmp_path / "rollout.jsonl", "", []
    for line in (ROLLOUTS / f"{name}.jsonl").read_bytes().splitlines(keepends=True):
        with growing.open("ab") as file:
            file.write(line)
        for batch in transcript.HISTORY.read(str(growing), cursor):
            assert batch.skipped == 0
            found, cursor = found + batch.events, batch.cursor
    whole = events(name)
    for event in found + whole:
        if isinstance(event, Call | Reply):
            event.turn = ""  # A reader that starts within a reply names it after a later block.
    assert found == whole


def test_a_damaged_record_costs_only_itself(tmp_path):
    path = shutil.copy(ROLLOUTS / "direct.jsonl", tmp_path)
    first, *rest = (ROLLOUTS / "direct.jsonl").read_text().splitlines()
    damaged = ['{"type":"event_msg","payload":{"item":7}}', '{"type":"compacted"}', "[1", '{"type":"novel"}']
    (tmp_path / "direct.jsonl").write_text("\r\n".join([first, *damaged, *rest]) + "\r\n")
    assert list(history.events(path)) == events("direct")


@EVERY_FORMAT
def test_learn_finds_the_mistake_in_codex_history(name, home, project, cli):
    place(home, name, project=project)
    assert "--porcelain" in cli("learn", "--json").stdout


@pytest.mark.parametrize(
    "source, by_hand", [("cli", True), ("vscode", True), ("exec", False), ("mcp", False)]
)
def test_a_prompt_is_typed_unless_a_program_runs_the_session(tmp_path, source, by_hand):
    path = tmp_path / "rollout-a.jsonl"
    path.write_text(
        (ROLLOUTS / "direct.jsonl").read_text().replace('"source":"exec"', f'"source":"{source}"')
    )
    assert [each.by_hand for each in history.events(str(path)) if isinstance(each, Prompt)] == [by_hand]
