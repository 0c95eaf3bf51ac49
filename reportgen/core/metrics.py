"""Every metric: an id, a direction, a range and one vectorised function of its kind of input."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from reportgen.core.table import Totals, ratio
from reportgen.core.tally import Bools, Floats

if TYPE_CHECKING:
    from reportgen.core.ranking import Steps

SINGLE_LABEL = ("binary", "multiclass")
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, kw_only=True)
class Metric:
    """`of_class` metrics describe one class against the rest. `why` is the reason when the value is undefined."""

    id: str
    why: str = "no_cases"
    higher_is_better: bool = True
    least: float = 0.0
    most: float = 1.0
    of_class: bool = False
    tasks: tuple[str, ...] = (*SINGLE_LABEL, "multilabel")


@dataclass(frozen=True, kw_only=True)
class Share(Metric):
    """gain * top / (gain * top + rest), where `rest` gives each of its cells a coefficient."""

    top: tuple[str, ...]
    rest: dict[str, float]
    gain: float = 1.0

    def parts(self, totals: Totals, power: int = 1) -> tuple[Floats, Floats]:
        top = np.asarray(sum(getattr(totals, cell) for cell in self.top))
        return top, np.asarray(sum(times**power * getattr(totals, cell) for cell, times in self.rest.items()))

    def compute(self, totals: Totals, otherwise: float = np.nan) -> Floats:
        top, rest = self.parts(totals)
        return ratio(self.gain * top, self.gain * top + rest, otherwise)


@dataclass(frozen=True, kw_only=True)
class OfTotals(Metric):
    """Any other function of the totals. It keeps their last axis, with length one."""

    compute: Callable[[Totals], Floats]
    average: Literal["macro", "weighted", "micro"] | None = None


@dataclass(frozen=True, kw_only=True)
class OfLabelSets(Metric):
    """The mean of a value that each multi-label case gets from its own totals."""

    compute: Callable[[Totals], Floats]
    tasks: tuple[str, ...] = field(default=("multilabel",))


@dataclass(frozen=True, kw_only=True)
class OfRanking(Metric):
    """The mean, over the positive cases, of a value at each one's score."""

    compute: Callable[["Steps"], Floats]
    why: str = "one_class"


@dataclass(frozen=True, kw_only=True)
class OfScores(Metric):
    """The mean of a value that each case gets from its (classes, rows) scores and whether each class is true."""

    compute: Callable[[Floats, Bools], Floats]
    needs_probabilities: bool = True
    fewest_classes: int = 0


def _share(name: str, top: str, rest: str, why: str, higher_is_better: bool = True) -> Share:
    return Share(id=name, top=(top,), rest={rest: 1}, why=why, higher_is_better=higher_is_better, of_class=True)


def _f_score(name: str, beta: float) -> Share:
    return Share(
        id=name, top=("tp",), rest={"fn": beta**2, "fp": 1}, gain=1 + beta**2, why="class_absent", of_class=True
    )


RECALL = _share("recall", "tp", "fn", "no_true_cases")
PRECISION = _share("precision", "tp", "fp", "never_predicted")
SPECIFICITY = _share("specificity", "tn", "fp", "no_other_cases")
FALSE_POSITIVE_RATE = _share("false_positive_rate", "fp", "tn", "no_other_cases", higher_is_better=False)
FALSE_NEGATIVE_RATE = _share("false_negative_rate", "fn", "tp", "no_true_cases", higher_is_better=False)
F1 = _f_score("f1", 1)
ACCURACY = Share(id="accuracy", top=("right",), rest={"wrong": 1}, tasks=SINGLE_LABEL)
GROUP_RATES = (
    Share(id="base_rate", top=("tp", "fn"), rest={"fp": 1, "tn": 1}, of_class=True),
    Share(id="selection_rate", top=("tp", "fp"), rest={"fn": 1, "tn": 1}, of_class=True),
)


def _sum(values: Floats, where: Bools | bool = True) -> Floats:
    return np.asarray(values.sum(-1, keepdims=True, where=where))


def _macro(share: Share, totals: Totals) -> Floats:
    return ratio(_sum(share.compute(totals, 0.0), totals.averaged), float(totals.averaged.sum()))


def _weighted(share: Share, totals: Totals) -> Floats:
    values = share.compute(totals, 0.0) * totals.actual
    return ratio(_sum(values, totals.averaged), _sum(totals.actual, totals.averaged))


def _micro(share: Share, totals: Totals) -> Floats:
    return share.compute(totals.pooled())


def _balanced_accuracy(totals: Totals) -> Floats:
    return ratio(_sum(RECALL.compute(totals, 0.0)), _sum(np.sign(totals.actual)))


def _beyond_chance(totals: Totals) -> Floats:
    # Summed by class, so that a rare class is not lost in the difference of two squares of the total.
    return _sum(totals.tp * totals.tn - totals.fp * totals.fn)


def _mcc(totals: Totals) -> Floats:
    true, said = _sum(totals.actual * (totals.fp + totals.tn)), _sum(totals.predicted * (totals.fn + totals.tn))
    return np.clip(ratio(_beyond_chance(totals), np.sqrt(true) * np.sqrt(said)), -1, 1)


