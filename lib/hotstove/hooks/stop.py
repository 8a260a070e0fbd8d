"""Learning from what is new in a session's transcript. It never blocks, and never adds context."""

from hotstove.core.hook_event import SESSION_END, STOP, HookEvent, HookReply
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks.catching_up import CatchUp
from hotstove.learning import backlog


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name not in (STOP, SESSION_END):
        return None
    own, others = backlog.add(files, event, now)
    return HookReply(message=CatchUp(files, now).run(own, others, event))
