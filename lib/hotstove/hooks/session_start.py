"""What a session, a subagent or a compacted conversation is told first."""

from hotstove.base import faults
from hotstove.base.errors import Unavailable
from hotstove.base.limits import OPENING_CHARS
from hotstove.core import extensions
from hotstove.core.hook_event import SESSION_START, HookEvent, HookReply, joined
from hotstove.core.recall.delivery import as_context, deliver
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.store import Store
from hotstove.miner.recall import RULES

_GAP = 2  # Characters between two replies.


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    store = Store.of(files)
    index = load_index(store, try_whole=True)
    if event.name != SESSION_START or not (
        index.settings["learn.enabled"] and index.settings["learn.maxInject"]
    ):
        return None
    notice = f"hotstove: {index.problem}" if index.problem and not event.agent else ""
    replies = [HookReply(index.facts, notice)]
    try:
        _add_features(store, event, now, replies)
    except Unavailable as error:  # Lessons need only the index, so they are still shown.
        faults.log("session_start", error)
    event.text = " ".join([store.project.label, store.project.branch, *(each.topics for each in replies)])
    # Last, so that a lesson's budget is not spent on a reply that a fault then prevents.
    return joined([HookReply(as_context(deliver(store, index, event, RULES, now))), *replies])


def _add_features(store: Store, event: HookEvent, now: float, replies: list[HookReply]) -> None:
    for owner, module in extensions.callbacks("on_start", extensions.switched_on("on_start", store)).items():
        room = OPENING_CHARS - sum(size + _GAP for each in replies if (size := _size(each))) - _GAP
        with faults.Isolated(owner):
            if (reply := module.on_start(store, event, now, room)) and _size(reply) <= room:
                replies.append(reply)


def _size(reply: HookReply) -> int:
    return len(reply.context) + len(reply.message)
