"""This release against the last: overall, by class and by slice, and what was traded."""

import dataclasses
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Cases, Pair
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table, amount
from reportgen.core.metrics.catalogue import Metric, Share, needs_scores
from reportgen.core.metrics.measure import GROUP_EFFORT, groups, measure
from reportgen.core.metrics.score_metrics import class_weights
from reportgen.core.result import Change, Comparison, Doubt, Evaluation, Measured, Metrics, Outcome, Slices, Trade
from reportgen.core.review.alike import Earlier, Question, as_asked_now, on_classes
from reportgen.core.review.outcome import Deciding, deciding_metric, outcome_of
from reportgen.core.review.soundness import beyond_allowance, too_many_unlabelled
from reportgen.core.uncertainty.changes import (
    SIGNIFICANT_AMONG_MANY,
    class_changes,
    corrected,
    fixed_and_broken,
    label_changes,
    score_changes,
    unpaired,
)
from reportgen.core.uncertainty.intervals import Draws
from reportgen.settings import Settings

Changes = dict[str, Change]


@dataclass(frozen=True)
class Sides:
    """Both releases' figures, on the cases and settings that they can be compared on, and the overall changes."""

    cases: Cases
    baseline: Baseline
    question: Question
    metrics: dict[str, Metric]
    new: Measured
    old: Earlier
    changes: Changes
    tables: list[Table] = field(default_factory=list)
    """With `draws`, only where predictions are paired."""
    draws: Draws | None = None
    only_now: list[str] = field(default_factory=list)
    """With `vanished`, the true classes of only one of the two tests."""
    vanished: list[str] = field(default_factory=list)


def unpaired_changes(new: Metrics, old: Metrics, wanted: Collection[str]) -> Changes:
    return {metric: unpaired(metric, new[metric], old[metric]) for metric in new if metric in old and metric in wanted}


def _tables(pair: Pair) -> list[Table]:
    return [] if pair.new.prediction is None or pair.old.prediction is None else Table.of(pair.new, pair.old)


def _less(names: Iterable[str], others: Iterable[str]) -> list[str]:
    known = set(others)
    return [name for name in names if name not in known]


def _paired_sides(
    cases: Cases, new: Measured, baseline: Baseline, question: Question, metrics: dict[str, Metric]
) -> Sides:
    pair, whole = baseline.pair, baseline.old
    assert pair and isinstance(whole, Cases)
    old = Earlier(measure(pair.old, metrics.values()).figures, pair.old, {})
    if pair.new.mass.size != cases.mass.size:
        new = measure(pair.new, metrics.values()).figures
    changes = unpaired_changes(new.metrics, old.figures.metrics, metrics) | score_changes(pair, metrics.values())
    tables, draws = _tables(pair), None
    if tables:
        draws = Draws.of(*tables)
        changes |= label_changes(tables, metrics.values(), draws)
    before = (name for name, weight in zip(whole.classes, class_weights(whole), strict=True) if weight)
    vanished = _less(before, new.true_classes)
    return Sides(cases, baseline, question, metrics, new, old, changes, tables, draws, vanished=vanished)


def side_by_side(
    cases: Cases, new: Measured, baseline: Baseline, question: Question, metrics: dict[str, Metric]
) -> Sides:
    if baseline.pair:
        return _paired_sides(cases, new, baseline, question, metrics)
    if isinstance(baseline.old, Evaluation):
        old = as_asked_now(baseline.old, question)
    else:
        old = Earlier(measure(baseline.old, metrics.values()).figures, baseline.old, {})
    ours, theirs = new.true_classes, old.figures.true_classes
    shared = set(ours) & set(theirs)
    now = on_classes(new, cases, shared, metrics.values())
    before = dataclasses.replace(old, figures=on_classes(old.figures, old.cases, shared, metrics.values()))
    changes = unpaired_changes(now.metrics, before.figures.metrics, metrics)
    only_now, vanished = _less(ours, theirs), _less(theirs, ours)
    return Sides(cases, baseline, question, metrics, now, before, changes, only_now=only_now, vanished=vanished)


def _has_default_cut(sides: Sides) -> bool:
    return sides.cases.default_cut or sides.baseline.old.default_cut


