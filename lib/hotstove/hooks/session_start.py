"""What a session, a subagent or a compacted conversation is told first."""

from collections.abc import Callable
from functools import cache

from hotstove import clients
from hotstove.base import faults
from hotstove.base.errors import Unavailable
from hotstove.base.limits import OPENING_CHARS
from hotstove.core import extensions
from hotstove.core.hook_event import SESSION_START, HookEvent, HookReply, joined
from hotstove.core.lesson import MINED
from hotstove.core.recall.already_read import Instructions
from hotstove.core.recall.context import Entry
from hotstove.core.recall.delivery import as_context, deliver
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.store import Store
from hotstove.hooks import idle
from hotstove.miner.recall import RULES

_GAP = 2  # Characters between two replies.


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    idle.reset(event)
    store = Store.of(files)
    if event.name == SESSION_START and not event.agent and store.config.learn.enabled:
        for owner, module in extensions.callbacks(
            "on_open", extensions.switched_on("on_open", store)
        ).items():
            with faults.Isolated(owner):
                module.on_open(store, event, now)
    index = load_index(store, try_whole=True)
    if event.name != SESSION_START or not (
        index.settings["learn.enabled"] and index.settings["learn.maxInject"]
    ):
        return None
    notice = f"hotstove: {index.problem}" if index.problem and not event.agent else ""
    is_read = _already_read(store, event)
    replies = [HookReply(_unread(index.facts, is_read), notice)]
    try:
        _add_features(store, event, now, replies)
    except Unavailable as error:  # Lessons need only the index, so they are still shown.
        faults.log("session_start", error)
    event.text = " ".join([store.project.label, store.project.branch, *(each.topics for each in replies)])
    # Last, so that a lesson's budget is not spent on a reply that a fault then prevents.
    return joined([HookReply(as_context(deliver(store, index, event, RULES, now, is_read))), *replies])


def _already_read(store: Store, event: HookEvent) -> Callable[[Entry], bool]:
    """The files are read only if there is something to say."""

    @cache
    def instructions() -> Instructions:
        with faults.Isolated("instructions"):
            if event.client in clients.having("instructions"):
                return Instructions(
                    clients.part(event.client, "instructions").documents(store.project, event)
                )
        return Instructions([])

    return lambda entry: instructions().say(entry["text"], entry.get("source") == MINED, RULES.subject(entry))


def _unread(facts: str, is_read: Callable[[Entry], bool]) -> str:
    heading, *lines = facts.split("\n")
    lines = [line for line in lines if not is_read({"text": line.removeprefix("- ")})]
    return "\n".join([heading, *lines]) if lines else ""


def _add_features(store: Store, event: HookEvent, now: float, replies: list[HookReply]) -> None:
    for owner, module in extensions.callbacks("on_start", extensions.switched_on("on_start", store)).items():
        room = OPENING_CHARS - sum(size + _GAP for each in replies if (size := _size(each))) - _GAP
        with faults.Isolated(owner):
            if (reply := module.on_start(store, event, now, room)) and _size(reply) <= room:
                replies.append(reply)


def _size(reply: HookReply) -> int:
    return len(reply.context) + len(reply.message)
