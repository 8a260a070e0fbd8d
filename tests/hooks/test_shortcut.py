"""The shell decides whether a tool call needs Python. It may start it in vain, but never hide a delivery."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove.base import paths
from hotstove.base.project import find_project
from hotstove.clients.claude.payloads import hook_event
from hotstove.core.lesson import Match
from hotstove.core.recall import ranking
from hotstove.core.recall.compiler import compile_match
from hotstove.core.recall.context import MatchContext
from hotstove.hooks.tool_filter import rules
from hotstove.miner.hook_calls import cues_of
from hotstove.miner.recall import RULES
from tests.miner.scenarios.clear import CLEAR
from tests.miner.scenarios.ordinary import ORDINARY
from tests.miner.scenarios.repeated import REPEATED
from tests.miner.sessions import STAT, STAT_NOTE, Sessions, Tool
from tests.support import Transcript

pytestmark = pytest.mark.posix

ROOT = "/srv/shop"
# original-awk is the one that macOS has.
AWKS = [each for each in (["mawk"], ["gawk"], ["original-awk"], ["busybox", "awk"]) if shutil.which(each[0])]
AWKS = AWKS or [["awk"]]


def is_skipped(folder, entries, line, awk=AWKS[0], root=ROOT):
    Path(folder, ".rules").write_bytes(rules(entries, "v1"))
    env = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
    env |= {"HOTSTOVE_FOLDER": str(folder), "HOTSTOVE_ROOT": root, "HOTSTOVE_VERSION": "v1"}
    done = subprocess.run(
        [*awk, "-f", paths.bundled("hooks", "may_be_due.awk")], env=env, input=line, capture_output=True
    )
    assert (done.returncode in (0, 3), done.stderr) == (True, b"")
    assert done.stdout.rstrip(b"\n") == line.rstrip(b"\n")
    return done.returncode == 0


def payload(tool, arguments, output="", failed=False, cwd=ROOT):
    name = "PostToolUseFailure" if failed else "PostToolUse"
    call = {
        "session_id": "s",
        "cwd": cwd,
        "hook_event_name": name,
        "tool_name": tool,
        "tool_input": arguments,
    }
    return call | ({"error": output} if failed else {"tool_response": {"stdout": output}})


def compact(call):
    return json.dumps(call, separators=(",", ":"), ensure_ascii=False).encode()


def written(**match):
    return {"id": "a", "match": compile_match(Match(**match))}


def is_due(entry, call, root=ROOT):
    return bool(ranking.occasion(entry, MatchContext(hook_event(call), find_project(root), RULES), 0))


WORDS = ["git", "push", "Migration", "straße", "café", "cafe\u0301", "データ", "ﬁle", "file", "ΣΟΦΌΣ", "kilo"]
WORDS += ["c++", "a.b", "✓", "İstanbul", "src", "app.py", "it's", "x$y"]
SPELLINGS = [
    str,
    str.upper,
    lambda word: f'"{word}"',
    lambda word: f"{word[:1]}''{word[1:]}",
    lambda word: f"{word[:1]}\\{word[1:]}",
    lambda word: f"{word[:1]}\\\n{word[1:]}",
    lambda word: f"{word[:1]}$'{word[1:]}'",
    lambda word: "".join(chr(ord(char) + 0xFEE0) if char.isascii() else char for char in word),
    lambda word: word.replace("k", "\u212a"),
    lambda word: f"./{word}",
]
JOINS = [" ", "\n", "\t", " && ", " | ", "/", '"}', ' "tool_response": ', "\\", " \x1b[31m", " error: "]
ENCODINGS = [
    compact,
    lambda call: json.dumps(call).encode(),
    lambda call: json.dumps(call, indent=2, ensure_ascii=False).encode(),
    lambda call: json.dumps(call, sort_keys=True).encode(),
    lambda call: json.dumps(dict(reversed(call.items()))).encode(),
    lambda call: compact(call).replace(b"/", b"\\/"),
    lambda call: compact(call).replace(b"g", b"\\u0067"),
]


@st.composite
def lessons_and_calls(draw):
    """Both are made of the same two words, so that the lesson is often due."""
    one, two = draw(st.sampled_from(WORDS)), draw(st.sampled_from(WORDS))

    def text():
        pieces = st.tuples(st.sampled_from(SPELLINGS), st.sampled_from([one, two]), st.sampled_from(JOINS))
        return "".join(spell(word) + join for spell, word, join in draw(st.lists(pieces, max_size=3)))

    matches = [{"terms": [one]}, {"terms": [f"{one} {two}"]}, {"commands": [one]}, {"errors": True}]
    matches += [{"commands": [f"{one} {two}", two]}, {"paths": [f"{one}/**"]}, {"paths": [f"*{one[1:]}"]}]
    matches += [{"paths": [f"[a-z]{one[1:]}"]}, {"tools": ["edit"]}, {"terms": [two], "errors": True}]
    entry = written(**draw(st.sampled_from(matches))) | draw(st.sampled_from([{}, {}, {"folder": one}]))
    calls = [
        ("Bash", {"command": text(), "description": text()}),
        ("Edit", {"file_path": f"{ROOT}/{one}/{two}", "new_string": text()}),
        ("mcp__db__run", {"nested": {"tool_response": text(), "agent_id": "a"}, "sql": [text()]}),
    ]
    cwd = draw(st.sampled_from([ROOT, f"{ROOT}/{one}"]))
    return entry, payload(*draw(st.sampled_from(calls)), text(), draw(st.booleans()), cwd)


@pytest.mark.parametrize("awk", AWKS, ids=" ".join)
def test_the_shortcut_never_hides_a_written_lesson(tmp_path, awk):
    seen = set()

    @settings(max_examples=300)
    @given(lessons_and_calls(), st.sampled_from([compact] * 4 + ENCODINGS), st.none() | st.integers(0, 400))
    def check(lesson_and_call, encode, cut):
        entry, call = lesson_and_call
        outcome = (is_due(entry, call), is_skipped(tmp_path, [entry], encode(call)[:cut], awk))
        seen.add(outcome)
        assert outcome != (True, True)

    check()
    assert {(True, False), (False, True)} <= seen


def scenario_calls():
    for scenario in (*CLEAR.values(), *REPEATED.values(), *ORDINARY.values()):
        for step in scenario[0] if isinstance(scenario[0], list) else scenario:
            if isinstance(step, Tool):
                arguments = json.loads(json.dumps(step.input).replace("$ROOT", ROOT))
                yield payload(step.name, arguments, step.output.replace("$ROOT", ROOT), step.failed)
            elif isinstance(step, tuple):
                command, output = (text.replace("$ROOT", ROOT) for text in step[:2])
                yield payload("Bash", {"command": command}, f"Exit code {step[2]}\n{output}", bool(step[2]))
                yield payload("Bash", {"command": f"{command} 2>&1 | tail"}, output, cwd=f"{ROOT}/web")


def test_the_shortcut_never_hides_a_cue_of_a_mined_lesson(tmp_path):
    pairs = {cue: call for call in scenario_calls() for cue in sorted(cues_of(hook_event(call), ROOT))}
    entries = {cue: [{"id": "a", "match": {}, "returns": [cue], "precursors": []}] for cue in pairs}
    assert [cue for cue, call in pairs.items() if is_skipped(tmp_path, entries[cue], compact(call))] == []
    quiet = compact(payload("TodoWrite", {"todos": []}))
    assert sum(is_skipped(tmp_path, each, quiet) for each in entries.values()) > 300


@pytest.mark.parametrize("awk", AWKS, ids=" ".join)
def test_the_shortcut_never_hides_a_program_that_runs(tmp_path, awk):
    spellings = [*SPELLINGS, lambda word: f"'C:\\bin\\{word}.exe'", lambda word: f"$({word})"]
    steps = st.tuples(
        st.sampled_from(spellings), st.sampled_from(["fd", "cd", "git add"]), st.sampled_from(JOINS)
    )
    seen = set()

    @settings(max_examples=200)
    @given(st.lists(steps, max_size=3), st.sampled_from(["Bash", "PowerShell"]), st.sampled_from(ENCODINGS))
    def check(pieces, tool, encode):
        call = payload(tool, {"command": "".join(spell(word) + join for spell, word, join in pieces)})
        for cue in cues_of(hook_event(call), ROOT) & {"run:fd", "cd", "run:git add"}:
            seen.add(cue)
            entry = {"id": "a", "match": {}, "returns": [], "precursors": [cue]}
            assert not is_skipped(tmp_path, [entry], encode(call), awk)

    check()
    assert len(seen) == 3


@pytest.mark.parametrize(
    "call", [("Bash", {"command": "git show 4fd2 # café"}), ("Edit", {"new_string": "fd = open()"})]
)
def test_a_program_is_not_seen_in_a_longer_word_or_in_an_edit(tmp_path, call):
    entry = {"id": "a", "match": {}, "returns": [], "precursors": ["run:fd"]}
    assert is_skipped(tmp_path, [entry], compact(payload(*call)))


def test_a_link_into_the_project_is_left_to_python(tmp_path, project):
    (project / "src").mkdir()
    (link := tmp_path / "link").symlink_to(project / "src")
    for call in (("Read", {"file_path": f"{link}/a.py"}), ("Bash", {"command": f"cat {link}/a.py"})):
        entry, call = written(paths=["src/**"]), payload(*call, cwd=str(project))
        assert is_due(entry, call, str(project))
        assert not is_skipped(tmp_path, [entry], compact(call), root=str(project))


def settle(hook):
    for _ in range(3):
        hook.bash("ls")
        time.sleep(0.05)


def run(hook, *arguments, **fields):
    """Whether Python started, and the lessons."""
    (stamp := Path(paths.state_root(), "runs", "post_tool_use")).unlink(missing_ok=True)
    lessons = hook.bash(*arguments, **fields).lessons
    return stamp.exists(), lessons


def test_python_starts_only_while_a_lesson_may_be_due(add, hook):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    settle(hook)
    assert run(hook, "git status", "nothing to push") == (False, [])
    assert run(hook, "git push") == (True, ["Pull first."])
    settle(hook)
    assert run(hook, "git push") == (False, [])
    assert run(hook, "git push", session_id="s2") == (True, ["Pull first."])
    hook("SessionStart", source="compact")
    assert run(hook, "git push") == (True, ["Pull first."])


def test_a_subagent_has_its_own_budget(add, hook):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    settle(hook)
    assert run(hook, "git push") == (True, ["Pull first."])
    call = {"agent_id": "a1"} | payload("Bash", {"command": "git push"}, cwd=str(hook.project))
    assert hook("PostToolUse", raw=compact(call | {"session_id": "s1"})).lessons == ["Pull first."]
    assert run(hook, "git push", agent_id="a2") == (True, ["Pull first."])


def test_a_changed_lesson_is_not_held_back_by_what_was_used_up(add, cli, hook):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    settle(hook)
    assert run(hook, "git push") == (True, ["Pull first."])
    cli("edit", cli("list", "--json").json[0]["id"], "--budget", "2")
    settle(hook)
    assert run(hook, "git push") == (True, ["Pull first."])


def test_a_mined_lesson_answers_its_failure_and_other_calls_start_no_python(hook, store):
    Sessions(store).play(STAT, "gh pr diff 71 --name-only", hours=1999)
    settle(hook)
    assert run(hook, "ls -l", "error.log") == (False, [])
    assert run(hook, "make", error="boom") == (False, [])
    assert run(hook, f"{STAT[0]} 2>&1 | head", STAT[1]) == (True, [STAT_NOTE])


def test_a_turn_that_teaches_nothing_keeps_the_shortcut(add, hook, project):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    transcript = Transcript(project).bash("ls", "a.py")
    hook.stop(transcript)
    settle(hook)
    hook.stop(transcript.bash("cat a.py", "print()"))
    assert run(hook, "git status") == (False, [])


def test_a_payload_too_large_for_the_shell_arrives_whole(add, hook):
    add("Mind the index.", "post-tool", "--match-terms", "drop index")
    settle(hook)
    call = payload("Bash", {"padding": "é" * 200_000, "command": "drop index"}, cwd=str(hook.project))
    assert hook("PostToolUse", raw=compact(call)).lessons == ["Mind the index."]


@pytest.mark.parametrize("broken", ["$program -f /absent", "no-such-awk -f /absent", "$program '{{{'"])
def test_an_awk_that_cannot_run_hides_nothing(add, hook, broken):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    settle(hook)
    script = Path(paths.data_root(), "hook.sh")
    before, (text, count) = script.stat(), re.subn(r"\$program -f .*\.awk", broken, script.read_text())
    script.write_text(text)
    os.utime(script, (before.st_atime, before.st_mtime))  # A newer script would turn the shortcut off.
    assert (count, run(hook, "git push")) == (1, (True, ["Pull first."]))


@pytest.mark.parametrize("sent", [None, 30, 0], ids=["all", "some", "nothing"])
def test_stdin_that_stays_open(add, hook, sent):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    settle(hook)
    with hook.start("PostToolUse") as process:
        process.stdin.write(compact(payload("Bash", {"command": "git push"}))[:sent])
        process.stdin.flush()
        assert process.wait(timeout=30) == 0
        assert (b"Pull first." in process.stdout.read()) == (sent is None)
