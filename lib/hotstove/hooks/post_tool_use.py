"""Lessons that a tool call, or its failure, calls for; and the features' `on_tool`."""

from hotstove.core.hook_event import POST_TOOL, HookEvent, HookReply
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks import frequent


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name != POST_TOOL:
        return None
    index = load_index(files)
    has_callbacks = index.callbacks["on_tool"] and index.settings["learn.enabled"]
    if not (has_callbacks or index.families(POST_TOOL) or index.problem):
        from hotstove.hooks import idle  # Seldom needed: the shell then skips this hook.

        idle.mark(files, event.client, now)
    return frequent.reply(files, index, "on_tool", event, now)
