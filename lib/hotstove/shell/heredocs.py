"""Leaving out the text that a command line feeds to a program."""

import re

_HEREDOC = r"""(?s)(?<!<)(<<-? ?['"]?([A-Za-z_]\w{0,40})['"]?[^\n]{0,300}\n).*?(\n[ \t]{0,8}\2\b|\Z)"""


def without_heredocs(command: str) -> str:
    """Their text is a file, a script or a message. No record of a command needs it."""
    return re.sub(_HEREDOC, r"\1…\3", command) if "<<" in command else command
