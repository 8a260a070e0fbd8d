import pytest

from hotstove.memory.citations import citations


@pytest.mark.parametrize(
    "answer",
    [
        "It is in src/auth.py.",
        "See src/auth.py:42, or (`./src/auth.py`).",
        "[repo:src/auth.py] has it; auth.py is short.",
        "[auth](src/auth.py#L4) under Node.js, e.g. v1.2 and/or https://example.com/a/b.py",
        "**ROOT/src/auth.py**",
        "见src/auth.py。",
    ],
)
def test_exact_names(tmp_path, answer):
    root = str(tmp_path)
    assert citations(answer.replace("ROOT", root), ["src/auth.py", "web/app.js"], root) == (
        ["src/auth.py"],
        [],
    )


@pytest.mark.parametrize(
    "answer",
    [
        "auth.py",
        "src/auth.pyc",
        "src/auth.py.bak",
        "old/src/auth.py",
        "../src/auth.py",
        "SRC/AUTH.PY",
        "https://example.com/?f=src/auth.py",
    ],
)
def test_near_misses(tmp_path, answer):
    assert citations(answer, ["src/auth.py"], str(tmp_path))[0] == []


def test_files_that_were_never_read(tmp_path):
    (tmp_path / "README.md").touch()
    answer = "my notes.py, src/made_up.rs:3, README.md, repo:Makefile and invented.py."
    others = ["src/made_up.rs", "README.md", "Makefile", "invented.py"]
    assert citations(answer, ["notes.py", "my notes.py"], str(tmp_path)) == (["my notes.py"], others)
