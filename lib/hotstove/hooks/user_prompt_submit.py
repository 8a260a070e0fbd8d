"""Lessons that a prompt calls for, and the features' `on_prompt`."""

from hotstove.core.hook_event import PROMPT_SUBMIT, HookEvent, HookReply
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks import frequent


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name != PROMPT_SUBMIT or not event.human:
        return None
    return frequent.reply(files, load_index(files), "on_prompt", event, now)
