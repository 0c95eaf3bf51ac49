"""The metrics of predictions that are no plain proportion: agreement, likelihood ratios and restated figures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Bools, Floats
from reportgen.core.data.totals import Totals
from reportgen.core.metrics.definition import PERCENTAGE, TWO_DECIMALS, Metric
from reportgen.core.metrics.label_kinds import OfLabelSets, OfTotals, Share
from reportgen.core.metrics.shares import FALSE_NEGATIVE_RATE, FALSE_POSITIVE_RATE, NPV, PRECISION, RECALL, SPECIFICITY


def over_classes(values: Floats, where: Bools | bool = True) -> Floats:
    """Their sum, on an axis of length 1."""
    return np.asarray(values.sum(-1, keepdims=True, where=where))


def _balanced_accuracy(totals: Totals) -> Floats:
    """The mean recall of the true classes."""
    return ratio(over_classes(RECALL.compute(totals, 0.0)), over_classes(np.sign(totals.actual)))


def _beyond_chance(totals: Totals) -> Floats:
    """n * right - Σ actual * predicted"""
    # Summed by class, so that a rare class is not lost in the difference of two squares of the total.
    return over_classes(totals.tp * totals.unclaimed - totals.fp * totals.fn)


def _mcc(totals: Totals) -> Floats:
    """_beyond_chance / √((n² - Σ actual²)(n² - Σ predicted²)). No answer counts as one more kind of answer."""
    truth_spread = over_classes(totals.actual * (totals.fp + totals.unclaimed))
    answer_spread = over_classes(totals.predicted * (totals.fn + totals.unclaimed))
    answer_spread = answer_spread + totals.unanswered * totals.answered
    return np.clip(ratio(_beyond_chance(totals), np.sqrt(truth_spread) * np.sqrt(answer_spread)), -1, 1)


def _kappa(totals: Totals) -> Floats:
    """Cohen's: _beyond_chance / (n² - Σ actual * predicted)."""
    room = over_classes(totals.actual * (totals.fn + totals.unclaimed))
    return np.clip(ratio(_beyond_chance(totals), room), -1, 1)


def _hamming_loss_of_commonest_answers(table: Table) -> float:
    totals = table.totals
    if table.cases.unknown:
        return float(np.minimum(totals.actual, totals.known - totals.actual).sum() / totals.known.sum())
    shares = totals.actual / totals.total
    return float(np.minimum(shares, 1 - shares).mean())


def _worst_hamming_loss(tables: Sequence[Table]) -> float:
    """With hundreds of labels no case gets them all wrong: the worst swaps the largest set for another."""
    if any(table.is_unanswered.any() for table in tables):
        return 1.0
    largest_set = max(float(max(table.per_cell.actual.max(), table.per_cell.predicted.max(), 1)) for table in tables)
    return min(1.0, 2 * largest_set / float(tables[0].per_cell.total.min()))


BALANCED_ACCURACY = OfTotals(
    id="balanced_accuracy",
    template="totals/balanced_accuracy",
    compute=_balanced_accuracy,
    unit=PERCENTAGE,
    most=1.0,
    family="one_label",
    aliases=("bacc", "balanced_acc"),
    average="macro",
    averages_every_true_class=True,
    watched_in_classes="recall",
    depends_on=frozenset({"true_classes"}),
    withholding="hurts",
)
MCC = OfTotals(
    id="mcc",
    template="totals/mcc",
    compute=_mcc,
    unit=TWO_DECIMALS,
    least=-1,
    most=1.0,
    family="one_label",
    why_undefined="one_class_or_answer",
    aliases=("matthews", "matthews_corrcoef", "matthews_correlation"),
    in_groups=False,
)
KAPPA = OfTotals(
    id="kappa",
    template="totals/kappa",
    compute=_kappa,
    unit=TWO_DECIMALS,
    least=-1,
    most=1.0,
    family="one_label",
    why_undefined="one_class",
    aliases=("cohen_kappa", "cohens_kappa"),
    needs_two_classes=True,
    in_groups=False,
)
POSITIVE_LIKELIHOOD_RATIO = OfTotals(
    id="positive_likelihood_ratio",
    template="totals/positive_likelihood_ratio",
    compute=lambda totals: ratio(RECALL.compute(totals), FALSE_POSITIVE_RATE.compute(totals)),
    unit=TWO_DECIMALS,
    most=np.inf,
    of_class=True,
    positive_only=True,
    why_undefined="no_false_alarms",
    aliases=("plr", "lr_plus"),
    in_groups=False,
)
NEGATIVE_LIKELIHOOD_RATIO = replace(
    POSITIVE_LIKELIHOOD_RATIO,
    id="negative_likelihood_ratio",
    template="totals/negative_likelihood_ratio",
    compute=lambda totals: ratio(FALSE_NEGATIVE_RATE.compute(totals), SPECIFICITY.compute(totals)),
    higher_is_better=False,
    why_undefined="none_cleared",
    aliases=("nlr", "lr_minus"),
)
HAMMING_LOSS = OfLabelSets(
    id="hamming_loss",
    template="totals/hamming_loss",
    compute=lambda case: case.wrong / case.total,
    unit=PERCENTAGE,
    most=1.0,
    higher_is_better=False,
    aliases=("hamming",),
    no_skill=_hamming_loss_of_commonest_answers,
    weighs_by_known_labels=True,
    reachable=_worst_hamming_loss,
    withholding="hurts",
)


def at_prevalence(prevalence: float) -> list[Metric]:
    """Precision and NPV in a population with this share of positives."""
    wrongly_cleared = replace(FALSE_NEGATIVE_RATE, top=("answered_fn",), rest={"tp": 1, "own_unanswered": 1})
    return [
        _restated(PRECISION, RECALL, FALSE_POSITIVE_RATE, prevalence),
        _restated(NPV, SPECIFICITY, wrongly_cleared, 1 - prevalence),
    ]


def _restated(metric: Share, rightly_given: Share, wrongly_given: Share, share: float) -> OfTotals:
    """Bayes' rule: how often one answer is right where its class makes up `share` of cases."""

    def compute(totals: Totals) -> Floats:
        right = share * rightly_given.compute(totals)
        return ratio(right, right + (1 - share) * wrongly_given.compute(totals))

    return OfTotals(
        id=f"{metric.id}_at_prevalence",
        template=f"totals/{metric.id}_at_prevalence",
        compute=compute,
        unit=PERCENTAGE,
        most=1.0,
        base=metric,
        of_class=True,
        positive_only=True,
        why_undefined=metric.why_undefined,
        aliases=tuple(f"{alias}_at_prevalence" for alias in metric.aliases),
        in_groups=False,
        depends_on=frozenset({"prevalence"}),
        withholding="is_free",
    )
