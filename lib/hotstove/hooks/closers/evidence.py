"""The turn's evidence verdict."""

import os

from hotstove.base.limits import KB
from hotstove.clients import reader
from hotstove.memory import evidence
from hotstove.model.events import Reply
from hotstove.model.moment import STOP, Moment
from hotstove.store import Store


def closing(store: Store, moment: Moment, now: float) -> str:
    if moment.event != STOP or not moment.session:
        return ""
    required = evidence.is_required(store, moment.session)
    if os.path.isfile(moment.transcript):
        answer = _last_reply(moment) if required and not moment.text else moment.text
        evidence.close_turn(store, moment.session, answer, now)
    elif required and moment.text:
        evidence.close_turn(store, moment.session, moment.text, now)
    return ""


def _last_reply(moment: Moment) -> str:
    """Older clients do not show Stop the answer."""
    events = reader.last_events(moment.transcript, reader.records(moment.client), 256 * KB)
    return next(
        (event.text for event in reversed(events) if isinstance(event, Reply) and not event.agent), ""
    )
