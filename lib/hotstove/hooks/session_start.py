"""What a session, a subagent or a compacted conversation is told first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from hotstove import clients
from hotstove.base import faults
from hotstove.base.errors import Unavailable
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import OPENING_CHARS
from hotstove.core import extensions
from hotstove.core.hook_event import SESSION_START, HookEvent, HookReply, joined
from hotstove.core.lesson import MINED
from hotstove.core.recall import Entry
from hotstove.core.recall.already_read import Instructions
from hotstove.core.recall.delivery import as_context, deliver
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.store import Store
from hotstove.hooks import idle, notices
from hotstove.learning import backlog
from hotstove.miner.recall import RULES

_BROKEN_CONFIG = (
    "hotstove: this project's .hotstove.json is broken, and is ignored. `hotstove doctor` says why."
)
_GAP = 2  # Characters between two replies.


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    idle.reset(event)
    store = Store.of(files)
    learned = ""
    if event.name == SESSION_START and not event.agent and store.config.learn.enabled:
        with _without_the_store():
            _open_features(store, event, now)
        with _without_the_store():
            learned = _catch_up(store, now)
    index = load_index(store, try_whole=True)
    notices.working(store.folder)
    if event.name != SESSION_START or not (
        index.settings["learn.enabled"] and index.settings["learn.maxInject"]
    ):
        return None
    problem = f"hotstove: {index.problem}" if index.problem and not event.agent else ""
    notice = "\n".join(filter(None, [problem, _config_notice(store, event), learned]))
    is_read = _already_read(store, event)
    replies = [HookReply(_unread(index.facts, is_read), notice)]
    with _without_the_store():
        _add_features(store, event, now, replies)
    event.text = " ".join([store.project.label, store.project.branch, *(each.topics for each in replies)])
    # Last, so that a lesson's budget is not spent on a reply that a fault then prevents.
    return joined([HookReply(as_context(deliver(store, index, event, RULES, now, is_read))), *replies])


@contextmanager
def _without_the_store() -> Iterator[None]:
    """Lessons need only the index, so they are shown even if the store fails here."""
    try:
        yield
    except Unavailable as error:
        faults.log("session_start", error)


def _open_features(store: Store, event: HookEvent, now: float) -> None:
    for owner, module in extensions.callbacks("on_open", extensions.switched_on("on_open", store)).items():
        with faults.Isolated(owner):
            module.on_open(store, event, now)


def _catch_up(store: Store, now: float) -> str:
    if not backlog.folder().names():
        return ""
    from hotstove.hooks.catching_up import at_session_start  # Heavy, and seldom needed.

    with faults.Isolated("backlog"):
        return at_session_start(store, now)
    return ""


def _config_notice(store: Store, event: HookEvent) -> str:
    """It does not quote the file, which a stranger may have written. Each worktree has its own."""
    folder, name = store.folder, f"reported-{fnv1a(store.project.root)}"
    if fault := store.config.project_fault:
        return notices.once(folder, name, _BROKEN_CONFIG, event, about=fault.cause)
    notices.forget(folder, name)
    return ""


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
