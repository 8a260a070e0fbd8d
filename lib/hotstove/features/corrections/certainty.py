"""Which corrections are one rule, and which are certain enough to hold without review."""

from msgspec.structs import replace

from hotstove.core import tables
from hotstove.core.finding import Finding, pattern_id
from hotstove.core.lesson import ALWAYS
from hotstove.core.storage.store import Store
from hotstove.features.corrections.detect_correction import NAME
from hotstove.features.corrections.instructions import CERTAIN
from hotstove.features.corrections.named import trigger_and_tags
from hotstove.features.corrections.settings import RuleSettings
from hotstove.features.corrections.stance import may_compare, stance_of

_COMPARED = 500


def with_history(store: Store, found: list[Finding]) -> list[Finding]:
    """These new findings, stored again with what the earlier ones add."""
    ids = {(each.id, each.session) for each in found}
    known = [each for each in tables.findings_of(store, NAME) if (each.id, each.session) not in ids]
    known = known[-_COMPARED:]
    for finding in found:
        related = [each for each in known if may_compare(finding.lesson, each.lesson)]
        stance = stance_of(finding.lesson)
        same = [each for each in related if stance.repeats(stance_of(each.lesson))]
        weighed = replace(finding, key=same[0].key) if same else finding
        if store.config[RuleSettings].auto_apply and _is_certain(finding, same):
            trigger, tags = trigger_and_tags(finding.lesson)
            weighed = replace(weighed, certain=True, score=CERTAIN, trigger=trigger, tags=[ALWAYS, *tags])
            tables.mark_patterns(store, _outdated(weighed, related), "kept")
        known.append(weighed)
    tables.add_findings(store, known[-len(found) :])
    return known[-len(found) :]


def _is_certain(finding: Finding, same: list[Finding]) -> bool:
    """What a script sent never counts, however often it does."""
    if not finding.detail["by_hand"]:
        return False
    typed = [each for each in (finding, *same) if each.detail.get("by_hand") and each.detail.get("general")]
    return finding.detail["marked"] or (finding in typed and len({each.session for each in typed}) > 1)


def _outdated(rule: Finding, others: list[Finding]) -> list[str]:
    """The patterns that are not worth offering any more, since this rule came later and says otherwise."""
    stance = stance_of(rule.lesson)
    return [
        pattern_id(each)
        for each in others
        if each.time < rule.time and each.key != rule.key and stance.overrules(stance_of(each.lesson))
    ]
