"""`reportgen init`: a commented settings file from the columns found."""

import json
import os
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from reportgen.errors import InputError
from reportgen.load.reader import read
from reportgen.load.sources.opening import opened
from reportgen.render.environment import environment
from reportgen.settings import DECLARED, Settings
from reportgen.storage import outputs


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def write_settings(settings: Settings, target: Path) -> str | None:
    """Returns what must still be settled before a report can be made, if anything."""
    if target.exists():
        raise InputError(f"{target} exists. Remove it, or choose another name with -o.")
    found: dict[str, Any] = {}
    problem, classes, guess = None, [], None
    # An old export shows the columns as well as a fresh one.
    with opened(None, replace(settings, max_age=None)) as source:
        try:
            judged = read(source, settings).judged
        except InputError as error:
            problem = str(error)
        else:
            classes, notes = judged.cases.classes, {note.id: note.facts for note in judged.notes}
            columns = notes.get("columns", {})
            found = {role: names[0] for role, names in columns.items() if role != "score" and len(names) == 1}
            # Naming a lone score would vouch for its direction, so that is left to be inferred again.
            found |= {"score": columns["score"]} if 1 < len(columns.get("score", [])) <= 50 else {}
            found |= {"positive": notes["positive"]["label"]} if "positive" in notes else {}
            guess = notes.get("positive_assumed", {}).get("label")
    for name, value in asdict(settings).items():
        if value != DECLARED[name].default and name != "output":
            found[name] = os.path.relpath(value, target.parent) if DECLARED[name].is_path and value != "-" else value
    context = {"found": found, "problem": problem, "columns": list(source.sample), "classes": classes, "guess": guess}
    text = environment().get_template("reportgen.toml").render(context, declared=DECLARED, toml=_toml)
    outputs.write_all({target: text.encode()})
    return problem
