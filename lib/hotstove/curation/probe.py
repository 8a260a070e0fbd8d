"""Asking the lessons a question, and keeping track of the questions that they cannot answer."""

from math import log

from msgspec import Struct

from hotstove.base.errors import UsageError
from hotstove.base.fnv import fnv1a
from hotstove.base.redact import scrub
from hotstove.base.text import fold, one_line, words
from hotstove.model.lesson import CONFIDENCES, Evidence, Lesson, Trigger
from hotstove.prose.terms import terms, word_count
from hotstove.store import Store, lessons

QUESTION_CHARS = 500
MAX_GAPS = 500
_ASKED = "asked: "  # Evidence that names the question which a lesson was written to answer.
_COVERAGE = 0.3  # Of a question's terms. Two words of a long question are likely to be chance.


class Hit(Struct):
    id: str
    lesson: str
    confidence: str
    source: str
    relevance: float  # The share of the question that it covers, with rare words counting for more.


class Gap(Struct):
    question: str
    asked: int
    last_asked: float


def probe(store: Store, question: str, now: float, limit: int = 10, record_gap: bool = True) -> list[Hit]:
    """Best first. A miss is recorded as a gap."""
    question = _question(question)
    hits = _Shelf(lessons.all_lessons(store)).answers(question)[:limit]
    if record_gap and not hits:
        with store.history.transaction():
            store.history.write(
                "INSERT INTO gaps VALUES (?, ?, 1, ?) ON CONFLICT (topic)"
                " DO UPDATE SET asked = asked + 1, last_asked = excluded.last_asked",
                _topic(question),
                question,
                now,
            )
            oldest = "SELECT topic FROM gaps ORDER BY last_asked DESC LIMIT -1 OFFSET ?"
            store.history.write(f"DELETE FROM gaps WHERE topic IN ({oldest})", MAX_GAPS)
    return hits


def gaps(store: Store) -> list[Gap]:
    """Most asked first, without those that a lesson has come to answer."""
    sql = "SELECT question, asked, last_asked FROM gaps ORDER BY asked DESC, last_asked DESC"
    recorded = [Gap(*row) for row in store.history.rows(sql)]
    shelf = _Shelf(lessons.all_lessons(store) if recorded else [])
    return [gap for gap in recorded if not shelf.answers(gap.question)]


def answer(
    store: Store, question: str, text: str, trigger: Trigger, evidence: list[Evidence], now: float
) -> tuple[Lesson, lessons.Outcome]:
    """Store the answer as a lesson, and close the question's gap."""
    question = _question(question)
    evidence = [*evidence, Evidence("text", _ASKED + question)]
    stored = lessons.add(store, lessons.new_lesson(text, trigger, evidence=evidence, source="probe"), now)
    store.history.write("DELETE FROM gaps WHERE topic = ?", _topic(question))
    return stored


class _Shelf:
    def __init__(self, listed: list[Lesson]) -> None:
        self._lessons = listed
        self._having: dict[str, list[int]] = {}
        self._written_for: dict[str, set[int]] = {}
        for number, lesson in enumerate(listed):
            asked = [each.ref.removeprefix(_ASKED) for each in lesson.evidence if each.ref.startswith(_ASKED)]
            match = lesson.trigger.match
            labels = [tag for tag in lesson.tags if ":" not in tag]
            texts = [lesson.lesson, lesson.failure, *asked, *labels, *match.terms, *match.commands]
            for term in terms(" . ".join(texts)):
                self._having.setdefault(term, []).append(number)
            for question in asked:
                self._written_for.setdefault(_topic(question), set()).add(number)

    def answers(self, question: str) -> list[Hit]:
        wanted = terms(question)
        weights = {term: log(1 + len(self._lessons) / len(self._having.get(term, [0]))) for term in wanted}
        shared: dict[int, set[str]] = {}
        for term in wanted:
            for number in self._having.get(term, ()):
                shared.setdefault(number, set()).add(term)
        relevance = {
            number: sum(weights[term] for term in found) / sum(weights.values())
            for number, found in shared.items()
            if word_count(found) >= max(2, min(4, _COVERAGE * word_count(wanted)))
        }
        relevance |= dict.fromkeys(self._written_for.get(_topic(question), ()), 1.0)
        found = [(self._lessons[number], round(share, 2)) for number, share in relevance.items()]
        found.sort(key=lambda pair: (-pair[1], -CONFIDENCES.index(pair[0].confidence), pair[0].id))
        return [Hit(each.id, each.lesson, each.confidence, each.source, share) for each, share in found]


def _question(typed: str) -> str:
    if len(typed) > QUESTION_CHARS:
        raise UsageError(f"The question passes the limit of {QUESTION_CHARS} characters.", "Shorten it.")
    if not words(typed):
        raise UsageError("The question is empty.", "Ask it in a few words.")
    return one_line(scrub(typed))


def _topic(question: str) -> str:
    return fnv1a(" ".join(sorted(terms(question) or words(fold(question)))))
