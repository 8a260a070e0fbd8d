"""Testing a claim against history: in this scope, this form fails, and this change makes it pass."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from msgspec.structs import replace

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.forms import FOR, IN, LACKS, fits
from hotstove.miner.claims.passes import Pass
from hotstove.miner.fixes.records import Case

SESSIONS_TO_BELIEVE = 2
FAILURES_PER_STRAY_PASS = 5

# `unconfirmed` and `retired` are never said, and `conditional` only with its own error.
Verdict = Literal["unconfirmed", "holds", "conditional", "retired"]
# A name is there or it is not, so one pass shows that things have changed.
_OF_NAMES = (
    kinds.UNKNOWN_FLAG,
    kinds.UNKNOWN_SUBCOMMAND,
    kinds.COMMAND_NOT_FOUND,
    kinds.IGNORED_PATH,
    kinds.WRONG_PATH,
)


class Claim(NamedTuple):
    case: Case  # The best one with the chosen change.
    cases: list[Case]  # All with that change.
    verdict: Verdict
    form: tuple[str, ...]
    only_with: str = ""  # The argument to which it was narrowed.
    at_root: bool = False  # It was narrowed to the root folder.
    new_checkout: bool = False  # It was narrowed to a checkout's first session.
    folders: tuple[str, ...] = ()  # Where it passed, unless sessions agree on one folder.


def judge(
    cases: list[Case],
    failed: list[float],
    passes_with: Callable[[list[str]], list[Pass]],
    first_in_checkout: Collection[str],
) -> Claim:
    """`failed` has the time of each failure, and `first_in_checkout` the sessions that were that."""
    agreeing = _best_change(cases)
    places = Counter(folder for folder, _ in {(case.folder, case.session) for case in agreeing})
    best = max(agreeing, key=lambda case: (case.clear, places[case.folder], -len(case.form), case.time))
    best = _with_shared_subject(best, agreeing)
    claim = Claim(best, agreeing, "holds", best.form, folders=_example_folders(best, cases))
    if not (best.clear or _sessions(agreeing) >= SESSIONS_TO_BELIEVE):
        return claim._replace(verdict="unconfirmed")
    if best.change.kind == "step" and not best.change.same_call:
        return _judge_setup(claim, first_in_checkout)
    if best.kind == kinds.TOO_LARGE and len({case.form for case in agreeing}) > 1:
        return claim._replace(form=())  # Of several files, it says only that their folder has some.
    if best.kind == kinds.TOO_LARGE and best.form and _sessions(agreeing) < SESSIONS_TO_BELIEVE:
        return claim._replace(verdict="unconfirmed")  # One file may matter only to that day's work.
    if best.kind == kinds.UNEXPLAINED and not best.form:
        return claim._replace(verdict="conditional")  # No pass could ever refute it.
    anywhere = [mark for mark in best.form if not mark.startswith((IN, FOR))]
    passes = passes_with([mark for mark in anywhere if not mark.startswith(LACKS)])
    against = [each for each in passes if fits(best.form, each.marks)]
    passes_elsewhere = sum(fits(anywhere, each.marks) for each in passes) > len(against)
    claim = claim._replace(at_root=not best.folder and passes_elsewhere)
    if not against or best.situational:
        return claim
    if best.kind not in _OF_NAMES and (narrower := _narrower(agreeing, against)):
        return claim._replace(form=(*best.form, narrower), only_with=narrower)
    first_pass, last_pass = min(each.first for each in against), max(each.last for each in against)
    # One failure after a pass may be chance, but two sessions show a change; and a rare pass may be misread.
    is_rare = sum(each.times for each in against) * FAILURES_PER_STRAY_PASS <= len(failed)
    settled = last_pass < min(failed) or is_rare
    if settled and _sessions([case for case in agreeing if case.time > last_pass]) >= SESSIONS_TO_BELIEVE:
        return claim
    changed = last_pass > max(failed) and (best.kind in _OF_NAMES or first_pass > max(failed))
    return claim._replace(verdict="retired" if changed else "conditional")


def _with_shared_subject(best: Case, cases: list[Case]) -> Case:
    """A word that only some sessions used was particular to their day."""
    own = {word for word in best.subject[1:] if not all(word in case.subject for case in cases)}
    if best.kind != kinds.UNEXPLAINED or not own:
        return best

    def shared(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([word for word in words if word not in own])

    change = replace(best.change, new=shared(best.change.new))
    return replace(best, subject=shared(best.subject), form=shared(best.form), change=change)


def _example_folders(best: Case, cases: list[Case]) -> tuple[str, ...]:
    """A repository may have several packages, and one session shows only the one that it worked on."""
    moved = [case for case in cases if case.change.kind == "folder"]
    folders = tuple(dict.fromkeys([*best.change.new, *[case.change.new[0] for case in reversed(moved)]]))
    is_settled = len(folders) == 1 and _sessions(moved) >= SESSIONS_TO_BELIEVE
    return () if best.change.kind != "folder" or is_settled else folders[:2]


def _sessions(cases: list[Case]) -> int:
    return len({case.session for case in cases})


def _best_change(cases: list[Case]) -> list[Case]:
    """Each session has a vote. A safe change that is believed beats any risky one."""
    groups: dict[object, list[Case]] = {}
    for case in cases:
        change = case.change
        # Which of several subcommands it was first tried on does not matter.
        new = tuple([word.removeprefix("./") for word in change.new if word not in case.head[1:]])
        same = (change.kind, new, change.old if change.kind == "arguments" else ())
        groups.setdefault(same, []).append(case)

    def rank(group: list[Case]) -> tuple[object, ...]:
        believed = _sessions(group) >= SESSIONS_TO_BELIEVE or any(case.clear for case in group)
        safe = not any(case.risk for case in group)
        votes = _sessions(group) * (1 if group[0].change.new else 0.5)
        return believed, safe, votes, max(case.time for case in group)

    return max(groups.values(), key=rank)


def _judge_setup(claim: Claim, first_in_checkout: Collection[str]) -> Claim:
    """The failing form passes once the step has run, so the claim needs a situation in which it has not."""
    cases = claim.cases
    new = {case.checkout for case in cases if case.session in first_in_checkout}
    if (
        claim.case.kind in (kinds.MISSING_DEPENDENCY, kinds.COMMAND_NOT_FOUND, kinds.UNKNOWN_SUBCOMMAND)
        and len(new) >= 2
    ):
        return claim._replace(form=(), new_checkout=True)
    return claim._replace(form=(), verdict="holds" if claim.case.situational else "conditional")


def _narrower(cases: list[Case], against: list[Pass]) -> str:
    """An argument that every failure has and no pass has. In one session, that could be any argument."""
    if _sessions(cases) < SESSIONS_TO_BELIEVE:
        return ""
    shared = [mark for mark in cases[0].narrowers if all(mark in case.narrowers for case in cases)]
    return next((mark for mark in shared if not any(mark in each.marks for each in against)), "")
