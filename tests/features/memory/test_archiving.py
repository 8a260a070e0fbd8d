from hotstove.features.memory import observations
from tests.support import Transcript


def test_stop_archives_what_is_stale_once_a_day(store, seen, hook):
    stale, weighty = seen("Stale.", days=61, salience=0.4), seen("Weighty.", days=61, salience=0.5)
    hook("Stop")
    later = seen("Stale too.", days=61, salience=0.4)
    hook("Stop")
    assert [observations.get(store, id).state for id in (stale, weighty, later)] == [
        "archived",
        "active",
        "active",
    ]


def test_an_archived_one_leaves_search_until_it_is_restored_for_good(seen, cli):
    id = seen("Pelican notes.", days=61, salience=0.4)
    assert cli("memory", "consolidate", "--json").json["archived"] == 1
    cli("search", "pelican", code=1)
    assert id in cli("memory", "list", "--archived").stdout
    cli("memory", "restore", id)
    assert cli("memory", "consolidate", "--json").json["archived"] == 0
    assert cli("search", "pelican", "--json").json[0]["id"] == id


def test_a_session_that_goes_on_is_active_again(project, store, seen, read):
    id = seen("Stale.", days=61, state="archived", session="s9")
    read(Transcript(project, "s9").prompt("again").bash("ls"))
    assert observations.get(store, id).state == "active"
