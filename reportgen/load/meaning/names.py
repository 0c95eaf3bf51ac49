"""Display names for classes."""

import csv
import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, listed
from reportgen.load.texts import clean
from reportgen.settings import Settings


def _parsed(name: str, content: bytes, classes: list[str]) -> Any:
    text = content.decode("utf-8-sig")
    suffix = Path(name).suffix.lower()
    if suffix == ".toml":
        return tomllib.loads(text)
    if suffix == ".json":
        given = json.loads(text)
        return given.get("id2label", given) if isinstance(given, dict) else list(given)
    return _table_or_lines(text, classes)


def _table_or_lines(text: str, classes: list[str]) -> dict[str, str] | list[str]:
    lines = text.strip().splitlines()
    rows = list(csv.reader(lines, delimiter="\t" if "\t" in text else ",", skipinitialspace=True))
    is_table = any(len(row) > 1 and clean(row[0]) in classes for row in rows[:1000])
    return {row[0]: row[1] for row in rows if len(row) > 1} if is_table else lines


def _in_order(names: list[str], classes: list[str], told_order: Sequence[str]) -> dict[str, str] | list[str]:
    """As scikit-learn's target_names: in the order of the sorted labels, unless the labels are places in the list."""
    if not told_order and set(classes) <= set(map(str, range(len(names)))):
        return names
    by_value = float if all(re.fullmatch(r"-?\d+(\.\d+)?", label) for label in classes) else str
    order = told_order or sorted(classes, key=by_value)
    if len(order) != len(names):
        raise InputError(f"--names has {len(names)} names for {len(order)} classes, which are {listed(order)}.")
    return dict(zip(order, names, strict=True))


def display_names(settings: Settings, content: bytes, classes: list[str]) -> dict[str, str]:
    """From a table of label and name, a JSON or TOML mapping, or a list whose i-th entry names class i.

    Where the setting is a path, `content` is what that file holds.
    """
    names = settings.names
    if isinstance(names, list):
        names = _in_order(names, classes, settings.classes)
    try:
        given = _parsed(names, content, classes) if isinstance(names, str) else names or {}
    except (ValueError, TypeError, csv.Error) as error:
        raise InputError(f"Cannot read the names in {names}: {error}.") from None
    pairs = given.items() if isinstance(given, dict) else enumerate(given)
    by_label = {clean(str(label)): str(name).strip() for label, name in pairs}
    shown = {label: by_label[label] for label in classes if by_label.get(label)}
    if by_label and not shown:
        raise InputError(f"--names gives a name to none of the classes, which are {listed(classes)}.")
    return shown
