"""Lessons that a tool call, or its failure, calls for; and the features' `on_tool`."""

from hotstove.base.errors import Unavailable
from hotstove.base.limits import KB
from hotstove.core.hook_event import POST_TOOL, HookEvent, HookReply
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks import frequent

# A few hundred lessons. With more, every hook that does start would take too long to keep idle.py's files.
_MOST_INDEX_BYTES = 128 * KB


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name != POST_TOOL:
        return None
    index = load_index(files)
    reply = frequent.reply(files, index, "on_tool", event, now)
    has_callbacks = index.callbacks["on_tool"] and index.settings["learn.enabled"]
    is_large = index.size > _MOST_INDEX_BYTES and index.families(POST_TOOL)
    if not (has_callbacks or is_large or index.problem):
        from hotstove.hooks import idle

        try:
            idle.update(files, index, event, now)
        except Unavailable:  # It only saves time, and the reply must not be lost for it.
            return reply
    return reply
