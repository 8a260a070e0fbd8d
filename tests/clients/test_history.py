import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove.clients import history
from hotstove.core.events import Call, Prompt
from tests.support import Transcript

CLAUDE = history.history_of("claude")


@pytest.fixture
def transcript(tmp_path):
    return Transcript("/srv/shop", path=tmp_path / "t.jsonl")


def read(path, cursor="", size=history.BATCH_BYTES):
    batches = list(CLAUDE.read(str(path), cursor, size))
    events = [event for batch in batches for event in batch.events]
    return events, batches[-1].cursor if batches else cursor, sum(batch.skipped for batch in batches)


def texts(events):
    return [event.text for event in events if isinstance(event, Prompt)]


def calls(path):
    return [event for event in read(path)[0] if isinstance(event, Call)]


def test_half_a_last_line_waits_for_the_rest(transcript):
    whole = transcript.prompt("one").prompt("two").path.read_bytes()
    transcript.path.write_bytes(whole[:-20])
    events, cursor, skipped = read(transcript.path)
    assert (texts(events), skipped) == (["one"], 0)
    transcript.path.write_bytes(whole)
    assert texts(read(transcript.path, cursor)[0]) == ["two"]


def test_a_whole_last_line_needs_no_newline(transcript):
    transcript.path.write_bytes(transcript.prompt("one").path.read_bytes().rstrip())
    assert texts(read(transcript.path)[0]) == ["one"]


def test_a_50_mb_line_is_skipped_and_counted_in_bounded_memory(transcript):
    transcript.prompt("one").prompt("x" * 50_000_000).prompt("two")
    tracemalloc.start()
    events, _, skipped = read(transcript.path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (texts(events), skipped) == (["one", "two"], 1)
    assert peak < 30_000_000


def test_odd_lines(transcript):
    transcript.prompt("one").prompt("two").record("future", message=3).prompt("lone \ud83d here")
    first, rest = transcript.path.read_bytes().split(b"\n", 1)
    transcript.path.write_bytes(b"\xef\xbb\xbf" + first + rest.replace(b"\n", b"\r\n") + b"\nnot json\n[1]\n")
    events, _, skipped = read(transcript.path)
    assert (texts(events), skipped) == (["one", "two", "lone \ufffd here"], 2)


def test_an_empty_file(transcript):
    assert read(transcript.path) == ([], "", 0)


def test_a_replaced_file_is_read_from_its_start(transcript):
    cursor = read(transcript.prompt("one").path)[1]
    transcript.path.write_text("")
    transcript.prompt("another").prompt("two")
    assert texts(read(transcript.path, cursor)[0]) == ["another", "two"]


def test_a_call_without_a_result_and_a_result_without_a_call_make_no_pair(transcript):
    transcript.use("Bash", command="make").result("Exit code 1\nboom", error=True, call="toolu_other")
    assert calls(transcript.path) == []


@pytest.mark.parametrize(
    "error", ["Exit code 127\nx: not found", "x: not found", "x: not found\n\nx: not found"]
)
def test_errors_read_the_same_from_any_client_version(transcript, error):
    transcript.use("Bash", command="x").result(error, error=True)
    assert [(call.status, call.output) for call in calls(transcript.path)] == [("failed", "x: not found")]


@pytest.mark.parametrize(
    ("text", "fields", "status"),
    [
        ("PreToolUse:Bash hook error: Use pnpm.", {"toolDenialKind": "permission-rule"}, "denied-by-hook"),
        ("Permission to use Bash has been denied.", {"toolDenialKind": "permission-rule"}, "denied-by-rule"),
        ("touch needs approval.", {"toolDenialKind": "user-rejected"}, "unapproved"),
        ("The user doesn't want to proceed with this tool use.", {}, "rejected"),
        ("The user doesn't want to proceed", {"toolCallEnded": "stopped_during_run"}, "interrupted"),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", {}, "interrupted"),
        (
            "<tool_use_error>Error: No such tool available: Rad",
            {"toolCallEnded": "target_unavailable"},
            "unknown-tool",
        ),
        ("<tool_use_error>String to replace not found</tool_use_error>", {}, "invalid"),
        ("Exit code 143\nCommand timed out after 2m 0s", {}, "timeout"),
    ],
)
def test_why_a_call_did_not_succeed(transcript, text, fields, status):
    transcript.use("Bash", command="x").result(text, error=True, **fields)
    assert calls(transcript.path)[0].status == status


def test_our_own_lines_are_no_events(transcript):
    transcript.record("attachment", attachment={"type": "hook_additional_context", "content": ["Use pnpm."]})
    transcript.bash("ls", "a\n<system-reminder>hook additional context: Use pnpm.</system-reminder>")
    assert "pnpm" not in repr(read(transcript.path)[0])


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["prompt", "call", "parallel", "junk"]), max_size=8), st.data())
def test_a_file_that_grows_in_any_steps_reads_as_it_does_whole(tmp_path_factory, steps, data):
    transcript = Transcript("/srv/shop", path=tmp_path_factory.mktemp("t") / "t.jsonl")
    for step in steps:
        if step == "prompt":
            transcript.prompt(data.draw(st.text(min_size=1, max_size=5)))
        elif step == "call":
            transcript.bash("make", "boom", code=2)
        elif step == "parallel":
            first = transcript.use("Read", file_path="a").last_call
            transcript.use("Read", file_path="b").result("b").result("a", call=first)
        else:
            transcript.path.write_bytes(
                transcript.path.read_bytes() + data.draw(st.binary(max_size=9)) + b"\n"
            )
    whole = transcript.path.read_bytes()
    expected = read(transcript.path)[0]
    events, cursor = [], ""
    for end in [*sorted(data.draw(st.lists(st.integers(0, len(whole)), max_size=5))), len(whole)]:
        transcript.path.write_bytes(whole[:end])
        more, cursor, _ = read(transcript.path, cursor, data.draw(st.integers(1, 2000)))
        events += more
    assert events == expected


anything = st.recursive(
    st.none() | st.integers() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=2)
)


@given(st.sampled_from(["message", "timestamp", "cwd", "toolUseResult", "origin", "uuid"]), anything)
def test_a_field_of_any_type_spoils_at_most_its_record(tmp_path_factory, field, value):
    transcript = Transcript("/srv/shop", path=tmp_path_factory.mktemp("t") / "t.jsonl")
    use, result, last = transcript.bash("ls").prompt("last").path.read_text().splitlines()
    transcript.path.write_text("\n".join([use, json.dumps(json.loads(result) | {field: value}), last, ""]))
    assert texts(read(transcript.path)[0]) == ["last"]
