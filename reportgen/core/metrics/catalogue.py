"""Every metric: an id, a direction, a range and one vectorised function of its kind of input."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from reportgen.core.data.table import Totals, ratio
from reportgen.core.data.tally import Bools, Floats

if TYPE_CHECKING:
    from reportgen.core.data.ranking import Steps

SINGLE_LABEL = ("binary", "multiclass")
EPSILON = float(np.finfo(float).eps)
Choice = Literal["positive", "background", "beta", "prevalence", "true_classes", "blanks"]
"""What two results must agree on before a figure that depends on it can be compared."""


@dataclass(frozen=True)
class Unit:
    """How a figure is shown: as a percentage, whose differences are points, or as a plain number."""

    is_percentage: bool
    decimals: int


PERCENTAGE, TWO_DECIMALS, THREE_DECIMALS = Unit(True, 1), Unit(False, 2), Unit(False, 3)
Average = Literal["macro", "weighted", "micro", "samples"]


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
    unit: Unit = PERCENTAGE
    template: str
    """Its wording: a file under templates/metrics, without the suffix."""
    base: "Metric | None" = None
    """The metric that it averages, or restates at another prevalence."""
    average: Average | None = None
    rank: int | None = None
    """The k of a top-k metric."""
    aliases: tuple[str, ...] = ()
    depends_on: frozenset[Choice] = frozenset()
    """Every `of_class` metric also depends on the positive class, and every metric of labels on blanks."""
    withholding: Literal["hurts", "may_help", "is_free"] = "may_help"
    """What giving no answer does to it: always as bad as a wrong answer, less bad, or never any harm."""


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


def _share(name: str, top: str, rest: tuple[str, ...], why: str, **more: Any) -> Share:
    return Share(
        id=name, template=f"shares/{name}", top=(top,), rest=dict.fromkeys(rest, 1), why=why, of_class=True, **more
    )


def _f_score(name: str, beta: float, **more: Any) -> Share:
    rest = {"fn": beta**2, "fp": 1}
    return Share(
        id=name,
        template=f"shares/{name}",
        top=("tp",),
        rest=rest,
        gain=1 + beta**2,
        why="class_absent",
        of_class=True,
        **more,
    )


RECALL = _share(
    "recall",
    "tp",
    ("fn",),
    "no_true_cases",
    aliases=("sensitivity", "tpr", "true_positive_rate", "hit_rate"),
    withholding="hurts",
)
PRECISION = _share(
    "precision", "tp", ("fp",), "never_predicted", aliases=("ppv", "positive_predictive_value"), withholding="is_free"
)
SPECIFICITY = _share(
    "specificity",
    "tn",
    ("fp", "others_unanswered"),
    "no_other_cases",
    aliases=("tnr", "true_negative_rate", "selectivity"),
    withholding="hurts",
)
NPV = _share(
    "npv", "tn", ("answered_fn",), "always_predicted", aliases=("negative_predictive_value",), withholding="is_free"
)
FALSE_POSITIVE_RATE = _share(
    "false_positive_rate",
    "fp",
    ("tn", "others_unanswered"),
    "no_other_cases",
    higher_is_better=False,
    aliases=("fpr", "false_alarm_rate", "fall_out"),
    withholding="is_free",
)
FALSE_NEGATIVE_RATE = _share(
    "false_negative_rate",
    "fn",
    ("tp",),
    "no_true_cases",
    higher_is_better=False,
    aliases=("fnr", "miss_rate"),
    withholding="hurts",
)
F1 = _f_score("f1", 1, aliases=("f1_score", "f_score", "f_measure"))
ACCURACY = Share(
    id="accuracy",
    template="shares/accuracy",
    top=("right",),
    rest={"wrong": 1},
    tasks=SINGLE_LABEL,
    aliases=("acc",),
    withholding="hurts",
)
NO_ANSWER_RATE = Share(
    id="no_answer_rate",
    template="shares/no_answer_rate",
    top=("unanswered",),
    rest={"answered": 1},
    higher_is_better=False,
    withholding="hurts",
)
GROUP_RATES = (
    Share(
        id="base_rate",
        template="shares/base_rate",
        top=("tp", "fn"),
        rest={"fp": 1, "tn": 1, "others_unanswered": 1},
        of_class=True,
    ),
    Share(
        id="selection_rate",
        template="shares/selection_rate",
        top=("tp", "fp"),
        rest={"fn": 1, "tn": 1, "others_unanswered": 1},
        of_class=True,
    ),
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
    return _sum(totals.tp * totals.unclaimed - totals.fp * totals.fn)


def _mcc(totals: Totals) -> Floats:
    """No answer counts as one more kind of answer."""
    true = _sum(totals.actual * (totals.fp + totals.unclaimed))
    said = _sum(totals.predicted * (totals.fn + totals.unclaimed)) + totals.unanswered * totals.answered
    return np.clip(ratio(_beyond_chance(totals), np.sqrt(true) * np.sqrt(said)), -1, 1)


def _kappa(totals: Totals) -> Floats:
    room = _sum(totals.actual * (totals.fn + totals.unclaimed))
    return np.clip(ratio(_beyond_chance(totals), room), -1, 1)


def _likelihood_ratio(name: str, top: Share, bottom: Share, why: str, **more: Any) -> OfTotals:
    def compute(totals: Totals) -> Floats:
        return ratio(top.compute(totals), bottom.compute(totals))

    return OfTotals(
        id=name,
        template=f"totals/{name}",
        unit=TWO_DECIMALS,
        compute=compute,
        why=why,
        most=np.inf,
        of_class=True,
        **more,
    )


def _restated(metric: Share, right: Share, wrong: Share, share: float) -> OfTotals:
    """Bayes' rule: how often one answer is right where its class makes up `share` of cases."""

    def compute(totals: Totals) -> Floats:
        rightly = share * right.compute(totals)
        return ratio(rightly, rightly + (1 - share) * wrong.compute(totals))

    return OfTotals(
        id=f"{metric.id}_at_prevalence",
        template=f"totals/{metric.id}_at_prevalence",
        base=metric,
        compute=compute,
        why=metric.why,
        of_class=True,
        aliases=tuple(f"{alias}_at_prevalence" for alias in metric.aliases),
        depends_on=frozenset({"prevalence"}),
        withholding="is_free",
    )


