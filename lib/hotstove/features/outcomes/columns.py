"""The columns that the tables of roles and of skills share."""

from hotstove.features.outcomes.rates import Rate

HEADERS = ("Runs", "Success", "Unknown", "Escalated", "Last 30 days", "Trend")


def cells(rate: Rate) -> tuple[object, ...]:
    trend = f"{rate.trend} from {_percent(rate.previous_rate)}" if rate.trend else "-"
    overall = (
        f"{_percent(rate.success_rate)} of {rate.successes + rate.failures}"
        if rate.runs > rate.unknown
        else "-"
    )
    return rate.runs, overall, rate.unknown, rate.escalated, _percent(rate.recent_rate), trend


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
