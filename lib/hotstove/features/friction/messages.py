"""Declared messages, in the wire format of git-paw's broker. Fields that are not used here pass through."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from hotstove.base.errors import UsageError
from hotstove.base.limits import WEEK

INTENT_SECONDS = WEEK
_DEPTH = 16
Name = Annotated[str, Meta(max_length=128)]
Path = Annotated[str, Meta(min_length=1, max_length=1024)]


class Payload(Struct, kw_only=True):
    spec_id: Name | None = None
    cli: Name | None = None


class Region(Struct):
    path: Path


class IntentPayload(Payload, kw_only=True):
    files: Annotated[list[Path | Region], Meta(min_length=1, max_length=200)]
    summary: str = ""
    valid_for_seconds: Annotated[int, Meta(ge=1, le=INTENT_SECONDS)] = 900


class StatusPayload(Payload, kw_only=True):
    status: str = ""
    modified_files: Annotated[list[Path], Meta(max_length=1000)] = []


class ArtifactPayload(StatusPayload, kw_only=True):
    pass


class BlockedPayload(Payload, kw_only=True):
    needs: str = ""
    source: Name = msgspec.field(name="from", default="")


class FeedbackPayload(Payload, kw_only=True):
    source: Name = msgspec.field(name="from", default="")
    errors: list[str] = []


class QuestionPayload(Payload, kw_only=True):
    question: str


class VerifiedPayload(Payload, kw_only=True):
    verified_by: Name = ""
    message: str | None = None


class LearningPayload(Payload, kw_only=True):
    category: str
    title: str
    body: dict[str, Any] = {}
    agent_id: Name = ""
    branch_id: Name | None = None
    timestamp: Annotated[datetime, Meta(tz=True)] | None = None


class BrokerMessage(Struct):
    type: str
    agent_id: Name = ""  # The recipient of feedback or a verification; else the sender.
    payload: dict[str, Any] = {}


_PAYLOADS = {
    f"agent.{kind.__name__.removesuffix('Payload').lower()}": kind
    for kind in (
        IntentPayload,
        StatusPayload,
        ArtifactPayload,
        BlockedPayload,
        FeedbackPayload,
        QuestionPayload,
        VerifiedPayload,
        LearningPayload,
    )
}


def parse(data: bytes) -> tuple[BrokerMessage, Payload]:
    try:
        message = msgspec.json.decode(data.decode("utf-8-sig"), type=BrokerMessage)
        if message.type not in _PAYLOADS:
            raise UsageError(
                f"There is no type {message.type[:60]!r}.", f"Use one of {', '.join(_PAYLOADS)}."
            )
        if _nests(message.payload, _DEPTH):
            raise UsageError(f"The message nests more than {_DEPTH} levels deep.", "Flatten it.")
        return message, msgspec.convert(message.payload, _PAYLOADS[message.type])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        remedy = "A message is a JSON object with type, agent_id and payload."
        raise UsageError(f"The message is not valid: {error}.", remedy) from error


def _nests(value: object, levels: int) -> bool:
    inner = list(value.values()) if isinstance(value, dict) else value
    return isinstance(inner, list) and (not levels or any(_nests(each, levels - 1) for each in inner))
