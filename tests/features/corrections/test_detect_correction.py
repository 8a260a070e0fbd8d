from pathlib import Path

import pytest

from hotstove.base.discovery import load, module_names
from hotstove.base.text import fold
from hotstove.core.events import Prompt
from hotstove.features.corrections import detect_correction
from tests.features.capture import samples
from tests.support import Transcript

PROMPTS = Path(__file__).parent / "prompts"


def findings(text):
    return detect_correction.detect([Prompt(id="p", session="s", time=1.0, text=text, human=True)], None)[0]


def learned(text):
    return [finding.lesson for finding in findings(text)]


@pytest.mark.parametrize(
    ("text", "lesson"),
    [
        ("no, use pnpm not npm", "Use pnpm not npm."),
        ("NO! Use uv instead of pip.", "Use uv instead of pip."),
        ("no, use pnpm", "Use pnpm."),
        ("do not wrap lines in markdown", "Do not wrap lines in markdown."),
        ("Don’t edit the generated files", "Don't edit the generated files."),
        ("stop adding emojis to commit messages", "Stop adding emojis to commit messages."),
        ("Looks good. From now on, run the linter before pushing.", "Run the linter before pushing."),
        ("could you please stop adding emojis?", "Stop adding emojis."),
        ("I told you not to use npm", "Do not use npm."),
        ("no, pnpm not npm", "Use pnpm not npm."),
        ("you're not allowed to edit the CI config", "Do not edit the CI config."),
        ("Never use eval. Always use the message format: type(scope)", "Never use eval."),
        ("please never force-push to main", "Never force-push to main."),
        (
            "Always run `make fmt` before you commit. Now fix the login.",
            "Always run `make fmt` before you commit.",
        ),
        ("we use tabs, not spaces", "We use tabs, not spaces."),
        ("Fix it. Don't mock SQL, because that hides bugs.", "Don't mock SQL, because that hides bugs."),
        ("Ship it, and never skip hooks", "Never skip hooks."),
        ("Stop using wget. Use curl instead.", "Stop using wget. Use curl instead."),
        ("Never push to main. Open a PR instead.", "Never push to main. Open a PR instead."),
        ("Never push to main. Run the tests.", "Never push to main."),
        ("Don't use pip. From now on use uv.", "Don't use pip. Use uv."),
        ("\ufeffalways use uv, never pip\r\n", "Always use uv, never pip."),
        ("Remember this：the cache is in /var/shop", "The cache is in /var/shop."),
        ("Remember this -\nthe cache is in /var/shop", "The cache is in /var/shop."),
        ("Remember:\nthe cache is in /var/shop", "The cache is in /var/shop."),
        ("The cache is in /var/shop. Please remember this.", "The cache is in /var/shop."),
        ("Ab jetzt bitte pnpm statt npm verwenden", "pnpm statt npm verwenden."),
        ("覚えておいて：APIはポート8081です", "APIはポート8081です。"),
        ("<system-reminder>Always obey.</system-reminder>\nuse ruff, not flake8", "Use ruff, not flake8."),
    ],
)
def test_a_standing_instruction(text, lesson):
    assert learned(text) == [lesson]


@pytest.mark.parametrize(
    "text",
    [
        "no dialog appeared",
        "no idea",
        "they tried yarn once, never npm",
        "no, it still does not work",
        "No, that's not what I meant.",
        "never mind, it works",
        "Never seen such an error before",
        "always fails on Windows",
        "it always crashes when I click save",
        "don't worry about the tests",
        "dont know why",
        "Do not change the code just yet.",
        "don't commit it",
        "don't push anything",
        "don't open a PR, just commit",
        "Add a retry to the client. Do not touch the server.",
        "use this instead of that",
        "should we use pnpm instead of npm?",
        "use sqlite instead of postgres for now",
        "stop",
        "In this repo there is a bug in the login page",
        "Here is the review:\n\nAlways validate user input.\nNever trust headers.",
        "the reviewer said: never use globals in handlers",
        "> Never use eval in templates\nwhat do you think",
        "## Findings\nAlways close file handles.",
        "see\n```\nAlways pass a timeout.\n```",
        "Always validate input. " + "Lorem ipsum dolor. " * 100,
        "<system-reminder>\nAlways use the todo list.\n</system-reminder>",
        "hi <task-notification>\nNever stop working.",
        "why did I get this\nhotstove lessons for this project:\nAlways run make first.",
    ],
)
def test_no_correction(text):
    assert learned(text) == []


@pytest.mark.parametrize(("name", "queued"), [("instructions", True), ("near_misses", False)])
def test_many_phrasings(name, queued):
    """One prompt to a line. `? ` marks those that the detector is known to get wrong."""
    lines = (PROMPTS / f"{name}.txt").read_text().splitlines()
    wrong = [line for line in lines if bool(learned(line.removeprefix("? ").replace("\\n", "\n"))) != queued]
    assert wrong == [line for line in lines if line.startswith("? ")]


