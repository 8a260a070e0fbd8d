"""Noting the calls that a cure would have changed, and a failure that returns despite its cure."""

import msgspec

from hotstove.core.events import EventBatch
from hotstove.core.storage.store import Store
from hotstove.features.cure import tables
from hotstove.features.cure.signs import ShellState, signs_of

ORDER = 60  # After the miner has stored this batch's failures.


def on_events(store: Store, batch: EventBatch, now: float) -> str | None:
    if not any(call.kind in ("shell", "edit") for call in batch.calls):
        return None
    try:
        state = msgspec.json.decode(
            tables.conversation(store, batch.session, batch.agent) or "{}", type=ShellState
        )
    except msgspec.DecodeError:
        state = ShellState()  # Another version wrote it.
    before = msgspec.json.encode(state)
    if rows := [(sign, call.session, call.id) for call in batch.calls for sign in signs_of(state, call)]:
        tables.add_signs(store, rows)
    if msgspec.json.encode(state) != before:
        tables.put_conversation(store, batch.session, batch.agent, state, now)
    if not (states := tables.states(store)).cures:
        return None
    from hotstove.features.cure.silencing import note_returns

    return next((f"hotstove: {notice}" for notice in note_returns(store, states)), None)
