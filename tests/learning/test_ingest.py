import json
import re
import shutil
import types

import pytest

from hotstove.base import faults
from hotstove.core.storage.projects import open_store
from hotstove.learning import detectors, ingest, transcripts
from tests.support import Transcript, git, mistake, stored_text


def test_a_forked_copy_is_one_piece_of_evidence(cli, hook, project):
    original = mistake(project)
    fork = Transcript(project, start=original.time)
    fork.path.write_text(original.path.read_text().replace(original.session, fork.session))
    hook.stop(original)
    hook.stop(fork.prompt("go on").reply("Fine."))
    [lesson] = cli("list", "--json").json
    assert lesson["confidence"] == "tentative"
    assert [item["ref"] for item in lesson["evidence"] if item["kind"] == "session"] == [original.session]


def test_stop_reads_subagents_too(cli, hook, project):
    parent = Transcript(project).prompt("go")
    mistake(project, session=parent.session, agent="a1")
    assert "python3" in hook.stop(parent).message


def test_a_second_scan_reads_only_what_is_new(cli, project):
    transcript = mistake(project)
    size = transcript.path.stat().st_size
    assert cli("learn", "--yes", "--json").json["bytes_read"] == size
    assert cli("learn", "--yes", "--json").json["bytes_read"] == transcript.path.stat().st_size - size
    transcript.prompt("more")
    assert cli("learn", "--yes", "--json").json["bytes_read"] == transcript.path.stat().st_size - size


def test_timestamps_that_run_backwards_make_no_false_pair(cli, hook, project):
    transcript = Transcript(project).bash("python3 app.py", "hello")
    transcript.time -= 600
    hook.stop(transcript.bash("python app.py", "bash: python: command not found", code=127))
    assert cli("list", "--json").json == []


def test_a_detector_that_raises_does_not_stop_the_rest(cli, project, monkeypatch):
    broken = types.SimpleNamespace(detect=lambda events, memo: 1 / 0)
    monkeypatch.setitem(detectors.of_transcripts(), "broken", broken)
    mistake(project)
    assert len(cli("learn", "--yes", "--json").json["stored"]) == 1
    assert faults.read()[-1]["where"] == "broken"


def test_secrets_in_commands_prompts_and_replies_reach_no_file(cli, hook, project):
    secret, ann = "ghp_" + "Zq9" * 12, "/Users/annabel"
    cli("config", "set", "friction.enabled", "true")
    cli("learn", "--watch")
    transcript = Transcript(project).prompt(
        f"no, always use the token {secret} from {ann}/keys, not the other"
    )
    tail = f"{ann}/app.py --token {secret} postgres://u:hunter2@db arn:aws:iam::123456789012:role/x"
    transcript.bash(f"python {tail}", f"bash: python: command not found\n{secret}", code=127)
    transcript.bash(f"python3 {tail}", secret).bash(f"make {tail}", f"{tail} failed", code=2)
    hook.bash(f"make {tail}", error=tail, session_id=transcript.session)
    shown = hook.stop(transcript.reply(f"Deployed it with {secret} from {ann}/app.")).message
    shown += cli("learn", "--yes", "--json").output + cli("list", "--json").output
    assert "python3" in shown
    for leak in (secret[4:20], "annabel", "hunter2", "123456789012"):
        assert leak not in shown + stored_text()


@pytest.mark.parametrize("name", ["a.b c", "商店", "/".join(["long" * 20] * 3)])
def test_a_project_is_found_by_its_records_whatever_its_path(tmp_path, name):
    ours, twin = tmp_path / name, tmp_path / name.replace(".", "-").replace("商", "书").replace("/", "-")
    for folder in (ours, twin):
        folder.mkdir(parents=True)
    wanted = mistake(ours)
    assert mistake(twin).path.parent == wanted.path.parent
    assert [each.session for each in transcripts.of_project(open_store(str(ours)).project)] == [
        wanted.session
    ]


@pytest.mark.parametrize("how", ["rm", "git", "nested"])
def test_sessions_of_a_deleted_worktree_still_count(hook, project, store, tmp_path, how):
    git(project, "commit", "--allow-empty", "-m", "one")
    side = project / ".claude/worktrees/side" if how == "nested" else tmp_path / "side"
    git(project, "worktree", "add", "-b", "side", side)
    transcript = mistake(side)
    if how == "git":
        hook("SessionStart", source="startup", cwd=side)
    shutil.rmtree(side) if how == "rm" else git(project, "worktree", "remove", side)
    assert [each.session for each in transcripts.of_project(store.project)] == [transcript.session]


