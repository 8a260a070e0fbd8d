from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hotstove.core import tables
from hotstove.core.finding import Finding, pattern_id
from hotstove.core.lesson import Match, Trigger
from hotstove.core.storage.projects import open_store
from hotstove.learning import review_queue
from tests.support import Transcript

START = Trigger(on=["session-start"])
FILE_A, FILE_B = (Trigger(on=["post-tool"], match=Match(paths=[path])) for path in ("/a.py", "/b.py"))
MAKE = Trigger(on=["post-tool"], match=Match(commands=["make deploy"]))
PROMPT = Trigger(on=["prompt-submit"], match=Match(terms=["invoice"]))


def queue(store, key, trigger):
    names = dict.fromkeys(("id", "key", "type", "subject", "pattern"), key)
    finding = Finding(detector="revert", lesson=f"About {key}.", trigger=trigger, score=0.5, **names)
    tables.add_findings(store, [finding])
    tables.mark_patterns(store, [pattern_id(finding)], "queued")
    return pattern_id(finding)


def test_of_several_who_accept_at_once_one_wins_and_the_others_are_told(store, project, cli):
    id = queue(store, "one", START)

    def accept(text):
        with closing(open_store(str(project))) as own:
            try:
                return review_queue.accept(own, id, 1.0, text).text
            except review_queue.NotWaiting as error:
                return error.cause

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(accept, ["Red.", "Green.", "Blue.", "Black."]))
    [kept] = [each["lesson"] for each in cli("list", "--json").json]
    assert sorted(answers) == sorted([kept, *[f'That finding was already accepted, as "{kept}"'] * 3])


@pytest.mark.parametrize(
    "triggers", [(FILE_A, FILE_B), (START, FILE_A), (MAKE, START), (MAKE, FILE_B), (PROMPT, FILE_A)]
)
def test_two_findings_in_the_same_words_make_one_lesson_with_both_triggers(
    store, project, cli, hook, opening, triggers
):
    for key, trigger in zip(("one", "two"), triggers, strict=True):
        cli("review", "--accept", queue(store, key, trigger), "--lesson", "Take care.")
    assert (len(cli("list", "--json").json), cli("review", "--json").json) == (1, [])

    def read(file):
        return hook(
            "PostToolUse", tool_name="Read", tool_input={"file_path": project / file}, session_id=file
        )

    occasions = [
        (START, opening()),
        (FILE_A, read("a.py")),
        (FILE_B, read("b.py")),
        (MAKE, hook.bash("make deploy", session_id="make")),
        (PROMPT, hook("UserPromptSubmit", prompt="Fix the invoice.", session_id="prompt")),
    ]
    assert ["Take care." in said.context for _, said in occasions] == [
        each in triggers for each, _ in occasions
    ]


def test_triggers_that_cannot_be_joined_are_refused_and_the_finding_stays(store, cli):
    cli("review", "--accept", queue(store, "one", MAKE), "--lesson", "Take care.")
    id = queue(store, "two", Trigger(on=["post-tool"], match=Match(paths=["*.sql"])))
    assert "cannot be joined" in cli("review", "--accept", id, "--lesson", "Take care.", code=2).stderr
    assert len(cli("review", "--json").json) == 1


@pytest.fixture
def pair(cli, add):
    ids = [
        add(f"{lead} the commits of a feature branch before merging it.")
        for lead in ("Squash", "Never squash")
    ]
    cli("memory", "consolidate")
    return cli("review", "--json").json[0]["id"], *ids


def test_a_settled_pair_returns_with_its_restored_side(cli, pair):
    id, first, second = pair
    cli("review", "--accept", id, "--keep", first)
    assert cli("review", "--json").json == []
    cli("restore", second), cli("memory", "consolidate")
    assert [each["id"] for each in cli("review", "--json").json] == [id]


@pytest.mark.parametrize(("lead", "left"), [("Always squash", 0), ("Do not squash", 1)])
def test_an_edited_pair_stays_only_while_it_disagrees(cli, pair, lead, left):
    cli("edit", pair[2], "--lesson", f"{lead} the commits of a feature branch before merging it.")
    assert len(cli("review", "--json").json) == left


def test_learn_joins_the_triggers_of_rows_that_it_rewords_alike(project, cli):
    Transcript(project).edit("a.py", "x", "y").edit("a.py", "y", "x").edit("b.py", "x", "y").edit(
        "b.py", "y", "x"
    )
    rows = cli("learn", "--json").json["patterns"]
    cli("learn", *[word for row in rows for word in ("--reword", row["id"], "Take care.")])
    [lesson] = cli("list", "--json").json
    assert sorted(lesson["trigger"]["match"]["paths"]) == ["/a.py", "/b.py"]
