"""A project's transcripts as the hooks would have met them: one event after another."""

import heapq
from collections.abc import Iterator

from msgspec import Struct

from hotstove.core.events import AnyEvent, Call, Compaction, Prompt, Reply
from hotstove.core.hook_event import POST_TOOL, PROMPT_SUBMIT, SESSION_START, HookEvent
from hotstove.learning.transcripts import Transcript

_SEEN_BY_HOOKS = ("ok", "failed", "timeout", "background")


class Tick(Struct):
    event: AnyEvent
    hook_events: list[HookEvent]  # The hooks that it sets off, Stop aside.
    stops: bool  # The main conversation's turn ends with it.


def timeline(transcripts: list[Transcript]) -> Iterator[Tick]:
    """`transcripts` are in the order that they ended, so an original comes before its copies."""
    seen: set[str] = set()
    begun: set[tuple[str, str]] = set()
    for event, stops in _in_time_order(transcripts):
        if event.id and event.id in seen:
            continue
        seen.add(event.id)
        opens = (event.session, event.agent) not in begun
        begun.add((event.session, event.agent))
        yield Tick(event, list(_hook_events(event, opens)), stops)


def _in_time_order(transcripts: list[Transcript]) -> Iterator[tuple[AnyEvent, bool]]:
    """A file is read only once its turn has come, so memory holds just the sessions that overlap."""
    heap = [(_began(each), order, 0) for order, each in enumerate(transcripts)]
    heapq.heapify(heap)
    loaded: dict[int, list[AnyEvent]] = {}
    while heap:
        time, order, at = heapq.heappop(heap)
        if at == 0:
            loaded[order] = list(transcripts[order].events())
        events = loaded[order]
        after = events[at + 1] if at + 1 < len(events) else None
        if after:
            # Within a file, its order counts for more than a clock that ran backwards.
            heapq.heappush(heap, (max(time, after.time), order, at + 1))
        else:
            del loaded[order]
        for event in events[at : at + 1]:
            ends_a_turn = (
                isinstance(event, Reply) and isinstance(after, Prompt) and not (after.agent or after.mid_turn)
            )
            yield event, after is None or (ends_a_turn and not event.agent)


def _began(transcript: Transcript) -> float:
    return next((event.time for event in transcript.events(1)), 0.0)


def _hook_events(event: AnyEvent, opens: bool) -> Iterator[HookEvent]:
    where = {"session": event.session, "agent": event.agent, "cwd": event.cwd}
    if isinstance(event, Compaction):
        yield HookEvent(name=SESSION_START, source="compact", **where)
    elif opens:
        yield HookEvent(name=SESSION_START, source="startup", **where)
    if isinstance(event, Prompt) and event.human:
        yield HookEvent(name=PROMPT_SUBMIT, text=event.text, **where)
    elif isinstance(event, Call) and event.status in _SEEN_BY_HOOKS:
        yield HookEvent(
            name=POST_TOOL,
            call=event.id,
            tool=event.tool,
            kind=event.kind,
            command=event.command,
            text=event.text,
            arguments=event.arguments,
            paths=event.paths,
            output=event.output,
            failed=event.status == "failed",
            timed_out=event.status == "timeout",
            exit_code=event.exit_code,
            **where,
        )
