"""From mistakes to lessons, and when those speak."""

from hotstove.core.storage.files import REVISION
from tests.miner.mining.project import PYTHON, PYTHON_NOTE, STAT, STAT_NOTE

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


def test_a_stale_tentative_lesson_waits_for_its_precursor_and_its_failure(sessions):
    sessions.play(STAT, NAME_ONLY)
    again = ("gh pr diff 9 --stat 2>&1 | head", "unknown flag: --stat", 0)
    later = sessions.play("git status", "gh pr view 9", "gh pr view 10", again, again, hours=24 * 5)
    assert (later.opening, later.after) == ([], [[], [STAT_NOTE], [], [STAT_NOTE], []])


def test_words_in_a_message_or_heredoc_set_nothing_off(sessions):
    sessions.play(STAT, NAME_ONLY)
    later = sessions.play("git commit -m 'gh pr view'", "cat <<EOF\ngh pr view\nEOF", hours=24 * 5)
    assert later.after == [[], []]


def test_a_precursor_is_learned_from_what_came_before(sessions):
    for _ in range(2):
        sessions.play("make schema", PYTHON, "python3 a.py")
        for _ in range(20):
            sessions.play("ls")
    assert "run:make schema" in sessions.lessons[0].trigger.precursors


def test_a_rare_mistake_is_kept_out_of_the_opening(sessions):
    sessions.play(STAT, NAME_ONLY)
    for _ in range(25):
        sessions.play("ls")
    sessions.play(STAT, NAME_ONLY)
    later = sessions.play(prompt="Review the diff.")
    assert (later.opening, later.prompted) == ([], [STAT_NOTE])


def test_variants_of_one_cause_are_one_lesson(sessions):
    sessions.play(missing("pytest"), "uv run pytest .")
    (first,) = sessions.lessons
    sessions.play(missing("ruff"), "uv run ruff .", missing("mypy"), "uv run mypy .")
    (lesson,) = sessions.lessons
    assert lesson.id == first.id
    assert (
        lesson.text == "`mypy` is not found here; use `uv run mypy`. The same goes for `pytest` and `ruff`."
    )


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


def test_an_edited_lesson_keeps_its_words_and_learns_new_cues(sessions, cli):
    sessions.play(missing("pytest"), "uv run pytest .")
    cli("edit", sessions.lessons[0].id, "--lesson", "Everything runs through uv.")
    sessions.play(missing("ruff"), "uv run ruff .")
    assert sessions.play(missing("ruff")).after == [["Everything runs through uv."]]


def test_without_auto_capture_a_lesson_waits_for_learn(sessions, cli):
    sessions.store.config.learn.auto_capture = False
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
    sessions.play("ls", hours=24 * 5)
    revision = sessions.store.folder.read(REVISION)
    sessions.play("ls", ("pytest", "1 failed", 1))
    assert sessions.store.folder.read(REVISION) == revision


def test_warnings_are_rationed_and_answers_are_not(sessions):
    slips = [(f"tool{n} show --x", "unknown flag: --x", 1) for n in range(8)]
    for _ in range(2):
        sessions.play(*[step for n, slip in enumerate(slips) for step in (slip, f"tool{n} show --y")])
    later = sessions.play(*[f"tool{n} list" for n in range(8)], *slips)
    assert len(later.opening) == 3
    assert sum(map(len, later.after[:8])) == 3
    assert all(later.after[8:])


def test_a_project_with_many_mistakes_stays_near_four_lines_a_session(sessions):
    slips = [[(f"tool{n} show --x", "unknown flag: --x", 1), f"tool{n} show --y"] for n in range(10)]
    tools = [f"tool{n} list" for n in range(10)]
    for _ in range(2):
        sessions.play(*[step for slip in slips for step in slip])
    played = [sessions.play(*tools, *slips[number % 10]) for number in range(30)]
    lines = [len(each.opening) + sum(map(len, each.after)) for each in played]
    assert (lines[0], sum(lines[10:]) <= 4 * 20) == (7, True)
    # However tight the ration, a mistake has had its lesson by the time that it is made.
    for number, each in enumerate(played):
        assert any(f"tool{number % 10} " in line for said in (each.opening, *each.after) for line in said)
