"""Lessons that a tool call, or its failure, calls for; and the features' `on_tool`."""

from hotstove.base.errors import Unavailable
from hotstove.core.hook_event import POST_TOOL, HookEvent, HookReply
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks import frequent, idle


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name != POST_TOOL:
        return None
    index = load_index(files)
    reply = frequent.reply(files, index, "on_tool", event, now)
    has_callbacks = index.callbacks["on_tool"] and index.settings["learn.enabled"]
    if not (has_callbacks or index.problem):
        try:
            idle.update(files, index, event, now)
        except Unavailable:  # It only saves time, and the reply must not be lost for it.
            return reply
    return reply