def _kappa(totals: Totals) -> Floats:
    room = _sum(totals.actual * (totals.fn + totals.tn))
    return np.clip(ratio(_beyond_chance(totals), room), -1, 1)


def _likelihood_ratio(name: str, top: Share, bottom: Share, why: str, higher_is_better: bool) -> OfTotals:
    return OfTotals(
        id=name,
        compute=lambda totals: ratio(top.compute(totals), bottom.compute(totals)),
        why=why,
        higher_is_better=higher_is_better,
        most=np.inf,
        of_class=True,
    )


def _restated(name: str, right: Share, wrong: Share, share: float, why: str) -> OfTotals:
    """Bayes' rule: how often one answer is right where its class makes up `share` of cases."""

    def compute(totals: Totals) -> Floats:
        rightly = share * right.compute(totals)
        return ratio(rightly, rightly + (1 - share) * wrong.compute(totals))

    return OfTotals(id=name, compute=compute, why=why, of_class=True)


def _log_loss(probabilities: Floats, truly: Bools) -> Floats:
    given = np.abs(~truly[0] - probabilities[0]) if len(probabilities) == 1 else probabilities.sum(0, where=truly)
    return np.asarray(-np.log(np.clip(given, EPSILON, 1 - EPSILON)))


def top_k(k: int, scores: Floats, truly: Bools) -> Floats:
    """Classes tied with the true one share the places that are left."""
    own = scores.sum(0, where=truly)
    return np.asarray(np.clip((k - (scores > own).sum(0)) / (scores == own).sum(0), 0, 1))


@cache
def catalogue(beta: float | None = None, prevalence: float | None = None) -> dict[str, Metric]:
    """In the order of the report. F-beta and the restated figures exist only when asked for."""
    averaged = [PRECISION, RECALL, F1, *([_f_score("f_beta", beta)] if beta else [])]
    metrics: list[Metric] = [
        ACCURACY,
        replace(ACCURACY, id="subset_accuracy", tasks=("multilabel",)),
        *averaged,
        SPECIFICITY,
        _share("npv", "tn", "fn", "always_predicted"),
        FALSE_POSITIVE_RATE,
        FALSE_NEGATIVE_RATE,
        OfTotals(id="balanced_accuracy", compute=_balanced_accuracy, average="macro", tasks=SINGLE_LABEL),
        OfTotals(id="mcc", compute=_mcc, why="one_class_or_answer", least=-1, tasks=SINGLE_LABEL),
        OfTotals(id="kappa", compute=_kappa, why="one_class", least=-1, tasks=SINGLE_LABEL),
        _likelihood_ratio("positive_likelihood_ratio", RECALL, FALSE_POSITIVE_RATE, "no_false_alarms", True),
        _likelihood_ratio("negative_likelihood_ratio", FALSE_NEGATIVE_RATE, SPECIFICITY, "none_cleared", False),
        OfLabelSets(id="hamming_loss", compute=lambda case: case.wrong / case.total, higher_is_better=False),
    ]
    for share in averaged:
        metrics += [
            OfTotals(id=f"macro_{share.id}", compute=partial(_macro, share), average="macro", why="class_absent"),
            OfTotals(
                id=f"weighted_{share.id}", compute=partial(_weighted, share), average="weighted", why="no_true_cases"
            ),
            OfTotals(id=f"micro_{share.id}", compute=partial(_micro, share), average="micro", why=share.why),
            OfLabelSets(id=f"samples_{share.id}", compute=partial(share.compute, otherwise=0.0)),
        ]
    if prevalence:
        metrics += [
            _restated("precision_at_prevalence", RECALL, FALSE_POSITIVE_RATE, prevalence, "never_predicted"),
            _restated("npv_at_prevalence", SPECIFICITY, FALSE_NEGATIVE_RATE, 1 - prevalence, "always_predicted"),
        ]
    metrics += [
        OfRanking(id="roc_auc", compute=lambda steps: steps.placement),
        OfRanking(id="average_precision", compute=lambda steps: PRECISION.compute(steps.totals)),
        OfScores(id="log_loss", compute=_log_loss, higher_is_better=False, most=np.inf, tasks=SINGLE_LABEL),
        OfScores(
            id="brier",
            compute=lambda probabilities, truly: ((probabilities - truly) ** 2).sum(0),
            higher_is_better=False,
            most=2,
            tasks=SINGLE_LABEL,
        ),
        Metric(id="ece", higher_is_better=False, tasks=SINGLE_LABEL),
        *(
            OfScores(
                id=f"top_{k}_accuracy",
                compute=partial(top_k, k),
                needs_probabilities=False,
                fewest_classes=k + 1,
                tasks=("multiclass",),
            )
            for k in (2, 5)
        ),
    ]
    return {metric.id: metric for metric in metrics}


EVERY_METRIC = catalogue(beta=2.0, prevalence=0.5) | {metric.id: metric for metric in GROUP_RATES}
"""For looking up a metric's kind, direction and range, which no setting changes."""


def needs_scores(metric: Metric) -> bool:
    return not isinstance(metric, Share | OfTotals | OfLabelSets)
