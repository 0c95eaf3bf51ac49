"""Lengths of time as people write them, such as 1 day 6 hours."""

import re
from datetime import timedelta

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_PART = re.compile(rf"(\d+(?:\.\d+)?) ({'|'.join(_UNITS)})s? ?")


def _counted(amount: float, unit: str) -> str:
    number = f"{amount:f}".rstrip("0").rstrip(".")
    return f"{number} {unit}" if amount == 1 else f"{number} {unit}s"


def duration_name(duration: timedelta) -> str:
    length = abs(duration)
    minutes, seconds = divmod(length.seconds, 60)
    amounts = (length.days, *divmod(minutes, 60), seconds + length.microseconds / 1e6)
    name = " ".join(_counted(amount, unit) for amount, unit in zip(amounts, _UNITS, strict=True) if amount)
    return f"-{name}" if duration < timedelta() else name or "0 seconds"


def duration_seconds(name: str) -> float | None:
    """None for any text that names no duration."""
    if not name or _PART.sub("", name.removeprefix("-")):
        return None
    seconds = sum(float(amount) * _UNITS[unit] for amount, unit in _PART.findall(name))
    return -seconds if name.startswith("-") else seconds
