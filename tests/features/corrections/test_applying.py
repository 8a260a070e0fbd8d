"""Rules through the stored hook commands."""

import time
import uuid

import pytest

from hotstove.base.limits import DAY
from tests.features.capture import samples
from tests.support import Transcript, stored_text

UV = "always use uv in this repo, never pip"
UV_RULE = "Always use uv in this repo, never pip."


@pytest.fixture
def say(hook, project):
    """`say("text")` is one session. It returns what the user is told at its Stop."""

    def session(text, event="Stop", **fields):
        transcript = Transcript(project, start=time.time() - 3).prompt(text, **fields).reply("Fine.")
        return hook.stop(transcript, event).message

    return session


@pytest.fixture
def opening(hook):
    def lines():
        context = hook("SessionStart", source="startup", session_id=str(uuid.uuid4())).context
        return [line.removeprefix("- ") for line in context.splitlines() if line and line[:8] != "hotstove"]

    return lines


@pytest.fixture
def queue(cli):
    return lambda: [item["lesson"] for item in cli("review", "--json").json]


def undo(cli, message):
    cli(*message.partition("To undo: hotstove ")[2].split())


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        (UV, UV_RULE),
        ("remember this: the queue is on port 5673, not 5672", "The queue is on port 5673, not 5672."),
        (
            "From now on stop writing to tmp, it fills the disk. Use the scratch volume instead.",
            "Stop writing to tmp, it fills the disk. Use the scratch volume instead.",
        ),
        ("De ahora en adelante, usa siempre uv y nunca pip.", "Usa siempre uv y nunca pip."),
        ("以后提交信息都用英文写", "提交信息都用英文写。"),
    ],
)
def test_a_marked_rule_holds_at_once_and_can_be_undone(say, opening, queue, cli, store, typed, rule):
    message = say(typed)
    assert f'"{rule}"' in message and "\n" not in message
    assert (opening(), queue()) == ([rule], [])
    assert store.folder.read("lessons.md") is None
    undo(cli, message)
    assert opening() == []


def test_the_user_is_told_once(say, hook, texts):
    assert say(UV)
    assert (say("go on"), say(UV), say("Never use pip."), hook("SessionStart").message) == ("", "", "", "")
    assert texts() == [UV_RULE]


def test_a_message_that_nobody_would_read_waits(say, hook):
    assert say(UV, "SessionEnd") == ""
    assert hook("SessionStart", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}).message == ""
    assert UV_RULE in hook("SessionStart").message
    assert say("go on") == ""


def test_a_rule_that_stop_had_no_time_for(read, project, hook, opening):
    read(Transcript(project).prompt(UV))
    assert UV_RULE in hook("SessionStart").message
    assert opening() == [UV_RULE]


def test_it_does_not_displace_a_mined_lesson_s_message(hook, project):
    session = Transcript(project).prompt(UV).bash("python a.py", "bash: python: command not found", code=127)
    message = hook.stop(session.bash("python3 a.py", "ok").reply("Done.")).message
    assert "python3" in message and UV_RULE in message


def test_a_rule_given_in_two_sessions(say, opening, queue, cli):
    assert say("no, use uv not pip") == ""
    assert (opening(), queue()) == ([], ["Use uv not pip."])
    assert "Use uv instead of pip." in say("use uv instead of pip")
    assert (opening(), queue()) == (["Use uv instead of pip."], [])
    assert len(cli("list", "--json").json[0]["evidence"]) == 2


def test_twice_in_one_session_is_once(hook, project, opening):
    hook.stop(Transcript(project).prompt("no, use uv not pip").reply("Fine.").prompt("use uv, not pip!"))
    assert opening() == []


@pytest.mark.parametrize(
    "typed",
    [
        "don't push it yet",
        "don't run the tests",
        "do not write code",
        "do you remember where the logs went?",
        "You are a release checker. Never modify files.",
    ],
)
def test_saying_it_twice_does_not_make_it_a_rule(say, opening, typed):
    assert (say(typed), say(typed), opening()) == ("", "", [])


