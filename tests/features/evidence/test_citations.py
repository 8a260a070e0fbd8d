import pytest

from hotstove.features.evidence.citations import citations


@pytest.mark.parametrize(
    "answer",
    [
        "It is in src/auth.py.",
        "See src/auth.py:42, or (`./src/auth.py`).",
        "[repo:src/auth.py] has it; auth.py is short.",
        "[auth](src/auth.py#L4) under Node.js, e.g. v1.2 and/or https://example.com/a/b.py",
        "**ROOT/src/auth.py**",
        "见src/auth.py。",
        "_src/auth.py_, __src/auth.py__ and repo:./src/auth.py",
        "file://ROOT/src/auth.py",
        "Node.jsでは src/auth.pyを使う",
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


def test_the_root_is_dropped_only_where_a_path_begins():
    for answer in ("See src/app/page.tsx.", "See /app/src/app/page.tsx."):
        assert citations(answer, ["src/app/page.tsx"], "/app") == (["src/app/page.tsx"], [])


@pytest.mark.parametrize("answer", ["__init__.py", "_pkg/__init__.py_", r"\_\_init\_\_.py"])
def test_underscores_in_a_name_are_no_markup(answer):
    cited, unrecorded = citations(answer, ["__init__.py", "pkg/__init__.py"], "/shop")
    assert (cited, unrecorded) == (["pkg/__init__.py" if "pkg" in answer else "__init__.py"], [])


def test_an_unread_name_in_any_script():
    answer = "src/a.py, docs/café.md, repo:文档.md 见src/b.py和src/认证.py。"
    assert citations(answer, ["src/a.py"], "/shop")[1] == [
        "docs/café.md",
        "文档.md",
        "src/b.py",
        "src/认证.py",
    ]
