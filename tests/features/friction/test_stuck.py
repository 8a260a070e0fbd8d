import re

from tests.support import Transcript

HEADING = "Where agents got stuck"


def test_a_block_lasts_from_the_first_word_of_it_to_the_next_artifact(publish, bullets):
    publish("blocked", "a", ago=243, needs="the schema", from_="b")
    publish("blocked", "a", ago=100, needs="the schema", from_="b")
    publish("artifact", "b", ago=50)
    publish("artifact", "a")
    publish("artifact", "a")
    assert bullets(HEADING) == ["a: blocked 4m03s waiting on b"]


def test_a_commit_is_an_artifact(project, start, publish, learn, bullets):
    publish("blocked", "feat-a", ago=3630.5, from_="b")
    Transcript(project, start=start - 3600, branch="feat-a").bash("git add . && git commit -m 'Add it'")
    learn()
    assert bullets(HEADING) == ["feat-a: blocked 32s waiting on b"]


def test_one_still_open_when_the_last_session_ends_is_unresolved(publish, hook, bullets):
    publish("blocked", "a", ago=600, from_="b")
    hook("SessionStart", session_id="other")
    hook("SessionEnd")
    assert bullets(HEADING) == []
    hook("SessionEnd", session_id="other")
    [bullet] = bullets(HEADING)
    assert re.fullmatch(r"a: blocked 1\dm\d\ds waiting on b \(unresolved at session end\)", bullet)


def test_a_session_that_was_killed_is_given_up_on(publish, bullets):
    publish("blocked", "a", ago=86400, session="s1", from_="b")
    publish("status", "a", ago=86400 - 90, session="s1")
    assert bullets(HEADING) == ["a: blocked 1m30s waiting on b (unresolved at session end)"]
