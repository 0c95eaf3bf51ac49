"""This release against the last: overall, by class and by slice, and what was traded."""

from collections.abc import Collection

import numpy as np

from reportgen.core.cases import Baseline, Cases, Pair
from reportgen.core.changes import (
    SIGNIFICANT_AMONG_MANY,
    class_changes,
    corrected,
    fixed_and_broken,
    label_changes,
    score_changes,
    unpaired,
)
from reportgen.core.intervals import Draws
from reportgen.core.measure import GROUP_EFFORT, groups, measure
from reportgen.core.metrics import Metric, Share, needs_scores
from reportgen.core.ranking import Ranking
from reportgen.core.result import Change, Comparison, Evaluation, Measured, Metrics, Slices, Trade
from reportgen.core.table import Table, amount
from reportgen.errors import InputError

Changes = dict[str, Change]


def unpaired_changes(new: Metrics, old: Metrics, wanted: Collection[str]) -> Changes:
    return {metric: unpaired(metric, new[metric], old[metric]) for metric in new if metric in old and metric in wanted}


def _tables(pair: Pair) -> list[Table]:
    return [] if pair.new.prediction is None or pair.old.prediction is None else Table.of(pair.new, pair.old)


def _slice_changes(baseline: Baseline, slices: Slices, metrics: list[Metric]) -> dict[str, dict[str, Changes]]:
    wanted, pair, old = [metric.id for metric in metrics], baseline.pair, baseline.old
    changes: dict[str, dict[str, Changes]] = {}
    for name, now in slices.items():
        if pair:
            column = pair.new.slices[name]
            before = groups(pair.old, column, [m for m in metrics if needs_scores(m)], 0)
        elif isinstance(old, Evaluation):
            before = old.slices.get(name, {})
        else:
            before = groups(old, old.slices[name], metrics, 0) if name in old.slices else {}
        changes[name] = {
            value: unpaired_changes(now[value].metrics, before[value].metrics, wanted)
            for value in now
            if value in before
        }
        if pair:
            for (value, ours), (_, theirs) in zip(pair.new.by(column), pair.old.by(column), strict=True):
                changes[name][value] |= score_changes(Pair(ours, theirs), metrics)
                if tables := _tables(Pair(ours, theirs)):
                    changes[name][value] |= label_changes(tables, metrics, Draws.of(*tables, effort=GROUP_EFFORT))
    return {name: values for name, values in changes.items() if values}


def _trade(new: Measured, old: Measured, positive: str, pair: Pair | None) -> Trade | None:
    now, before = new.counts[positive], old.counts.get(positive)
    if not (new.overall and old.overall and before and before.actual and before.others and now.actual and now.others):
        return None
    # Other cases have other class sizes, so the old rates are applied to this test's.
    old_found = before.tp if pair else before.tp / before.actual * now.actual
    old_alarms = before.fp if pair else before.fp / before.others * now.others
    more_found, more_alarms = now.tp - old_found, now.fp - old_alarms
    break_even = more_alarms / more_found if more_found * more_alarms > 1e-9 else None
    matched = None
    if pair and pair.old.scores and pair.old.unscored is None and pair.old.scores.of == (pair.old.positive,):
        ranking = Ranking.of(pair.old, pair.old.scores.of[0])
        matched = ranking.found_among_top(now.predicted) if 0 < now.predicted != before.predicted else None
    return Trade(now.tp, now.fp, amount(old_found), amount(old_alarms), now.actual, break_even, matched)


def _shares(figures: Measured) -> dict[str, float]:
    return {name: one.actual / (one.actual + one.others) for name, one in figures.counts.items()}


def _occurring(figures: Measured) -> list[str]:
    return [name for name, counts in figures.counts.items() if counts.actual or counts.fp]


def compare(
    cases: Cases,
    new: Measured,
    slices: Slices,
    baseline: Baseline,
    metrics: dict[str, Metric],
    primary: str,
    gated: Collection[str],
) -> Comparison:
    """`gated` metrics also get their change by class and by slice."""
    pair = baseline.pair
    source = pair.old if pair else baseline.old
    old = source.measured() if isinstance(source, Evaluation) else measure(source, metrics.values()).figures
    if pair and pair.new.mass.size != cases.mass.size:
        new = measure(pair.new, metrics.values()).figures
    changes = unpaired_changes(new.metrics, old.metrics, metrics)
    if primary not in changes:
        advice = (
            f"Set --primary to a metric both have: {', '.join(changes)}."
            if changes
            else "Give both predictions (--threshold makes them from scores), or both scores."
        )
        raise InputError(f"The baseline has no {primary} to compare. {advice}")

    class_metric = (
        "roc_auc"
        if not (new.overall and old.overall)
        else "recall"
        if "recall" in primary or "accuracy" in primary
        else "f1"
    )
    by_class = {class_metric, *gated} & metrics.keys()
    common = [name for name in new.per_class if name in old.per_class]
    per_class = {name: unpaired_changes(new.per_class[name], old.per_class[name], by_class) for name in common}
    fixed = broken = None
    if pair:
        changes |= score_changes(pair, metrics.values())
        if tables := _tables(pair):
            draws = Draws.of(*tables)
            changes |= label_changes(tables, metrics.values(), draws)
            fixed, broken = fixed_and_broken(*tables)
            for metric in metrics.values():
                if metric.id in by_class and isinstance(metric, Share) and metric.of_class:
                    for name, change in zip(pair.new.classes, class_changes(metric, tables, draws), strict=True):
                        per_class.setdefault(name, {})[metric.id] = change
    by_slice = _slice_changes(baseline, slices, [m for m in metrics.values() if m.id == primary or m.id in gated])

    # Two classes are one question, which the overall change has already answered.
    tests = sum(map(len, by_slice.values())) + (0 if cases.task == "binary" else len(per_class))
    level = SIGNIFICANT_AMONG_MANY / max(tests, 1)

    def judged(parts: dict[str, Changes]) -> dict[str, Changes]:
        return {name: {m: corrected(change, level) for m, change in own.items()} for name, own in parts.items()}

    now, before = _shares(new), _shares(old)
    shifts = {name: (now.get(name, 0.0), before.get(name, 0.0)) for name in now | before}
    most_shifted = sorted(shifts, key=lambda name: -np.round(abs(shifts[name][0] - shifts[name][1]), 12))[:6]
    ours, theirs = dict.fromkeys(_occurring(new)), dict.fromkeys(_occurring(old))
    is_binary = cases.task == "binary" and cases.positive is not None
    return Comparison(
        paired=pair is not None,
        fixed=fixed,
        broken=broken,
        outcome=changes[primary].outcome,
        metrics=changes,
        name=baseline.name,
        basis=baseline.basis,
        cases=new.cases,
        old_cases=old.cases,
        class_metric=class_metric,
        clear_under=level,
        per_class=judged(per_class),
        slices={name: judged(values) for name, values in by_slice.items()},
        class_shares={} if pair else {name: shifts[name] for name in most_shifted},
        only_in_old=max(baseline.old.mass.cases - old.cases, 0) if pair and isinstance(baseline.old, Cases) else 0,
        added=[name for name in ours if name not in theirs],
        removed=[name for name in theirs if name not in ours],
        trade=_trade(new, old, cases.classes[cases.positive or 0], pair) if is_binary else None,
    )
