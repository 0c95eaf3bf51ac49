"""Periods: where each starts, and its key in the result."""

import datetime

from reportgen.settings import PeriodLength


def start_of(day: datetime.date, length: PeriodLength) -> datetime.date:
    """Weeks start on Monday."""
    if length == "day":
        return day
    if length == "week":
        return day - datetime.timedelta(day.weekday())
    months = 3 if length == "quarter" else 1
    return day.replace(month=day.month - (day.month - 1) % months, day=1)


def key_of(start: datetime.date, length: PeriodLength) -> str:
    if length == "quarter":
        return f"{start.year}-Q{(start.month + 2) // 3}"
    return start.strftime({"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}[length])
