import pytest

from hotstove.clients.codex.tools import has_failed, patch_changes


def changes(*lines, cwd="/shop", newline="\n"):
    patch = newline.join(["*** Begin Patch", *lines, "*** End Patch"])
    return [change[:3] for change in patch_changes(patch, cwd)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_patch_of_several_files(newline):
    assert changes(
        *("*** Add File: a b.py", "+one", "+", "+*** Delete File: not this"),
        *("*** Update File: ../lib/c.py", "@@ def f():", " keep", "-old", "+new", " keep", "@@", "-x", "+y"),
        *("*** Update File: d.py", "*** Move to: e.py", "-p", "+q", "*** End of File"),
        "*** Delete File: /etc/f.py",
        newline=newline,
    ) == [
        ("/shop/a b.py", None, "one\n\n*** Delete File: not this\n"),
        ("/lib/c.py", "old", "new"),
        ("/lib/c.py", "x", "y"),
        ("/shop/e.py", "p", "q"),
        ("/etc/f.py", None, ""),
    ]


def test_an_insertion_and_its_undoing_mirror_each_other_whatever_their_context():
    [(_, old, new)] = changes("*** Update File: a", "@@", " far", " above", "+line", " below")
    assert changes("*** Update File: a", "@@", " above", "-line") == [("/shop/a", new, old)]
    assert (old, new) == ("above", "above\nline")
    assert changes("*** Update File: a", "@@", "+first", " below") == [("/shop/a", "below", "first\nbelow")]


def test_a_windows_path_is_left_alone():
    assert changes(r"*** Delete File: C:\shop\a.py", cwd=r"C:\shop") == [(r"C:\shop\a.py", None, "")]


@pytest.mark.parametrize(
    ("command", "code", "failed"),
    [
        ("make", 0, False),
        ("make", 1, True),
        ("cat a | rg b", 1, False),
        ("rg --nope b", 2, True),
        ("grep a b; make", 1, True),
        ("", 1, True),
    ],
)
def test_finding_nothing_is_no_failure(command, code, failed):
    assert has_failed(command, code) is failed
