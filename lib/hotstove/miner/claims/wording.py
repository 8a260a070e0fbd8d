"""A claim as one line: a template, a fixed phrase for the error, and words from the agent's own commands."""

from collections import Counter
from collections.abc import Iterable

from hotstove.base.limits import LINE_CHARS
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.actions import POWERSHELL, Action
from hotstove.miner.calls.forms import IN
from hotstove.miner.claims.judge import Claim
from hotstove.miner.fixes.checks import FORMATTING, MOST_RULES
from hotstove.miner.fixes.records import Case
from hotstove.shell.programs import VIEWERS

_LISTED_SKILL = "use a listed skill by its full name (as in `plugin:name`), or do the work without it"
_LIMITERS = ("timeout", "gtimeout")


def sentence(claim: Claim) -> str:
    case = claim.case
    if case.pitfall:
        return _pitfall(claim)
    if case.change.kind == "advice":
        return _too_large(claim) if case.kind == kinds.TOO_LARGE else _unknown_skill(case)
    if claim.new_checkout:
        return f"In a new checkout, {_remedy(claim)}; without that, {_complaint(claim, '')}."
    if claim.verdict == "conditional":
        like_this = " like this" if case.kind == kinds.UNEXPLAINED else ""
        text = f"if {_complaint(claim, _place(claim))}{like_this}, {_remedy(claim)}."
    else:
        # "Here" would be wrong for another host, and is not needed where the phrase names a situation.
        place = _place(claim) or ("" if case.via or case.situational else "here")
        text = f"{_complaint(claim, place)}; {_remedy(claim)}."
    if case.via:
        return (
            f"In the PowerShell tool, {text}" if case.via == POWERSHELL else f"Through `{case.via}`, {text}"
        )
    return text[0].upper() + text[1:]


def of_checks(cases: list[Case]) -> str:
    """The commonest rules first, as many as fit."""
    rules = [rule for rule, _ in dict.fromkeys((case.word, case.session) for case in reversed(cases))]
    endings = _listed(_commonest([case.subject[0] for case in cases], 2)) + " files"
    if len(folders := {case.folder for case in cases}) == 1 and (folder := folders.pop()):
        endings += f" in `{folder}`"
    lines = (_checks(cases, endings, _commonest(rules, count)) for count in range(MOST_RULES, 0, -1))
    return next((line for line in lines if len(line) <= LINE_CHARS), _checks([], endings, rules[:1]))


def _checks(cases: list[Case], endings: str, rules: list[str]) -> str:
    formatter = _listed(_commonest([case.phrase for case in cases if case.word == FORMATTING], 1))
    formatting = f"{FORMATTING} ({formatter})" if formatter else FORMATTING
    named = ", ".join(formatting if rule == FORMATTING else f"`{rule}`" for rule in rules)
    fixer = _listed(_commonest([" ".join(case.change.new) for case in cases if case.word in rules], 1))
    advice = "Follow these rules as you write" + (f", and run {fixer} before the check" if fixer else "")
    return f"Edits to {endings} have failed checks here on: {named}. {advice}."


def _code(words: Iterable[str]) -> str:
    return "`" + " ".join(f"'{word}'" if "*" in word or "[" in word else word for word in words) + "`"


def _arguments(case: Case, *words: str) -> str:
    """Another tool's parameters are written without dashes."""
    return _code(word if case.shell else word.removeprefix("--") for word in words if word)


def _place(claim: Claim) -> str:
    case = claim.case
    parts = [case.folder and f"in `{case.folder}`", case.target and f"for `{case.target}`"]
    at_root = claim.at_root or case.change.kind == "folder" or case.change.folder is not None
    # A fix that selects a package shows that the failing form may well pass inside it.
    at_root = at_root or (IN in case.form and _selects_a_package(case.change.new))
    return " ".join(filter(None, parts)) or ("at the repo root" if at_root else "")


def _selects_a_package(words: tuple[str, ...]) -> bool:
    return bool(words and Action(words, words[:1]).target)


def _folder(path: str) -> str:
    return f"`{path}`" if path else "the repo root"


def _complaint(claim: Claim, place: str) -> str:
    case, change = claim.case, claim.case.change
    if case.kind == kinds.WRONG_PATH and change.kind == "arguments":
        return f"there is no {_code(change.old)}"
    if case.phrase == kinds.NO_TRUNK.phrase:
        return f"this repository has no branch `{case.word}`"
    if case.kind == kinds.IGNORED_PATH:
        return f"git ignores `{(change.old or [case.word])[0]}` {place}".strip()
    subject = _code([*case.subject, *filter(None, [claim.only_with])])
    return f"{subject} {_predicate(case)} {place}".strip()


