"""The cures that a project's history supports, each with what it would have prevented and broken."""

import json
from typing import Literal, NamedTuple

from msgspec import Struct

from hotstove.base.text import counted
from hotstove.clients.claude import shell
from hotstove.core import repository
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.core.tables import mined_lessons
from hotstove.features.cure import programs, records, signs, tables
from hotstove.features.cure.advice import advice_for
from hotstove.features.cure.allowed_changes import OTHER_NAMES, Cure, shell_line
from hotstove.miner import setup_faults
from hotstove.miner.setup_faults import CallKey, SetupFault

_KEEPS_FAILING = 2


class CureOffer(Struct, kw_only=True):
    id: str
    kind: str
    # `returned`: it is applied, and its failure has come back. `advice`: a person has to make the change.
    state: Literal["offered", "applied", "returned", "advice"]
    scope: Literal["machine", "project"]
    purpose: str
    where: str
    change: str
    prevented: int  # Past failures in this project.
    broken: int  # Past calls that worked, or did no harm, only without it.
    recommended: bool
    lessons: list[str]


class SupportedCure(NamedTuple):
    offer: CureOffer
    cure: Cure | None  # None for advice.
    causes: list[str]


def offers(store: Store) -> list[CureOffer]:
    """The best first, and also those that are applied."""
    return [each.offer for each in supported(store)]


def best(found: list[CureOffer]) -> CureOffer | None:
    return next((each for each in found if each.recommended and each.state in ("offered", "advice")), None)


def pointer(offer: CureOffer) -> str:
    return f"`hotstove cure {offer.id}` would have prevented {counted(offer.prevented, 'failure')}."


def supported(store: Store) -> list[SupportedCure]:
    applied, faults = records.in_force(store.project), _faults(store)
    groups: dict[Cure, list[SetupFault]] = {
        each.cure: [] for each in applied.values() if each.cure.fits_a_template
    }
    for fault in faults:
        if cure := _cure_for(store, fault):
            # Of two values for one name, the one that is applied or came first stands.
            groups.setdefault(next((each for each in groups if each.id == cure.id), cure), []).append(fault)
    found = [_supported(store, cure, group) for cure, group in groups.items()]
    for each in found:
        if record := applied.get(each.offer.id):
            is_back = tables.has_returned(store, each.offer.id, record.cure.is_for_the_machine)
            each.offer.state = "returned" if is_back else "applied"
            each.causes.extend(cause for cause in record.causes if cause not in each.causes)
    found = [each for each in found if each.offer.prevented or each.offer.state != "offered"]
    found += filter(None, (_advised(store, each) for each in faults if each.kind in ("formatting", "script")))
    return sorted(found, key=lambda each: (each.offer.broken - each.offer.prevented, each.offer.id))


def described(cure: Cure, root: str) -> tuple[str, str]:
    """Where the change goes, and its exact text."""
    if cure.kind == "return-to-root":
        setting = json.dumps({shell.VARIABLES[0]: {shell.RETURN_TO_ROOT: shell.ON}})
        return str(shell.personal_settings(root)), setting
    return f"the agent's shell, in {'every' if cure.is_for_the_machine else 'this'} project", shell_line(cure)


def _faults(store: Store) -> list[SetupFault]:
    """Not of a lesson that is risky, unconfirmed, retired or unwanted."""
    unwanted = decisions.dismissed(store) | repository.forgotten(store).keys()
    return [
        fault
        for lesson in repository.with_status(store, mined_lessons(store))
        if lesson.status in ("active", "cured") and lesson.id not in unwanted
        for fault in setup_faults.of_lesson(store, lesson.id)
    ]


def _cure_for(store: Store, fault: SetupFault) -> Cure | None:
    match fault.kind:
        case "glob":
            able = [Cure("zsh-glob")]
        case "equals":
            able = [Cure("zsh-equals")]
        case "stale folder":
            able = [Cure("return-to-root")]
        case "name":
            names = [each for each in OTHER_NAMES.get(fault.name, ()) if _begins_with(fault.words, each)]
            able = [Cure("function", fault.name, each) for each in names]
        case "path":
            able = [Cure("path", fault.name, programs.expanded(folder)) for folder in fault.words]
        case "variable":
            able = [Cure("export", fault.name, fault.words[0])]
        case _:
            able = []
    return next((each for each in able if not programs.objection(each, store.project)), None)


def _begins_with(words: tuple[str, ...], command: str) -> bool:
    return list(words[: command.count(" ") + 1]) == command.split()


def _supported(store: Store, cure: Cure, faults: list[SetupFault]) -> SupportedCure:
    failed = set[CallKey]().union(*(setup_faults.failed_calls(store, each) for each in faults))
    broken = tables.calls_with(store, cure.id)
    if cure.kind == "return-to-root":
        # Both figures come from the same calls. A pipe can hide a failure, which then looks like a pass.
        failed &= broken | tables.calls_with(store, signs.FAILED_AWAY)
        broken -= failed
    elif cure.kind == "zsh-glob":
        failed -= broken | tables.calls_with(store, signs.FAILS_IN_BASH_TOO)
    where, change = described(cure, store.project.main_root)
    offer = CureOffer(
        id=cure.id,
        kind=cure.kind,
        state="offered",
        scope="machine" if cure.is_for_the_machine else "project",
        purpose=cure.purpose,
        where=where,
        change=change,
        prevented=len(failed),
        broken=len(broken),
        recommended=len(failed) > len(broken),
        lessons=list(dict.fromkeys(each.lesson for each in faults)),
    )
    return SupportedCure(offer, cure, [cause for each in faults for cause in each.causes])


def _advised(store: Store, fault: SetupFault) -> SupportedCure | None:
    prevented, advice = len(setup_faults.failed_calls(store, fault)), advice_for(fault)
    if not advice or prevented < _KEEPS_FAILING:
        return None
    offer = CureOffer(
        **advice._asdict(),
        kind=advice.id.partition("-")[0],
        state="advice",
        scope="project",
        prevented=prevented,
        broken=0,
        recommended=True,
        lessons=[fault.lesson],
    )
    return SupportedCure(offer, None, fault.causes)
