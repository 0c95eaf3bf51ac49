"""Dates as people write them. The time of day has been cut off already."""

import datetime
import re
from collections.abc import Collection, Sequence

from reportgen.errors import InputError, quoted
from reportgen.load.texts import clean, is_missing

_ISO = re.compile(r"\d{4}-\d{2}-\d{2}")
_YEAR_LAST = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{2}|\d{4})")
_YEAR_AND_MONTH = re.compile(
    r"(?P<year>\d{4})[-/.M]?(?P<month>\d{2})|(?P<early_month>\d{1,2})[-/.](?P<late_year>\d{4})"
)
_QUARTER = re.compile(r"(?i)(\d{4})[- ]?Q([1-4])|Q([1-4])[-/ ]?(\d{4})")
_WEEK = re.compile(r"(\d{4})-?W(\d{2})")
_UNIX = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
_UNSAID = datetime.datetime(4, 1, 1)
"""Fills in what a text leaves out, so that a missing year shows. It is a leap year."""
YEARS = range(1900, 2200)
SPREADSHEET_DAYS, SPREADSHEET_START = range(36_526, 54_789), datetime.date(1899, 12, 30)
"""The numbers that a spreadsheet keeps for the years 2000 to 2049."""
REMEDY = "Correct it or, if it stands for no date, give it as it is written with --missing."


def _order(texts: Sequence[str], column: str, told: str | None) -> str | None:
    """Of day and month, where the year comes last. One date that can be read only one way settles all."""
    pairs = {text: (int(match[1]), int(match[3])) for text in texts if (match := _YEAR_LAST.fullmatch(text))}
    if told or not pairs:
        return told
    if any(first > 12 for first, _ in pairs.values()):
        return "dmy"
    swappable = [text for text, (first, second) in pairs.items() if first != second]
    if not swappable or any(second > 12 for _, second in pairs.values()):
        return "mdy"
    raise InputError(
        f"In {quoted(column)}, day and month could be swapped, as in {quoted(swappable[0])}. "
        "If the day comes first, add --date-order dmy; if the month does, add --date-order mdy."
    )


def _parsed(text: str, order: str | None) -> datetime.date:
    if _ISO.fullmatch(text):
        return datetime.date.fromisoformat(text)
    if match := _UNIX.fullmatch(text):
        return datetime.date(1970, 1, 1) + datetime.timedelta(seconds=int(match[1]))
    if match := _YEAR_AND_MONTH.fullmatch(text):
        return datetime.date(int(match["year"] or match["late_year"]), int(match["month"] or match["early_month"]), 1)
    if match := _QUARTER.fullmatch(text):
        return datetime.date(int(match[1] or match[4]), 3 * int(match[2] or match[3]) - 2, 1)
    if match := _WEEK.fullmatch(text):
        return datetime.date.fromisocalendar(int(match[1]), int(match[2]), 1)
    if match := _YEAR_LAST.fullmatch(text):
        day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
        year = "%Y" if len(match[4]) == 4 else "%y"
        return datetime.datetime.strptime(f"{match[4]} {month} {day}", f"{year} %m %d").date()
    return _parsed_otherwise(text)


def _parsed_otherwise(text: str) -> datetime.date:
    if re.fullmatch(r"\d{5}(\.\d+)?", text) and int(text[:5]) in SPREADSHEET_DAYS:
        return SPREADSHEET_START + datetime.timedelta(int(text[:5]))
    if re.fullmatch(r"[A-Za-z]{3}-\d{2}", text):  # A month, as a spreadsheet shows it.
        text = f"{text[:3]} 20{text[4:]}"
    if re.fullmatch(r"[\d.]{1,7}", text):
        raise ValueError  # A year, or a number that counts something.
    from dateutil import parser

    moment: datetime.datetime = parser.parse(text, default=_UNSAID, ignoretz=True)
    return moment.date()


def dates_of(
    texts: Sequence[str], column: str, told_order: str | None, absent: Collection[str]
) -> list[datetime.date | None]:
    """None for a blank."""
    tidy = ["" if is_missing(text) or text in ("NaT", *absent) else clean(text) for text in texts]
    order = _order(tidy, column, told_order)

    def date(text: str) -> datetime.date:
        try:
            found = _parsed(text, order)
        except (ValueError, OverflowError):
            found = _UNSAID
        if found.year not in YEARS:
            like = {"dmy": "15/04/2026 or ", "mdy": "04/15/2026 or "}.get(order or "", "")
            raise InputError(
                f"{quoted(text)} in {quoted(column)} (--time) is no date such as {like}2026-04-15. {REMEDY}"
            )
        return found

    return [date(text) if text else None for text in tidy]
