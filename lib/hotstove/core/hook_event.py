"""What a hook is told, in terms that belong to no client.

These are plain classes because the tool hooks cannot afford to import msgspec or dataclasses.
"""

SESSION_START = "session-start"
PROMPT_SUBMIT = "prompt-submit"
POST_TOOL = "post-tool"
PRE_TOOL = "pre-tool"
PERMISSION = "permission"
STOP = "stop"
SESSION_END = "session-end"


class HookEvent:
    """One hook event. Fields that do not apply to it keep their defaults."""

    name: str = ""  # One of those above.
    client: str = ""
    client_event: str = ""  # The client's own name for it, which its reply has to repeat.
    session: str = ""
    agent: str = ""  # Empty in the main conversation.
    agent_type: str = ""
    cwd: str = ""
    root: str = ""  # The top of its checkout, where that is not the store's own, as in a replay.
    transcript: str = ""
    source: str = ""  # Why a session starts: startup, resume, fork, compact or clear.
    # A prompt; a call's input where that is no command; the final reply at Stop; and at session
    # start the repository's name, the branch and the previous session's summary.
    text: str = ""
    human: bool = True  # False for a prompt that the client wrote.
    call: str = ""
    tool: str = ""
    aliases: tuple[str, ...] = ()  # What other clients call this tool.
    kind: str = ""  # As events.CallKind.
    command: str = ""
    arguments: dict[str, str]  # As events.Call.
    paths: tuple[str, ...] = ()
    # (path, old, new, before, everywhere), as events.Change.
    changes: tuple[tuple[str, str | None, str, str | None, bool], ...] = ()
    output: str = ""
    failed: bool = False  # As the client reports it: a pipe can hide a failure.
    timed_out: bool = False
    exit_code: int | None = None
    shell_file: str = ""  # At session start: a file whose lines the agent's shell runs before each command.
    busy: bool = False  # At Stop: background tasks are still running.
    unattended: bool = False  # A program runs the session, so nobody reads a message to the user.

    def __init__(self, **fields: object) -> None:
        self.__dict__.update({"arguments": {}} | fields)


class HookReply:
    """What a hook has to say."""

    def __init__(self, context: str = "", message: str = "", denial: str = "", topics: str = "") -> None:
        self.context = context  # For the model.
        self.message = message  # For the person.
        self.denial = denial  # Why a guard stops the call.
        self.topics = topics  # At session start: more text for the terms of lessons to match.


def joined(replies: list[HookReply]) -> HookReply:
    contexts, messages = [each.context for each in replies], [each.message for each in replies]
    return HookReply("\n\n".join(filter(None, contexts)), "\n".join(filter(None, messages)))
