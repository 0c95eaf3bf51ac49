"""The facts that a phrase in templates/metrics/ may name as its parameters."""

from functools import cached_property

from reportgen.core.metrics.catalogue import Metric
from reportgen.core.result import Counts, Estimate, Evaluation, Overall
from reportgen.core.review import judgements
from reportgen.document.words import numbers

Facts = dict[str, object]


class MetricFacts:
    """Without a positive class, its counts are None. Without answers or a value, what needs them is absent."""

    def __init__(self, result: Evaluation, metric: Metric) -> None:
        self._result = result
        self._metric = metric

    @cached_property
    def all(self) -> Facts:
        result = self._result
        metric = self._metric
        facts = self.of_settings | _of_classes(result) | dict.fromkeys(_OF_POSITIVE_CLASS)
        if metric.id in result.metrics:
            facts |= _of_estimate(result, result.metrics[metric.id], metric)
        if result.positive:
            facts |= _of_positive_class(result.counts[result.positive], result.beta)
        if result.overall:
            facts |= _of_answers(result, result.overall)
        if cut := result.automation and result.automation.cut("fixed"):
            facts |= {"min_confidence": cut.confidence, "handled": cut.handled, "right_when_handled": cut.right}
        if result.overall and (metric.average == "micro" or metric.family == "entities"):
            facts |= _of_finds(result.overall, result.beta)
        return facts

    @cached_property
    def of_settings(self) -> Facts:
        """These name a metric, so they are at hand without going through the classes."""
        miss_weight = (self._result.beta or 1) ** 2
        return {
            "rank": self._metric.rank,
            "beta": self._result.beta,
            "miss_weight": miss_weight,
            "find_weight": 1 + miss_weight,
            "prevalence": self._result.prevalence,
        }


def _of_classes(result: Evaluation) -> Facts:
    scored = result.scores.cases if result.scores else 0
    return {
        "commonest": judgements.commonest_class(result),
        "true_classes": len(result.measured().true_classes),
        "averaged_classes": len(judgements.averaged_classes(result)),
        "scored": scored,
        "separation": result.scores.separation if result.scores else None,
        "all_are_scored": scored == result.cases,
    }


def _of_estimate(result: Evaluation, estimate: Estimate, metric: Metric) -> Facts:
    if estimate.value is None:
        return {}
    no_skill = None if estimate.no_skill is None else numbers.figure(estimate.no_skill, metric.id)
    return {
        "figure": numbers.figure(estimate.value, metric.id),
        "value": estimate.value,
        "points": numbers.difference(estimate.value, metric.id),
        "no_skill_figure": no_skill,
        "sum_over_true_classes": estimate.value * len(result.measured().true_classes),
        "sum_over_averaged_classes": estimate.value * len(judgements.averaged_classes(result)),
        "typical_chance": judgements.typical_chance_of_the_truth(result),
    }


def _of_finds(counts: Counts | Overall, beta: float | None) -> Facts:
    """Of the positive class or, for a micro average, of all classes pooled."""
    f1 = judgements.f_score_terms(counts, 1)
    f_beta = judgements.f_score_terms(counts, beta or 1)
    return {
        "found": counts.tp,
        "missed": counts.fn,
        "false_alarms": counts.fp,
        "positives": counts.tp + counts.fn,
        "flagged": counts.tp + counts.fp,
        "f1_numerator": f1[0],
        "f1_denominator": f1[1],
        "f_beta_numerator": f_beta[0],
        "f_beta_denominator": f_beta[1],
    }


def _of_positive_class(counts: Counts, beta: float | None) -> Facts:
    return _of_finds(counts, beta) | {
        "negatives": counts.others,
        "rightly_cleared": counts.tn,
        "cleared": counts.tn + counts.wrongly_cleared,
        "unanswered_negatives": counts.others_unanswered,
    }


_OF_POSITIVE_CLASS = list(_of_positive_class(Counts(0, 0, 0, 0, 0), None))


def _of_answers(result: Evaluation, overall: Overall) -> Facts:
    decisions = judgements.label_decisions(result, overall)
    return {
        "total": overall.total,
        "right": overall.right,
        "lucky": overall.lucky,
        "near": overall.near,
        "too_high": overall.too_high,
        "too_low": overall.too_low,
        "unanswered": overall.unanswered,
        "unlabelled": overall.unlabelled,
        "true_labels": overall.tp + overall.fn,
        "decisions": judgements.decisions_judged(result, overall),
        "wrong_decisions": decisions.fn + decisions.fp + decisions.others_unanswered,
        "micro_is_accuracy": judgements.micro_averages_equal_accuracy(result, overall),
    }
