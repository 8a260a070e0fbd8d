"""A scripted model behind the Messages API, on loopback."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# A compaction request carries the tool list like any other; only its wording gives it away.
COMPACTION = "summary of the conversation"


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, steps, branches):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps, self.branches = steps, branches
        self.requests, self.side = [], []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        """The content blocks of the next reply."""
        messages = request["messages"]
        latest = [message for message in messages if message["role"] == "user"][-1]
        with self.lock:
            if not request.get("tools") or COMPACTION in json.dumps(latest):
                self.side.append(request)
                return [block("<summary>Scripted summary.</summary>")]
            self.requests.append(request)
            opening = json.dumps(messages[0])
            script = next((steps for marker, steps in self.branches.items() if marker in opening), self.steps)
            step = script.pop(0) if script else "Done."
        return [block(part) for part in (step if isinstance(step, list) else [step])]


def block(part):
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", **part}


def stream(message):
    events = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
    for index, whole in enumerate(message["content"]):
        if whole["type"] == "text":
            blank, delta = {"text": ""}, {"type": "text_delta", "text": whole["text"]}
        else:
            blank, delta = (
                {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(whole["input"])},
            )
        events += [
            {"type": "content_block_start", "index": index, "content_block": whole | blank},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    events += [
        {"type": "message_delta", "delta": ending, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = self.path.partition("?")[0]
        if route == "/v1/messages/count_tokens":
            self.send("application/json", '{"input_tokens": 100}')
        elif route == "/v1/messages":
            self.reply(json.loads(body))
        else:
            self.send_error(404)

    def reply(self, request):
        content = self.server.answer(request)
        message = {
            "id": f"msg_{uuid.uuid4().hex[:24]}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": content,
            "stop_reason": "tool_use" if any(part["type"] == "tool_use" for part in content) else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }
        if request.get("stream"):
            self.send("text/event-stream", stream(message))
        else:
            self.send("application/json", json.dumps(message))

    def send(self, content_type, text):
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
