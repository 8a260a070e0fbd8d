"""What a rule asks for and what it rules out, so that two wordings can be compared."""

import re
from functools import lru_cache

from msgspec import Struct

from hotstove.base.text import fold
from hotstove.core.similarity import terms
from hotstove.features.corrections.language import Language, has, likely, without
from hotstove.features.corrections.programs import ALTERNATIVES

_GAP = " a "  # A word that is no term. Letters on its two sides do not make a pair.
_GROUPS = [terms(group) for group in ALTERNATIVES]
_FLAG = r"(?<![\w-])--?[A-Za-z][\w-]*"
# In "port 5432 is taken" the number is a name. Another number makes another fact, not a newer value.
_NUMBERED_SUBJECT = r"(?:\w{1,3} )?(?:\S+ )?(\d+) \S+ \S"


class Stance(Struct, frozen=True):
    wanted: frozenset[str] = frozenset()
    unwanted: frozenset[str] = frozenset()
    condition: frozenset[str] = frozenset()
    for_some_paths: bool = False

    def covers(self, other: "Stance") -> bool:
        """Whether it says all that the other does, as "pnpm, not npm" does of "never npm"."""
        halves = ((self.wanted, other.wanted), (self.unwanted, other.unwanted))
        alike = all(ours == theirs or not theirs for ours, theirs in halves)
        return alike and self.condition == other.condition and bool(other.wanted or other.unwanted)

    def repeats(self, other: "Stance") -> bool:
        return self.covers(other) or other.covers(self)

    def overrules(self, older: "Stance") -> bool:
        """Whether both cannot be followed. A narrower rule is an exception, and overrules nothing."""
        if self.wanted and self.wanted == older.wanted and _alternatives(self.condition, older.condition):
            return True  # "Answer in German", after "answer in English".
        if not self.condition <= older.condition:
            return False
        if _reverses(self, older) or _reverses(older, self):
            return True
        # "Use yarn in docs/" stays an exception to a later "always use pnpm".
        is_exception = older.for_some_paths and self.condition != older.condition
        is_spared = is_exception and self.unwanted.isdisjoint(older.wanted)
        return _alternatives(self.wanted, older.wanted) and not is_spared

    def completes(self, other: "Stance") -> bool:
        """As "use pnpm" does "never use npm"."""
        return _alternatives(self.wanted, other.unwanted) or _alternatives(self.unwanted, other.wanted)


def may_compare(text: str, other: str) -> bool:
    """A quick test, which most pairs fail: whether the two may be on one subject."""
    return text == other or not _subjects(text).isdisjoint(terms(other))


@lru_cache(maxsize=16)
def _subjects(text: str) -> set[str]:
    own = terms(text)
    return own.union(*[group for group in _GROUPS if not group.isdisjoint(own)])


@lru_cache(maxsize=1024)
def stance_of(text: str) -> Stance:
    language, halves = likely(text)[0], parts(text)
    wanted, unwanted, condition = (_terms(part, language) for part in halves)
    if (subject := re.match(_NUMBERED_SUBJECT, text)) and not has(language.order, text):
        wanted = wanted - {subject[1]} | {"#" + subject[1]}
    # What both halves name is their topic: "redirect to /dev/null, do not redirect to nul".
    return Stance(wanted, unwanted - wanted or unwanted, condition, has(r"/|\.\w", halves[2]))


def parts(text: str) -> tuple[str, str, str]:
    """The words for what is wanted, for what is not, and for where that holds."""
    language = likely(text)[0]
    rule = without(language.reason, text, "")
    conditions = re.findall(language.condition, rule, re.IGNORECASE)
    rule = without(language.condition, rule, ", ")
    unwanted = re.findall(language.unwanted, rule, re.IGNORECASE)
    return without(language.unwanted, rule, ", "), ", ".join(unwanted), ", ".join(conditions)


def _terms(text: str, language: Language) -> frozenset[str]:
    flags, rest, fillers = re.findall(_FLAG, text), fold(without(_FLAG, text)), fold(language.fillers).split()
    if language.script:
        rest = without("|".join([*fillers, "[ぁ-ゟ，,。、]"]), rest, _GAP)
    else:
        rest = " ".join(word for word in re.split(r"[\W_]+", rest) if word not in fillers)
    return frozenset({*flags, *terms(rest)})


def _reverses(one: Stance, other: Stance) -> bool:
    if one.wanted and one.wanted == other.unwanted:
        return True
    swapped = one.unwanted <= other.wanted and other.unwanted <= one.wanted
    return swapped and bool(one.unwanted and other.unwanted)


def _alternatives(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Whether they differ only in a number, or in the choice among tools for one job."""
    if ours <= theirs or theirs <= ours:
        return False
    differing = ours ^ theirs
    if all(term.isdecimal() for term in differing):
        return bool(ours & theirs)
    return any(differing <= group for group in _GROUPS)
