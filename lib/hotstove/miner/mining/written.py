"""The commands that a written lesson recommends and warns against, so that its effect can be followed."""

import re

from msgspec import Struct

from hotstove.miner.cli.records import Form
from hotstove.shell.programs import is_name
from hotstove.shell.steps import steps

_AGAINST = r"(?i)\b(not|never|avoid|instead of|rather than|don't)( (use|run|call|plain|bare))* $"
_FOR = r"(?i)\b(use|run|prefer|call|with|via|through|always) $"


class Advice(Struct):
    works: list[Form]
    fails: list[Form]


def advice_in(text: str) -> Advice:
    """From the code spans of a text such as "Use `pnpm test`, not `npm test`."."""
    pieces = text.split("`")
    advice = Advice([], [])
    for before, span in zip(pieces[:-1:2], pieces[1::2], strict=True):
        words = [word for step in steps(span)[:1] for word in step.words]
        if not words or not (is_name(words[0]) or "=" in words[0] or "/" in words[0]):
            continue
        form = Form(("^" + words[0].partition("=")[0].rpartition("/")[2], *words[1:8]))
        if re.search(_AGAINST, before):
            advice.fails.append(form)
        elif re.search(_FOR, before):
            advice.works.append(form)
    return advice
