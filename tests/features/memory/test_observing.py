import pytest

from hotstove.features.memory import observations
from tests.support import Transcript, stored_text

TOKEN = "ghp_" + "a1B2" * 9


def test_stop_upserts_one_observation_for_a_session(project, hook, cli):
    session = Transcript(project, branch="topic").prompt("go").edit("src/a.py", "a", "b").reply("First.")
    hook.stop(session)
    session.prompt("more").bash("make").reply("\nMoved the retry loop into the client.\nDetails follow.")
    hook.stop(session)
    hook.stop(session)
    [seen] = cli("memory", "--json").json
    expected = {
        "session": session.session,
        "cwd": str(project),
        "branch": "topic",
        "turns": 4,
        "toolCounts": {"Edit": 1, "Bash": 1},
        "files": ["src/a.py"],
        "durationSeconds": 7,
        "summary": "Moved the retry loop into the client.",
        "salience": 0.7,
    }
    assert {name: seen[name] for name in expected} == expected
    assert cli("memory", "show", session.session).json == cli("memory", "show", seen["id"][:8]).json == seen


def test_the_final_reply_counts_before_it_is_flushed(project, hook, cli):
    session = Transcript(project).prompt("go").reply("Reading the cart module.").bash("ls")
    hook.stop(session, last_assistant_message="Rounded prices in the cart.")
    [seen] = cli("memory", "--json").json
    assert seen["summary"] == seen["gist"] == "Rounded prices in the cart."


def test_the_off_switch_skips_it(project, hook, cli):
    session = Transcript(project).prompt("go").bash("ls").reply("Listed the folders.")
    hook.stop(session, env={"HOTSTOVE_REFLECT": "off"}, last_assistant_message="Listed the folders.")
    assert cli("memory", "--json").json == []


@pytest.mark.parametrize(
    ("edits", "commands", "replies", "salience"),
    [(0, 0, 2, 0.25), (0, 1, 1, 0.4), (1, 1, 1, 0.7), (3, 0, 1, 0.75), (0, 4, 1, 0.5), (3, 1, 1, 0.85)],
)
def test_salience(project, store, read, edits, commands, replies, salience):
    session = Transcript(project).prompt("go")
    for number in range(edits):
        session.edit(f"{number}.py", "a", "b")
    for _ in range(commands):
        session.bash("ls")
    for _ in range(replies):
        session.reply("Words.")
    read(session)
    assert observations.find(store, session.session).salience == salience


def test_a_turn_is_one_reply_and_a_single_one_is_not_stored_but_still_counts(project, store, read):
    session = Transcript(project).prompt("hi")
    for text in ("Greetings traveller.", "More of that reply."):
        session.record("assistant", message={"id": "m1", "content": [{"type": "text", "text": text}]})
    read(session)
    assert observations.recent(store) == []
    assert "that reply" not in stored_text()
    read(session.prompt("again").reply("Second reply."))
    assert observations.find(store, session.session).turns == 2


def test_a_failed_edit_is_no_mutation(project, store, read):
    session = Transcript(project).prompt("go").use("Edit", file_path="a.py", old_string="a", new_string="b")
    read(session.result("<tool_use_error>String not found</tool_use_error>", error=True).reply("Gave up."))
    seen = observations.find(store, session.session)
    assert (seen.salience, seen.files) == (0.25, [])


def test_a_subagent_adds_its_work_but_not_its_words(project, store, read):
    session = Transcript(project).prompt("go").bash("ls").reply("Delegated the cart rewrite.")
    read(session)
    read(
        Transcript(project, session.session, agent="a1")
        .edit("cart.py", "a", "b")
        .reply("Subagent words here.")
    )
    [seen] = observations.recent(store)
    assert (seen.turns, seen.changed, seen.summary) == (2, ["cart.py"], "Delegated the cart rewrite.")


def test_a_sign_off_or_an_afterthought_does_not_replace_the_main_answer(project, store, read):
    session = Transcript(project).prompt("go")
    for number in range(5):
        session.edit(f"{number}.py", "a", "b")
    read(session.reply("Split the cart into services."))
    read(session.prompt("why?").reply("That warning comes from the vendored parser."))
    read(session.prompt("commit").bash("git commit").reply("Committed as `b220ccc`."))
    [seen] = observations.recent(store)
    assert (seen.conclusion, seen.summary) == ("Split the cart into services.", "Committed as `b220ccc`.")
    read(
        session.prompt("go on").edit("a.py", "a", "b").edit("b.py", "a", "b").reply("Added coupon stacking.")
    )
    assert observations.recent(store)[0].conclusion == "Added coupon stacking."


def test_a_commit_that_succeeded_is_recalled_and_found(project, read, hook, cli):
    session = Transcript(project).prompt("go").bash("git commit -m 'Round pelican prices'")
    read(session.bash("git commit -m Refused", code=1).reply("The cart rounds up."))
    hook("SessionStart")
    recalled = hook("UserPromptSubmit", prompt="Are pelican prices right?").context
    assert recalled.endswith('"The cart rounds up." (commit "Round pelican prices")')
    cli("search", "pelican")


def test_learn_backfills_once(project, cli):
    Transcript(project).prompt("go").bash("ls").reply("Counted the invoices.")
    cli("learn", "--dry-run")
    assert cli("memory", "--json").json == []
    cli("learn", "--yes")
    cli("learn", "--yes")
    assert [(each["summary"], each["turns"]) for each in cli("memory", "list", "--json").json] == [
        ("Counted the invoices.", 2)
    ]


@pytest.mark.parametrize("lead", ["", "x " * 90, "x " * 110])
def test_no_part_of_a_secret_is_stored_even_where_the_excerpt_is_clipped(project, read, cli, lead):
    read(Transcript(project).prompt("go").bash("ls").reply(f"Rotated deploy {lead}{TOKEN} today."))
    cli("reflect", "--summary", f"Deploys use {lead}{TOKEN}")
    assert "Rotated deploy" in stored_text()
    assert "a1b2" not in stored_text().lower()


def test_reflect_stores_an_insight_under_its_label(cli):
    assert cli("reflect", "--summary", "Staging shares the queue.", "--json").json["target"] == "internal"
    id = cli("reflect", "--summary", " Locks\nexpire. ", "--target", "redis", "--json").json["id"]
    shown = cli("memory", "show", id).json
    assert (shown["target"], shown["summary"]) == ("redis", "Locks expire.")
    assert "empty" in cli("reflect", "--summary", " ", code=2).stderr
    assert "limit is 1,000" in cli("reflect", "--summary", "x" * 1001, code=2).stderr
