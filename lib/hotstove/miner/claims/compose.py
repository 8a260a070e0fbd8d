"""A claim as a lesson, and as a candidate for a warning."""

from msgspec import Struct

from hotstove import __version__
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import EVIDENCE_PER_LESSON, LINE_CHARS
from hotstove.base.text import clip, fold, words
from hotstove.core.lesson import MINED, Evidence, Lesson, Trigger
from hotstove.miner.calls import cues, pitfalls
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.claims import wording
from hotstove.miner.claims.judge import Claim
from hotstove.miner.fixes.records import Case

_RETURNS = 24
# How likely a mistake of each kind is to be made again, once it has been made.
_PRIOR = {
    kinds.COMMAND_NOT_FOUND: 0.6,
    kinds.UNMATCHED_GLOB: 0.8,
    kinds.UNKNOWN_SUBCOMMAND: 0.5,
    kinds.WRONG_DIRECTORY: 0.5,
    kinds.FAILED_CHECK: 0.8,
    kinds.WRONG_ARGUMENT: 0.25,
    kinds.TOO_LARGE: 0.2,
}
_USUAL_PRIOR = 0.4
_QUICK = 1.5  # Model requests.


class WarningTerms(Struct, omit_defaults=True):
    """The part of `ranking.Candidate` that follows from the claim alone."""

    prior: float
    cost: float
    cues: list[str] = []
    may_open: bool = True
    may_learn_cues: bool = True


def mined_id(key: str) -> str:
    """From the mistake and not from the wording, so that a lesson keeps its id as it is corrected."""
    names = [name for name in key.split() if not name.startswith("#")]
    readable = "-".join(words(fold(" ".join(names[1:] or names)))[:5])[:32].strip("-")
    return f"{readable or 'lesson'}-{fnv1a(key)[-6:]}"


def lesson_of(id: str, claim: Claim, cases: list[Case], sessions: list[str], last_seen: float) -> Lesson:
    """It only answers its failure, until ranking gives it more. `sessions` made the mistake."""
    best, sessions = claim.case, list(dict.fromkeys(sessions))
    is_check = best.kind == kinds.FAILED_CHECK
    returns = (
        [best.key] if is_check else list(dict.fromkeys([best.key, *[case.cause for case in reversed(cases)]]))
    )
    in_folder = bool(best.folder) and best.change.kind != "advice" and not claim.new_checkout
    return Lesson(
        id=id,
        text=clip(wording.of_checks(cases) if is_check else wording.sentence(claim), LINE_CHARS),
        failure=clip(f"{best.kind}: {best.failed}", LINE_CHARS),
        trigger=Trigger(on=["post-tool"], returns=sorted(returns[:_RETURNS]), attempts=list(claim.form)),
        evidence=[Evidence("session", session) for session in sessions][:EVIDENCE_PER_LESSON],
        confidence="established" if len(sessions) > 1 else "tentative",
        source=MINED,
        # Each further session takes away three tenths of the doubt.
        score=round(1 - (0.1 if best.clear else 0.4) * 0.7 ** (len(sessions) - 1), 2),
        authored_version=__version__,
        last_validated_version=__version__,
        last_seen=last_seen,
        scope="folder" if in_folder else "project",
        folder=best.folder if in_folder else "",
    )


def risk_reason(claim: Claim) -> str:
    return f"It needs your approval in `hotstove review`, because {claim.case.risk}."


def warning_terms(claim: Claim, cases: list[Case], cost: float) -> WarningTerms | None:
    """None if the claim may be shown only with its own error."""
    best = claim.case
    if claim.verdict != "holds":
        return None
    terms = WarningTerms(_PRIOR.get(best.kind, _USUAL_PRIOR), cost)
    if best.kind == kinds.FAILED_CHECK:
        endings = cues.endings_like(best.subject[0])
        terms.cues = [f"{kind}:{ending}" for kind in ("read", "edit") for ending in endings]
        terms.may_open = terms.may_learn_cues = False
    elif best.pitfall:
        pitfall = pitfalls.BY_NAME[best.pitfall]
        program = best.head[0] if pitfall.program or pitfall.is_about_a_script else ""
        terms.cues = [cues.RUN + program if program else cues.SHELL]
        if pitfall is pitfalls.STALE_FOLDER:  # It takes a `cd` first, which is a sure cue.
            terms.cues, terms.may_open = [cues.CD], False
    else:
        programs = [name for case in cases for name in (case.head[0], *case.subject[:1]) if best.shell]
        folders = [best.folder, *(best.change.new if best.change.kind == "folder" else ())]
        terms.cues = [cues.RUN + name for name in dict.fromkeys(programs)][:4]
        terms.cues += [cues.IN_FOLDER + folder.partition("/")[0] for folder in folders if folder]
        terms.cues += [cues.TOOL + best.head[0].rpartition("__")[0]] * best.head[0].startswith("mcp__")
        # Its error gives the remedy, and it costs one quick call.
        terms.may_open = not (best.situational and cost <= _QUICK)
    return terms
