"""Fixtures that the tests of several features use."""

import json
import os
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count

import pytest

from hotstove.base.limits import DAY
from hotstove.clients import history
from hotstove.features.memory import observation, observations
from hotstove.features.memory.observation import Observation
from hotstove.learning import ingest


@pytest.fixture
def seen(store):
    """`seen("Text.", days=3)` stores a session's observation and returns its id."""
    numbers = count()

    def save(text, days=0.0, **fields):
        session = f"session-{next(numbers)}"
        given = {"session": session, "summary": text, "conclusion": text, "salience": 0.7} | fields
        id = observation.id_of(given["session"])
        observations.save(store, Observation(id=id, time=time.time() - days * DAY, **given))
        return id

    return save


@pytest.fixture
def read(store):
    """`read(transcript)` takes in what is new in it, as Stop does."""

    def take(transcript):
        path = str(transcript.path)
        ingest.commit(
            store, list(ingest.unread(store, path, history.history_of("claude"))), time.time(), live=True
        )

    return take


class ModelServer(HTTPServer):
    """Answers as Ollama and llama.cpp do on their OpenAI-compatible route."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.says("yes")

    def says(self, content, **more):
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": content, **more},
            "finish_reason": "stop",
        }
        self.reply = (
            200,
            {"id": "chatcmpl-1", "object": "chat.completion", "model": "small", "choices": [choice]},
        )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, body = (
            self.server.reply if self.path == "/v1/chat/completions" else (404, b"404 page not found")
        )
        self.send_response(status)
        self.send_header("Location", self.path)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ModelServer() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def texts(cli):
    return lambda *options: [each["lesson"] for each in cli("list", "--json", *options).json]


@pytest.fixture
def ssh(home, tmp_path, tmp_path_factory, monkeypatch):
    """The real ssh reads these aliases. In place of a connection, git's command runs in `tmp_path`."""
    real, folder = shutil.which("ssh") or pytest.skip("ssh is not installed."), tmp_path_factory.mktemp("ssh")
    (folder / "config").write_text(
        "Host github.com-work work Work.GitHub.com\nHostName github.com\n"
        "Host office\nHostName git.example.com\n"
        "Host git.example.com\nHostName 192.0.2.7\n"
    )
    (folder / "ssh").write_text(
        f'#!/bin/sh\n[ "$1" = -G ] && exec "{real}" -F "{folder}/config" "$@"\n'
        f'for last; do :; done\ncd "{tmp_path}" && exec sh -c "$(echo "$last" | sed "s| \'/| \'|")"\n'
    )
    (folder / "ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
