"""Whole tables as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from reportgen.core.result import Evaluation
from reportgen.document.records import TABLES, Record, records_of

ENCODING = "utf-8-sig"
"""Without the mark, Excel takes UTF-8 for its local encoding."""
_FORMULA_STARTS = tuple("=+-@\t\r\n")
_NUMBERS = {float, int}


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        value = [f"{key} = {part}" for key, part in value.items()]
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    return defused(value) if isinstance(value, str) else value


def defused(text: str) -> str:
    """A spreadsheet would run a label such as =1+1, unless an apostrophe comes first."""
    is_formula = text.lstrip(" ").startswith(_FORMULA_STARTS) and not re.fullmatch(r"-[\d.]+", text)
    return f"'{text}" if is_formula else text


def _as_csv(records: list[Record]) -> bytes:
    columns = list(dict.fromkeys(chain.from_iterable(records)))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    rows = (map(record.get, columns) for record in records)
    writer.writerows([value if type(value) in _NUMBERS else _cell(value) for value in row] for row in rows)
    return text.getvalue().encode(ENCODING)


def csv_files(result: Evaluation, names: Iterable[str] = TABLES) -> dict[str, bytes]:
    """Those of these tables that have any rows."""
    tables = {name: records_of(result, name) for name in names}
    return {f"{name}.csv": _as_csv(records) for name, records in tables.items() if records}