@pytest.mark.parametrize("at_once", [2, 3, 4, 5, 250])
def test_where_a_scan_cuts_its_batches_changes_no_conclusion_and_no_cost(cli, project, monkeypatch, at_once):
    session = Transcript(project).prompt("Split it.")
    for number in range(4):
        session.edit(f"{number}.py", "a", "b")
    session.reply("Checking the vendored parser before the merge.").bash(
        "python a.py", "sh: python: not found", 127
    )
    session.reply("Split the cart into services.")
    session.time += 300  # The person is away.
    session.prompt("Run it.").bash("python3 a.py")
    monkeypatch.setattr(ingest, "_EVENTS_AT_ONCE", at_once)
    assert cli("learn", "--yes", "--json").json["cost"]["total"]["seconds"] == 1
    assert [each["gist"] for each in cli("memory", "list", "--json").json] == [
        "Split the cart into services."
    ]


def rewrite(transcript, change):
    records = [json.loads(line) for line in transcript.path.read_text().splitlines()]
    transcript.path.write_text("".join(json.dumps(change(record)) + "\n" for record in records))


@pytest.mark.parametrize("absent", ["timestamp", "sessionId", "cwd", "timestamp sessionId cwd uuid"])
def test_records_with_few_fields_still_count(cli, project, absent):
    for transcript in (mistake(project), mistake(project)):
        rewrite(transcript, lambda record: {key: record[key] for key in record.keys() - absent.split()})
    assert cli("learn", "--from", transcript.path.parent, "--yes", "--json").json["sessions"] == 2
    assert [lesson["confidence"] for lesson in cli("list", "--json").json] == ["established"]


def test_sessions_that_share_only_times_and_call_ids_are_no_copies(cli, hook, project):
    original, other = Transcript(project), Transcript(project)
    for id, command, error in (("t1", "python a.py", "sh: python: not found"), ("t2", "python3 a.py", "")):
        use = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}
        original.record("assistant", message={"content": [use]}).result(error, bool(error), id)
    other.path.write_text(original.path.read_text().replace(original.session, other.session))
    rewrite(other, lambda record: record | {"uuid": record["uuid"][::-1]})
    hook.stop(original)
    hook.stop(other)
    assert [lesson["confidence"] for lesson in cli("list", "--json").json] == ["established"]


def test_a_fork_with_new_uuids_is_no_second_piece_of_evidence(cli, project):
    from claude_agent_sdk import fork_session

    original = mistake(project).prompt("no, use pnpm not npm").reply("Noted.")
    fork = fork_session(original.session, str(project))
    assert original.path.with_stem(fork.session_id).exists()
    rows = cli("learn", "--yes", "--json").json["patterns"]
    assert sorted((row["detector"], row["sessions"]) for row in rows) == [("cli", 1), ("correction", 1)]


def test_call_ids_that_recur_in_each_session_lose_no_mistake(cli, project):
    other = Transcript(project).bash("gh pr diff 7 --stat", "unknown flag: --stat", 1)
    for transcript in (mistake(project), mistake(project), other.bash("gh pr diff 7 --name-only")):
        text = transcript.path.read_text()
        for number, id in enumerate(dict.fromkeys(re.findall(r"toolu_\w+", text))):
            text = text.replace(id, f"t{number}")
        transcript.path.write_text(text)
    rows = cli("learn", "--yes", "--json").json["patterns"]
    assert {row["subject"]: (row["sessions"], row["failed"]) for row in rows} == {
        "python": (2, "python app.py"),
        "gh": (1, "gh pr diff 7 --stat"),
    }


def test_a_scan_and_a_stop_count_a_session_alike(cli, hook, project):
    hook.stop(mistake(project, session="stopped"))
    mistake(project, session="scanned")
    cli("learn", "--yes")
    counts = [(each["turns"], each["toolCounts"]) for each in cli("memory", "--json").json]
    assert counts == [(3, {"Bash": 2})] * 2
