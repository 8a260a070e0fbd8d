import socket

import pytest

from hotstove.common.local_model import complete
from hotstove.common.settings import LocalModelSettings


@pytest.mark.parametrize("shape", ["http://{}", "http://{}/v1/", " http://{}/v1/chat/completions ", "{}"])
def test_the_address_as_people_give_it(model, shape):
    settings = LocalModelSettings(url=shape.format(model.url.removeprefix("http://")), model="small")
    assert complete(settings, "Is API_TOKEN=abc123xyz set?") == "yes"
    message = {"role": "user", "content": "Is API_TOKEN=[redacted] set?"}
    assert model.requests == [{"model": "small", "messages": [message], "temperature": 0, "stream": False}]


@pytest.mark.parametrize(
    ("content", "expected"),
    [("<think>yes?</think>\n\nno", "no"), ("<think>yes, or", None), ("", None), (None, None)],
)
def test_thinking_is_no_answer(model, content, expected):
    model.says(content, reasoning_content="yes")
    assert complete(LocalModelSettings(url=model.url), "?") == expected


@pytest.mark.parametrize(
    "reply",
    [
        (404, {"error": {"message": 'model "x" not found, try pulling it first', "type": "api_error"}}),
        (503, {"error": {"code": 503, "message": "Loading model", "type": "unavailable_error"}}),
        (401, {"error": {"code": 401, "message": "Invalid API Key", "type": "authentication_error"}}),
        (307, b""),
        (200, b"<html>"),
        (200, {"choices": []}),
    ],
)
def test_an_error_is_no_answer(model, reply):
    model.reply = reply
    assert complete(LocalModelSettings(url=model.url), "?") is None
    assert len(model.requests) == 1


@pytest.mark.parametrize("listening", [False, True])
def test_a_port_that_refuses_or_never_answers(listening):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        assert (
            complete(
                LocalModelSettings(url=f"http://127.0.0.1:{ours.getsockname()[1]}", timeout_seconds=1), "?"
            )
            is None
        )


@pytest.mark.parametrize("url", ["", "http://", "file:///x", "http://[", "http://127.0.0.1:port"])
def test_without_a_usable_address_no_socket_is_opened(url, monkeypatch):
    monkeypatch.setattr(socket, "create_connection", lambda *_: pytest.fail("It connected."))
    assert complete(LocalModelSettings(url=url), "?") is None
