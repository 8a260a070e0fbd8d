"""What becomes of a lesson, through `hotstove sync`."""

import random
import time

import pytest
from msgspec.structs import replace

from hotstove.core import editing, repository
from hotstove.core.lesson import Trigger
from hotstove.core.storage import decisions
from hotstove.core.storage.files import LESSONS
from tests.features.sync.team import sql
from tests.support import HookRunner, Transcript, mistake

NOTHING = {"lesson": 0, "evidence": 0, "observation": 0}


def settle(*machines):
    for machine in (*machines, *machines):
        machine.sync()


def make_mistake(machine):
    with machine.active():
        HookRunner(machine.project).stop(mistake(machine.project))


def test_a_lesson_arrives_whole_and_is_delivered(one, two):
    id = one.add(
        "先运行 `make gen`; it's 100% needed.", "--match-commands", "go build", "--failure", "It broke."
    )
    assert one.sync()["sent"] == NOTHING | {"lesson": 1, "evidence": 1}
    assert f"added     {id}: 先运行" in two.run("sync").stdout
    assert two.lessons() == one.lessons()
    with two.active():
        assert "make gen" in HookRunner(two.project).bash("go build ./...").context


def test_a_second_sync_moves_and_writes_nothing(one, two, database):
    one.add("First.")
    two.add("Second.")
    settle(one, two)
    positions = sql(database, "SELECT position FROM hotstove.projects")
    with one.store() as store:
        modified = store.folder.modified(LESSONS)
        report = one.sync()
        assert store.folder.modified(LESSONS) == modified
    assert report["sent"] == report["received"] == NOTHING
    assert sql(database, "SELECT position FROM hotstove.projects") == positions


def test_projects_stay_apart_and_clones_agree(one, machine):
    one.add("Ours.")
    one.sync()
    other = machine("other", remote="https://git.example.com/acme/blog.git")
    by_ssh = machine("ssh", remote="git@git.example.com:acme/shop.git")
    settle(other, by_ssh)
    assert (other.texts(), by_ssh.texts()) == ([], ["Ours."])


def test_evidence_from_two_machines_establishes_a_lesson(one, two):
    id = one.add("Use the wrapper.", evidence="pr:1")
    two.add("Use the wrapper.", evidence="pr:2")
    assert one.lessons()[id]["confidence"] == "tentative"
    settle(one, two)
    for machine in (one, two):
        [lesson] = machine.lessons().values()
        assert (lesson["confidence"], sorted(each["ref"] for each in lesson["evidence"])) == (
            "established",
            ["1", "2"],
        )


def test_the_same_evidence_twice_establishes_nothing(one, two):
    id = one.add("Use the wrapper.", evidence="pr:1")
    two.add("Use the wrapper.", evidence="pr:1")
    settle(one, two)
    assert two.lessons()[id]["confidence"] == "tentative"


def test_a_mined_lesson_travels_and_its_effect_adds_up(one, two, machine):
    for each in (one, two):
        make_mistake(each)
    three = machine("three")
    settle(one, two, three)
    [(id, lesson)] = three.lessons().items()
    assert (lesson["source"], lesson["confidence"], len(lesson["evidence"])) == (
        "learn:cli",
        "established",
        2,
    )

    for each in (one, three):
        with each.active():
            hook, session = HookRunner(each.project), Transcript(each.project)
            told = hook.bash(
                "python b.py", error="bash: python: command not found", session_id=session.session
            )
            assert told.lessons == [lesson["lesson"]]
            session.bash("ls")
            hook.stop(session)
    settle(one, three)
    effect = two.sync()["effects"][id]
    assert (effect["machines"], effect["delivered"]) == (2, 2)
    assert two.json("why", id)["elsewhere"]["delivered"] == 2
    assert one.json("why", id)["elsewhere"]["delivered"] == 1


def test_a_persons_wording_outlasts_mining_elsewhere(one, two):
    make_mistake(one)
    make_mistake(two)
    settle(one, two)
    [id] = one.lessons()
    one.run("edit", id, "--lesson", "Always python3.")
    one.sync()
    make_mistake(two)
    settle(two, one)
    assert one.texts() == two.texts() == ["Always python3."]


def test_of_two_edits_the_later_synced_wins_and_the_other_is_kept(one, two):
    id = one.add("Original.")
    settle(one, two)
    one.run("edit", id, "--lesson", "Earlier.")
    two.run("edit", id, "--lesson", "Later.")
    one.sync()
    two.sync()
    assert one.sync()["updated"] == [{"id": id, "lesson": "Later.", "was": "Earlier."}]
    assert one.texts() == two.texts() == ["Later."]
    with one.store() as store:
        assert [each.detail["lesson"]["lesson"] for each in decisions.read(store)] == ["Earlier."]


def test_forgetting_and_restoring_reach_every_machine(one, two, machine):
    id = one.add("Doubtful.")
    settle(one, two)
    two.run("forget", id)
    one.run("edit", id, "--lesson", "Edited meanwhile.")
    late = machine("late")
    late.add("Doubtful.")
    settle(two, one, late)
    assert one.texts() == two.texts() == late.texts() == []
    one.run("restore", id)
    settle(one, two, late)
    assert one.texts() == two.texts() == late.texts() == ["Edited meanwhile."]


