"""Display names for classes."""

import csv
import json
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, listed
from reportgen.load.vocabulary import clean
from reportgen.settings import read_toml


def display_names(names: str | dict[str, str] | None, classes: list[str]) -> dict[str, str]:
    """From a table of label and name, a JSON or TOML mapping, or a list whose i-th entry names class i."""
    given: Any = names or {}
    if isinstance(names, str):
        path = Path(names)
        try:
            text = path.read_text(encoding="utf-8-sig")
            if path.suffix.lower() == ".toml":
                given = read_toml(path)
            elif path.suffix.lower() == ".json":
                given = json.loads(text)
                given = given.get("id2label", given) if isinstance(given, dict) else list(given)
            else:
                lines = text.strip().splitlines()
                rows = list(csv.reader(lines, delimiter="\t" if "\t" in text else ",", skipinitialspace=True))
                is_table = any(len(row) > 1 and clean(row[0]) in classes for row in rows[:1000])
                given = {row[0]: row[1] for row in rows if len(row) > 1} if is_table else lines
        except (OSError, ValueError, TypeError, csv.Error) as error:
            raise InputError(f"Cannot read the names in {names}: {getattr(error, 'strerror', error)}.") from None
    pairs = given.items() if isinstance(given, dict) else enumerate(given)
    found = {clean(str(label)): str(name).strip() for label, name in pairs}
    shown = {label: found[label] for label in classes if found.get(label)}
    if found and not shown:
        raise InputError(f"--names gives a name to none of the classes, which are {listed(classes)}.")
    return shown
