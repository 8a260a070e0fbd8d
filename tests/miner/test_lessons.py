"""From mistakes to lessons, and how those change."""

from hotstove.core.storage.files import REVISION
from tests.miner.sessions import PYTHON, PYTHON_NOTE, STAT, STAT_NOTE

NAME_ONLY = "gh pr diff 71 --name-only"


def missing(name):
    return (f"{name} .", f"bash: {name}: command not found", 127)


def test_one_session_makes_a_lesson_and_a_second_establishes_it(sessions):
    first = sessions.play(PYTHON, "python3 a.py")
    assert first.message == f"hotstove learned: {PYTHON_NOTE}"
    assert [(each.confidence, each.source) for each in sessions.lessons] == [("tentative", "learn:cli")]
    second = sessions.play(PYTHON, "python3 a.py")
    assert (second.message, second.opening, second.after) == ("", [PYTHON_NOTE], [[PYTHON_NOTE], []])
    (lesson,) = sessions.lessons
    assert lesson.confidence == "established"
    assert [item.ref for item in lesson.evidence] == [first.session, second.session]
    assert sessions.play(hours=24 * 7).opening == [PYTHON_NOTE]


def test_a_repeat_within_one_session_establishes_nothing(sessions):
    sessions.play(PYTHON, "python3 a.py", PYTHON, "python3 a.py")
    assert [each.confidence for each in sessions.lessons] == ["tentative"]


def test_later_sessions_correct_the_fix(sessions):
    sessions.play(STAT, "gh pr diff 71 --patch")
    for _ in range(2):
        sessions.play(STAT, NAME_ONLY)
    assert [each.text for each in sessions.lessons] == [STAT_NOTE]


def test_a_better_kind_of_fix_replaces_the_lesson(sessions):
    sessions.play(missing("ruff"), "npx ruff .")
    for _ in range(2):
        sessions.play(missing("ruff"), "uv run ruff .")
    assert [each.text for each in sessions.lessons] == ["`ruff` is not found here; use `uv run ruff`."]


def test_a_forgotten_lesson_stays_forgotten_whatever_fixes_it_next(sessions, cli):
    sessions.play(missing("ruff"), "npx ruff .")
    cli("forget", sessions.lessons[0].id)
    for _ in range(2):
        later = sessions.play(missing("ruff"), "uv run ruff .")
    assert (later.message, later.opening, later.after, sessions.lessons) == ("", [], [[], []], [])
    assert cli("learn", "--since", "all", "--yes", "--json").json["patterns"] == []


def test_without_auto_capture_a_lesson_waits_for_learn(sessions, cli):
    cli("config", "set", "learn.autoCapture", "false")
    assert (sessions.play(PYTHON, "python3 a.py").message, sessions.lessons) == ("", [])
    (row,) = cli("learn", "--since", "all", "--yes", "--json").json["patterns"]
    assert (row["type"], row["subject"], row["failed"], row["corrected"], row["cross_session"]) == (
        "CommandNotFound",
        "python",
        "python a.py",
        "python3 a.py",
        False,
    )
    assert [each.text for each in sessions.lessons] == [PYTHON_NOTE]


def test_a_session_with_no_news_leaves_the_index_alone(sessions):
    sessions.play(STAT, NAME_ONLY)
    sessions.repeat(30, "ls")
    revision = sessions.store.folder.read(REVISION)
    sessions.play("ls", ("pytest", "1 failed", 1))
    assert sessions.store.folder.read(REVISION) == revision


def test_an_edited_lesson_keeps_its_words_as_evidence_grows(sessions, cli):
    sessions.play(missing("ruff"), "uv run ruff .")
    cli("edit", sessions.lessons[0].id, "--lesson", "Everything runs through uv.")
    sessions.repeat(2, missing("ruff"), "npx ruff .")
    assert sessions.play(missing("ruff")).after == [["Everything runs through uv."]]
