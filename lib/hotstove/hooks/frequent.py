"""What the prompt hook and the tool hook share. They run so often that they read only the trigger index."""

from hotstove.base.errors import Unavailable
from hotstove.core.hook_event import HookEvent, HookReply, joined
from hotstove.core.recall.delivery import as_context, deliver
from hotstove.core.recall.index_file import Index
from hotstove.core.storage.files import StoreFiles
from hotstove.miner.recall import RULES


def reply(files: StoreFiles, index: Index, callback: str, event: HookEvent, now: float) -> HookReply:
    """The lessons that are due, and what the features' `callback` adds."""
    replies = []
    if index.callbacks[callback] and index.settings["learn.enabled"]:
        from hotstove.base import faults
        from hotstove.core import extensions

        # A sandboxed agent may be able to write the index, so it cannot name just any module.
        owners = extensions.having(callback, among=index.callbacks[callback])
        for owner, module in extensions.callbacks(callback, owners).items():
            try:
                with faults.Isolated(owner):
                    replies.append(getattr(module, callback)(files, event, index.settings, now))
            except Unavailable as error:  # Lessons need only the index, so they are still shown.
                faults.log(owner, error)
    lessons = HookReply(as_context(deliver(files, index, event, RULES, now)))
    return joined([lessons, *filter(None, replies if index.settings["learn.maxInject"] else [])])
