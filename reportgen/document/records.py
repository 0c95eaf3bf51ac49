"""Each table of the report, whole and unrounded, under the names that the result JSON uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, starmap
from typing import Any

from msgspec.structs import asdict

from reportgen.core.result import Estimate, Evaluation, Metrics

Record = dict[str, Any]


def _by_metric(figures: Mapping[str, Any], **keys: Any) -> Iterator[Record]:
    for metric_id, figure in figures.items():
        yield {**keys, "metric": metric_id, **asdict(figure)}


@lru_cache(maxsize=4096)
def _three_columns(metric_id: str, estimate: Estimate) -> tuple[tuple[str, float | None], ...]:
    """Cached, since among thousands of small classes most figures recur."""
    figures = {"": estimate.value, "_low": estimate.low, "_high": estimate.high}
    return tuple(
        (metric_id + suffix, None if value is None else round(value, 6) + 0.0) for suffix, value in figures.items()
    )


def _side_by_side(estimates: Metrics) -> Record:
    return dict(chain.from_iterable(starmap(_three_columns, estimates.items())))


def _classes(result: Evaluation) -> Iterator[Record]:
    for label, estimates in result.per_class.items():
        record: Record = {"class": label, "name": result.about.names.get(label, label)}
        if result.overall:
            record |= asdict(result.counts[label])
        yield record | _side_by_side(estimates)


def _entities(result: Evaluation) -> Iterator[Record]:
    if result.entities:
        for name, estimates in result.per_entity.items():
            counts = result.entities.counts[name]
            record: Record = {"type": name, "tp": counts.tp, "fn": counts.fn, "fp": counts.fp}
            yield record | asdict(result.entities.mistakes[name]) | _side_by_side(estimates)


def _matrix(result: Evaluation) -> Iterator[Record]:
    for truth, prediction, count in result.matrix.cells:
        yield {"truth": truth, "prediction": prediction, "count": count}


def _calibration(result: Evaluation) -> Iterator[Record]:
    for band in result.scores.calibration if result.scores else []:
        yield {"cases": band.cases, "said": band.said, **asdict(band.happened)}


def _costs(result: Evaluation) -> Iterator[Record]:
    if result.costs:
        yield {"policy": "model", "cost": result.costs.total}
        for label, cost in result.costs.always.items():
            yield {"policy": f"always {label}", "cost": cost}


def _class_changes(result: Evaluation) -> Iterator[Record]:
    if result.comparison:
        for label, changes in result.comparison.per_class.items():
            yield from _by_metric(changes, label=label)


def _slice_changes(result: Evaluation) -> Iterator[Record]:
    if result.comparison:
        for column, groups in result.comparison.slices.items():
            for value, changes in groups.items():
                yield from _by_metric(changes, column=column, group=value)


def _slices(result: Evaluation) -> Iterator[Record]:
    folds = {"fold": result.folds.groups} if result.folds else {}
    for column, groups in (result.slices | folds).items():
        for value, group in groups.items():
            yield from _by_metric(group.metrics, column=column, group=value, cases=group.cases)


def _trend(result: Evaluation) -> Iterator[Record]:
    for release in result.trend:
        yield from _by_metric(release.metrics, version=release.version, date=release.date, verdict=release.verdict)


def _periods(result: Evaluation) -> Iterator[Record]:
    for key, period in result.periods.items():
        record: Record = {"period": key, "cases": period.cases, "judged": period.judged}
        yield record | {"is_complete": period.is_complete} | _side_by_side(period.metrics)


def _examples(result: Evaluation) -> Iterator[Record]:
    for example in result.examples:
        shown = {f"shown {column}": cell for column, cell in example.shown.items()}
        record: Record = {"truth": example.truth, "prediction": example.prediction, "score": example.confidence}
        if example.row is not None:
            record["row"] = example.row
        if result.comparison and result.comparison.broken is not None:
            record["newly_broken"] = example.newly_broken
        yield record | shown


def _move(result: Evaluation) -> Iterator[Record]:
    move = result.watch.move if result.watch else None
    for name, before, after in move.bins if move else ():
        shares: Record = {"reference_share": before, "share": after}
        if isinstance(name, float):
            yield ({"up_to": -name} if result.low_is_positive else {"from": name}) | shares
        else:
            yield ({"answer": name} if name else {}) | shares


def _ranking(result: Evaluation) -> Iterator[Record]:
    for name, model in result.models.items():
        record: Record = {"model": name, "rank": model.rank, "tied_with_best": model.tied_with_best}
        yield record | {"p": model.behind and model.behind.p, "verdict": model.verdict} | _side_by_side(model.metrics)


def records_of(result: Evaluation, table: str) -> list[Record]:
    """For several models, each one's own rows under its name."""
    of_each = [{"model": name, **row} for name, model in result.models.items() for row in TABLES[table](model)]
    return of_each or list(TABLES[table](result))


TABLES: dict[str, Callable[[Evaluation], Iterable[Record]]] = {
    "metrics": lambda result: _by_metric(result.metrics),
    "classes": _classes,
    "entities": _entities,
    "matrix": _matrix,
    "label_pairs": lambda result: map(asdict, result.label_pairs),
    "thresholds": lambda result: map(asdict, result.scores.thresholds if result.scores else []),
    "tenths": lambda result: map(asdict, result.scores.tenths if result.scores else []),
    "calibration": _calibration,
    "automation": lambda result: map(asdict, result.automation.cuts if result.automation else []),
    "costs": _costs,
    "gates": lambda result: map(asdict, result.gates),
    "comparison": lambda result: _by_metric(result.comparison.metrics if result.comparison else {}),
    "class_changes": _class_changes,
    "slice_changes": _slice_changes,
    "slices": _slices,
    "weaknesses": lambda result: map(asdict, result.weak_groups + result.segments),
    "training": lambda result: _by_metric(result.training.gaps if result.training else {}),
    "trend": _trend,
    "periods": _periods,
    "move": _move,
    "examples": _examples,
    "ranking": _ranking,
}