def _predicate(case: Case) -> str:
    change, word = case.change, _arguments(case, case.word)
    if case.kind == kinds.UNKNOWN_FLAG and change.kind == "order":
        return f"does not take {word} in that position"
    if case.kind == kinds.UNKNOWN_FLAG:
        return f"has no {word}" if case.shell else f"has no parameter {word}"
    if case.kind == kinds.COMMAND_NOT_FOUND:
        return "is not found"
    if case.phrase == kinds.HTTP_ERROR.phrase:
        return f"{case.phrase} for {word}"
    if case.phrase == kinds.TOO_MANY.phrase:
        return "takes no extra arguments (such as paths, or a second filter)"
    if case.kind == kinds.WRONG_ARGUMENT and case.word:
        return f"rejects {word} in {_arguments(case, change.option)}" if change.option else f"rejects {word}"
    if change.kind == "arguments" and change.old:
        return f"{case.phrase} with {_arguments(case, change.option, *change.old)}"
    return case.phrase


def _remedy(claim: Claim) -> str:
    case, change = claim.case, claim.case.change
    if change.kind == "sandbox":
        return "run it outside the sandbox"
    if change.kind == "time":
        return "give it a longer timeout, or run it in the background"
    if change.kind == "order":
        return f"order its arguments as in {_code((*case.subject, *change.new))}"
    if change.kind == "folder":
        if claim.folders and all(claim.folders):
            return f"run it from {', '.join(map(_folder, claim.folders))} or whichever package you work on"
        return f"run it from {_folder(change.new[0])}"
    if change.kind == "step":
        when = "first, in the same call" if change.same_call else "first"
        return f"run {_code(change.new)} {when}" + (
            f", and {_code(change.undo)} afterwards" if change.undo else ""
        )
    if change.kind == "command":
        return _other_command(case) + ("" if change.folder is None else f" from {_folder(change.folder)}")
    return _other_arguments(case)


def _other_command(case: Case) -> str:
    old, new = case.change.old, case.change.new
    dropped = old[0] if old and old[0] not in new and new[0] in case.head else ""
    if dropped in _LIMITERS:
        return "drop it, and limit the run with the tool's own timeout or in the background"
    if dropped:
        return f"drop `{dropped}` and run {_code(new)} directly"
    is_another_tool = case.kind == kinds.UNKNOWN_FLAG and new[-1] not in case.head[:1]
    return f"drop it, or use {_code(new)}" if is_another_tool else f"use {_code(new)}"


def _other_arguments(case: Case) -> str:
    change = case.change
    if not change.new:
        if case.kind == kinds.IGNORED_PATH:
            return "leave it out of `git add`"
        if case.phrase == kinds.TOO_MANY.phrase:
            return "drop them, and run it once for each or filter the output"
        is_a_value = case.kind == kinds.WRONG_ARGUMENT and case.word and not case.word.startswith("-")
        return "drop it or use another" if is_a_value else "drop it"
    if not change.old:
        whole = _code((*case.subject, *case.target.split(), *change.new))
        return f"use {whole}" if case.shell else f"pass {_arguments(case, *change.new)}"
    if case.kind == kinds.UNKNOWN_FLAG and case.shell:
        return f"drop it and use {_code(change.new)}"
    return f"use {_arguments(case, '' if case.word else change.option, *change.new)}"


def _unknown_skill(case: Case) -> str:
    advice = f"use {_code(case.change.new)}" if case.change.new else _LISTED_SKILL
    return f"There is no skill named `{case.word}` here; {advice}."


def _too_large(claim: Claim) -> str:
    what = f"`{claim.case.word}` is" if claim.form else f"Some files in `{claim.case.folder}/` are"
    return f"{what} too large to read whole; read a part with `offset` and `limit`, or search with Grep."


def _pitfall(claim: Claim) -> str:
    case, acting = claim.case, [each for each in claim.cases if each.head[0] not in ("cd", *VIEWERS)]
    folder = _listed(_commonest([each.folder for each in claim.cases], 1))
    commands = _listed(_commonest([" ".join(each.head[:2]) for each in acting], 2))
    return pitfalls.BY_NAME[case.pitfall].text.format(
        word=case.word,
        program=case.head[0],
        folders=folder and f" (such as {folder})",
        commands=commands and f", as it did for {commands}",
    )


def _commonest(names: list[str], count: int) -> list[str]:
    return [name for name, _ in Counter(filter(None, names)).most_common(count)]


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
