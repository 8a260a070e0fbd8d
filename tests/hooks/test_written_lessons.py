"""Written lessons need only lessons.md. tests/reliability has the disks that take no writes."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from hotstove.base.budget import Budget
from hotstove.base.errors import OutOfTime
from hotstove.base.folder import Lock
from hotstove.core import repository
from hotstove.core.recall.index import load_index
from hotstove.core.recall.index_file import ENTRY_CACHE, INDEXES
from hotstove.core.storage.files import StoreFiles
from tests.support import git, mistake

EVERYWHERE = "session-start,prompt-submit,post-tool"


def shown(hook, session):
    fields = {"faulty": True}
    return [
        hook("UserPromptSubmit", prompt="go", session_id=f"{session} 1", **fields).lessons,
        hook.bash("ls", session_id=f"{session} 2", **fields).lessons,
        hook("SessionStart", session_id=f"{session} 3", **fields).lessons,
    ]


def entry(number):
    text = f"Build the package number {number} before you run its tests, which need the built files."
    return f"## l{number}\n- lesson: {text}\n- on: post-tool\n- command: tool{number}\n\n"


def test_with_a_corrupt_history(add, hook, project, store):
    add("Be brief.", EVERYWHERE)
    hook.stop(mistake(project))
    store.folder.write("history.db", b"not a database" * 100)
    assert shown(hook, "a") == [["Be brief."]] * 3
    assert "doctor --repair" in hook("SessionStart", faulty=True).message


def test_with_a_corrupt_history_and_a_new_remote(add, hook, project, store):
    add("Be brief.", EVERYWHERE)
    store.folder.write("history.db", b"not a database" * 100)
    git(project, "remote", "add", "origin", "git@example.com:acme/shop.git")
    assert shown(hook, "a") == [["Be brief."]] * 3


def test_with_a_locked_history_and_mined_lessons_return_afterwards(add, hook, opening, project, store):
    hook.stop(mistake(project))
    add("Be brief.", EVERYWHERE)
    with closing(sqlite3.connect(store.folder.file("history.db"), isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert shown(hook, "a") == [["Be brief."]] * 3
    assert "python3" in opening().context


def test_a_lesson_that_history_held_back_does_not_return_without_it(add, opening, store):
    repository.set_status(store, add("Use npm."), "replaced", add("Use pnpm."))
    assert opening().lessons == ["Use pnpm."]
    add("Be brief.")
    store.close()
    store.folder.write("history.db", b"not a database" * 100)
    assert sorted(opening(faulty=True).lessons) == ["Be brief.", "Use pnpm."]


def test_while_another_process_builds_the_stale_index_is_used_but_no_forgotten_lesson(
    add, cli, opening, store
):
    old = add("Old.")
    opening()
    add("New.")
    with Lock(store.folder / INDEXES, "lock", 1):
        assert opening().lessons == ["Old."]
        cli("forget", old)
        assert opening().lessons == ["New."]


def test_after_a_builder_was_killed_hooks_use_the_stale_index_for_a_while(add, opening, store):
    store.folder.write("lessons.md", "".join(map(entry, range(500))).encode())
    add("Old.")
    opening()
    add("New.")
    (store.folder / INDEXES).touch("building", time.time())
    assert opening().lessons == ["Old."]
    (store.folder / INDEXES).touch("building", time.time() - 60)
    assert sorted(opening().lessons) == ["New.", "Old."]


def test_hooks_with_no_time_at_all_still_finish_a_large_index_between_them(hook, store):
    def late_hook():
        return load_index(StoreFiles(store.project, store.folder, budget=Budget(0)))

    secret = "## s\n- lesson: Log in with DB_PASSWORD=hunter2hunter2 first.\n- on: post-tool\n- command: db\n"
    store.folder.write("lessons.md", ("".join(map(entry, range(1000))) + secret).encode())
    for _ in range(10):
        with pytest.raises(OutOfTime):
            late_hook()
    assert not late_hook().problem
    assert "number 999 " in hook.bash("tool999").context
    assert b"hunter2" not in (store.folder / INDEXES).read(ENTRY_CACHE)

    book = Path(store.folder.file("lessons.md"))
    book.write_text(book.read_text().replace("number 7 ", "number seven "))
    assert not late_hook().problem, "one changed lesson is all that is left to do"
    assert "number seven " in hook.bash("tool7").context
    book.write_text(book.read_text().replace("Build", "Compile"))
    assert "being rebuilt" in late_hook().problem
    assert "Compile" in hook.bash("tool8").context or "Compile" in hook.bash("tool9").context