def test_a_fuller_wording_takes_the_place_of_the_first(say, texts):
    say("always use uv")
    say(UV)
    assert texts() == [UV_RULE]


@pytest.mark.parametrize(
    "fields",
    [
        {"origin": None, "promptSource": "sdk"},
        {"origin": None, "entrypoint": "sdk-py"},
        {"origin": None, "entrypoint": "claude-code-github-action"},
        {"entrypoint": "sdk-cli"},
        {"promptSource": "suggestion_accepted"},
    ],
)
def test_what_no_person_typed_is_queued_however_often(say, opening, queue, fields):
    assert (say(UV, **fields), say(UV, **fields), opening(), queue()) == ("", "", [], [UV_RULE])


@pytest.mark.parametrize(
    "fields",
    [
        {"origin": None},
        {"promptSource": "sdk", "entrypoint": "sdk-ts"},
        {"origin": None, "promptSource": "sdk", "entrypoint": "claude-vscode"},
    ],
)
def test_an_old_client_or_an_app_has_a_person_at_it(say, fields):
    assert UV_RULE in say(UV, **fields)


@pytest.mark.parametrize(
    ("fields", "holds"),
    [
        ({}, True),
        ({"prompt": [{"type": "image"}, {"type": "text", "text": UV}]}, True),
        ({"commandMode": "task-notification"}, False),
        ({"origin": {"kind": "peer"}}, False),
        ({"prompt": f"<teammate-message>\n{UV}"}, False),
        ({"type": "hook_additional_context"}, False),
    ],
)
def test_a_message_typed_while_the_agent_works(hook, project, texts, fields, holds):
    queued = {"type": "queued_command", "prompt": UV, "commandMode": "prompt"} | fields
    hook.stop(
        Transcript(project).prompt("go").bash("ls").record("attachment", attachment=queued).reply("Ok.")
    )
    assert texts() == [UV_RULE] * holds


def test_a_rule_given_when_rejecting_a_call(hook, project, texts):
    said = f"{samples.REJECTED}{UV}\n\nNote: The user's next message may contain a correction. Never guess."
    hook.stop(Transcript(project).use("Bash", command="pip install x").result(said, error=True))
    assert texts() == [UV_RULE]


def test_a_newer_rule_replaces_an_older_one_until_it_is_undone(say, opening, cli, texts):
    say(UV)
    message = say("from now on use poetry")
    assert f'"Use poetry." It replaces "{UV_RULE}"' in message
    assert opening() == texts() == ["Use poetry."]
    older = cli("list", "--all", "--json").json[0]
    assert "A newer rule replaced it" in cli("why", older["id"]).stdout
    undo(cli, message)
    assert opening() == [UV_RULE]


def test_going_back_to_an_older_rule(say, opening):
    say(UV), say("from now on use poetry")
    assert 'It replaces "Use poetry."' in say(UV)
    assert opening() == [UV_RULE]


def test_forgetting_the_middle_one_of_three_brings_none_back(say, opening, cli):
    _, second, _ = say(UV), say("from now on use poetry"), say("from now on use pdm")
    undo(cli, second)
    assert opening() == ["Use pdm."]


def test_it_replaces_a_remembered_fact_but_no_lesson_for_some_files(say, cli, add, texts):
    cli("remember", "The queue is on port 5672.")
    add("Use pip.", "post-tool", "--match-paths", "legacy/**")
    time.sleep(3)  # The session's records are dated back.
    say("remember: the queue is on port 5673"), say(UV)
    assert texts() == ["Use pip.", "The queue is on port 5673.", UV_RULE]


def test_an_uncertain_correction_replaces_nothing_until_it_is_accepted(say, cli, texts):
    say(UV), say("no, use pip not uv")
    assert texts() == [UV_RULE]
    cli("review", "--accept", cli("review", "--json").json[0]["id"])
    assert texts() == ["Use pip not uv."]


