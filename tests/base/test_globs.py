import pytest

from hotstove.base.globs import expand_braces, glob_matches


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*.py", "a/b/c.py", True),
        ("*.py", "a/c.pyc", False),
        ("src/*.py", "src/c.py", True),
        ("src/*.py", "src/a/c.py", False),
        ("src/*.py", "lib/src/c.py", False),
        ("src/**/*.py", "src/c.py", True),
        ("src/**/*.py", "src/a/b/c.py", True),
        ("./docs", "docs/a.md", True),
        ("docs/", "site/docs/a.md", True),
        ("/Makefile", "sub/Makefile", False),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("v[0-9].?d", "v1.md", True),
        ("a*a", "a", False),
    ],
)
def test_matches(pattern, path, expected):
    assert glob_matches(pattern, path) is expected


def test_braces():
    assert expand_braces("{a,b}/*.{c,d}") == ["a/*.c", "a/*.d", "b/*.c", "b/*.d"]
