from tests.support import mistake


def test_several_are_forgotten_at_once_or_not_at_all(cli, add):
    ids = [add("One."), add("Two."), add("Three.")]
    assert "absent" in cli("forget", ids[0], "absent", code=1).stderr
    cli("forget", "--dry-run", *ids)
    assert len(cli("list", "--json").json) == 3
    assert [each["id"] for each in cli("forget", "one", ids[0], "two", "--json").json] == ids[:2]
    assert cli("forget", "three", "--json").json["id"] == ids[2]
    assert cli("list", "--json").json == []


def test_an_observation_is_forgotten_although_its_session_goes_on(cli, add, hook, project):
    hook.stop(transcript := mistake(project))
    [seen] = cli("memory", "list", "--json").json
    cli("forget", "--dry-run", seen["id"])
    assert cli("memory", "list", "--json").json == [seen]
    cli("forget", "o", code=1)
    cli("forget", seen["id"], add("One."))
    hook.stop(transcript.prompt("more").bash("make"))
    assert cli("memory", "list", "--json").json == []
    cli("restore", seen["id"])
    assert [each["id"] for each in cli("memory", "list", "--json").json] == [seen["id"]]