def test_a_forgotten_rule_stays_forgotten(say, cli, texts, queue):
    message = say(UV)
    undo(cli, message)
    assert (say(UV), say("from now on use uv instead of pip")) == ("", "")
    cli("learn", "--yes")
    assert (texts(), queue()) == ([], [])
    cli("restore", message.split()[-1])
    assert texts() == [UV_RULE]


def test_a_dismissed_one_stays_dismissed(say, cli, texts):
    say("no, use uv not pip")
    cli("review", "--dismiss", cli("review", "--json").json[0]["id"])
    assert (say("no, use uv not pip"), texts()) == ("", [])


def test_it_is_a_lesson_like_any_other(say, cli, project, opening):
    id = say(UV).split()[-1]
    assert "when any session starts" in cli("why", id).stdout
    assert cli("status", "--json").json["lessons"]["total"] == 1
    cli("export", "--output", "rules.md")
    assert UV_RULE in (project / "rules.md").read_text()
    cli("edit", id, "--lesson", "Python packages are managed with uv.")
    assert (say(UV), opening()) == ("", ["Python packages are managed with uv."])


@pytest.mark.parametrize(
    ("command", "held", "ignored"), [("uv add rich", 1, 0), ("pip install rich", 0, 1), ("ls", 0, 0)]
)
def test_its_effect_is_counted(say, hook, project, cli, command, held, ignored):
    id, session = say(UV).split()[-1], Transcript(project, start=time.time())
    hook("SessionStart", source="startup", session_id=session.session)
    hook("SessionStart", source="resume", session_id=session.session)
    call = session.prompt("Add rich").bash(command).last_call
    assert hook.bash(command, session_id=session.session, tool_use_id=call).lessons == [UV_RULE] * ignored
    hook.stop(session.reply("Done."))
    counts = cli("why", id, "--json").json["counts"]
    assert (counts["delivered"], counts["held"], counts["ignored"]) == (1 + ignored, held, ignored)


def test_rules_that_the_block_has_no_room_for_take_lesson_lines(say, opening, cli):
    topics = ("billing", "search", "mail", "auth", "export")
    for topic in topics:
        say(f"remember: the {topic} service has its settings, {'which are very long, ' * 6}in {topic}.toml")
    cli("remember", "Staging is shared by all of us, so take care with it. " * 2)
    assert sorted(line.split()[1] for line in opening()) == sorted([*topics, "is"])


@pytest.mark.parametrize(("setting", "queued"), [("rules.autoApply", [UV_RULE]), ("learn.autoCapture", [])])
def test_a_setting_turns_it_off(say, cli, opening, queue, setting, queued):
    cli("config", "set", setting, "false")
    assert (say(UV), opening(), queue()) == ("", [], queued)


def test_a_secret_in_a_rule_is_not_kept(say):
    token = "ghp_" + "a1B2c3D4e5" * 4
    assert "deploy" in (message := say(f"remember: the deploy token is {token}"))
    assert token not in message + stored_text()


def test_learn_offers_the_latest_of_old_rules_and_queues_the_doubtful(project, cli, texts, queue, opening):
    for days, text in enumerate(["from now on use poetry", "use ruff, not flake8", UV], 1):
        Transcript(project, start=time.time() - days * DAY).prompt(text).reply("Fine.")
    cli("learn")
    assert (texts(), queue()) == ([], [])
    cli("learn", "--yes")
    assert (opening(), queue()) == (["Use poetry."], ["Use ruff, not flake8."])


def test_old_history_does_not_replace_a_newer_rule(say, project, cli, texts):
    say(UV)
    Transcript(project, start=time.time() - 3 * DAY).prompt("from now on use poetry").reply("Fine.")
    cli("learn", "--yes")
    assert texts() == [UV_RULE]


def test_replay_is_about_mined_lessons_and_keeps_no_rule(project, cli, texts):
    Transcript(project).prompt(UV).reply("Fine.")
    Transcript(project, start=time.time()).prompt("go").bash("pip install x").reply("Done.")
    replay = cli("replay", "--json").json
    assert (replay["sessions"], replay["lessons"], replay["deliveries"], texts()) == (2, [], [], [])
