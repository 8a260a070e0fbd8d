"""A project's transcripts as the hooks would have met them: one moment after another."""

import heapq
from collections.abc import Iterator

from msgspec import Struct

from hotstove.clients import reader
from hotstove.model import moment as moments
from hotstove.model.events import AnyEvent, Call, Compaction, Prompt, Reply
from hotstove.model.moment import Moment
from hotstove.pipeline.transcripts import Transcript

_REACH_THE_HOOKS = ("ok", "failed", "timeout", "background")


class Tick(Struct):
    event: AnyEvent
    moments: list[Moment]  # The hooks that it sets off, Stop aside.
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
        yield Tick(event, list(_moments(event, opens)), stops)


def _in_time_order(transcripts: list[Transcript]) -> Iterator[tuple[AnyEvent, bool]]:
    """A file is read only once its turn has come, so memory holds just the sessions that overlap."""
    heap = [(_began(each.path), order, 0) for order, each in enumerate(transcripts)]
    heapq.heapify(heap)
    loaded: dict[int, list[AnyEvent]] = {}
    while heap:
        time, order, at = heapq.heappop(heap)
        if at == 0:
            loaded[order] = list(reader.events(transcripts[order].path))
        events = loaded[order]
        following = events[at + 1] if at + 1 < len(events) else None
        if following:
            # Within a file, its order counts for more than a clock that ran backwards.
            heapq.heappush(heap, (max(time, following.time), order, at + 1))
        else:
            del loaded[order]
        for event in events[at : at + 1]:
            ends_a_turn = isinstance(event, Reply) and isinstance(following, Prompt) and not following.agent
            yield event, following is None or (ends_a_turn and not event.agent)


def _began(path: str) -> float:
    return next((event.time for event in reader.events(path, 1)), 0.0)


def _moments(event: AnyEvent, opens: bool) -> Iterator[Moment]:
    where = {"session": event.session, "agent": event.agent, "cwd": event.cwd}
    if isinstance(event, Compaction):
        yield Moment(event=moments.SESSION_START, source="compact", **where)
    elif opens:
        yield Moment(event=moments.SESSION_START, source="startup", **where)
    if isinstance(event, Prompt) and event.human:
        yield Moment(event=moments.PROMPT_SUBMIT, text=event.text, **where)
    elif isinstance(event, Call) and event.status in _REACH_THE_HOOKS:
        yield Moment(
            event=moments.POST_TOOL,
            call=event.id,
            tool=event.tool,
            kind=event.kind,
            command=event.command,
            text=event.text,
            paths=event.paths,
            output=event.output,
            failed=event.status == "failed",
            timed_out=event.status == "timeout",
            exit_code=event.exit_code,
            **where,
        )
