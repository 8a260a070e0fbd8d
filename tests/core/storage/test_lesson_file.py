from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotstove.base.errors import HotstoveError
from hotstove.base.redact import scrub
from hotstove.base.text import one_line
from hotstove.core import editing
from hotstove.core.lesson import CONFIDENCES, EVENTS, EVIDENCE_KINDS, Evidence, Match, Trigger
from hotstove.core.storage.lesson_file import (
    LessonFile,
    parse_lesson_file,
    preamble,
    read_lesson_file,
    render_lesson_file,
    write_lesson_file,
)

CLEAN = """# Lessons for shop

## pull-first

- lesson: Pull first: всегда.
- on: post-tool, prompt-submit
- command: git push
- errors: true
- evidence: pr:12
- confidence: established
"""


@pytest.fixture
def path(store):
    store.folder.create()
    return Path(store.folder.file("lessons.md"))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n").replace(": ", " :\u00a0 ").replace("first :\u00a0 ", "first: "),
        CLEAN.replace("- ", "* ").replace("lesson:", "**Lesson**:").replace("* on:", "* **ON:**"),
        CLEAN.replace("post-tool", "Post-Tool").replace("true", "Yes").replace("established", "ESTABLISHED"),
        CLEAN.replace("command:", "Match commands："),
        CLEAN.replace("git push", "`git push`"),
        CLEAN.replace("first: ", "first:\n  "),
        CLEAN.replace("## ", "##").rstrip(),
    ],
)
def test_as_people_save_it(cli, path, saved):
    path.write_text(CLEAN, "utf-8", newline="")
    expected = cli("list", "--json").json
    path.write_bytes(saved.encode())
    assert cli("list", "--json").json == expected
    assert expected[0]["trigger"]["match"]["commands"] == ["git push"]


@pytest.mark.parametrize(
    ("typo", "complaint"),
    [
        (("- command:", "- comand:"), "line 7"),
        (("post-tool", "post-tol"), "post-tol"),
        (("- errors: true", "- budget: many"), "budget"),
        (("established", "sure"), "confidence"),
        (("- lesson: Pull first: всегда.\n", ""), "lesson"),
        (("Pull", "x" * 300), "300"),
    ],
)
def test_an_entry_with_a_typo_is_kept_skipped_and_reported(cli, add, path, typo, complaint):
    broken = CLEAN.replace(*typo)
    path.write_text(broken, "utf-8", newline="")
    add("Another.")
    listed = cli("list", "--json")
    assert [lesson["lesson"] for lesson in listed.json] == ["Another."]
    assert complaint in listed.stderr
    assert path.read_text("utf-8").startswith(broken)


def test_an_entry_under_the_wrong_level_of_heading_is_reported(cli, path):
    path.write_text(CLEAN.replace("## ", "### "), "utf-8", newline="")
    assert "line 5" in cli("list").stderr


NOTES = """Ask Ann before dropping this.

    git  pull --rebase

```yaml
## no heading
- on: push
```
<!--
- term: retired
-->
"""


def test_notes_beside_an_entry_survive_edit_forget_and_restore(cli, path):
    path.write_text(CLEAN + NOTES, "utf-8", newline="")
    edited = cli("edit", "pull", "--lesson", "Rebase first.", "--json").json
    assert (edited["trigger"]["match"]["terms"], edited["confidence"]) == ([], "established")
    saved = path.read_text("utf-8")
    assert saved.endswith(NOTES) and "Rebase first." in saved
    cli("forget", "pull")
    cli("restore", "pull")
    assert path.read_text("utf-8") == saved


def test_an_entry_that_is_commented_out_is_kept_and_is_no_lesson(cli, add, path):
    commented = CLEAN.replace("## ", "<!--\n## ") + "-->\n"
    path.write_text(commented, "utf-8", newline="")
    add("Another.")
    listed = cli("list", "--json")
    assert ([lesson["lesson"] for lesson in listed.json], listed.stderr) == (["Another."], "")
    assert path.read_text("utf-8").startswith(commented)


def test_a_comment_that_is_never_closed_hides_nothing(cli, add, path):
    path.write_text("<!-- to do\n\n" + CLEAN, "utf-8", newline="")
    add("Another.")
    assert len(cli("list", "--json").json) == 2


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(CLEAN.encode("utf-16"), "Save it as UTF-8"), (b"<!-- hotstove-format: 2 -->\n", "Upgrade hotstove")],
)
def test_a_file_that_cannot_be_read_is_never_rewritten(cli, path, content, complaint):
    path.write_bytes(content)
    result = cli("add", "--lesson", "Keep me.", "--on", "post-tool", "--evidence", "pr:1", code=1)
    assert complaint in result.stderr
    assert result.stdout.startswith("unavailable")
    assert "Keep me." in result.stdout
    assert path.read_bytes() == content


def test_an_editor_that_saved_meanwhile_wins(store, path):
    book = read_lesson_file(store)
    path.write_text(CLEAN, "utf-8", newline="")
    with pytest.raises(HotstoveError, match="changed meanwhile"):
        write_lesson_file(store, book)
    assert path.read_text("utf-8") == CLEAN


awkward = st.sampled_from(
    ["## x", "- on: y", "`a`", "``", "**b", "a：b", "<!-- hotstove-format: 9 -->", "a, b"]
)
line = (st.text(max_size=30) | awkward).map(lambda text: scrub(one_line(text))).filter(bool)
lines = st.lists(line, max_size=2)
triggers = st.builds(
    Trigger,
    on=st.lists(st.sampled_from(EVENTS), min_size=1, unique=True),
    match=st.builds(Match, terms=lines, commands=lines, paths=lines, tools=lines, errors=st.booleans()),
    budget=st.integers(1, 99),
    returns=lines,
)
any_lesson = st.builds(
    editing.new_lesson,
    line,
    triggers,
    failure=line,
    evidence=st.lists(st.builds(Evidence, st.sampled_from(EVIDENCE_KINDS), line), max_size=2),
    confidence=st.sampled_from(CONFIDENCES),
    score=st.floats(0, 1),
    tags=lines,
)


@pytest.mark.slow_under_wine
@given(st.lists(any_lesson, max_size=3, unique_by=lambda lesson: lesson.id))
def test_round_trip(written):
    book = LessonFile("", preamble("shop"), [])
    book.put(*written)
    text = render_lesson_file(book)
    again = parse_lesson_file(text, "lessons.md")
    assert (again.lessons, again.problems, render_lesson_file(again)) == (written, [], text)
