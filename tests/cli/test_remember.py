from tests.support import stored_text


def test_a_fact_opens_every_session_in_a_block_of_its_own(cli, add, hook):
    add("Be brief.")
    cli("remember", "The default branch is trunk.")
    for session in ("s1", "s2"):
        lessons, facts = hook("SessionStart", source="startup", session_id=session).context.split("\n\n")
        assert lessons.endswith("Be brief.")
        assert facts.splitlines()[1:] == ["- The default branch is trunk."]
    cli("config", "set", "learn.maxInject", "0")
    assert hook("SessionStart", source="startup", session_id="s3").output == {}


def test_listing_and_removing(cli, hook):
    id = cli("remember", "CI", "uses", "Go.", "--json").json["id"]
    assert "already there" in cli("remember", " ci uses go ").stdout
    assert [fact["text"] for fact in cli("remember", "--list", "--json").json] == ["CI uses Go."]
    cli("remember", "--remove", id)
    cli("remember", "--remove", id, code=1)
    assert hook("SessionStart", source="startup").context == ""


def test_a_fact_that_would_not_be_shown_is_refused(cli, hook):
    kept = [f"{letter} " * 120 + "end" for letter in "ab"]
    for text in kept:
        cli("remember", text)
    assert "--remove" in cli("remember", "c " * 60, code=1).stderr
    context = hook("SessionStart", source="startup").context
    assert len(context) <= 600
    assert all(text in context for text in kept)


def test_bad_usage_and_secrets(cli):
    for arguments in ([], [" "], ["x" * 301], ["Fact.", "--list"]):
        cli("remember", *arguments, code=2)
    assert "hunter2secret" not in cli("remember", "Use https://bob:hunter2secret@db.example").output
    assert "hunter2secret" not in stored_text()
