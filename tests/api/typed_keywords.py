"""Writes reportgen/api/typed.py from the settings, which type checkers cannot read. `make keywords` runs it."""

import datetime
import typing
from pathlib import Path

from reportgen.settings import DECLARED

TARGET = Path(__file__).parents[2] / "reportgen/api/typed.py"
START = '''"""The settings as typed keywords. `make keywords` writes this file from settings.py, so change that one."""

import datetime
import os
from collections.abc import Collection, Mapping
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypedDict

from reportgen.report import Report

Path = str | os.PathLike[str]
Label = str | SupportsFloat
Values = Collection[Any]
"""Names of columns, or an array, Series, frame or dictionary of their values."""
'''
LABELS = ("positive", "background", "positive_from", "held_out", "model_version", "classes", "missing")
OF_THEIR_OWN = {"baseline": "Path | Report", "names": "Path | Values", "costs": "Mapping[Any, Mapping[Any, float]]"}
SCALARS = {bool: "bool", int: "SupportsIndex", float: "SupportsFloat", datetime.date: "datetime.date | str"}


def leaves(kind):
    return {leaf for part in typing.get_args(kind) for leaf in leaves(part)} or {kind}


def one_value(setting):
    if setting.choices:
        return "Literal[" + ", ".join(f'"{choice}"' for choice in setting.choices) + "]"
    if setting.is_path or setting.name in LABELS:
        return "Path" if setting.is_path else "Label"
    return next((name for kind, name in SCALARS.items() if kind in leaves(setting.kind)), "str")


def accepted(setting):
    if setting.name in OF_THEIR_OWN or setting.takes_values:
        return OF_THEIR_OWN.get(setting.name, "str | Values")
    if setting.is_mapping:
        return "Mapping[Any, Any] | str"
    one = one_value(setting)
    if setting.takes_commas:
        return f"str | Collection[{one}]"
    return f"{one} | Collection[{one}]" if setting.is_list else one


def fields(for_rendering):
    chosen = [setting for setting in DECLARED.values() if setting.is_for_rendering == for_rendering]
    return "".join(f"    {setting.name}: {accepted(setting)} | None\n" for setting in chosen)


def source():
    return (
        f"{START}\n\nclass RenderingKeywords(TypedDict, total=False):\n{fields(True)}"
        f"\n\nclass Keywords(RenderingKeywords, total=False):\n{fields(False)}"
    )


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
