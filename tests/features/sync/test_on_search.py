import socket

from tests.features.sync.team import Machine


def found(machine, query, code=0):
    return [(hit["text"], hit["backend"]) for hit in machine.json("search", query, code=code)]


def test_the_server_offers_what_this_machine_has_not_synced(one, two):
    one.add("Run migrations before seeding.")
    one.add("Quote the glob.")
    one.run("reflect", "--summary", "支付服务需要重试")
    one.sync("--observations")
    two.add("Seeding is slow.")
    assert sorted(found(two, "seeding'; --")) == [
        ("Run migrations before seeding.", "pgvector"),
        ("Seeding is slow.", "local"),
    ]
    assert found(two, "支付") == [("支付服务需要重试", "pgvector")]
    assert found(two, "???", code=1) == []


def test_old_wordings_and_forgotten_lessons_are_not_found(one, two, machine):
    reworded, dropped, unsynced = (one.add(f"Seeding {word}.") for word in ("early", "twice", "alone"))
    one.sync()
    two.sync()
    two.run("edit", reworded, "--lesson", "Load fixtures early.")
    two.run("forget", dropped)
    two.sync()
    two.run("forget", unsynced)
    assert found(machine("three"), "seeding") == [("Seeding alone.", "pgvector")]
    assert found(two, "seeding", code=1) == []


def test_a_server_that_is_down_or_silent_leaves_the_local_index(tmp_path, down):
    machine = Machine(tmp_path, down)
    machine.add("Quote the glob.")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for address in (down, f"postgresql://dev@127.0.0.1:{silent.getsockname()[1]}/lessons"):
            machine.env["HOTSTOVE_SYNC_URL"] = address
            result = machine.run("search", "glob")
            assert "Quote the glob." in result.stdout and "Only this machine was searched" in result.stderr


def test_an_observation_that_was_archived_here_stays_out(one, two):
    one.run("reflect", "--summary", "The pelican has left the harbour.")
    one.sync("--observations")
    assert found(two, "pelican") == [("The pelican has left the harbour.", "pgvector")]
    two.sync("--observations")
    two.run("config", "set", "memory.archiveAfterDays", "0")
    two.run("config", "set", "memory.archiveBelowConfidence", "1")
    two.run("memory", "consolidate")
    assert found(two, "pelican", code=1) == []
