import json
import time

from hotstove.base import paths
from tests.miner.sessions import PYTHON, PYTHON_NOTE, STAT, STAT_NOTE
from tests.support import Transcript, stored_text

START = time.time() - 3600


def said(cli, *folder):
    deliveries = cli("replay", *folder, "--json").json["deliveries"]
    return [
        (each["session"], each["agent"], each["event"], each["call"], each["text"]) for each in deliveries
    ]


def test_replay_and_the_hook_processes_deliver_the_same_lines(project, hook, cli):
    heard, clock = [], [START]

    def note(transcript, event, result, call=None):
        heard.extend((transcript.session, transcript.agent, event, call, line) for line in result.lessons)

    def at(transcript):
        transcript.time, clock[0] = clock[0], clock[0] + 5
        return transcript

    def who(transcript):
        return {"session_id": transcript.session} | (
            {"agent_id": transcript.agent} if transcript.agent else {}
        )

    def begin(session, agent=None):
        transcript = at(Transcript(project, session, agent)).prompt("Look at the diff.")
        note(
            transcript, "session-start", hook("SubagentStart" if agent else "SessionStart", **who(transcript))
        )
        if not agent:
            note(
                transcript,
                "prompt-submit",
                hook("UserPromptSubmit", prompt="Look at the diff.", **who(transcript)),
            )
        return transcript

    def run(transcript, command, output="", code=0):
        call = at(transcript).bash(command, output, code).last_call
        outcome = {"error": output} if code else {"output": output}
        note(
            transcript, "post-tool", hook.bash(command, tool_use_id=call, **outcome, **who(transcript)), call
        )

    def end(transcript):
        hook.stop(at(transcript).reply("Done."))

    first, overlapping = begin("first"), begin("overlapping")
    for step in (PYTHON, ("python3 a.py",), STAT, ("gh pr diff 71 --name-only",)):
        run(first, *step)
    run(overlapping, "gh pr view 1")
    end(first)
    for step in (("gh pr view 2",), ("python a.py | tail", PYTHON[1]), ("python3 a.py",)):
        run(overlapping, *step)
    end(overlapping)
    third = begin("third")
    run(begin("third", "helper"), *STAT)
    at(third).record("system", subtype="compact_boundary")
    note(third, "session-start", hook("SessionStart", source="compact", **who(third)))
    end(third)
    end(begin("fourth"))

    assert said(cli) == heard
    assert [(event, line) for session, _, event, _, line in heard if session == "overlapping"] == [
        ("post-tool", STAT_NOTE),
        ("post-tool", PYTHON_NOTE),
    ]
    assert {session for session, *_ in heard} == {"overlapping", "third", "fourth"}


def history(project, count):
    return [
        Transcript(project, f"s{n}", start=START + 100 * n).prompt("Go.").bash(*PYTHON).bash("python3 a.py")
        for n in range(count)
    ]


def test_it_reports_repeats_and_their_cost_and_stores_nothing(project, cli):
    history(project, 3)
    before = stored_text()
    text = cli("replay").output
    assert PYTHON_NOTE in text
    assert "2 of 2 repeats (100%) would have been forewarned" in text
    assert "4 lines, or 1.3 a session" in text
    assert stored_text() == before


def test_its_json_cites_calls_and_timestamps_as_written(project, cli):
    first, second = history(project, 2)
    result = cli("replay", paths.claude_config_dir(), "--json").json
    (lesson,) = result["lessons"]
    assert (len(lesson["failed_calls"]), lesson["fix_call"]) == (2, second.last_call)
    assert first.last_call not in lesson["failed_calls"]
    assert result["deliveries"][0]["time"] == json.loads(second.path.read_text().splitlines()[0])["timestamp"]


def test_later_sessions_change_nothing_that_was_said_before(project, cli):
    history(project, 2)
    earlier = said(cli)
    for n in range(3):
        Transcript(project, start=START + 1000 + 100 * n).bash(*PYTHON).bash("uv run python a.py")
    assert said(cli)[: len(earlier)] == earlier != []


def test_a_resumed_copy_is_no_second_session_of_the_mistake(project, cli):
    (original,) = history(project, 1)
    copy = Transcript(project, "copy", start=START + 500)
    copy.path.write_text(original.path.read_text().replace('"s0"', '"copy"'))
    copy.prompt("Go on.").bash("ls")
    (lesson,) = cli("replay", "--json").json["lessons"]
    assert (len(lesson["failed_calls"]), lesson["repeats"]) == (1, 0)


def test_an_empty_folder_is_said_to_be_so(cli, tmp_path):
    assert "No transcripts found" in cli("replay", tmp_path).output
