"""The functions that Python programs call."""

import inspect
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from msgspec.structs import replace

from reportgen import pipeline, saving
from reportgen.api.typed import Keywords, RenderingKeywords
from reportgen.configuration import StrPath, for_comparing, gather
from reportgen.core.result import Evaluation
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


def _without_report(settings: dict[str, Any]) -> tuple[dict[str, Any], Evaluation | None]:
    """A Report as the baseline, apart from the settings. These then only say that there is one."""
    baseline = settings.get("baseline")
    if isinstance(baseline, Report):
        return settings | {"baseline": "(a Report)"}, baseline.result
    if baseline is not None and not isinstance(baseline, str | os.PathLike):
        raise InputError(
            "baseline= takes a path or a Report. "
            "Pass the last model's answers to these same cases as baseline_prediction= or baseline_score=."
        )
    return settings, None


@naming_keywords()
def evaluate(
    data: Any = None,
    *,
    y_true: Any = None,
    y_pred: Any = None,
    y_score: Any = None,
    sample_weight: Any = None,
    config: StrPath | None = None,
    **keywords: Unpack[Keywords],
) -> Report:
    """Evaluates a path, a data frame or a confusion matrix, or arrays as scikit-learn takes them.

    Every setting is a keyword, and wins over the TOML file `config`. Bad input raises InputError.
    Nothing is written until `save`.
    """
    from reportgen.api.columns import with_columns

    settings, baseline = _without_report(dict(keywords))
    if any(array is not None for array in (y_true, y_pred, y_score, sample_weight)):
        data = _from_arrays(data, y_true, y_pred, y_score, sample_weight)
    if sample_weight is not None:
        settings.setdefault("weight", "sample_weight")
    data, settings = with_columns(data, settings)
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
    return Report(pipeline.assess(chosen, data, baseline=baseline), chosen, protected=protected)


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
    **keywords: Unpack[Keywords],
) -> Report:
    """Ranks several models: a list of paths, a dictionary of paths or frames by name, or one table that holds them all.

    Beside `y_true`, `y_pred` and `y_score` are dictionaries of arrays by name. The rest is as for `evaluate`.
    """
    from reportgen.api.columns import with_columns

    has_arrays = any(array is not None for array in (y_true, y_pred, y_score, sample_weight))
    given = _arrays_of_models(data, y_true, y_pred, y_score, sample_weight) if has_arrays else _tables_of_models(data)
    widened = [with_columns(one.data, dict(keywords)) for one in given]
    given = [replace(one, data=table) for one, (table, _) in zip(given, widened, strict=True)]
    settings = widened[0][1] if widened else dict(keywords)
    if sample_weight is not None:
        settings.setdefault("weight", "sample_weight")
    paths = [one.path for one in given if one.path] if given else None
    chosen = Settings(**for_comparing(gather(settings, config), paths))
    protected = Protected.of([chosen], [config])
    saving.refuse_bad_outputs(chosen, protected)
    return Report(pipeline.assess_models(chosen, given), chosen, protected=protected)


@naming_keywords()
def open_result(path: StrPath, *, config: StrPath | None = None, **settings: Unpack[RenderingKeywords]) -> Report:
    """Opens an earlier result's JSON or PDF. Of the settings, those for outputs and house style apply."""
    chosen = for_rendering(os.fspath(path), gather(settings, config))
    return Report(pipeline.reopen(Path(path), chosen), chosen, protected=Protected.of([chosen], [config]))


def _list_keywords(function: Callable[..., Report], keywords: type) -> None:
    """A notebook completes from the signature, and does not look into a TypedDict."""
    signature = inspect.signature(function)
    *named, _ = signature.parameters.values()
    more = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in keywords.__annotations__]
    function.__signature__ = signature.replace(parameters=named + more)  # type: ignore[attr-defined]


_list_keywords(evaluate, Keywords)
_list_keywords(compare, Keywords)
_list_keywords(open_result, RenderingKeywords)
