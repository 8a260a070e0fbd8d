"""Whether two lessons still contradict each other after one was reworded."""

from hotstove.core.lesson import Lesson
from hotstove.features.memory.statements import Statement


def on_rivals(one: Lesson, other: Lesson) -> bool:
    """By their words alone. The next consolidation asks the local model."""
    first, second = Statement(one.id, one.text), Statement(other.id, other.text)
    return first.denies(second) or first.reverses(second)
