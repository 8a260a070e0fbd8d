"""The rules by which hooks/may_be_due.awk tells that no lesson is due after a tool call.

The first line is the version of the index, and the last is `end`. Each other line is a name for a lesson and
an occasion, then a condition (see core/recall/signs.py): a tab before each clause, and a unit separator
between its signs.
"""

from collections.abc import Iterator

from hotstove.core.recall import AHEAD, FAILURE, MATCH, Entry, signs
from hotstove.miner.signs import HIDDEN_FAILURE, condition


def rules(entries: list[Entry], version: str) -> bytes:
    lines = [
        "\t".join([f"{entry['id']}/{why}", *["\x1f".join(clause) for clause in clauses if clause]])
        for entry in entries
        for why, clauses in _conditions(entry)
    ]
    return "\n".join([version, *dict.fromkeys(lines), "end\n"]).encode()


def _conditions(entry: Entry) -> Iterator[tuple[str, list[signs.Clause]]]:
    matches = signs.of_match(entry, HIDDEN_FAILURE)
    if "returns" not in entry:
        yield MATCH, matches
        return
    for why, cues in ((FAILURE, entry["returns"]), (AHEAD, entry["precursors"])):
        for cue in cues:
            if (clauses := condition(cue)) is not None:
                yield why, clauses + matches
