import json
import time

import pytest

from hotstove.core.storage.projects import open_store
from hotstove.features.friction import broker, report


@pytest.fixture(autouse=True)
def friction_on(home, project):
    (home / ".config/hotstove").mkdir(parents=True)
    (home / ".config/hotstove/config.json").write_text('{"friction": {"enabled": true}}')


@pytest.fixture
def bullets(project):
    """`bullets("Conflict events")` is what the report says under that heading."""

    def read(heading):
        store = open_store(str(project))
        try:
            sections = report.sections(store, time.time())
        finally:
            store.close()
        return next((each.entries for each in sections if each.category == heading), [])

    return read


@pytest.fixture
def start():
    return time.time()


@pytest.fixture
def publish(store, start):
    """`publish("blocked", "a", ago=60, needs="x")` sends a message as of that many seconds before `start`."""

    def send(kind, agent, ago=0, session="", **payload):
        payload = {name.rstrip("_"): value for name, value in payload.items()}
        message = {"type": f"agent.{kind}", "agent_id": agent, "payload": payload}
        return broker.publish(store, json.dumps(message).encode(), start - ago, session)

    return send


@pytest.fixture
def learn(cli):
    return lambda: cli("learn", "--since", "all", "--yes")
