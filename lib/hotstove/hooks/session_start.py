"""What a session, a subagent or a compacted conversation is told first."""

from importlib import import_module

from hotstove.base import faults
from hotstove.base.discovery import module_names
from hotstove.base.errors import Unavailable
from hotstove.base.limits import OPENING_CHARS
from hotstove.model.moment import SESSION_START, Answer, Moment
from hotstove.recall.delivery import as_context, deliver
from hotstove.recall.index import load_index
from hotstove.recall.matching import TERM
from hotstove.store import Store

_OPENERS = "hotstove.hooks.openers"


def handle(store: Store, moment: Moment, now: float) -> Answer | None:
    index = load_index(store)
    if moment.event != SESSION_START or not (
        index.settings["learn.enabled"] and index.settings["learn.maxInject"]
    ):
        return None
    answers: list[Answer] = []
    moment.text = f"{store.project.label} {store.project.branch}"
    try:
        answers += _openings(store, moment, now)
        if TERM in index.families(SESSION_START):
            from hotstove.memory.observations import previous_summary

            moment.text += " " + previous_summary(store, moment.session)
    except Unavailable as error:  # Lessons need only the index, so they are still said.
        faults.log("session_start", error)
    # Last, so that a lesson is not spent on an answer that a fault then prevents.
    contexts = [as_context(deliver(store, index, moment, now)), *(answer.context for answer in answers)]
    messages = [answer.message for answer in answers]
    return Answer("\n\n".join(filter(None, contexts)), "\n".join(filter(None, messages)))


def _openings(store: Store, moment: Moment, now: float) -> list[Answer]:
    answers, room = [], OPENING_CHARS
    for name in module_names(_OPENERS):
        with faults.Isolated(name):
            answer = import_module(f"{_OPENERS}.{name}").opening(store, moment, now, room - 2)
            if answer and 2 < (size := len(answer.context) + len(answer.message) + 2) <= room:
                answers.append(answer)
                room -= size
    return answers
