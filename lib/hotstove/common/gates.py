"""Runs of a test, lint or build gate, and whether they passed."""

from msgspec import Struct

from hotstove.base.text import words
from hotstove.core.events import Call
from hotstove.miner.failures import summarise
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS
from hotstove.shell.steps import Step, steps

_TOOLS = {
    "test": "bats ctest jest mocha nox phpunit pytest rspec tox unittest vitest",
    "lint": "biome eslint flake8 golangci-lint mypy oxlint pre-commit pylint pyright rubocop ruff shellcheck "
    "staticcheck stylelint",
    "build": "ninja tsc webpack xcodebuild",
}
# In a subcommand, a target or the name of a script.
_VERBS = {
    "test": "e2e nextest spec test tests verify",
    "lint": "check clippy credo lint precommit typecheck vet",
    "build": "build compile",
}
_GATE_OF_TOOL = {name: gate for gate, names in _TOOLS.items() for name in names.split()}
_GATE_OF_VERB = {name: gate for gate, names in _VERBS.items() for name in names.split()}
_HINTS = (*_GATE_OF_TOOL, *_GATE_OF_VERB, "make")
_NO_GATES = ("brew", "chmod", "cp", "gh", "git", "mkdir", "mv", "pip", "rm", "tar", "touch")
_COULD_NOT_RUN = (126, 127)


class GateRun(Struct):
    gates: list[str]  # Of test, lint and build. One command line can run several.
    command: str  # A tool and its subcommands.
    passed: bool


def gate_run(call: Call) -> GateRun | None:
    """None for any other call, and for a gate that gave no verdict."""
    if call.kind != "shell" or call.status not in ("ok", "failed") or call.exit_code in _COULD_NOT_RUN:
        return None
    if not any(hint in call.command for hint in _HINTS):
        return None
    found = {" ".join(_names(step)): gate for step in steps(call.command) if (gate := _gate(step))}
    if not found:
        return None
    passed = call.status == "ok" and summarise(call.command, call.output, failed=False) is None
    return GateRun(sorted(set(found.values())), " && ".join(list(found)[:3]), passed)


def _names(step: Step) -> tuple[str, ...]:
    """For `python3 -u check.py`, the script stands where a subcommand would. `tests/run` keeps its folder."""
    if step.program in ("run", "run.sh"):
        return ("/".join(step.argv[0].split("/")[-2:]),)
    if step.program not in INTERPRETERS or "-c" in step.argv or "-e" in step.argv:
        return step.head
    script = next((word for word in step.argv[1:] if word == "--test" or not word.startswith("-")), "")
    return (step.program, program_name(script)[:64]) if script else step.head


def _gate(step: Step) -> str:
    if step.piped or not step.acts or step.program in _NO_GATES:
        return ""
    names = _names(step)
    if not {"format", "install", "init"}.isdisjoint(names):
        return ""
    if names == ("make",):
        return "build"
    tools = [_GATE_OF_TOOL[name] for name in names if name in _GATE_OF_TOOL and "add" not in names]
    verbs = [_GATE_OF_VERB[word] for word in words(" ".join(names)) if word in _GATE_OF_VERB]
    return next(iter(tools + verbs), "")
