"""The loop in miniature. The agent is scripted; all that hotstove says comes from the real hooks."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.paths import WINDOWS
from hotstove_installers import forms, launcher, plan, registration
from hotstove_installers.trial import Trial, temporary_trial


class Line(Struct):
    session: int
    speaker: Literal["user", "agent", "shell", "to_user", "to_agent"]
    text: str


class _ScriptedCall(Struct):
    command: str
    output: str
    failed: bool = False


_SESSIONS = {
    "Which files does pull request 71 touch?": [
        _ScriptedCall("gh pr diff 71 --stat", "unknown flag: --stat", failed=True),
        _ScriptedCall("gh pr diff 71 --name-only", "src/cart.py"),
    ],
    "And pull request 84?": [_ScriptedCall("gh pr diff 84 --name-only", "src/checkout.py")],
}


def play(now: float) -> Iterator[Line]:
    with temporary_trial() as trial:
        trial.env["XDG_DATA_HOME"] = str(trial.root / "data")
        for file, text in launcher.files().items():
            plan.replace(trial.root / "data/hotstove" / file.name, text)
        was_told = False
        for number, (prompt, calls) in enumerate(_SESSIONS.items(), 1):
            for line in _ScriptedSession(trial, number, now).play(prompt, calls):
                was_told = was_told or line.speaker == "to_agent"
                yield line
        if not was_told:
            causes = [str(fault["cause"]) for fault in trial.faults()]
            raise HotstoveError(
                " ".join(["The hooks delivered no lesson.", *causes[-1:]]), "Run `hotstove doctor`."
            )


class _ScriptedSession:
    def __init__(self, trial: Trial, number: int, now: float) -> None:
        self._stage, self._number, self._id = trial, number, str(uuid.uuid4())
        self._transcript = trial.root / f"{self._id}.jsonl"
        self._time = now - 600 + 60 * number

    def play(self, prompt: str, calls: list[_ScriptedCall]) -> Iterator[Line]:
        yield from self._hook("SessionStart", source="startup")
        yield Line(self._number, "user", prompt)
        yield from self._hook("UserPromptSubmit", prompt=prompt)
        self._record("user", prompt)
        for call in calls:
            yield from self._bash(call)
        self._record("assistant", [{"type": "text", "text": f"It touches {calls[-1].output}."}])
        yield from self._hook("Stop")

    def _bash(self, call: _ScriptedCall) -> Iterator[Line]:
        id, arguments = f"toolu_{uuid.uuid4().hex}", {"command": call.command}
        result = f"Exit code 1\n{call.output}" if call.failed else call.output
        self._record("assistant", [{"type": "tool_use", "id": id, "name": "Bash", "input": arguments}])
        self._record(
            "user", [{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": call.failed}]
        )
        yield Line(self._number, "agent", call.command)
        yield Line(self._number, "shell", call.output)
        outcome = {"error": result} if call.failed else {"tool_response": {"stdout": result}}
        event = "PostToolUseFailure" if call.failed else "PostToolUse"
        yield from self._hook(event, tool_name="Bash", tool_input=arguments, tool_use_id=id, **outcome)

    def _hook(self, event: str, **fields: Any) -> Iterator[Line]:
        usual, script = registration.template("claude")[event], self._stage.root / "data/hotstove/hook.py"
        command = forms.argv(forms.in_form("direct" if WINDOWS else "usual", usual, "claude", script))
        session = {"session_id": self._id, "transcript_path": str(self._transcript)}
        reply = json.loads(self._stage.run(command, event, **session, **fields).stdout or "{}")
        if message := reply.get("systemMessage"):
            yield Line(self._number, "to_user", message)
        if context := reply.get("hookSpecificOutput", {}).get("additionalContext"):
            yield Line(self._number, "to_agent", context)

    def _record(self, role: str, content: object) -> None:
        self._time += 1
        record = {
            "type": role,
            "uuid": str(uuid.uuid4()),
            "sessionId": self._id,
            "cwd": str(self._stage.project),
            "timestamp": datetime.fromtimestamp(self._time, UTC).isoformat(),
            "message": {"id": str(uuid.uuid4()), "role": role, "content": content},
        }
        with self._transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
