"""Cures that hotstove only describes, since they change the project: a hook, or a script's second name."""

import json
import re
import shlex
from typing import NamedTuple

from hotstove.features.cure.allowed_changes import PLAIN_NAME
from hotstove.miner.setup_faults import SetupFault
from hotstove.shell.commands import program_name

# How each formats one file in place.
_FORMATTERS = {
    "biome": "npx --no-install biome format --write",
    "black": "black",
    "clang-format": "clang-format -i",
    "gofmt": "gofmt -w",
    "gofumpt": "gofumpt -w",
    "goimports": "goimports -w",
    "isort": "isort",
    "prettier": "npx --no-install prettier --write",
    "ruff": "ruff format",
    "rustfmt": "rustfmt",
    "shfmt": "shfmt -w",
}
_BESIDE_THE_FILE = 'cd "${file%/*}"'  # Where its package's formatter and settings are found.
_SCRIPT_RUNNERS = ("bun", "npm", "pnpm", "yarn")
_PLAIN_WORD = r"[\w@:./=+-]{1,80}"


class CureAdvice(NamedTuple):
    id: str
    purpose: str
    where: str
    change: str


def advice_for(fault: SetupFault) -> CureAdvice | None:
    if not all(re.fullmatch(_PLAIN_WORD, word) for word in filter(None, (*fault.words, fault.folder))):
        return None
    return _formatting_hook(fault) if fault.kind == "formatting" else _second_name(fault)


def _formatting_hook(fault: SetupFault) -> CureAdvice | None:
    endings = [each for each in fault.endings if re.fullmatch(r"\.\w{1,12}", each, re.ASCII)]
    fixer = shlex.join(fault.words)
    # A linter's `--fix` need not format, and a script such as `make fmt` takes no file.
    if not _FORMATTERS.keys().isdisjoint(map(program_name, fault.words)) and "--fix" not in fault.words:
        command = f'{_BESIDE_THE_FILE} && {fixer} "$file"'
    elif fault.name in _FORMATTERS:
        command = f'{_BESIDE_THE_FILE} && {_FORMATTERS[fault.name]} "$file"'
    else:
        command = fixer and f'cd "$CLAUDE_PROJECT_DIR"/{fault.folder} && {fixer}'
    if not (command and endings):
        return None
    patterns = "|".join("*" + ending for ending in endings)
    script = f'file=$(jq -r .tool_input.file_path); case "$file" in {patterns}) {command};; esac'
    hook = {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": script}]}
    return CureAdvice(
        f"format-{endings[0][1:].lower()}",
        f"Formats each {' and '.join(endings)} file as soon as the agent has edited it. It needs jq.",
        "hooks.PostToolUse of .claude/settings.json",
        json.dumps(hook),
    )


def _second_name(fault: SetupFault) -> CureAdvice | None:
    name, runner, words = fault.name, fault.program, fault.words
    if not (words and re.fullmatch(PLAIN_NAME, name.replace(":", "-"))):
        return None
    if runner in _SCRIPT_RUNNERS and words[0] == runner and not {name, "exec", "dlx", "x"} & set(words):
        file, change = "the scripts of package.json", f'"{name}": "{runner} run {words[-1]}"'
    elif runner == "make" and words[0] == runner and len(words) == 2:
        file, change = "the Makefile", f"{name}: {words[1]}"
    elif runner == "just" and words[0] == runner and len(words) == 2:
        file, change = "the justfile", f"alias {name} := {words[1]}"
    else:
        return None
    place = fault.target or fault.folder
    return CureAdvice(
        "-".join(["script", *re.findall(r"[a-z0-9]+", f"{place} {name}".lower())]),
        f"Gives `{words[-1]}` the name that the agent keeps guessing, `{name}`.",
        f"{file} for `{place}`" if place else file,
        change,
    )
