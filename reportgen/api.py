"""The functions that Python programs call."""

import os
from pathlib import Path
from typing import Any

from reportgen import pipeline, saving
from reportgen.configuration import StrPath, gather
from reportgen.errors import InputError
from reportgen.keywords import naming_keywords
from reportgen.report import Report
from reportgen.settings import Settings, for_rendering
from reportgen.storage.protection import Protected


def _from_arrays(data: Any, y_true: Any, y_pred: Any, y_score: Any, sample_weight: Any) -> Any:
    from reportgen.load.sources.frames import Arrays

    if data is not None or y_true is None or (y_pred is None and y_score is None):
        raise InputError("Pass either data, or y_true with y_pred or y_score.")
    return Arrays(y_true, y_pred, y_score, sample_weight)


@naming_keywords()
def evaluate(
    data: Any = None,
    *,
    y_true: Any = None,
    y_pred: Any = None,
    y_score: Any = None,
    sample_weight: Any = None,
    config: StrPath | None = None,
    **settings: Any,
) -> Report:
    """Evaluates a path, a data frame or a confusion matrix, or arrays as scikit-learn takes them.

    Every setting is a keyword, and wins over the TOML file `config`. Bad input raises InputError.
    Nothing is written until `save`.
    """
    if any(array is not None for array in (y_true, y_pred, y_score, sample_weight)):
        data = _from_arrays(data, y_true, y_pred, y_score, sample_weight)
    if sample_weight is not None:
        settings.setdefault("weight", "sample_weight")
    if isinstance(data, str | os.PathLike):
        settings["input"] = os.fspath(data)
        data = None

    values = gather(settings, config)
    if data is not None:
        values.pop("input", None)
    elif "input" not in values:
        raise InputError("There is nothing to evaluate. Pass a path, a data frame, or y_true with y_pred or y_score.")
    chosen = Settings(**values)
    protected = Protected.of([chosen], [config])
    saving.refuse_bad_outputs(chosen, protected)
    return Report(pipeline.assess(chosen, data), chosen, protected=protected)


@naming_keywords()
def open_result(path: StrPath, *, config: StrPath | None = None, **settings: Any) -> Report:
    """Opens an earlier result's JSON or PDF. Of the settings, those for outputs and house style apply."""
    chosen = for_rendering(os.fspath(path), gather(settings, config))
    return Report(pipeline.reopen(Path(path), chosen), chosen, protected=Protected.of([chosen], [config]))
