from msgspec.structs import fields

from hotstove.features.memory import observations
from hotstove.features.memory.observation import Observation
from tests.features.sync.team import sql


def observe(machine, id, summary, **details):
    with machine.store() as store:
        observations.save(
            store, Observation(id=id, summary=summary, conclusion=summary, time=1000.0, **details)
        )


def known(machine):
    with machine.store() as store:
        return {each.id: each for each in observations.recent(store, 100, state=None)}


def test_they_travel_only_when_asked(one, two):
    observe(one, "obs-1", "The cache key needs the locale.")
    assert one.sync()["sent"]["observation"] == 0
    assert one.sync("--observations")["sent"]["observation"] == 1
    two.sync()
    assert known(two) == {}
    two.run("config", "set", "sync.observations", "true")
    assert two.sync("--no-observations")["received"]["observation"] == 0
    assert [two.sync()["received"]["observation"] for _ in range(2)] == [1, 0]
    assert known(two)["obs-1"].summary == "The cache key needs the locale."
    assert two.sync()["sent"]["observation"] == one.sync("--observations")["sent"]["observation"] == 0


def test_a_change_follows_its_observation(one, two):
    for state in ("active", "archived"):
        observe(one, "obs-1", "The cache key needs the locale.", state=state)
        one.sync("--observations")
        two.sync("--observations")
        assert known(two)["obs-1"].state == state


def test_they_are_screened(one, two, database):
    observe(one, "obs-1", "Restarted db7.corp.example.com.")
    observe(one, "obs-2", "Fixed it.", files=["cart.py", "/srv/db7/a.conf"], cwd="/srv/db7", branch="fix")
    assert one.sync("--observations")["withheld_observations"] == 1
    assert "db7" not in str(sql(database, "SELECT body::text FROM hotstove.records"))
    two.sync("--observations")
    assert [(each.files, each.branch) for each in known(two).values()] == [(["cart.py"], "fix")]


def test_no_field_gets_past_the_screen(one, database):
    host = "db7.corp.example.com"
    spoiled = {str: host, list[str]: [host], dict[str, int]: {host: 1}}
    texts = [
        each for each in fields(Observation) if each.type in spoiled and each.name not in ("id", "origin")
    ]
    with one.store() as store:
        for each in texts:
            said = {"summary": "Fixed it.", each.name: spoiled[each.type]}
            observations.save(store, Observation(id=f"obs-{each.name}", time=1000.0, **said))
    report = one.sync("--observations")
    assert (report["withheld_observations"], report["sent"]["observation"]) == (2, len(texts) - 2)
    assert "db7" not in str(sql(database, "SELECT body::text FROM hotstove.records"))


def test_the_server_keeps_only_the_latest(one, database, monkeypatch):
    monkeypatch.setattr(observations, "KEPT", 2)
    one.add("A lesson.")
    for number in range(4):
        observe(one, f"obs-{number}", "Fixed it.")
    one.sync("--observations")
    kept = sql(database, "SELECT kind, key FROM hotstove.records WHERE kind != 'evidence' ORDER BY position")
    assert [kind if kind == "lesson" else key for kind, key in kept] == ["lesson", "obs-2", "obs-3"]
