"""Claude Code's tools, as both its hook payloads and its transcripts name them."""

from hotstove.base.json_lines import JsonObject
from hotstove.base.limits import OUTPUT_CHARS, TEXT_CHARS
from hotstove.base.text import head_and_tail

# Each value is an events.CallKind.
KINDS: JsonObject = {
    "Bash": "shell",
    "PowerShell": "shell",
    "Read": "read",
    "Grep": "search",
    "Glob": "search",
    "Edit": "edit",
    "MultiEdit": "edit",
    "Write": "edit",
    "NotebookEdit": "edit",
    "Agent": "agent",
    "Task": "agent",
    "Skill": "skill",
}
PRINT_MODE = "sdk-cli"  # The entry point of `claude -p`.
TIMED_OUT = "Command timed out after"
_MAX_VALUES = 500
_MAX_PARAMETERS = 20
_VALUE_CHARS = 300
_SHELL_OPTIONS = {"timeout": "timeout", "dangerouslyDisableSandbox": "unsandboxed"}
_PATH_FIELDS = ("file_path", "notebook_path", "path")
_MACHINE_PROMPTS = (
    "<task-notification>",
    "<system-reminder>",
    "<command-",
    "<local-command-",
    "<bash-",
    "<ci-monitor-",
    "<teammate-message",
    "[Request interrupted",
)


def string(fields: JsonObject, name: str) -> str:
    """A model can put anything in a tool's input."""
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def is_machine_prompt(text: str) -> bool:
    return text.lstrip().startswith(_MACHINE_PROMPTS)


def paths(arguments: JsonObject) -> tuple[str, ...]:
    return tuple([path for name in _PATH_FIELDS if (path := string(arguments, name))])


def parameters(kind: str, arguments: JsonObject) -> dict[str, str]:
    """As `Call.arguments`."""
    if kind == "shell":
        return {ours: str(arguments[name]) for name, ours in _SHELL_OPTIONS.items() if arguments.get(name)}
    named = [] if kind in ("edit", "agent") else list(arguments.items())[:_MAX_PARAMETERS]
    texts = {name: value if isinstance(value, str) else str(value) for name, value in named}
    return {name: text if len(text) <= _VALUE_CHARS else _checksum(text) for name, text in texts.items()}


def _checksum(text: str) -> str:
    from zlib import crc32  # It loads a system library, which most hooks do not need.

    return f"#{crc32(text.encode(errors='replace')):08x}"


def input_text(arguments: JsonObject) -> str:
    """Every string in it, the outermost first."""
    values = list(arguments.values())
    for value in values:
        if isinstance(value, dict | list) and len(values) < _MAX_VALUES:
            values += value.values() if isinstance(value, dict) else value[:_MAX_VALUES]
    return "\n".join([value[:TEXT_CHARS] for value in values if isinstance(value, str)])[:TEXT_CHARS]


def changes(
    arguments: JsonObject, before: str | None
) -> tuple[tuple[str, str | None, str, str | None, bool], ...]:
    path = string(arguments, "file_path")
    if not path:
        return ()
    if "content" in arguments:
        return ((path, None, string(arguments, "content"), before, False),)
    edits = arguments["edits"] if isinstance(arguments.get("edits"), list) else [arguments]
    return tuple(
        (
            path,
            string(edit, "old_string"),
            string(edit, "new_string"),
            None if position else before,
            edit.get("replace_all") is True,
        )
        for position, edit in enumerate(edits)
        if isinstance(edit, dict)
    )


def failure_output(error: str) -> tuple[int | None, str]:
    """The exit code, which old clients leave out, and the output, which some print twice."""
    first, _, rest = error.partition("\n")
    digits = first.removeprefix("Exit code ")
    exited = digits != first and digits.isdecimal() and len(digits) < 12
    output = (rest if exited else error).strip()
    half = output[: len(output) // 2].strip()
    if half and output.endswith("\n" + half) and len(output) - 2 * len(half) <= 2:
        output = half
    return int(digits) if exited else None, head_and_tail(output, OUTPUT_CHARS)
