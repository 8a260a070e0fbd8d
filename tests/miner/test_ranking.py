"""Which lessons are shown ahead of their mistakes, and on what cue."""

import pytest

from hotstove.miner.claims.ranking import Candidate, plan
from hotstove.miner.claims.session_cues import SessionCues
from tests.miner.sessions import PYTHON, PYTHON_NOTE, STAT, STAT_NOTE

NAME_ONLY = "gh pr diff 71 --name-only"


def slip(number):
    return [(f"tool{number} show --x", "unknown flag: --x", 1), f"tool{number} show --y"]


def history(count, calls=0, conversations=1, cues=()):
    return [SessionCues(f"s{n}", calls, conversations, dict.fromkeys(cues, 0.0)) for n in range(count)]


def made_in(sessions, id="a", cost=1.0, cues=(), may_open=True):
    return Candidate(id, {f"s{n}": 1.0 for n in sessions}, 0.4, cost, list(cues), may_open)


def test_a_mistake_that_stops_coming_leaves_the_opening_and_waits_for_its_tool(sessions):
    sessions.play(STAT, NAME_ONLY)
    openings = [each.opening for each in sessions.repeat(8, "ls")]
    assert openings == [[STAT_NOTE]] * 4 + [[]] * 4
    again = ("gh pr diff 9 --stat 2>&1 | head", "unknown flag: --stat", 0)
    later = sessions.play(
        "git commit -m 'gh pr view'", "cat <<EOF\ngh pr\nEOF", "gh pr view 9", "gh pr list", again, again
    )
    assert later.after == [[], [], [STAT_NOTE], [], [STAT_NOTE], []]


def test_a_cue_that_mostly_leads_nowhere_is_dropped_and_the_failure_is_still_answered(sessions):
    sessions.play(STAT, NAME_ONLY)
    assert sessions.repeat(8, "gh pr view 1")[-1].heard == []
    assert sessions.lessons[0].tags == ["faded"]
    assert sessions.play(STAT).after == [[STAT_NOTE]]


def test_a_lesson_that_is_being_followed_stays(sessions):
    sessions.repeat(2, PYTHON, "python3 a.py")
    assert all(sessions.play("ls" if number % 2 else "python3 b.py").opening for number in range(44))


def test_a_cue_is_learned_from_what_came_before(sessions):
    for _ in range(2):
        sessions.play("make schema", PYTHON, "python3 a.py")
        sessions.repeat(16, "ls")
    later = sessions.play("ls", "make schema")
    assert (later.opening, later.after) == ([], [[], [PYTHON_NOTE]])


def test_a_project_with_many_mistakes_is_served_by_cues_and_stays_near_four_lines(sessions):
    for _ in range(2):
        sessions.play(*[step for number in range(10) for step in slip(number)])
    played = [sessions.play(f"tool{number % 10} list", *slip(number % 10)) for number in range(60)][40:]
    assert max(len(each.opening) for each in played) <= 3
    assert sum(len(each.opening + each.after[0]) for each in played) <= 4 * len(played)
    assert sum(bool(each.after[0]) for each in played) >= 10
    assert all(each.after[1] for each in played)  # An answer is never withheld.


def test_three_lessons_open_and_the_dearest_come_first():
    plans = plan([made_in(range(10), str(cost), cost) for cost in (1, 2, 3, 4, 9)], history(10))
    assert {id for id, each in plans.items() if each.opens} == {"3", "4", "9"}
    assert plans["9"].saving == plans["4"].saving > plans["3"].saving


@pytest.mark.parametrize(("calls", "warned"), [(0, 3), (50, 5), (1000, 8)])
def test_longer_sessions_have_room_for_more_warnings(calls, warned):
    candidates = [made_in(range(40), str(n), cues=["run:a"], may_open=False) for n in range(12)]
    plans = plan(candidates, history(40, calls, cues=["run:a"]))
    assert sum(bool(each.cues) for each in plans.values()) == warned


def test_lines_that_subagents_hear_too_count_against_that_room():
    plans = plan([made_in(range(10), str(n)) for n in range(3)], history(10, conversations=5))
    assert sum(each.opens for each in plans.values()) == 1


def test_recent_mistakes_count_for_more():
    plans = plan([made_in([0, 1, 2, 3], "old"), made_in([0, 47, 48, 49], "new")], history(50))
    assert 2.5 < plans["new"].saving / plans["old"].saving < 3.5


def test_only_the_latest_sixty_sessions_count(sessions):
    sessions.repeat(3, STAT, NAME_ONLY)
    sessions.repeat(58, "ls")
    weight = sessions.lessons[0].weight
    sessions.repeat(2, "ls")
    assert sessions.lessons[0].weight < weight / 2
