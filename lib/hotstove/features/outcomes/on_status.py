"""Success rates by role, and calls to tools that do not exist."""

from hotstove.base.text import clip, counted
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import misses, rates
from hotstove.reports.parts import ReportPart, StatusRow

ORDER = 30
_ARROWS = {"up": " ↑", "down": " ↓"}


def on_status(store: Store, now: float, profile: str | None) -> ReportPart:
    roles, notice = rates.by_role(store, now, profile), misses.notice(store, now)
    return ReportPart(
        fields={"outcomes": roles},
        rows=[StatusRow("Outcomes", [_line(role) for role in roles], "role")],
        notices=[notice] if notice else [],
        has_data=bool(roles),
    )


def _line(role: rates.RoleRate) -> str:
    rate = "success unknown" if role.success_rate is None else f"{role.success_rate:.0%} success"
    if 0 < role.unknown < role.runs:  # A rate of a few runs must not pass for that of all.
        rate = f"{role.successes} passed, {role.failures} failed, {role.unknown} unknown"
    return f"{clip(role.role, 24)}: {counted(role.runs, 'run')}, {rate}{_ARROWS.get(role.trend or '', '')}"
