"""Learning from what is new in a session's transcript. It never blocks, and never adds context."""

from hotstove.core.hook_event import SESSION_END, STOP, HookEvent, HookReply
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks.catching_up import at_stop


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name not in (STOP, SESSION_END):
        return None
    return HookReply(message=at_stop(files, event, now))