def decide(sides: Sides, chosen: str | None, of_answers: str) -> Deciding:
    """`of_answers` is the usual deciding metric for predicted labels."""
    if chosen:
        return deciding_metric(sides.changes, [chosen, of_answers], was_chosen=True)
    have_answers = sides.new.overall and sides.old.figures.overall
    preferred = ["roc_auc", of_answers] if _has_default_cut(sides) or not have_answers else [of_answers]
    deciding = deciding_metric(sides.changes, preferred, was_chosen=False)
    if needs_scores(sides.metrics[deciding.metric]):
        return deciding
    against: dict[Outcome, Cases | Evaluation] = {"worse": sides.cases, "better": sides.baseline.old}
    undercut = (outcome for outcome, one in against.items() if one.default_cut and one.threshold is not None)
    return dataclasses.replace(deciding, undercut=tuple(undercut))


def _class_metric(sides: Sides, deciding: str) -> str:
    """The deciding metric's nearest form for one class."""
    have_answers = sides.new.overall and sides.old.figures.overall
    if not have_answers or deciding == "roc_auc":
        return "roc_auc"
    return "recall" if "recall" in deciding or "accuracy" in deciding else "f1"


def _class_changes(sides: Sides, wanted: Collection[str]) -> dict[str, Changes]:
    new, old = sides.new.per_class, sides.old.figures.per_class
    per_class = {name: unpaired_changes(new[name], old[name], wanted) for name in new if name in old}
    for metric in sides.metrics.values():
        if sides.draws and metric.id in wanted and isinstance(metric, Share) and metric.of_class:
            names = sides.tables[0].cases.classes
            for name, change in zip(names, class_changes(metric, sides.tables, sides.draws), strict=True):
                per_class.setdefault(name, {})[metric.id] = change
    return per_class


def _slice_changes(sides: Sides, slices: Slices, metrics: list[Metric]) -> dict[str, dict[str, Changes]]:
    wanted, pair, old = [metric.id for metric in metrics], sides.baseline.pair, sides.baseline.old
    changes: dict[str, dict[str, Changes]] = {}
    for name, now in slices.items():
        if pair:
            column = pair.new.slices[name]
            before = groups(pair.old, column, [m for m in metrics if needs_scores(m)], 0)
        elif isinstance(old, Evaluation):
            before = sides.old.slices.get(name, {})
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
    if now.others_unanswered or before.others_unanswered:
        return None  # Misses and false alarms are not all of the mistakes, so they cannot say what pays.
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
    return {name: one.actual / (one.actual + one.others) for name, one in figures.counts.items() if one.actual}


def _occurring(figures: Measured) -> list[str]:
    return [name for name, counts in figures.counts.items() if counts.actual or counts.fp]


def _most_shifted_shares(new: Measured, old: Measured) -> dict[str, tuple[float, float]]:
    now, before = _shares(new), _shares(old)
    shifts = {name: (now.get(name, 0.0), before.get(name, 0.0)) for name in now | before}
    largest = sorted(shifts, key=lambda name: -np.round(abs(shifts[name][0] - shifts[name][1]), 12))[:6]
    return {name: shifts[name] for name in largest}


def _share_unscored(release: Cases | Evaluation) -> float:
    if isinstance(release, Evaluation):
        return 1 - release.scores.cases / release.cases if release.scores else 0.0
    return 0.0 if release.unscored is None else release.mass.take(release.unscored).cases / release.mass.cases


def _gaps(sides: Sides, deciding: Metric, settings: Settings) -> list[Doubt]:
    """The cases that could flatter this release, where they are more than the settings allow."""
    baseline, reading, cases = sides.baseline, sides.question.reading, sides.new.cases

    def too_many(lacking: int) -> int:
        return beyond_allowance(lacking, cases + lacking, settings.max_missing) or 0

    skipped = reading.left_out.get("no_prediction", 0)
    gaps = [Doubt("missing", cases=too_many(max(baseline.missing, skipped - baseline.blank)))]
    if needs_scores(deciding):
        more_unscored = _share_unscored(sides.cases) - _share_unscored(baseline.old)
        gaps.append(Doubt("unscored", cases=too_many(round(more_unscored * cases))))
    if not baseline.pair:
        gaps.append(Doubt("unlabelled", cases=too_many_unlabelled(cases, reading, settings.max_unlabelled) or 0))
    if baseline.basis == "repeated_ids":
        gaps.append(Doubt("repeated", cases=reading.duplicate_ids))
    if baseline.basis == "columns" and settings.blank is None:
        # In a column beside this release's, a blank is as likely a case that the old model never saw.
        gaps.append(Doubt("baseline_blanks", cases=too_many(baseline.blank - reading.without_prediction)))
    return gaps


