import time
from typing import Any

import click

from hotstove.base.errors import UsageError
from hotstove.cli import triggers
from hotstove.cli.options import (
    current_store,
    evidence_option,
    json_option,
    trigger_from,
    trigger_options,
    warn_if_trigger_stays,
)
from hotstove.cli.output import date, print_json, print_table, say
from hotstove.core.lesson import parse_evidence
from hotstove.features.probe import probe

SECTION = "Lessons"


@click.command("probe")
@click.argument("question", nargs=-1, metavar="QUESTION")
@click.option("--gaps", is_flag=True, help="List the questions that no lesson answers.")
@click.option("--lesson", "text", help="Store this line as the answer, and close the gap. Needs --on.")
@evidence_option
@trigger_options
@json_option
def command(
    question: tuple[str, ...],
    gaps: bool,
    text: str | None,
    evidence: tuple[str, ...],
    as_json: bool,
    **trigger: Any,
) -> None:
    """Ask whether a lesson answers a question.

    Answers come best first, and one shared word is no answer. A miss exits 1 and is recorded as a gap.
    Once you know the answer, ask again with --lesson and --on to store it.
    """
    if text is None and (evidence or triggers.is_given(trigger)):
        raise UsageError("A trigger or evidence is given, but no answer.", "Add --lesson TEXT.")
    if gaps == bool(question) or (gaps and text is not None):
        raise UsageError(
            "Give either a QUESTION or --gaps.", "For example: hotstove probe 'how are tests run?'"
        )
    store, asked = current_store(), " ".join(question)
    if gaps:
        _show_gaps(probe.gaps(store), as_json)
    elif text is None:
        _show_hits(probe.probe(store, asked, time.time()), as_json)
    else:
        given, reasons = trigger_from(trigger), [parse_evidence(item) for item in evidence]
        lesson, outcome = probe.answer(store, asked, text, given, reasons, time.time())
        warn_if_trigger_stays(lesson, given, outcome)
        if as_json:
            print_json(lesson)
        else:
            say(f"The answer is stored as {lesson.id}.")


def _show_hits(hits: list[probe.ProbeHit], as_json: bool) -> None:
    if as_json:
        print_json(hits)
    elif hits:
        rows = [(hit.id, hit.confidence, hit.lesson) for hit in hits]
        print_table(("id", "confidence", "lesson"), rows, wrap=["lesson"])
    else:
        say("No lesson answers that, so it is recorded as a gap. Add --lesson and --on to store the answer.")
    if not hits:
        click.get_current_context().exit(1)


def _show_gaps(gaps: list[probe.Gap], as_json: bool) -> None:
    if as_json:
        print_json(gaps)
    elif gaps:
        rows = [(gap.asked, date(gap.last_asked), gap.question) for gap in gaps]
        print_table(("asked", "last", "question"), rows, wrap=["question"])
    else:
        say("No gaps.")
