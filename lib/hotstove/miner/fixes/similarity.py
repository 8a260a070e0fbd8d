"""Whether two steps are at the same task."""

import re
from functools import lru_cache

from hotstove.base.text import words
from hotstove.miner.calls.actions import MESSAGE, Action
from hotstove.shell.commands import program_name
from hotstove.shell.programs import tool_name, word_set

# Programs that do the same job.
_FAMILIES = tuple(
    word_set(names)
    for names in (
        "npm pnpm yarn bun",
        "npx pnpx bunx",
        "python py uv",
        "pip pipx uv poetry",
        "jest vitest",
        "phpunit pest",
        "head tail Select-Object",
        "grep rg ggrep ugrep Select-String",
        "find fd tree Get-ChildItem",
        "cat bat od xxd hexdump head tail Get-Content",
        "docker docker-compose podman",
        "terraform tofu",
        "curl wget Invoke-WebRequest Invoke-RestMethod",
        "mvn mvnw",
        "gradle gradlew",
        "which where Get-Command",
        "md5sum md5 sha256sum shasum",
        "pwsh powershell",
    )
)
# Names that tools and projects give to the same job.
_JOBS = tuple(
    word_set(names)
    for names in (
        "test tests spec check pytest jest vitest nextest rspec",
        "lint check verify validate vet clippy eslint ruff biome",
        "fmt format prettier",
        "typecheck type types tsc mypy pyright",
        "build compile",
        "dev start serve",
        "install add ci sync",
    )
)
_CHECKERS = word_set(
    "lint check fmt format prettier ruff biome black clippy vet bandit flake credo mypy pyright commit verify"
)


def is_flag(word: str) -> bool:
    return len(word) > 1 and word[0] in "-+"


def operands(action: Action) -> set[str]:
    """What a step works on. A path counts by its last name, since two folders may reach it differently."""
    given = [word.partition("=")[2] if is_flag(word) else word for word in action.arguments]
    return {program_name(word.rstrip("/")) for word in given if word and word != MESSAGE} - {".", "..."}


def share_an_operand(one: Action, other: Action) -> bool:
    return any(not word.isdecimal() for word in operands(one) & operands(other))


def are_similar(one: str, other: str) -> bool:
    """Two spellings of a name, such as `test:unit` and `test`, or `type-check` and `typecheck`."""
    short, long = sorted((re.sub(r"[\W_]", "", word.lower()) for word in (one, other)), key=len)
    if len(short) < 3:
        return short == long
    return long.startswith(short) or long.endswith(short) or _likeness(short, long) >= 0.8


def _likeness(one: str, other: str) -> float:
    from difflib import SequenceMatcher  # Slow to import, and every Stop needs this module.

    return SequenceMatcher(None, one, other).ratio()


def are_alternatives(one: str, other: str) -> bool:
    names = {tool_name(program_name(word)).removesuffix(".cmd") for word in (one, other)}
    return len(names) == 1 or any(names <= family for family in _FAMILIES)


def do_the_same_job(one: Action, other: Action) -> bool:
    first, second = (set(re.split(r"[\s:_-]", " ".join(each.head))) for each in (one, other))
    return any(first & job and second & job for job in _JOBS)


def may_check(action: Action) -> bool:
    return not action.piped and _names_a_check(action.head) and action.acts


@lru_cache(maxsize=512)
def _names_a_check(head: tuple[str, ...]) -> bool:
    if head[0] == "git" and head[-1] != "commit":
        return False
    names = words(" ".join(head).lower())
    return any(
        name == "ci" or name.endswith("cop") or any(map(name.__contains__, _CHECKERS)) for name in names
    )


def are_one_file(wrong: str, right: str) -> bool:
    """Whether a path could be what a missing one was a guess at."""
    (old_folder, _, old), (new_folder, _, new) = wrong.rpartition("/"), right.rstrip("/").rpartition("/")
    if old == new:  # Many folders have an `index.ts`, so the rest of the path has to be close too.
        folders, others = set(old_folder.split("/")) - {""}, set(new_folder.split("/")) - {""}
        return folders <= others or others <= folders or are_similar(old_folder, new_folder)
    if old_folder != new_folder or re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return False
    (stem, _, ending), (other_stem, _, other_ending) = old.rpartition("."), new.rpartition(".")
    respelled = bool(stem) and _likeness(stem, other_stem) >= 0.75
    return respelled and (ending == other_ending or (stem == other_stem and ending[:1] == other_ending[:1]))
