"""Each table of the report, whole, as CSV."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import asdict

from reportgen.core.result import Evaluation

Row = dict[str, Any]
_FORMULA_STARTS = tuple("=+-@\t\r\n")


def _cell(value: Any) -> Any:
    """A spreadsheet would run a label such as =1+1, unless an apostrophe comes first."""
    if isinstance(value, str):
        is_formula = value.lstrip(" ").startswith(_FORMULA_STARTS) and not re.fullmatch(r"-[\d.]+", value)
        return f"'{value}" if is_formula else value
    if isinstance(value, dict):
        return _cell([f"{key} = {part}" for key, part in value.items()])
    return _cell("; ".join(value)) if isinstance(value, list) else value


def as_csv(rows: list[Row]) -> bytes:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel takes UTF-8 for its local encoding.


def _by_metric(figures: Mapping[str, Any], **keys: Any) -> Iterator[Row]:
    return ({**keys, "metric": metric, **asdict(figure)} for metric, figure in figures.items())


def _classes(result: Evaluation) -> Iterator[Row]:
    for label, metrics in result.per_class.items():
        counts = asdict(result.counts[label]) if result.overall else {}
        ends = {
            f"{metric}{suffix}": None if value is None else round(value, 6)
            for metric, e in metrics.items()
            for suffix, value in (("", e.value), ("_low", e.low), ("_high", e.high))
        }
        yield {"class": label, "name": result.about.names.get(label, label), **counts, **ends}


def tables(result: Evaluation) -> dict[str, Iterable[Row]]:
    """Rows are made only when a table is read."""
    scores, comparison = result.scores, result.comparison
    groups = result.slices | ({"fold": result.folds.groups} if result.folds else {})
    return {
        "metrics": _by_metric(result.metrics),
        "classes": _classes(result),
        "matrix": ({"truth": truth, "prediction": said, "count": count} for truth, said, count in result.matrix.cells),
        "label_pairs": map(asdict, result.label_pairs),
        "thresholds": map(asdict, scores.thresholds if scores else []),
        "calibration": (
            {"cases": b.cases, "said": b.said, **asdict(b.happened)} for b in (scores.calibration if scores else [])
        ),
        "costs": (
            {"policy": policy, "cost": cost}
            for costs in filter(None, [result.costs])
            for policy, cost in {
                "model": costs.total,
                **{f"always {label}": c for label, c in costs.always.items()},
            }.items()
        ),
        "gates": map(asdict, result.gates),
        "comparison": _by_metric(comparison.metrics if comparison else {}),
        "class_changes": (
            row
            for label, own in (comparison.per_class if comparison else {}).items()
            for row in _by_metric(own, label=label)
        ),
        "slice_changes": (
            row
            for column, values in (comparison.slices if comparison else {}).items()
            for value, own in values.items()
            for row in _by_metric(own, column=column, group=value)
        ),
        "slices": (
            row
            for column, values in groups.items()
            for value, group in values.items()
            for row in _by_metric(group.metrics, column=column, group=value, cases=group.cases)
        ),
        "weaknesses": map(asdict, result.weak_groups + result.segments),
        "training": _by_metric(result.training.gaps if result.training else {}),
        "trend": (row for one in result.trend for row in _by_metric(one.metrics, version=one.version, date=one.date)),
        "examples": (
            {"truth": one.truth, "prediction": one.prediction, "score": one.confidence}
            | {f"shown {column}": cell for column, cell in one.shown.items()}
            for one in result.examples
        ),
    }


def csv_files(result: Evaluation, only: Iterable[str] | None = None) -> dict[str, bytes]:
    every = tables(result)
    return {f"{name}.csv": as_csv(rows) for name in (every if only is None else only) if (rows := list(every[name]))}


def attached(result: Evaluation, sections: Collection[str]) -> dict[str, bytes]:
    """The tables of these sections that are too long to print whole."""
    has_many_groups = sum(map(len, result.slices.values())) > 20 or (
        len(result.slices) > 1 and max(map(len, result.slices.values())) * len(result.slices) > 36
    )
    is_attached = {
        "classes": "classes" in sections and len(result.classes) > 20,
        "matrix": "matrix" in sections and len(result.classes) > 20,
        "slices": "weaknesses" in sections and has_many_groups,
        "examples": "weaknesses" in sections and len(result.examples) > 12,
    }
    return csv_files(result, [name for name, wanted in is_attached.items() if wanted])