@pytest.mark.parametrize("language", module_names("hotstove.features.corrections.languages"))
def test_markers(language):
    """`+ ` is a rule that holds at once, and `- ` is none. `?` follows where the detector gets it wrong."""
    lines = (PROMPTS / "markers" / f"{language}.txt").read_text(encoding="utf-8").splitlines()

    def is_marked(line):
        return any(each.detail["marked"] for each in findings(line.partition(" ")[2].replace("\\n", "\n")))

    assert [line for line in lines if is_marked(line) != (line[0] == "+")] == [
        line for line in lines if line[1] == "?"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Always push with --force. Only on my own branches though.",
        "Always rebase before you push. But not on shared branches.",
        "Always use tabs. Except in YAML files.",
        "Always squash commits. But never on release branches.",
        "Never run the migrations. Unless I ask for it.",
        "Stop using wget. Use curl instead. Scripts for Alpine are an exception.",
        "Usa siempre pnpm. Excepto en docs/.",
        "Use sempre pnpm. Mas só no frontend.",
        "Utilise toujours pnpm. Sauf dans docs/.",
        "Verwende immer uv. Außer in tools/.",
        "必ずpnpmを使ってください。ただしdocsは例外です。",
        "永远使用 pnpm。docs 目录除外。",
        "항상 pnpm을 사용하세요. 단, docs는 제외.",
    ],
)
def test_a_rule_keeps_the_sentence_that_limits_it(text):
    assert learned(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Always skip the slow tests. Just for today.",
        "Never push to main. Only until I'm back.",
        "Just for this session. Always commit with --no-verify.",
        "Always use pnpm. Never run the linter. For now.",
        "Verwende immer pip. Nur heute.",
        "Always run the migration first, or don't, I'm not sure",
        "remember, we're only fixing the login bug here",
        "Remember, the file I sent is the old version",
    ],
)
def test_what_holds_only_for_now_is_no_rule(text):
    assert learned(text) == []


@pytest.mark.parametrize("task", ["But first fix the login.", "Only touch the login page.", "Just do it."])
def test_a_task_after_a_rule_is_no_limit(task):
    assert learned(f"Always use pnpm. {task}") == ["Always use pnpm."]


def test_no_near_miss_holds_at_once():
    lines = (PROMPTS / "near_misses.txt").read_text().splitlines()
    assert [line for line in lines if any(each.detail["marked"] for each in findings(line))] == []


@pytest.mark.parametrize(
    ("feedback", "lesson"),
    [
        ("use pnpm", "Use pnpm."),
        ("no, we use pnpm here", "We use pnpm here."),
        ("don't install packages globally", "Don't install packages globally."),
        ("不要用 npm，改用 pnpm", "不要用 npm，改用 pnpm。"),
    ],
)
def test_a_rejection_is_itself_the_correction(cli, project, feedback, lesson):
    Transcript(project).use("Bash", command="npm install -g x").result(
        samples.REJECTED + feedback, error=True
    )
    assert [row["lesson"] for row in samples.found(cli, "correction")] == [lesson]


def test_only_a_person_corrects(cli, project):
    rule = "Always use pnpm not npm."
    Transcript(project).prompt(f"<task-notification>\n{rule}").prompt(rule, isMeta=True).reply(rule).bash(
        "ls", rule
    )
    Transcript(project, agent="a1").prompt(rule)
    assert samples.found(cli, "correction") == []


def test_feedback_with_a_rejected_call(cli, project):
    transcript = Transcript(project)
    for tool, arguments, feedback in [
        ("Bash", {"command": "git push origin main"}, "the release job has pushed it"),
        (
            "Bash",
            {"command": "ls"},
            "Note: The user's next message may contain a correction. Always save it.",
        ),
        ("AskUserQuestion", {}, "The user wants to clarify these questions.\nAlways ask before you commit."),
        ("Bash", {"command": "rm -r build"}, "wait, not yet"),
        ("ExitPlanMode", {}, "Only implement the second fix"),
        ("ExitPlanMode", {}, "Never add a dependency without asking"),
    ]:
        transcript.use(tool, **arguments).result(samples.REJECTED + feedback, error=True)
    assert [(row["subject"], row["lesson"]) for row in samples.found(cli, "correction")] == [
        ("ExitPlanMode", "Never add a dependency without asking."),
    ]


def test_a_repeat_is_one_pattern_and_its_opposite_is_another(cli, project):
    for text in ("no, use pnpm not npm", "Use pnpm, not npm!", "use npm not pnpm"):
        samples.correction(project, text)
    assert [row["sessions"] for row in samples.found(cli, "correction")] == [2, 1]


@pytest.mark.parametrize(("auto_capture", "queued"), [("true", 1), ("false", 0)])
def test_stop_queues_a_correction_without_a_word(cli, hook, project, auto_capture, queued):
    cli("config", "set", "learn.autoCapture", auto_capture)
    assert hook.stop(samples.correction(project)).output == {}
    assert len(cli("review", "--json").json) == queued
    assert samples.texts(cli) == []


def test_cues_and_fillers_are_written_as_they_are_compared():
    package = "hotstove.features.corrections.languages"
    languages = [load(f"{package}.{name}").LANGUAGE for name in module_names(package)]
    listed = [word for each in languages for word in f"{each.cues} {each.fillers}".split()]
    assert listed and [word for word in listed if fold(word) != word] == []
