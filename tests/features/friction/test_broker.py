import time

import pytest

from hotstove.base.errors import UsageError
from hotstove.features.friction import broker
from hotstove.features.friction.settings import FrictionSettings


def kinds(store, agent, since=0):
    inbox = broker.messages(store, agent, time.time() + 60, since)
    return [message["payload"].get("category") or message["type"] for message in inbox.messages]


def exchange(publish):
    publish("intent", "feat-a", files=["x"])
    publish("intent", "feat-b", files=["x"])
    publish("status", "feat-b", status="working")
    publish("blocked", "feat-a", needs="x", from_="feat-b")
    publish("artifact", "feat-a")
    publish("feedback", "feat-a", errors=["no"])


def test_messages_reach_whom_they_are_for(store, publish):
    exchange(publish)
    assert kinds(store, "feat/a") == ["agent.intent", "agent.feedback", "stuck_duration"]
    assert kinds(store, "feat-b") == ["agent.intent", "agent.blocked", "agent.artifact"]
    assert kinds(store, "supervisor", since=6) == ["conflict_event"]
    log = broker.log(store, time.time())
    assert [entry.seq for entry in log.entries] == list(range(1, 9))
    assert broker.log(store, time.time(), log.last_seq) == broker.Log([], 8)


def test_with_broker_publish_off_records_are_only_in_the_report(store, publish, bullets):
    store.config[FrictionSettings].broker_publish = "off"
    exchange(publish)
    publish("learning", "feat-a", category="other", title="Title")
    assert len(broker.log(store, time.time() + 60).entries) == 6
    assert bullets("Conflict events") and bullets("Other learnings")


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff",
        b"[]",
        b'{"type": "agent.nope", "agent_id": "a"}',
        b'{"type": "agent.status", "agent_id": " "}',
        b'{"type": "agent.intent", "agent_id": "a", "payload": {"files": []}}',
        b'{"type": "agent.status", "agent_id": "a", "payload": {"x": ' + b"[" * 500 + b"]" * 500 + b"}}",
        b'{"type": "agent.status", "agent_id": "a", "payload": {"status": "' + b"x" * 70_000 + b'"}}',
        b'{"type": "agent.learning", "agent_id": "a", "payload": {"category": "x", "title": " "}}',
    ],
    ids=range(9),
)
def test_a_bad_message_is_refused_and_leaves_nothing(store, data):
    with pytest.raises(UsageError):
        broker.publish(store, data, time.time())
    assert broker.log(store, time.time()).entries == []
