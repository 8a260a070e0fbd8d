"""Which claims are about the machine, and not about the project that met them. No I/O."""

from typing import Literal

from msgspec.structs import replace

from hotstove.core.lesson import FOR_THIS_PROJECT, Lesson
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.actions import PREPARED, Action, shell_actions
from hotstove.miner.claims.judge import Claim
from hotstove.miner.fixes.records import Case
from hotstove.shell.programs import INTERPRETERS, VIEWERS, is_name, tool_name, word_set

# They come with the system. A project may well bring its own version of the others.
_SYSTEM_VIEWERS = VIEWERS - word_set("ack ag bat eza fd jq rg yq")
# What these accept depends on a project's scripts, plugins or lock file; and so does which of them it uses.
_PROJECT_TOOLS = word_set(
    "ansible-playbook ant bazel biome black bun bundle bunx cap composer conda cypress deno django-admin "
    "dotnet eslint fab flake8 flask gradle grunt gulp hatch inv invoke jest just lerna mage make mise mix "
    "mocha mvn mypy next ng nox npm npx nx pdm phpunit pipenv pixi playwright pnpm pnpx poe poetry "
    "pre-commit prettier pylint pyright pytest rails rake rspec rubocop ruff rye sbt task tox ts-node tsc "
    "tsx turbo uv uvx vite vitest webpack yarn"
)
_RUN_THE_PROJECT = word_set("bench generate run test tool xtask")  # As subcommands of `go` and `cargo`.
_NO_TIMEOUT = f"{kinds.COMMAND_NOT_FOUND} timeout"
_CAUSES = (
    *[each.cause for each in pitfalls.BY_NAME.values() if each.machine],
    *[f"{kinds.UNKNOWN_FLAG} {name}" for name in _SYSTEM_VIEWERS],
    _NO_TIMEOUT,
    # As format 1 named them.
    kinds.UNMATCHED_GLOB,
    f"{kinds.WRONG_SYNTAX} windows",
)


def stays_on_machine(lesson: Lesson) -> bool:
    """Whether it may be false for a teammate, even if it is only this project's copy."""
    if lesson.scope == "machine" or FOR_THIS_PROJECT in lesson.tags:
        return lesson.scope == "machine"
    local = [f"{cause} " for cause in lesson.trigger.returns if " via " not in cause]
    return any(cause.startswith(f"{known} ") for cause in local for known in _CAUSES)


def without_the_task(claim: Claim) -> Claim:
    """`gtimeout` takes the place of `timeout` whatever it runs, so the advice need not name that."""
    case = claim.case
    if case.cause != _NO_TIMEOUT or case.change.new[:1] != ("gtimeout",):
        return claim
    change = replace(case.change, new=("gtimeout",))
    return claim._replace(case=replace(case, change=change, works=("^gtimeout",)))


def projects_needed(claim: Claim) -> Literal[1, 2] | None:
    """How many must show a claim before it holds in all. None if it never does."""
    case = claim.case
    is_narrowed = claim.only_with or claim.at_root or claim.new_checkout
    if claim.verdict != "holds" or is_narrowed or case.risk or case.via or not case.shell:
        return None
    if case.pitfall:
        pitfall = pitfalls.BY_NAME[case.pitfall]
        return None if not pitfall.machine else 1 if pitfall.clear else 2
    if case.folder or case.target or not (step := _failed_step(case)):
        return None
    if case.kind == kinds.COMMAND_NOT_FOUND:
        return _of_a_missing_program(case, step)
    is_rejected = case.kind == kinds.UNKNOWN_FLAG or case.phrase == kinds.NOT_A_COMMAND.phrase
    if not (is_rejected and _is_public_tool(step) and _works_anywhere(case)):
        return None
    return 1 if step.program in _SYSTEM_VIEWERS else 2


def _failed_step(case: Case) -> Action | None:
    """None if the excerpt has lost it, or if its call chose where programs come from."""
    steps = (each for each in shell_actions(case.failed, "", "") if each.head == case.head)
    step = next(steps, None)
    if not step or PREPARED in step.traits or any(each.startswith("PATH=") for each in step.env):
        return None
    return step


def _of_a_missing_program(case: Case, step: Action) -> Literal[1, 2] | None:
    change = case.change
    if case.cause == _NO_TIMEOUT and change.kind == "command" and change.folder is None:
        is_dropped = change.old[:1] == ("timeout",) and change.new[0] in case.head
        return 1 if is_dropped or change.new == ("gtimeout",) else None
    is_plain = case.subject == (case.word,) == step.words[:1] and _are_plain_programs(case.subject)
    return 2 if is_plain and change.kind == "command" and _works_anywhere(case) else None


def _is_public_tool(step: Action) -> bool:
    runs_the_project = step.program in ("go", "cargo") and not _RUN_THE_PROJECT.isdisjoint(step.head[1:])
    passes_flags_on = step.program in INTERPRETERS or "--" in step.argv or runs_the_project
    return not (step.launcher or passes_flags_on) and _are_plain_programs(step.argv[:1])


def _works_anywhere(case: Case) -> bool:
    change = case.change
    if change.kind == "command":
        runs_the_project = change.new[0] in ("go", "cargo") and "run" in change.new
        return change.folder is None and not runs_the_project and _are_plain_programs(change.new)
    return change.kind in ("arguments", "order")


def _are_plain_programs(words: tuple[str, ...]) -> bool:
    """Names and flags: no path, script, variable, or tool that a project chooses."""
    names = [tool_name(word) for word in words if not word.startswith("-")]
    return all(map(is_name, names)) and _PROJECT_TOOLS.isdisjoint(names)
