"""The functions that Python programs call."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen import pipeline, saving
from reportgen.configuration import StrPath, for_comparing, gather
from reportgen.errors import InputError
from reportgen.keywords import naming_keywords
from reportgen.report import Report
from reportgen.settings import Settings, for_rendering
from reportgen.storage.protection import Protected

if TYPE_CHECKING:
    from reportgen.load.models.entrants import Given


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
    elif "input" not in values and not values.get("inputs"):
        raise InputError("There is nothing to evaluate. Pass a path, a data frame, or y_true with y_pred or y_score.")
    chosen = Settings(**values)
    protected = Protected.of([chosen], [config])
    saving.refuse_bad_outputs(chosen, protected)
    return Report(pipeline.assess(chosen, data), chosen, protected=protected)


def _is_a_table(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) or hasattr(data, "columns")


def _given(data: Any, name: object = None) -> "Given":
    from reportgen.load.models.entrants import Given

    called = None if name is None else str(name)
    return Given(os.fspath(data), name=called) if isinstance(data, str | os.PathLike) else Given(None, data, called)


def _tables_of_models(data: Any) -> "list[Given]":
    if isinstance(data, Mapping) and all(map(_is_a_table, data.values())):
        return [_given(table, name) for name, table in data.items()]
    if not isinstance(data, list | tuple) or not any(map(_is_a_table, data)):
        return [] if data is None else [_given(data)]
    if not all(isinstance(table, str | os.PathLike) for table in data):
        raise InputError("Frames have no names. Pass a dictionary, such as {'old': frame, 'new': other}.")
    return list(map(_given, data))


def _arrays_of_models(data: Any, y_true: Any, y_pred: Any, y_score: Any, sample_weight: Any) -> "list[Given]":
    predictions: Any = {} if y_pred is None else y_pred
    scores: Any = {} if y_score is None else y_score
    if not (isinstance(predictions, Mapping) and isinstance(scores, Mapping) and len({*predictions, *scores}) > 1):
        raise InputError("Pass y_pred and y_score as dictionaries by model, such as {'old': array, 'new': other}.")
    return [
        _given(_from_arrays(data, y_true, predictions.get(name), scores.get(name), sample_weight), name)
        for name in {**predictions, **scores}
    ]


@naming_keywords()
def compare(
    data: Any = None,
    *,
    y_true: Any = None,
    y_pred: Mapping[str, Any] | None = None,
    y_score: Mapping[str, Any] | None = None,
    sample_weight: Any = None,
    config: StrPath | None = None,
    **settings: Any,
) -> Report:
    """Ranks several models: a list of paths, a dictionary of paths or frames by name, or one table that holds them all.

    Beside `y_true`, `y_pred` and `y_score` are dictionaries of arrays by name. The rest is as for `evaluate`.
    """
    has_arrays = any(array is not None for array in (y_true, y_pred, y_score, sample_weight))
    given = _arrays_of_models(data, y_true, y_pred, y_score, sample_weight) if has_arrays else _tables_of_models(data)
    if sample_weight is not None:
        settings.setdefault("weight", "sample_weight")
    paths = [one.path for one in given if one.path] if given else None
    chosen = Settings(**for_comparing(gather(settings, config), paths))
    protected = Protected.of([chosen], [config])
    saving.refuse_bad_outputs(chosen, protected)
    return Report(pipeline.assess_models(chosen, given), chosen, protected=protected)


@naming_keywords()
def open_result(path: StrPath, *, config: StrPath | None = None, **settings: Any) -> Report:
    """Opens an earlier result's JSON or PDF. Of the settings, those for outputs and house style apply."""
    chosen = for_rendering(os.fspath(path), gather(settings, config))
    return Report(pipeline.reopen(Path(path), chosen), chosen, protected=Protected.of([chosen], [config]))
