"""A name that the tool rejected, in an argument or inside a query: replaced or left out."""

import re
from itertools import pairwise

from hotstove.miner.cli.changes import akin, flags, form, is_flag, likeness, list_option, only_in
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.wording import code, complaint, subject
from hotstove.miner.shell import signs

_NAME = r"[\w@./:-]+"


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed, wrong = slip.run, slip.word
    if (
        slip.kind != signs.WRONG_ARGUMENT
        or not wrong
        or slip.age > 5
        or run.head != failed.head
        or run.argv[-1] == "--help"
    ):
        return None
    text = " ".join(" ".join(run.argv).split())
    if wrong in [name.rstrip(":") for name in re.findall(_NAME, text)] or wrong in run.argv:
        return None
    label = (re.findall(r"[\w-]+", slip.lead) or [""])[-1]
    found = re.search(f"{re.escape(slip.lead)}({_NAME})", text) if slip.lead else None
    option = list_option(slip)
    if slip.edited and not (option or is_flag(label) or failed.program == "gh"):
        return None  # The name was the project's own, and has been worked on.
    if option not in ("", *run.argv) and only_in(flags(run.argv), failed.argv):
        return None  # Another flag took its place.
    if option and any(flag == option and " " in value for flag, value in pairwise(run.argv)):
        return None  # Free text, which no lesson shows.
    if found and found[1] not in " ".join(failed.argv[1:]).replace(wrong, "").replace(",", " ").split():
        # A name that stands alone after its label was a guess, and the next guess will be another.
        guessed = (is_flag(label) or slip.lead.strip() != label) and "," not in slip.lead
        role = f" as {code([label])}" if guessed and not option else ""
        return Fix(
            text=f"{complaint(slip)}{role}; use {code([found[1]])}.",
            subject=subject(slip),
            remedy=f"{run.program} value {found[1].partition('/')[0]}",
            shared=guessed,
            wide=guessed,
            works=form([*run.head, found[1]]),
            score=0.75 if role or option or akin(found[1], wrong) else 0.5,
        )
    names = re.findall(_NAME, " ".join(failed.argv))
    if right := next(
        (name for name in re.findall(_NAME, text) if name not in names and akin(name, wrong)), ""
    ):
        return Fix(
            text=f"{complaint(slip)}; use {code([right])}.",
            subject=subject(slip),
            remedy=right,
            works=form([*run.head, right]),
            score=0.65,
        )
    resent = (option or "(" in slip.lead) and likeness(run.argv, failed.argv) >= 0.5
    if label not in text and not resent:
        return None
    place = f" on {code([label])}" if "(" in slip.lead and not option else ""
    if not (place or option) and not any(wrong in word and wrong != word for word in failed.argv):
        return None  # One of several operands, which was wrong only on that day.
    return Fix(
        text=f"{complaint(slip)}{place}; leave it out.",
        subject=subject(slip),
        remedy="omit",
        works=form([*run.head, option or label], [wrong]),
        score=0.7,
    )
