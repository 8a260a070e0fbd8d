import pytest

from hotstove.features.probe import probe
from tests.support import stored_text

ANSWER = (
    "--lesson",
    "It is `make ship`.",
    "--on",
    "post-tool",
    "--match-commands",
    "kubectl",
    "--budget",
    "2",
)


def test_answers_come_best_first(cli, add):
    partial = add("Database migrations live in db/.")
    best = add("Roll back a database migration with `make undo`.")
    add("The database is Postgres.")
    hits = cli("probe", "How do I roll back database migrations?", "--json").json
    assert [hit["id"] for hit in hits] == [best, partial]
    assert cli("probe", "--gaps", "--json").json == []


@pytest.mark.parametrize("question", ["Which database do the tests use?", "database", "what is it for"])
def test_one_shared_word_is_no_answer(cli, add, question):
    add("What the database is for: it is Postgres.")
    assert cli("probe", question, "--json", code=1).json == []


@pytest.mark.parametrize(
    ("lesson", "hit", "miss"),
    [
        ("Миграции запускает make migrate.", "Кто ЗАПУСКАЕТ миграции?", "Где лежат миграции?"),
        ("部署之前必须运行测试。", "部署时怎么运行测试？", "测试在哪里？"),
    ],
)
def test_other_scripts(cli, add, lesson, hit, miss):
    add(lesson)
    assert lesson in cli("probe", hit).stdout
    cli("probe", miss, code=1)


def test_a_miss_is_a_gap_until_it_is_answered(cli):
    cli("probe", "How is staging deployed?", code=1)
    cli("probe", "how", "to", "deploy", "STAGING", code=1)
    [gap] = cli("probe", "--gaps", "--json").json
    assert (gap["question"], gap["asked"]) == ("How is staging deployed?", 2)
    lesson = cli("probe", "How is staging deployed?", *ANSWER, "--evidence", "pr:7", "--json").json
    assert (lesson["source"], lesson["trigger"]["budget"]) == ("probe", 2)
    assert lesson["evidence"][0] == {"kind": "pr", "ref": "7"}
    assert cli("probe", "--gaps").stdout == "No gaps.\n"
    assert "make ship" in cli("probe", "How is staging deployed?").stdout


def test_a_lesson_from_anywhere_closes_a_gap(cli, add):
    cli("probe", "How is staging deployed?", code=1)
    add("Deploy staging with `make ship`.")
    assert cli("probe", "--gaps", "--json").json == []


@pytest.mark.parametrize(
    "arguments",
    [(), ("?",), ("x" * 501,), ("q", "--gaps"), ("q", "--lesson", "A."), ("q", "--on", "post-tool")],
)
def test_bad_usage_records_no_gap(cli, arguments):
    cli("probe", *arguments, code=2)
    assert cli("probe", "--gaps", "--json").json == []


def test_gaps_are_capped_and_hold_no_secret(store, monkeypatch):
    monkeypatch.setattr(probe, "MAX_GAPS", 2)
    for number in range(3):
        probe.probe(store, f"is API_TOKEN=s3cr3tvalue valid on host{number}", number)
    assert [gap.question[-5:] for gap in probe.gaps(store)] == ["host2", "host1"]
    assert "s3cr3tvalue" not in stored_text()
