"""What arrives from the server is other people's input."""

import json

import pytest
from msgspec.structs import fields

from hotstove.features.memory.observation import Observation
from hotstove.features.sync.records import received
from tests.features.sync.team import sql

TOKEN = "ghp_" + "a1B2" * 9


def version(life=0, written=True, **given):
    lesson = {"id": "x", "lesson": "Fine.", "trigger": {"on": ["session-start"]}} | given
    return json.dumps({"life": life, "written": written, "edition": 1, "lesson": lesson})


@pytest.mark.parametrize(
    ("kind", "key", "body"),
    [
        ("lesson", "x", "[]"),
        ("lesson", "x", version(lesson="x" * 301)),
        ("lesson", "x", version(lesson=" ")),
        ("lesson", "x", version(trigger={"on": []})),
        ("lesson", "x", version(trigger={"on": ["pre-tool"]})),
        ("lesson", "x", version(trigger={"on": ["post-tool"], "budget": 0})),
        ("lesson", "x", version(life=1)),
        ("lesson", "x", version(life=-2)),
        ("lesson", "x", version(written=False)),
        ("lesson", "x\n## y", version()),
        ("lesson", "#x", version()),
        ("lesson", "", version()),
        ("lesson", TOKEN, version()),
        ("evidence", "x", '{"delivered": -1}'),
        ("evidence", "x", '{"evidence": [{"kind": "rumour", "ref": "1"}]}'),
        ("observation", "x", '{"id": "x", "salience": 99}'),
        ("observation", "x", '{"id": "x", "summary": "\\ud800"}'),
    ],
)
def test_a_record_that_no_hotstove_would_write_is_refused(kind, key, body):
    assert received("lesson", "x", "m", version(), 0.0)
    assert received(kind, key, "m", body, 0.0) is None


def test_text_stays_one_line_of_text_and_claims_are_capped():
    body = version(
        id="other", lesson=f"A\n## b\n- on: x \x1b[2J {TOKEN}", plugin="../up", confidence="proven", score=1e9
    )
    lesson = received("lesson", "x", "m", body, 0.0).body.lesson
    assert (lesson.id, lesson.plugin, lesson.confidence, lesson.score) == ("x", "", "tentative", 1)
    assert lesson.text == "A ## b - on: x [2J [redacted]"
    seen = received(
        "observation", "x", "m", json.dumps({"id": "y", "summary": "a\nb", "time": 9e99}), 5.0
    ).body
    assert (seen.id, seen.summary, seen.time) == ("x", "a b", 5.0)


def test_no_field_of_an_observation_arrives_as_it_was_written():
    text = f"a\nb {TOKEN}"
    spoiled = {str: text, list[str]: [text], dict[str, int]: {text: 1}}
    body = {each.encode_name: spoiled[each.type] for each in fields(Observation) if each.type in spoiled}
    seen = received("observation", "x", "m", json.dumps(body), 5.0).body
    assert seen.commit == "a b [redacted]"
    assert TOKEN not in repr(seen) and "\\n" not in repr(seen)


def test_a_bad_record_is_counted_once_and_holds_up_no_other(one, two, database):
    spoiled = one.add("Spoiled.")
    one.add("Sound.")
    one.sync()
    sql(database, "UPDATE hotstove.records SET body = '7' WHERE kind = 'lesson' AND key = %s", spoiled)
    assert (two.sync()["refused"], two.sync()["refused"], two.texts()) == (1, 0, ["Sound."])
