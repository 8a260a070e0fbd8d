import sqlite3

import pytest

from hotstove.features.evidence import evidence
from tests.client.driver import bash, tool
from tests.support import Transcript


@pytest.fixture
def session(project, cli):
    (project / "src").mkdir()
    (project / "src/auth.py").write_text("KEY_BITS = 2048\n")
    cli("evidence", "require", env={"CLAUDE_CODE_SESSION_ID": "run"})
    return Transcript(project, "run").prompt("Where?")


def reading(transcript, text="1\tKEY_BITS"):
    return transcript.use("Read", file_path=f"{transcript.cwd}/src/auth.py").result(text)


def outcomes(cli):
    return [(each["verdict"], *each["reasonCodes"]) for each in reversed(cli("evidence", "--json").json)]


def test_each_verdict_is_stored_at_stop_and_none_blocks(session, hook, cli):
    assert hook.stop(session, last_assistant_message="In src/auth.py.").output == {}
    reading(session)
    for answer in ("Somewhere.", "In src/auth.py and src/keys.py.", "In src/auth.py:1.", "In src/auth.py:1."):
        assert hook.stop(session, last_assistant_message=answer).output == {}
    assert outcomes(cli) == [
        ("insufficient_evidence", "no_successful_concrete_evidence"),
        ("uncited_evidence", "evidence_not_cited"),
        ("partially_verified", "cited_target_not_recorded"),
        ("verified", "cited_evidence_recorded"),
    ]
    assert "src/auth.py (v1), src/keys.py (never read)" in cli("evidence").stdout


def test_only_the_required_session_is_judged_until_the_setting_asks_for_all(
    session, project, hook, cli, store
):
    other = reading(Transcript(project).prompt("Where?"))
    hook.stop(other, last_assistant_message="In src/auth.py.")
    hook.stop(other, last_assistant_message="As I said.")
    assert evidence.sources(store, other.session) == []
    cli("config", "set", "evidence.required", "true")
    hook.stop(reading(other).reply("See repo:src/auth.py"))  # An older client shows Stop no answer.
    assert outcomes(cli) == [
        ("not_applicable", "evidence_not_required"),
        ("verified", "cited_evidence_recorded"),
    ]


def test_what_is_no_source(session, project, store, read):
    path = str(project / "src/auth.py")
    session.use("Glob", pattern="**/*.py").result("src/auth.py")
    session.use("Grep", pattern="src/auth.py", path=str(project / "src")).result("src/auth.py")
    session.use("Read", file_path=path).result("Permission to use Read has been denied.", error=True)
    session.use("Read", file_path=str(project / "absent.py")).result("File does not exist.", error=True)
    session.use("Read", file_path=str(project / "../outside.py")).result("text")
    session.bash("cat src/auth.py", "KEY_BITS")
    read(session.use("Read", file_path=path))
    read(reading(Transcript(project, "run", agent="a1")))
    assert evidence.sources(store, "run") == []
    read(session.use("Grep", pattern="KEY", path="./src/auth.py").result("1:KEY_BITS"))
    assert [(each.target, each.tool) for each in evidence.sources(store, "run")] == [("src/auth.py", "Grep")]


def test_sources_are_versioned_and_immutable(session, store, read, cli):
    read(reading(reading(session)))
    [first] = cli("evidence", "sources", "--session", "run", "--json").json
    read(reading(session, "changed"))
    again, second = cli("evidence", "sources", "--session", "run", "--json").json
    assert (again, second["version"]) == (first, 2)
    with pytest.raises(sqlite3.IntegrityError):
        store.history.write("UPDATE evidence_sources SET digest = ''")


def test_require_needs_a_session_and_can_be_withdrawn(session, cli):
    assert "--session" in cli("evidence", "require", code=2).stderr
    assert "not required" in cli("evidence", "require", "--off", "--session", "run").stdout


def test_the_real_client_earns_verified(project, client, cli):
    (project / "auth.py").write_text("KEY_BITS = 2048\n")
    client(
        [
            bash("hotstove evidence require"),
            tool("Read", file_path=str(project / "auth.py")),
            "See auth.py:1.",
        ]
    )
    assert outcomes(cli) == [("verified", "cited_evidence_recorded")]


def test_options_count_before_a_subcommand_too(session, hook, cli):
    hook.stop(reading(session), last_assistant_message="In src/auth.py.")
    assert cli("evidence", "list", "--json").json == cli("evidence", "--json").json != []
    assert cli("evidence", "--session", "run", "--json", "sources").json[0]["target"] == "src/auth.py"
    assert cli("evidence", "require", "--session", "b", "--json").json == {"session": "b", "required": True}
