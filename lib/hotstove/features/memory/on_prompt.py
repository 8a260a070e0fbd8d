"""The observations that a session's first prompt is about."""

from hotstove.base.json_lines import JsonObject
from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.files import StoreFiles
from hotstove.features.memory import shown


def on_prompt(files: StoreFiles, event: HookEvent, settings: JsonObject, now: float) -> HookReply | None:
    lines, room = shown.left_over(files, event.session)
    if not lines:
        return None
    from hotstove.core.storage.store import Store  # Heavy, and needed once in a session.
    from hotstove.features.memory import excerpts

    said = shown.conclusions(files, event.session)
    shown.note(files, event.session, [])  # First, so that a fault is not met again at every prompt.
    found = excerpts.for_prompt(Store.of(files), event.session, event.text)
    context, quoted = excerpts.block([each for each in found if each.conclusion not in said], lines, room)
    if quoted:
        shown.note(files, event.session, quoted)
    return HookReply(context)
