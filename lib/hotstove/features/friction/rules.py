"""The class of a call that needed approval, and the narrowest allow rule that would cover its like."""

import re

from hotstove.base.redact import scrub
from hotstove.shell.programs import INTERPRETERS
from hotstove.shell.steps import Step, main_step, steps

_RULE_CHARS = 120
_PLAIN = r"[\w@%+=:,./ -]+"
# With any arguments these can run anything, or destroy something. Only the exact command gets a rule.
_OPEN_ENDED = INTERPRETERS | {"doas", "env", "eval", "sudo", "xargs"}
_OPEN_ENDED_VERBS = {
    "api",
    "clean",
    "delete",
    "destroy",
    "dlx",
    "exec",
    "prune",
    "push",
    "reset",
    "rm",
    "run",
    "x",
}


def classes(tool: str, command: str, subject: str) -> list[tuple[str, str]]:
    """Pairs of class and rule. A rule is empty where none would be narrow.

    `subject` is a file's path from the top of the worktree, or else the call's input.
    """
    if command and (found := steps(command)):
        # The client does not say which part of a compound command it asked about.
        acting = [step for step in found if step.acts] or [main_step(found)]
        return list({scrub(" ".join(step.head))[:80]: _shell_rule(step) for step in acting[:4]}.items())
    if not re.fullmatch(r"[\w.:-]{1,120}", tool):
        return []
    if tool in ("Edit", "MultiEdit", "Write", "NotebookEdit", "Read"):
        rule = f"{'Read' if tool == 'Read' else 'Edit'}(./{subject})"
        return [(tool, rule if _is_plain(subject) and subject[0] not in "/~" else "")]
    if tool == "WebFetch" and (host := re.search(r"(?m)^https?://([\w.-]+)(?:[/?#]|:\d+(?:/|$)|$)", subject)):
        return [(f"WebFetch {host[1]}", f"WebFetch(domain:{host[1]})")]
    return [(tool, tool if tool.startswith("mcp__") or tool == "WebSearch" else "")]


def _shell_rule(step: Step) -> str:
    launcher = step.words[: len(step.words) - len(step.argv)]
    prefix = (*launcher, *step.argv[: len(step.head)])
    fixed = step.argv[1 : len(step.head)] == step.head[1:] and (len(step.head) > 1 or launcher)
    open_ended = step.program in _OPEN_ENDED or step.head[-1] in _OPEN_ENDED_VERBS
    if fixed and not open_ended and _OPEN_ENDED.isdisjoint(launcher[:1]) and _is_plain(" ".join(prefix)):
        return f"Bash({' '.join(prefix)}:*)"
    exact = " ".join(step.words)
    simple = not (step.heredoc or step.writes or step.piped) and len(exact.split()) == len(step.words)
    return f"Bash({exact})" if simple and _is_plain(exact) else ""


def _is_plain(text: str) -> bool:
    """Whether it means itself in a rule, and would still do so once stored."""
    return len(text) <= _RULE_CHARS and bool(re.fullmatch(_PLAIN, text)) and scrub(text) == text
