"""Asking the lessons a question, and keeping track of the questions that they cannot answer."""

from contextlib import closing
from math import log

from msgspec import Struct

from hotstove.base.errors import UsageError
from hotstove.base.fnv import fnv1a
from hotstove.base.redact import scrub
from hotstove.base.text import fold, one_line, words
from hotstove.core import editing, repository
from hotstove.core.lesson import CONFIDENCES, Evidence, Lesson, Trigger
from hotstove.core.search import TextIndex
from hotstove.core.similarity import key_words, terms, word_count
from hotstove.core.storage.store import Store

QUESTION_CHARS = 500
MAX_GAPS = 500
_ASKED = "asked: "  # Evidence that names the question which a lesson was written to answer.
_COVERAGE = 0.3  # Of a question's terms. Two words of a long question are likely to be chance.


class ProbeHit(Struct):
    id: str
    lesson: str
    confidence: str
    source: str
    relevance: float  # The share of the question that it covers, with rare words counting for more.


class Gap(Struct):
    question: str
    asked: int
    last_asked: float


def probe(
    store: Store, question: str, now: float, limit: int = 10, record_gap: bool = True
) -> list[ProbeHit]:
    """Best first. A miss is recorded as a gap."""
    question = _question(question)
    with closing(_Answers(repository.all_lessons(store))) as answers:
        hits = answers.to(question)[:limit]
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
    with closing(_Answers(repository.all_lessons(store) if recorded else [])) as answers:
        return [gap for gap in recorded if not answers.to(gap.question)]


def answer(
    store: Store, question: str, text: str, trigger: Trigger, evidence: list[Evidence], now: float
) -> tuple[Lesson, editing.AddResult]:
    """Store the answer as a lesson, and close the question's gap."""
    question = _question(question)
    evidence = [*evidence, Evidence("text", _ASKED + question)]
    stored = editing.add(store, editing.new_lesson(text, trigger, evidence=evidence, source="probe"), now)
    store.history.write("DELETE FROM gaps WHERE topic = ?", _topic(question))
    return stored


class _Answers:
    def __init__(self, lessons: list[Lesson]) -> None:
        self._lessons = lessons
        self._index = TextIndex(map(_all_text, lessons))
        self._written_for: dict[str, set[int]] = {}
        for number, lesson in enumerate(lessons):
            for question in _questions(lesson):
                self._written_for.setdefault(_topic(question), set()).add(number)

    def to(self, question: str) -> list[ProbeHit]:
        wanted = {min(terms(word)): word for word in key_words(question)}  # One word for each stem.
        having = {word: self._index.matching([_phrase(word)]) for word in wanted.values()}
        weights = {word: log(1 + len(self._lessons) / max(len(found), 1)) for word, found in having.items()}
        shared: dict[int, set[str]] = {}
        for word, found in having.items():
            for number, _ in found:
                shared.setdefault(number, set()).add(word)
        enough = max(2, min(4, _COVERAGE * word_count(set(having))))
        relevance = {
            number: sum(weights[word] for word in found) / sum(weights.values())
            for number, found in shared.items()
            if word_count(found) >= enough
        }
        relevance |= dict.fromkeys(self._written_for.get(_topic(question), ()), 1.0)
        answers = [(self._lessons[number], round(share, 2)) for number, share in relevance.items()]
        answers.sort(key=lambda pair: (-pair[1], -CONFIDENCES.index(pair[0].confidence), pair[0].id))
        return [ProbeHit(each.id, each.text, each.confidence, each.source, share) for each, share in answers]

    def close(self) -> None:
        self._index.close()


def _questions(lesson: Lesson) -> list[str]:
    return [each.ref.removeprefix(_ASKED) for each in lesson.evidence if each.ref.startswith(_ASKED)]


def _all_text(lesson: Lesson) -> str:
    match, labels = lesson.trigger.match, [tag for tag in lesson.tags if ":" not in tag]
    return " ".join(
        [lesson.text, lesson.failure, *_questions(lesson), *labels, *match.terms, *match.commands]
    )


def _phrase(word: str) -> str:
    """The index holds each letter of a script without spaces as a word."""
    return f'"{" ".join(words(word))}"'


def _question(typed: str) -> str:
    if len(typed) > QUESTION_CHARS:
        raise UsageError(f"The question passes the limit of {QUESTION_CHARS} characters.", "Shorten it.")
    if not words(typed):
        raise UsageError("The question is empty.", "Ask it in a few words.")
    return one_line(scrub(typed))


def _topic(question: str) -> str:
    return fnv1a(" ".join(sorted(terms(question) or words(fold(question)))))
