"""No secret is stored, shown or exported: neither a new one, nor one that format 1 let through."""

import os
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.base.limits import DAY
from hotstove.base.text import head_and_tail
from tests.fixtures import leaks
from tests.fixtures.stores import restore
from tests.support import Transcript, stored_text

LEAKY = Path(leaks.__file__).with_name("leaky-store-1")
# Format 1 made this id from the first words of a lesson, and ids never change.
OLD_ID = r"the-password-is-\w+-for-\w{8}"
# An error repeated these without their name, and format 1 stored that apart from the command.
UNRECOGNISABLE = {"blamed", "denial"}


def everything_stored():
    guards = "".join(path.read_text() for path in Path(paths.data_root()).glob("projects/*/*.json"))
    return stored_text(names=True) + guards


def shown_by_hooks(hook):
    results = [
        hook("SessionStart", source="startup"),
        hook("UserPromptSubmit", prompt="Does the mailer connect from the kiosk?"),
        hook("PreToolUse", tool_name="Bash", tool_input={"command": "git push"}),
        hook.bash("python a.py", error="bash: python: command not found"),
    ]
    shown = str(results)
    assert all(words in shown for words in ("test database", "kiosk", "Ask before", "python3")), shown
    return shown


def exported(cli):
    texts = [
        cli("export", "--format", each, "--output", "-").stdout for each in ("lessons", "echoes", "agents-md")
    ]
    assert all("On staging box" in text for text in texts)
    return "".join(texts)


@pytest.fixture
def old(project):
    """The folder of a store that format 1 wrote."""
    restore(LEAKY, project)
    [folder] = Path(paths.state_root()).glob("projects/*")
    return folder


def test_this_version_keeps_none(cli, hook, project):
    leaks.play(lambda *words, **options: cli(*words, **options).stdout, hook, project)
    assert leaks.found_in(shown_by_hooks(hook) + exported(cli)) == set()
    assert leaks.found_in(everything_stored()) == set()


def test_hooks_show_none_of_format_1_and_leave_the_lessons_file_alone(old, hook):
    assert len(leaks.found_in(everything_stored())) >= 18
    written, indexes = (old / "lessons.md").read_bytes(), os.listdir(old / "index")
    assert leaks.found_in(shown_by_hooks(hook)) <= UNRECOGNISABLE
    assert leaks.found_in((old / "history.db").read_text("latin-1")) <= UNRECOGNISABLE
    [index] = [path.read_text() for path in old.glob("index/*.jsonl") if path.name not in indexes]
    assert "On staging box" in index and leaks.found_in(re.sub(OLD_ID, "", index)) <= UNRECOGNISABLE
    assert (old / "lessons.md").read_bytes() == written


def test_the_first_command_exports_none_and_cleans_the_files(old, cli):
    ids = re.findall(r"(?m)^## (.*)", (old / "lessons.md").read_text())
    assert leaks.found_in(exported(cli)) <= UNRECOGNISABLE
    assert "history.db.format-1 is the history from before" in cli("doctor", code=None).stdout
    (old / "history.db.format-1").unlink()
    assert leaks.found_in(re.sub(OLD_ID, "", everything_stored())) <= UNRECOGNISABLE
    assert set(ids) <= {each["id"] for each in cli("list", "--json").json}
    assert "Refund queue 3" in cli("search", "refund").stdout
    assert "Signing tokens" in cli("search", "gateway").stdout
    assert "shared login" in cli("review").stdout
    cli("restore", "deploy-only")


def test_a_lesson_whose_id_keeps_a_secret_is_named_by_doctor_and_keeps_its_budget(old, cli, hook):
    assert re.search(f"The id {OLD_ID} keeps the start of a secret", cli("doctor", code=None).stdout)
    assert [len(hook("UserPromptSubmit", prompt="kiosk").lessons) for _ in range(2)] == [1, 0]


def test_deleted_text_leaves_the_free_pages_and_a_large_table_is_cleaned_in_parts(old, cli):
    rows = [(f"{number:04}", f"Why is {leaks.said('question', 0)}? {number}") for number in range(900)]
    with closing(sqlite3.connect(old / "history.db")) as connection, connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.executemany("INSERT INTO gaps VALUES (?, ?, 1, 1)", rows)
        connection.executemany("INSERT INTO causes VALUES (?, 'a')", [(text,) for _, text in rows])
        connection.execute("INSERT INTO notes VALUES ('gone', ?)", (leaks.said("note", 1) * 20_000,))
        connection.execute("DELETE FROM notes WHERE name = 'gone'")
    cli("list")
    assert leaks.found_in((old / "history.db").read_text("latin-1")) <= UNRECOGNISABLE
    with closing(sqlite3.connect(old / "history.db")) as connection:
        assert connection.execute("SELECT count(*) FROM causes WHERE lesson = 'a'").fetchall() == [(900,)]
        assert connection.execute("SELECT count(*) FROM gaps WHERE last_asked = 1").fetchall() == [(900,)]


@pytest.mark.parametrize("days, stays", [(6, True), (8, False)])
def test_the_copy_from_before_the_upgrade_expires(old, cli, hook, project, days, stays):
    cli("list")
    for name in ("history.db.format-1", "housekept"):
        os.utime(old / name, (time.time() - days * DAY,) * 2)
    hook.stop(Transcript(project).prompt("Hello."), event="SessionEnd")
    assert (old / "history.db.format-1").exists() == stays


def test_doctor_finds_and_removes_one_that_was_typed_into_the_file(cli, add, store):
    add("Pull first.")
    file = Path(store.folder.file("lessons.md"))
    before = (
        file.read_bytes()
        + f"\r\n## mine\r\n* Lesson: Log in, {leaks.said('lesson', 0)}\r\n* on: post-tool\r\n".encode()
    )
    file.write_bytes(before)
    assert "lessons.md holds what looks like a secret" in cli("doctor", code=None).stdout
    cli("doctor", "--repair", "--dry-run", code=None)
    assert file.read_bytes() == before
    cli("doctor", "--repair", code=None)
    assert file.read_bytes() == before.replace(leaks.secret("lesson").encode(), b"[redacted]")


def test_no_cut_leaves_a_secret_without_its_name():
    line = f"\nexport DB_PASSWORD={leaks.secret('error')}\n"
    for shift in range(60):
        kept = head_and_tail("log line\n" * 500 + line + "x\n" * 200 + "y" * shift, 900)
        assert line[1:] in kept or not leaks.found_in(kept)


def test_a_here_document_is_not_stored(cli, project):
    script = "cat > a.py <<'EOF'\nprint('private words')\nEOF\n{} a.py"
    session = Transcript(project).bash(script.format("python"), "bash: python: command not found", 127)
    session.bash(script.format("python3"), "ok")
    cli("learn", "--yes")
    assert "python3 a.py" in stored_text() and "private words" not in stored_text()
