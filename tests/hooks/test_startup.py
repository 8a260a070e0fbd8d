import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hotstove
from hotstove.base import paths

HEAVY = {
    "re",
    "json",
    "typing",
    "enum",
    "collections",
    "functools",
    "pathlib",
    "hashlib",
    "sqlite3",
    "msgspec",
}


def run(script, library, payload, *flags):
    argv = [sys.executable, "-I", "-S", *flags, paths.bundled("hooks", script), "claude", library]
    return subprocess.run(argv, input=payload, capture_output=True, check=True)


@pytest.mark.parametrize(
    ("script", "event", "fields"),
    [
        (
            "post_tool_use.py",
            "PostToolUse",
            {"tool_name": "Bash", "tool_input": {"command": "git push | cat"}},
        ),
        ("user_prompt_submit.py", "UserPromptSubmit", {"prompt": "Now push it"}),
    ],
)
def test_prompt_and_tool_hooks_deliver_with_no_heavy_import(add, hook, script, event, fields):
    add("Pull first.", "post-tool,prompt-submit", "--match-terms", "push")
    hook(event, session_id="builds the index")
    done = run(script, Path(hotstove.__file__).parents[1], hook.payload(event, **fields), "-X", "importtime")
    assert b"Pull first." in done.stdout
    assert HEAVY.isdisjoint(line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines())


def test_stale_bytecode_is_not_run(add, hook, tmp_path):
    add("Pull first.", "prompt-submit", "--budget", "9")
    hook("UserPromptSubmit", prompt="builds the index")
    copy = shutil.copytree(Path(hotstove.__file__).parent, tmp_path / "library/hotstove")
    source, payload = copy / "recall/delivery.py", hook.payload("UserPromptSubmit", prompt="x")
    assert b"earlier work" in run("user_prompt_submit.py", copy.parent, payload).stdout
    source.write_text(source.read_text().replace("earlier work", "earlier WORK"))
    os.utime(source, (1, 1))
    assert b"earlier WORK" in run("user_prompt_submit.py", copy.parent, payload).stdout
