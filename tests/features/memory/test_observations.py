import time

from msgspec.structs import replace

from hotstove.features.memory import archiving, observations
from hotstove.features.memory.observation import Observation
from hotstove.features.memory.observations import ObservationCounts


def test_counts(store, seen):
    seen("New.", profile="release")
    seen("Old.", days=2, state="archived")
    assert observations.counts(store, time.time()) == ObservationCounts(2, 1, 1)
    assert observations.counts(store, time.time(), "release") == ObservationCounts(1, 1, 1)


def test_changes_are_listed_once_and_archiving_is_a_change(store, seen):
    ids = [seen("One."), seen("Two."), seen("Three.")]
    first, revision = observations.changed_since(store, 0, limit=2)
    rest, revision = observations.changed_since(store, revision)
    assert [each.id for each in first + rest] == ids
    assert observations.changed_since(store, revision) == ([], revision)
    archiving.archive(store, ids[:1])
    assert [(each.id, each.state) for each in observations.changed_since(store, revision)[0]] == [
        (ids[0], "archived")
    ]


def test_adopted_ones_are_found_but_not_echoed_and_replace_nothing_of_our_own(store, seen, cli):
    own = observations.get(store, seen("Our words.", days=1))
    theirs = Observation(id="obs-theirs", summary="Their pelican.", time=time.time())
    assert observations.adopt(store, [theirs, replace(own, summary="Forged.")], "laptop") == 1
    assert observations.adopt(store, [theirs], "laptop") == 0
    assert observations.changed_since(store, 0)[0] == [own]
    assert observations.previous_summary(store, "new") == "Our words."
    assert cli("search", "pelican", "--json").json[0]["id"] == "obs-theirs"


def test_past_the_cap_the_archived_go_first_and_then_the_oldest(store, seen, cli, monkeypatch):
    monkeypatch.setattr(observations, "KEPT", 1)
    seen("Oldest pelican.", days=9)
    kept = seen("Newer.", days=5)
    seen("Archived.", state="archived")
    observations.prune(store)
    assert [each.id for each in observations.recent(store, state=None)] == [kept]
    assert store.history.value("SELECT count(*) FROM observation_index('pelican')") == 0


def test_an_unknown_or_ambiguous_id(seen, cli):
    seen("One.")
    seen("Two.")
    assert "more than one" in cli("memory", "show", "obs-", code=1).stderr
    assert "no observation" in cli("memory", "restore", "", code=1).stderr


def test_commands_print_no_bookkeeping(cli):
    stored = cli("reflect", "--summary", "Staging shares the queue.", "--json").json
    assert cli("memory", "--json").json == [cli("memory", "show", stored["id"]).json] == [stored]
    assert "gist" in stored and not {"gistEdits", "unreportedEdits", "lastTurn"} & set(stored)