def _averages(share: Share) -> list[Metric]:
    def named(family: str, *choices: Choice) -> dict[str, Any]:
        names = (share.id, *share.aliases)
        return {
            "id": f"{family}_{share.id}",
            "template": f"averages/{family}",
            "base": share,
            "average": family,
            "aliases": (*(f"{family}_{name}" for name in share.aliases), *(f"{name}_{family}" for name in names)),
            "depends_on": share.depends_on | set(choices),
            "withholding": share.withholding,
        }

    over_classes: tuple[Choice, ...] = ("background", "true_classes")
    return [
        OfTotals(compute=partial(_macro, share), why="class_absent", **named("macro", *over_classes)),
        OfTotals(
            compute=partial(_weighted, share),
            why="no_true_cases",
            **named("weighted", *over_classes),
        ),
        OfTotals(compute=partial(_micro, share), why=share.why, **named("micro", "background")),
        OfLabelSets(compute=partial(share.compute, otherwise=0.0), **named("samples")),
    ]


def _log_loss(probabilities: Floats, truly: Bools) -> Floats:
    given = np.abs(~truly[0] - probabilities[0]) if len(probabilities) == 1 else probabilities.sum(0, where=truly)
    return np.asarray(-np.log(np.clip(given, EPSILON, 1 - EPSILON)))


def top_k(k: int, scores: Floats, truly: Bools) -> Floats:
    """Classes tied with the true one share the places that are left."""
    own = scores.sum(0, where=truly)
    return np.asarray(np.clip((k - (scores > own).sum(0)) / (scores == own).sum(0), 0, 1))