def test_a_forgotten_mistake_is_not_learned_again_elsewhere(one, two):
    make_mistake(one)
    settle(one, two)
    one.run("forget", *one.lessons())
    settle(one, two)
    make_mistake(two)
    settle(two, one)
    assert one.texts() == two.texts() == []


def test_a_teammate_cannot_turn_off_a_guard(one, two):
    id = one.add("Never force.", "--match-commands", "git push --force")
    settle(one, two)
    two.run("install")
    two.run("guard", id)
    one.run("forget", id)
    one.sync()
    assert f"hotstove unguard {id}" in two.run("sync").stderr
    two.run("unguard", id)


@pytest.mark.parametrize(
    "by_hand", [lambda text: text.partition("\n## ")[0], lambda text: text + "- typo: x\n"]
)
def test_an_entry_deleted_or_mistyped_by_hand_is_not_forgotten_for_others(by_hand, one, two):
    one.add("Kept.")
    settle(one, two)
    with two.store() as store:
        edited = by_hand(store.folder.read(LESSONS).decode()).encode()
        store.folder.write(LESSONS, edited)
        settle(two, one)
        assert store.folder.read(LESSONS) == edited
    assert one.texts() == ["Kept."]


def test_full_brings_back_a_lost_file(one):
    one.add("Kept.", evidence="pr:1")
    before = one.lessons()
    one.sync()
    with one.store() as store:
        store.folder.write(LESSONS, b"")
    one.sync("--full")
    assert one.lessons() == before


def test_nothing_that_the_screen_blocks_reaches_the_server(one, two, database):
    blocked = one.add("Deploy to db7.corp.example.com first.")
    one.add("Check the port.", "--failure", "Refused by 10.9.8.7", evidence="text:ask ann@example.com")
    reworded = one.add("wiki.acme.com has the runbook.")
    one.run("edit", reworded, "--lesson", "Read the runbook.")
    one.run("forget", one.add("A private thought."))
    with one.store() as store:
        trigger = Trigger(on=["post-tool"], attempts=["curl db7.corp.example.com"])
        editing.update(store, replace(repository.find(store, reworded), trigger=trigger))
    assert one.sync()["withheld"] == [{"id": blocked, "reasons": ["a host"]}]
    stored = str(sql(database, "SELECT project, key, machine, body::text FROM hotstove.records"))
    assert not any(word in stored for word in ("db7", "10.9", "ann@", "acme", "private", "shop"))
    two.sync()
    assert two.texts() == ["Check the port.", "Read the runbook."]

    for id, lesson in two.lessons().items():
        two.run("edit", id, "--lesson", f"Now: {lesson['lesson']}")
    settle(two, one)
    assert one.lessons()[reworded]["lesson"] == "Now: Read the runbook."
    assert "Refused by 10.9.8.7" in [lesson["failure"] for lesson in one.lessons().values()]


def test_a_teammates_edit_takes_away_only_what_they_could_see(one, two):
    private = one.add("Private.", "--failure", "Refused by 10.9.8.7", "--tag", "db.corp", "--tag", "sql")
    public = one.add("Public.", "--failure", "It broke.")
    settle(one, two)
    two.run("edit", private, "--lesson", "Reworded.")
    two.run("edit", public, "--failure", "")
    settle(two, one)
    held = one.lessons()
    assert (held[private]["failure"], held[private]["tags"]) == ("Refused by 10.9.8.7", ["sql", "db.corp"])
    assert held[public]["failure"] == ""
    assert one.sync()["sent"] == NOTHING


@pytest.mark.parametrize("seed", range(3))
def test_machines_agree_after_any_history(seed, machine):
    chance, team = random.Random(seed), [machine(name) for name in "abc"]
    for number in range(45):
        each, action = (
            chance.choice(team),
            chance.choice(["add", "edit", "forget", "restore", "sync", "sync"]),
        )
        ids = sorted(lesson["id"] for lesson in each.json("list", *["--forgotten"] * (action == "restore")))
        if action == "add":
            each.add(f"Lesson {chance.randrange(7)}.", evidence=f"pr:{number}")
        elif action == "sync":
            each.sync()
        elif ids:
            each.run(action, chance.choice(ids), *["--lesson", f"Edit {number}."] * (action == "edit"))
    settle(*team)
    views = [
        {
            id: (it["lesson"], it["confidence"], sorted(map(str, it["evidence"])))
            for id, it in each.lessons().items()
        }
        for each in team
    ]
    assert views[0] == views[1] == views[2] != {}
    assert all(each.sync()["sent"] == NOTHING for each in team)


def test_a_synced_lesson_retires_where_its_failing_form_passes(one, two):
    make_mistake(one)
    settle(one, two)
    with two.active():
        session = Transcript(two.project, start=time.time() - 60)
        HookRunner(two.project).stop(session.bash("python app.py", "hello"))
    settle(two, one)
    assert [each["status"] for each in two.json("list", "--all")] == ["retired"]
    assert len(one.lessons()) == 1
