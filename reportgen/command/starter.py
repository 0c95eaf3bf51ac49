"""`reportgen init`: a commented settings file from the columns found."""

import json
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from reportgen.errors import InputError
from reportgen.load.survey import Survey, survey_input
from reportgen.render.templating.environment import environment
from reportgen.settings import DECLARED, Settings
from reportgen.storage import outputs
from reportgen.storage.system import relative

MOST_SCORE_COLUMNS = 50
MOST_NAMED_CLASSES = 20


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def _inferred_settings(survey: Survey) -> dict[str, Any]:
    inferred: dict[str, Any] = {
        role: columns[0] for role, columns in survey.columns_by_role.items() if role != "score" and len(columns) == 1
    }
    scores = survey.columns_by_role.get("score", [])
    # Naming a lone score would vouch for its direction, so that is left to be inferred again.
    if 1 < len(scores) <= MOST_SCORE_COLUMNS:
        inferred["score"] = scores
    if survey.inferred_positive:
        inferred["positive"] = survey.inferred_positive
    return inferred


def _given_settings(settings: Settings, folder: Path) -> dict[str, Any]:
    """Those that differ from their defaults, with paths as seen from `folder`."""
    given = {}
    for name, value in asdict(settings).items():
        if value != DECLARED[name].default and name != "output":
            is_file = DECLARED[name].is_path and isinstance(value, str) and value != "-"
            given[name] = relative(value, folder) if is_file else value
    return given


def write_settings(settings: Settings, target: Path) -> str | None:
    """Returns what must still be settled before a report can be made, if anything."""
    if target.exists():
        raise InputError(f"{target} exists. Remove it, or choose another name with -o.")
    survey = survey_input(settings)
    context = {
        "found": _inferred_settings(survey) | _given_settings(settings, target.parent),
        "problem": survey.problem,
        "columns": survey.columns,
        "classes": survey.classes,
        "names": dict.fromkeys(survey.classes[:MOST_NAMED_CLASSES] or ["CLASS"], ""),
        "guess": survey.assumed_positive,
    }
    text = environment().get_template("reportgen.toml").render(context, declared=DECLARED, toml=_toml)
    outputs.write_all({target: text.encode()})
    return survey.problem