_OF_THE_WHOLE_TABLE = (
    OfTotals(
        id="balanced_accuracy",
        template="totals/balanced_accuracy",
        compute=_balanced_accuracy,
        average="macro",
        tasks=SINGLE_LABEL,
        aliases=("bacc", "balanced_acc"),
        depends_on=frozenset({"true_classes"}),
        withholding="hurts",
    ),
    OfTotals(
        id="mcc",
        template="totals/mcc",
        unit=TWO_DECIMALS,
        compute=_mcc,
        why="one_class_or_answer",
        least=-1,
        tasks=SINGLE_LABEL,
        aliases=("matthews", "matthews_corrcoef", "matthews_correlation"),
    ),
    OfTotals(
        id="kappa",
        template="totals/kappa",
        unit=TWO_DECIMALS,
        compute=_kappa,
        why="one_class",
        least=-1,
        tasks=SINGLE_LABEL,
        aliases=("cohen_kappa", "cohens_kappa"),
    ),
    _likelihood_ratio(
        "positive_likelihood_ratio", RECALL, FALSE_POSITIVE_RATE, "no_false_alarms", aliases=("plr", "lr_plus")
    ),
    _likelihood_ratio(
        "negative_likelihood_ratio",
        FALSE_NEGATIVE_RATE,
        SPECIFICITY,
        "none_cleared",
        higher_is_better=False,
        aliases=("nlr", "lr_minus"),
    ),
    OfLabelSets(
        id="hamming_loss",
        template="totals/hamming_loss",
        compute=lambda case: case.wrong / case.total,
        higher_is_better=False,
        aliases=("hamming",),
        withholding="hurts",
    ),
)
_OF_SCORES = (
    OfRanking(
        id="roc_auc",
        template="scores/roc_auc",
        unit=THREE_DECIMALS,
        compute=lambda steps: steps.placement,
        aliases=("auc", "auroc", "auc_roc", "roc_auc_score", "c_statistic"),
        depends_on=frozenset({"background", "true_classes"}),
    ),
    OfRanking(
        id="average_precision",
        template="scores/average_precision",
        compute=lambda steps: PRECISION.compute(steps.totals),
        aliases=("ap", "auprc", "pr_auc", "auc_pr"),
        depends_on=frozenset({"positive", "background", "true_classes"}),
    ),
    OfScores(
        id="log_loss",
        template="scores/log_loss",
        unit=THREE_DECIMALS,
        compute=_log_loss,
        higher_is_better=False,
        most=np.inf,
        tasks=SINGLE_LABEL,
        aliases=("cross_entropy", "nll"),
    ),
    OfScores(
        id="brier",
        template="scores/brier",
        unit=THREE_DECIMALS,
        compute=lambda probabilities, truly: ((probabilities - truly) ** 2).sum(0),
        higher_is_better=False,
        most=2,
        tasks=SINGLE_LABEL,
        aliases=("brier_score",),
    ),
    Metric(
        id="ece",
        template="scores/ece",
        higher_is_better=False,
        tasks=SINGLE_LABEL,
        aliases=("calibration_error", "expected_calibration_error"),
        depends_on=frozenset({"positive"}),
    ),
    *(
        OfScores(
            id=f"top_{k}_accuracy",
            template="scores/top",
            rank=k,
            compute=partial(top_k, k),
            needs_probabilities=False,
            fewest_classes=k + 1,
            tasks=("multiclass",),
            aliases=(f"top_{k}",),
        )
        for k in (2, 5)
    ),
)


@cache
def catalogue(beta: float | None = None, prevalence: float | None = None) -> dict[str, Metric]:
    """In the order of the report. F-beta and the restated figures exist only when asked for."""
    f_beta = [_f_score("f_beta", beta, aliases=("f_beta_score",), depends_on=frozenset({"beta"}))] if beta else []
    averaged = [PRECISION, RECALL, F1, *f_beta]
    metrics: list[Metric] = [
        ACCURACY,
        replace(
            ACCURACY,
            id="subset_accuracy",
            template="shares/subset_accuracy",
            tasks=("multilabel",),
            aliases=("exact_match",),
        ),
        NO_ANSWER_RATE,
        *averaged,
        SPECIFICITY,
        NPV,
        FALSE_POSITIVE_RATE,
        FALSE_NEGATIVE_RATE,
        *_OF_THE_WHOLE_TABLE,
        *(average for share in averaged for average in _averages(share)),
    ]
    if prevalence:
        wrongly_cleared = replace(FALSE_NEGATIVE_RATE, top=("answered_fn",), rest={"tp": 1, "own_unanswered": 1})
        metrics += [
            _restated(PRECISION, RECALL, FALSE_POSITIVE_RATE, prevalence),
            _restated(NPV, SPECIFICITY, wrongly_cleared, 1 - prevalence),
        ]
    metrics += _OF_SCORES
    return {metric.id: metric for metric in metrics}


EVERY_METRIC = catalogue(beta=2.0, prevalence=0.5) | {metric.id: metric for metric in GROUP_RATES}
"""For looking up a metric's kind, direction and range, which no setting changes."""


def metric_named(metric_id: str) -> Metric:
    return EVERY_METRIC[metric_id]


def needs_scores(metric: Metric) -> bool:
    return not isinstance(metric, Share | OfTotals | OfLabelSets)
