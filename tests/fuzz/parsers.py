"""Coverage-guided fuzzing of hotstove's own parsers. Not part of CI; it needs `pip install atheris`.

python -m tests.fuzz.parsers TARGET -max_total_time=60
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hotstove", "hotstove_installers"]):
    from hotstove.base import faults, globs, project, redact
    from hotstove.base.errors import HotstoveError
    from hotstove.clients import history
    from hotstove.clients.codex import tools as codex_tools
    from hotstove.common import front_matter
    from hotstove.core.events import Call
    from hotstove.core.storage import lesson_file
    from hotstove.features.corrections import instructions
    from hotstove.features.evidence import citations
    from hotstove.features.workflows import scan_arc, scan_review
    from hotstove.miner import conversation
    from hotstove.miner.calls.attempts import Attempt
    from hotstove.shell import commands
    from hotstove_installers import jsontext

SEEDS = {
    "shell": [
        "cd a && X=1 sudo git -C \"$(pwd)\" commit -m 'x' 2>&1 | tail <<EOF\ny\nEOF\0"
        "error: unknown option `-C'\0git c",
        "for f in *.py; do `python` $f; done\0bash: python: command not found\0python3 a.py",
        "cat a/b.txt\0cat: a/b.txt: No such file or directory\0cd .. && cat a/b.txt",
    ],
    "book": [
        "# x\n<!-- hotstove-format: 1 -->\n"
        "## a\n- lesson: b\n- on: post-tool\n- budget: 2\n- evidence: pr:1\n"
    ],
    "transcript": [
        '{"type":"assistant","uuid":"1","sessionId":"s","timestamp":"2026-01-01T00:00:00Z","message":{"content":'
        '[{"type":"tool_use","id":"t","name":"Edit","input":{"file_path":"a","edits":[{}]}}]}}\n'
        '{"type":"user","uuid":"2","timestamp":"2026-01-01T00:00:01Z","message":{"content":'
        '[{"type":"tool_result","tool_use_id":"t","content":"Exit code 1\\nx","is_error":true}]}}\n',
        *(path.read_text()[:4000] for path in Path(__file__).parents[1].rglob("rollout*.jsonl")),
    ],
    "settings": ['{\n\t"a": [1, {"b": "c"}],\r\n"hooks": {"x": []}}'],
    "prose": [
        "---\nkind: x\nsources:\n  - a\n---\n"
        '### SEC-001: title\n<!-- RUNE:FINDING id="SEC-001" severity="P1" -->',
        "no, use pnpm not npm. See repo:a.py:42 TOKEN=abc https://u:p@h/x.git /home/a/{b,c}/**",
        '{"phases": {"a": {"status": "failed", "error": "x"}}}',
        "*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** End Patch\n",
    ],
}


def shell(text):
    command, output, fix = (*text.split("\0"), "", "")[:3]
    assert all(commands.invocations(command))
    assert len(commands.spoken_text(command)) <= len(command)
    commands.mentioned_paths(command)
    common = {"session": "s", "tool": "Bash", "kind": "shell", "cwd": "/p", "cwd_after": "/p"}
    for status in ("failed", "ok"):
        first = Call(id="1", turn="1", time=1, status=status, command=command, output=output, **common)
        state = conversation.Conversation()
        for call in (first, Call(id="2", turn="2", time=2, status="ok", command=fix, **common)):
            list(conversation.follow(state, Attempt(call, "/p")))
        assert not faults.read()


def lessons_file(text):
    with suppress(HotstoveError):
        parsed = lesson_file.parse_lesson_file(text, "lessons.md")
        assert (
            lesson_file.parse_lesson_file(lesson_file.render_lesson_file(parsed), "lessons.md").lessons
            == parsed.lessons
        )


def transcript(text):
    with tempfile.NamedTemporaryFile() as file:
        file.write(text.encode())
        file.flush()
        list(history.events(file.name))


def settings(text):
    try:
        value = jsontext.parse(text)
    except (ValueError, RecursionError):
        return
    if isinstance(value, dict) and "Infinity" not in json.dumps(value):
        changed = value | {"hooks": {"Stop": [1]}}
        try:
            assert jsontext.parse(jsontext.rewrite(text, changed)) == changed
        except ValueError as refusal:
            assert "appears twice" in str(refusal)


def prose(text):
    redact.scrub(text).encode()
    project.canonical_remote(text)
    for pattern in globs.expand_braces(text[:40]):
        globs.glob_matches(pattern, text[40:])
    instructions.instructions(text)
    scan_review.recurrences({"a/TOME.md": text, "b/TOME.md": text})
    scan_arc.scan({"a/checkpoint.json": text})
    citations.citations(text, ["a.py"], "/p")
    codex_tools.patch_changes(text, "/p")
    with suppress(HotstoveError):
        front_matter.split(text, "It")


if __name__ == "__main__":
    name = sys.argv.pop(1)
    target = {
        "shell": shell,
        "book": lessons_file,
        "transcript": transcript,
        "settings": settings,
        "prose": prose,
    }[name]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[name]):
            Path(corpus, str(number)).write_text(seed)
        options = ["-timeout=5", f"-artifact_prefix={tempfile.gettempdir()}/"]
        atheris.Setup([*sys.argv, *options, corpus], lambda data: target(data.decode("utf-8", "replace")))
        atheris.Fuzz()
