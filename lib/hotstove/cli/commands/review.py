import time
from typing import Any

import click

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.text import counted, one_line
from hotstove.cli import triggers
from hotstove.cli.options import current_store, json_option, trigger_from, trigger_options
from hotstove.cli.output import at_terminal, print_json, print_table, say, warn
from hotstove.core.lesson import Trigger, lesson_line
from hotstove.core.storage.store import Store
from hotstove.learning import review_queue
from hotstove.learning.review_queue import ReviewItem

_EMPTY = "Nothing awaits review."


@click.command("review")
@click.option("--accept", multiple=True, metavar="ID", help="Store this finding as a lesson.")
@click.option("--dismiss", multiple=True, metavar="ID", help="Drop this finding, also when it recurs.")
@click.option("--dismissed", is_flag=True, help="List the dismissed ones, which `restore` brings back.")
@click.option("--lesson", "text", help="With --accept: store it in these words.")
@click.option("--keep", metavar="LESSON", help="With --accept, for a contradiction: the side to keep.")
@trigger_options
@json_option
def command(
    accept: tuple[str, ...],
    dismiss: tuple[str, ...],
    dismissed: bool,
    text: str | None,
    keep: str | None,
    as_json: bool,
    **trigger: Any,
) -> None:
    """Accept or dismiss the findings that wait for you.

    At a terminal it walks the queue; elsewhere it lists it. With --accept, --on gives the lesson a new
    trigger, and the --match options alone adjust the proposed one. Of two lessons that contradict each
    other, keep one, or dismiss the finding to keep both.
    """
    if (text is not None or keep or triggers.is_given(trigger)) and len(accept) != 1:
        raise UsageError("--lesson, --keep and a trigger apply to one finding.", "Give --accept ID once.")
    if dismissed and (accept or dismiss):
        raise UsageError("--dismissed only lists.", "`hotstove restore ID` undoes a dismissal.")
    store = current_store()
    if dismissed:
        _list_dismissed(review_queue.dismissed(store), as_json)
    elif accept or dismiss:
        _decide(store, accept, dismiss, text, keep, trigger, as_json)
    elif as_json:
        print_json(review_queue.waiting(store))
    elif not (items := review_queue.waiting(store)):
        say(_EMPTY)
    elif at_terminal():
        _walk(store, items)
    else:
        _list(items, "Decide with --accept ID or --dismiss ID.")


def _list(items: list[ReviewItem], hint: str) -> None:
    rows = [(each.id, each.type, _wording(each), f"{each.score:.2f}") for each in items]
    print_table(("id", "type", "proposed", "score"), rows, wrap=["proposed"])
    say(hint)


def _list_dismissed(items: list[ReviewItem], as_json: bool) -> None:
    if as_json:
        print_json(items)
    elif items:
        _list(items, "`hotstove restore ID` puts one back in the queue.")
    else:
        say("Nothing is dismissed.")


def _dismissal(id: str) -> str:
    return f"Dismissed {id}. `hotstove restore {id}` undoes that."


def _decide(
    store: Store,
    accept: tuple[str, ...],
    dismiss: tuple[str, ...],
    text: str | None,
    keep: str | None,
    trigger: dict[str, Any],
    as_json: bool,
) -> None:
    # Every id is looked up first, so that a typo in one leaves all undecided.
    wanted, unwanted = (
        {(e := review_queue.find(store, id)).id: e for id in ids} for ids in (accept, dismiss)
    )
    if both := wanted.keys() & unwanted.keys():
        raise UsageError(f"{min(both)} is both accepted and dismissed.", "Choose one.")
    accepted, forgotten, now = [], [], time.time()
    for item in wanted.values():
        if keep:
            forgotten.append(review_queue.settle(store, item.id, keep, now))
        else:
            base = None if trigger["on"] else item.trigger
            given = trigger_from(trigger, base) if triggers.is_given(trigger) else None
            accepted.append(review_queue.accept(store, item.id, now, text, given))
    dismissed = [review_queue.dismiss(store, id, now).id for id in unwanted]
    if as_json:
        print_json({"accepted": accepted, "forgotten": forgotten, "dismissed": dismissed})
        return
    lines = [f"Stored {each.id}." for each in accepted] + [f"Forgot {each.id}." for each in forgotten]
    say("\n".join(lines + [_dismissal(id) for id in dismissed]))


def _walk(store: Store, items: list[ReviewItem]) -> None:
    for number, item in enumerate(items, 1):
        if item.rivals and all(each.id != item.id for each in review_queue.waiting(store)):
            continue  # An earlier answer forgot one of its sides.
        say(f"\n[{number}/{len(items)}] {item.type}, seen {counted(item.count, 'time')} ({item.id})")
        if not (_settle if item.rivals else _judge)(store, item):
            break
    left = len(review_queue.waiting(store))
    say(f"\n{counted(left, 'finding')} left for later." if left else f"\n{_EMPTY}")


def _judge(store: Store, item: ReviewItem) -> bool:
    """Whether to go on."""
    text, trigger = item.lesson, item.trigger or Trigger(on=["session-start"])
    seen = {"found": item.pattern if item.pattern != text else "", "in": ", ".join(item.paths[:5])}
    seen |= {"failed": item.failed, "fixed by": item.corrected, "warning": item.reason}
    for name, value in seen.items():
        if value:
            say(f"  {name}: {one_line(value)}")
    while True:
        say(f"  lesson: {text}\n  when: {triggers.describe(trigger)}")
        answer = _choose("[a]ccept, [r]eword, set the [t]rigger, [d]ismiss, [s]kip, [q]uit", "artdsq")
        try:
            if answer == "r":
                text = lesson_line(click.prompt("Lesson", default=text, show_default=False))
                continue
            if answer == "t":
                trigger = triggers.parse(click.prompt("Trigger", default=triggers.describe(trigger)))
                continue
            if answer == "a":
                say(f"Stored {review_queue.accept(store, item.id, time.time(), text, trigger).id}.")
            elif answer == "d":
                say(_dismissal(review_queue.dismiss(store, item.id, time.time()).id))
            return answer != "q"
        except HotstoveError as error:
            warn(str(error))


def _settle(store: Store, item: ReviewItem) -> bool:
    """Whether to go on."""
    for number, lesson in enumerate(item.rivals, 1):
        say(f"  {number}. {lesson.text} ({lesson.id})")
    answer = _choose("Keep only [1], only [2], or [b]oth; [s]kip, [q]uit", "12bsq")
    if answer in "12":
        say(f"Forgot {review_queue.settle(store, item.id, item.rivals[int(answer) - 1].id, time.time()).id}.")
    elif answer == "b":
        review_queue.dismiss(store, item.id, time.time())
        say("Kept both.")
    return answer != "q"


def _choose(question: str, letters: str) -> str:
    def letter(answer: str) -> str:
        if (first := answer.strip().lower()[:1]) and first in letters:
            return first
        raise click.BadParameter(f"answer one of {', '.join(letters)}.")

    answer: str = click.prompt(question, default="s", value_proc=letter)
    return answer


def _wording(item: ReviewItem) -> str:
    rivals = " OR ".join(f"{each.text} ({each.id})" for each in item.rivals)
    return rivals or f"{item.lesson} {item.reason}".strip()