def _of_two_true_classes(sides: Sides) -> Changes:
    """One stray answer makes a yes-or-no task one of many classes. Either class may be the one looked for."""
    if not sides.cases.task.picks_one_of_many or sides.cases.positive is not None or len(sides.new.true_classes) != 2:
        return {}
    per_class = _class_changes(sides, ["f1"])
    return {name: per_class[name]["f1"] for name in sides.new.true_classes if "f1" in per_class.get(name, {})}


def _corrected(parts: dict[str, Changes], level: float) -> dict[str, Changes]:
    return {name: {metric: corrected(change, level) for metric, change in own.items()} for name, own in parts.items()}


def _removed(sides: Sides) -> list[str]:
    """With declared classes, an old answer outside them is text that is never printed."""
    old = sides.old.figures
    before = old.true_classes if sides.question.has_declared_classes else _occurring(old)
    return list(dict.fromkeys([*sides.vanished, *_less(before, _occurring(sides.new))]))


def _is_same_input(sides: Sides) -> bool:
    """One file can hold two releases, in other columns or at another threshold. Weights make no second release."""
    old = sides.baseline.old
    was_weighted = old.reading.weighted if isinstance(old, Evaluation) else old.mass.weighted
    is_unchanged = all(abs(change.value or 0) < 1e-12 for change in sides.changes.values())
    return sides.baseline.same_input and (is_unchanged or was_weighted != sides.question.reading.weighted)


def _how_the_tests_differ(comparison: Comparison, sides: Sides) -> Comparison:
    new, old, baseline = sides.new, sides.old.figures, sides.baseline
    is_narrowed = (
        not baseline.pair and (sides.vanished or sides.only_now) and set(new.true_classes) == set(old.true_classes)
    )
    return replace(
        comparison,
        class_shares={} if baseline.pair else _most_shifted_shares(new, old),
        added=list(dict.fromkeys([*sides.only_now, *_less(_occurring(new), _occurring(old))])),
        removed=_removed(sides),
        vanished=sides.vanished,
        shared_classes=len(new.true_classes) if is_narrowed else None,
        only_in_old=baseline.old.mass.cases - old.cases if baseline.pair and isinstance(baseline.old, Cases) else 0,
        missing=baseline.missing,
        old_blank=baseline.blank,
        restated=sides.old.restated,
        same_input=_is_same_input(sides),
    )


def compare(sides: Sides, deciding: Deciding, slices: Slices, gated: Collection[str], settings: Settings) -> Comparison:
    """`gated` metrics also get their change by class and by slice."""
    cases, new, old, pair = sides.cases, sides.new, sides.old.figures, sides.baseline.pair
    class_metric = _class_metric(sides, deciding.metric)
    per_class = _class_changes(sides, {class_metric, *gated})
    by_slice = _slice_changes(sides, slices, [m for m in sides.metrics.values() if m.id in {deciding.metric, *gated}])
    # Two classes are one question, which the overall change has already answered.
    tests = sum(map(len, by_slice.values())) + (0 if cases.task.is_yes_or_no else len(per_class))
    level = SIGNIFICANT_AMONG_MANY / max(tests, 1)
    gaps = _gaps(sides, sides.metrics[deciding.metric], settings)
    outcome, doubt = outcome_of(deciding, sides.changes, _of_two_true_classes(sides), new, gaps)
    fixed, broken = fixed_and_broken(*sides.tables) if sides.tables else (None, None)
    default_cut = _has_default_cut(sides) and deciding.metric == "roc_auc"
    has_trade = cases.task.is_yes_or_no and cases.positive is not None and not (default_cut or deciding.undercut)
    comparison = Comparison(
        paired=pair is not None,
        fixed=fixed,
        broken=broken,
        outcome=outcome,
        metrics=sides.changes,
        name=sides.baseline.name,
        basis=sides.baseline.basis,
        cases=new.cases,
        old_cases=old.cases,
        class_metric=class_metric,
        clear_under=level,
        per_class=_corrected(per_class, level),
        slices={name: _corrected(values, level) for name, values in by_slice.items()},
        class_shares={},
        added=[],
        removed=[],
        trade=_trade(new, old, cases.classes[cases.positive or 0], pair) if has_trade else None,
        default_cut=default_cut,
        replaced=deciding.replaced,
        doubt=doubt,
    )
    comparison = _how_the_tests_differ(comparison, sides)
    return replace(comparison, outcome="unclear") if comparison.same_input else comparison
