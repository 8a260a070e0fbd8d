"""An optional local model behind an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's.

Hooks never call it, and it has no default address.
"""

from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

import msgspec

from hotstove.base.limits import MB
from hotstove.base.redact import scrub
from hotstove.common.settings import LocalModelSettings

_ROUTE = "/chat/completions"


class _ChatMessage(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _ChatMessage


class _Completion(msgspec.Struct):
    choices: list[_Choice]


def complete(settings: LocalModelSettings, prompt: str) -> str | None:
    """Its answer, without its thinking. None when no address is set, or no answer comes."""
    request = {
        "model": settings.model.strip(),
        "messages": [{"role": "user", "content": scrub(prompt)}],
        "temperature": 0,
        "stream": False,
    }
    try:
        reply = _post(settings, msgspec.json.encode(request))
        choices = msgspec.json.decode(reply, type=_Completion).choices if reply else []
    except (OSError, HTTPException, ValueError, msgspec.DecodeError):
        return None
    answer = (choices[0].message.content or "" if choices else "").rpartition("</think>")[2].strip()
    return answer if answer and not answer.startswith("<think>") else None


def _post(settings: LocalModelSettings, body: bytes) -> bytes | None:
    """With http.client, which follows no redirect and uses no proxy: the text goes to that address only."""
    given = settings.url.strip()
    url = urlsplit(given if "://" in given else f"http://{given}")
    if url.scheme not in ("http", "https") or not url.hostname:
        return None
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = connect(url.hostname, url.port or connect.default_port, timeout=settings.timeout_seconds)
    path = (url.path.rstrip("/").removesuffix(_ROUTE) or "/v1") + _ROUTE
    try:
        connection.request("POST", path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.read(MB) if response.status == 200 else None
    finally:
        connection.close()
