"""Changing lessons through the routes, and taking each change back."""

import re

import pytest

from hotstove.core import guards
from tests.support import Transcript, mistake

TOKEN = {"X-Hotstove-Token": "this-run"}
TRIGGER = {"on": ["prompt-submit"], "terms": "deploy"}


@pytest.fixture
def act(web):
    def post(action, *ids, code=200, **fields):
        shown = dict(re.findall(r'data-id="([^"]+)" data-version="(\w+)"', web.get("/").text))
        body = {"lessons": {id: shown[id] for id in ids}, "fields": fields}
        answer = web.post(f"/lessons/{action}", json=body, headers=TOKEN)
        assert answer.status_code == code, answer.text
        return answer.json()

    return post


@pytest.fixture
def undo(web):
    return lambda answer: web.post("/undo", json={"id": answer["undo"]}, headers=TOKEN)


@pytest.mark.parametrize("origin", ["written", "machine", "mined", "mined for the machine"])
def test_an_undo_leaves_every_project_as_it_was(act, undo, cli, add, project, enter, origin):
    (project / "web").mkdir()
    if origin == "mined":
        session = Transcript(project).bash("make test", "make: *** No rule to make target 'test'.", 2)
        session.bash("make check", "ok"), cli("learn", "--yes")
    elif origin == "mined for the machine":
        for root in (enter("blog"), enter("shop")):
            mistake(root), enter(root.name), cli("learn", "--yes")
    else:
        add("Mind the cache.", "session-start", *["--global"] * (origin == "machine"))

    def everything():
        return [(enter(name), cli("list", "--all", "--json").json) for name in ("blog", "shop")]

    before = everything()
    [lesson] = before[1][1]
    assert (lesson["scope"] == "machine") == ("machine" in origin)
    other_scope = "project" if "machine" in origin else "machine"
    for action, fields in [
        ("reword", {"text": "Other words."}),
        ("trigger", TRIGGER),
        ("scope", {"scope": other_scope}),
        ("scope", {"scope": "folder", "folder": "web"}),
        ("forget", {}),
        ("forget-here", {}),
    ]:
        answer = act(action, lesson["id"], **fields)
        assert everything() != before, action
        assert undo(answer).status_code == 200
        assert everything() == before, (action, fields)
    for action in ("forget-here", "forget"):
        act(action, lesson["id"])
        gone = everything()
        assert undo(act("restore", lesson["id"])).status_code == 200
        assert everything() == gone, action
        act("restore", lesson["id"])


def test_a_guard_follows_its_lesson_and_returns_with_the_undo(act, undo, cli, add, store):
    cli("guard", id := add("Never force a push.", "post-tool", "--match-commands", "git push -f"))
    before = guards.read(store)
    answer = act("reword", id, text="Do not force.")
    assert guards.read(store)[id]["text"] == "Do not force."
    undo(answer)
    for action, fields in (("forget", {}), ("trigger", {"on": ["session-start"]})):
        answer = act(action, id, **fields)
        assert ("guard is removed" in answer["message"], guards.read(store)) == (True, {})
        undo(answer)
        assert guards.read(store) == before


def test_an_undo_runs_once_and_never_over_a_later_change(act, undo, cli, add):
    answer = act("forget", id := add("Mind the cache."))
    assert [undo(answer).status_code for _ in range(2)] == [200, 409]
    answer = act("reword", id, text="Second.")
    cli("edit", id, "--lesson", "Third.")
    assert 'meanwhile: "Third."' in undo(answer).json()["error"]


def test_if_one_of_several_cannot_change_none_does(act, cli, add, tmp_path):
    (plugin := tmp_path / "plugin").mkdir()
    (plugin / "commands").mkdir()
    ids = add("Mind the cache."), add("About a plugin.", "session-start", "--plugin", plugin)
    before = cli("list", "--json").json
    assert "belongs to one project" in act("scope", *ids, scope="machine", code=400)["error"]
    assert cli("list", "--json").json == before


def test_a_fact_opens_sessions_only_while_its_trigger_says_so(act, cli, opening, hook):
    cli("remember", "Deploys go through staging.")
    [fact] = cli("list", "--json").json
    act("trigger", fact["id"], on=["session-start", "post-tool"], commands="make deploy")
    assert "staging" in opening().context and hook.bash("make deploy").lessons
    act("trigger", fact["id"], **TRIGGER)
    assert "staging" not in opening().context
