"""Better, worse, mixed or unclear: the deciding metric's change, and what can stand against it."""

from typing import Literal

from reportgen.core.data.cases import Cases
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import OfTotals
from reportgen.core.metrics.of_entities import OfEntities
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.metrics.shares import F1
from reportgen.core.result import Doubt, Evaluation, Outcome
from reportgen.core.review.allowances import beyond_allowance, too_many_unlabelled
from reportgen.core.review.comparison.deciding import Deciding
from reportgen.core.review.comparison.parts import class_changes
from reportgen.core.review.comparison.sides import Sides
from reportgen.settings import Settings


def outcome_of(sides: Sides, deciding: Deciding, settings: Settings) -> tuple[Outcome | Literal["mixed"], Doubt | None]:
    outcome = sides.changes[deciding.metric].outcome
    if doubt := _opposition(sides, deciding):
        return "mixed", doubt
    if outcome == "better" and (doubt := _flattery(sides, sides.metrics[deciding.metric], settings)):
        return "unclear", doubt
    # A cut that nobody chose shows how good a release can be, and not how bad it must be.
    if outcome in deciding.undercut:
        return "unclear", Doubt("default_cut")
    return outcome, None


def _opposition(sides: Sides, deciding: Deciding) -> Doubt | None:
    changes = sides.changes
    outcome = changes[deciding.metric].outcome
    if ROC_AUC.id in changes and {outcome, changes[ROC_AUC.id].outcome} == {"better", "worse"}:
        return Doubt("opposed", ROC_AUC.id)
    if outcome != "better":
        return None
    # A stand-in may find a release worse by itself, but may not overrule the fall of the metric that it stands for.
    replaced = deciding.replaced
    if replaced and replaced in changes and sides.metrics[replaced].gain(changes[replaced].value) < 0:
        return Doubt("opposed", replaced)
    fallen = _fallen_of_two_true_classes(sides)
    return None if fallen is None else Doubt("class_opposed", label=fallen)


def _fallen_of_two_true_classes(sides: Sides) -> str | None:
    """One stray answer makes a yes-or-no task one of many classes. Either class may be the one looked for."""
    true_classes = sides.new.true_classes
    has_plain_classes = sides.cases.task.picks_one_of_many and sides.cases.task.counts_every_mistake_alike
    if not has_plain_classes or sides.cases.positive is not None or len(true_classes) != 2:
        return None
    per_class = class_changes(sides, [F1.id])
    for name in true_classes:
        change = per_class.get(name, {}).get(F1.id)
        if change and change.outcome == "worse":
            return name
    return None


def _flattery(sides: Sides, metric: Metric, settings: Settings) -> Doubt | None:
    """A gain counts only if the low end of its interval outweighs the cases that could have made it."""
    change = sides.changes[metric.id]
    least_gain = min(metric.gain(change.low), metric.gain(change.high))
    doubts = _cases_that_could_flatter(sides, metric, settings)
    if least_gain > sum(doubt.cases for doubt in doubts) / _cases_behind(metric, sides):
        return None
    return max(doubts, key=lambda doubt: doubt.cases)


def _cases_behind(metric: Metric, sides: Sides) -> int:
    """One more wrong case moves the figure by at most about one over this number."""
    figures = sides.new
    if isinstance(metric, OfEntities) and figures.entities:
        return max(sum(counts.cases for counts in figures.entities.counts.values()), 1)
    sizes = sorted(figures.counts[name].cases for name in figures.true_classes)
    if not sizes:
        return figures.cases
    if metric.of_class:
        return sizes[0]
    if "true_classes" in metric.depends_on:
        return sizes[0] if len(sizes) == 2 else sizes[0] * len(sizes)
    if not isinstance(metric, OfTotals):
        return figures.cases  # A mean over cases.
    # Pooled counts are not steadied by cases with nothing to find, nor agreement by a dominant class.
    if sides.cases.task.has_label_sets:
        return min(sum(sizes), figures.cases)
    return sum(sizes[:-1]) or figures.cases


def _cases_that_could_flatter(sides: Sides, metric: Metric, settings: Settings) -> list[Doubt]:
    """Each kind counts as 0 unless there are more than the settings allow."""
    baseline = sides.baseline
    reading = sides.question.reading
    cases = sides.new.cases

    def too_many(lacking: int) -> int:
        return beyond_allowance(lacking, cases + lacking, settings.max_missing)

    skipped = reading.left_out.get("no_prediction", 0)
    doubts = [Doubt("missing", cases=too_many(max(baseline.missing, skipped - baseline.blank)))]
    if metric.needs_scores:
        more_unscored = _share_unscored(sides.cases) - _share_unscored(baseline.old)
        doubts.append(Doubt("unscored", cases=too_many(round(more_unscored * cases))))
    if not baseline.pair:
        doubts.append(Doubt("unlabelled", cases=too_many_unlabelled(cases, reading, settings.max_unlabelled)))
    if baseline.basis == "repeated_ids":
        doubts.append(Doubt("repeated", cases=reading.duplicate_ids))
    if baseline.basis == "columns" and settings.blank is None:
        # In a column beside this release's, a blank is as likely a case that the old model never saw.
        doubts.append(Doubt("baseline_blanks", cases=too_many(baseline.blank - reading.without_prediction)))
    return doubts


def _share_unscored(release: Cases | Evaluation) -> float:
    if isinstance(release, Evaluation):
        return 1 - release.scores.cases / release.cases if release.scores else 0.0
    return 0.0 if release.unscored is None else release.mass.take(release.unscored).cases / release.mass.cases
