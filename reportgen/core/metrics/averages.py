"""The four averages of a metric of one class. As in scikit-learn, an undefined value counts as 0."""

from collections.abc import Collection
from functools import partial
from typing import Any

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.tally import Floats
from reportgen.core.data.totals import Totals
from reportgen.core.metrics.definition import Average, Choice, Metric
from reportgen.core.metrics.label_kinds import OfLabelSets, OfTotals, Share
from reportgen.core.metrics.of_totals import over_classes
from reportgen.core.metrics.shares import RECALL

_CHOICES: dict[Average, set[Choice]] = {
    "macro": {"background", "true_classes"},
    "weighted": {"background", "true_classes"},
    "micro": {"background"},
    "samples": set(),
}


def _macro(share: Share, totals: Totals) -> Floats:
    """Every class counts the same."""
    return ratio(over_classes(share.compute(totals, 0.0), totals.averaged), float(totals.averaged.sum()))


def _weighted(share: Share, totals: Totals) -> Floats:
    """A class counts by its true cases."""
    values = share.compute(totals, 0.0) * totals.actual
    return ratio(over_classes(values, totals.averaged), over_classes(totals.actual, totals.averaged))


def _micro(share: Share, totals: Totals) -> Floats:
    """The share of the classes' summed counts."""
    return share.compute(totals.pooled())


def averages_of(share: Share, in_groups: Collection[Average] = ()) -> list[Metric]:
    """`in_groups` names those that every group gets."""

    def traits(average: Average) -> dict[str, Any]:
        prefixed = [f"{average}_{alias}" for alias in share.aliases]
        suffixed = [f"{name}_{average}" for name in (share.id, *share.aliases)]
        return {
            "id": f"{average}_{share.id}",
            "template": f"averages/{average}",
            "unit": share.unit,
            "most": share.most,
            "higher_is_better": share.higher_is_better,
            "aliases": (*prefixed, *suffixed),
            "base": share,
            "average": average,
            "in_groups": average in in_groups,
            "watched_in_classes": share.watched_in_classes,
            "depends_on": share.depends_on | _CHOICES[average],
            "withholding": share.withholding,
        }

    # Recall shares out the true cases, so pooled, or weighted by them, it is the share that are right.
    is_recall = share is RECALL
    return [
        OfTotals(compute=partial(_macro, share), why_undefined="class_absent", **traits("macro")),
        OfTotals(
            compute=partial(_weighted, share),
            why_undefined="no_true_cases",
            equals_accuracy="always" if is_recall else "never",
            **traits("weighted"),
        ),
        OfTotals(
            compute=partial(_micro, share),
            why_undefined=share.why_undefined,
            equals_accuracy="always" if is_recall else "without_stray_answers",
            **traits("micro"),
        ),
        OfLabelSets(compute=partial(share.compute, otherwise=0.0), **traits("samples")),
    ]


def averages_classes_of_a_share(metric: Metric) -> bool:
    """Whether it is a macro, weighted or micro average from here, and so depends on which classes are taken."""
    return isinstance(metric, OfTotals) and metric.average is not None and metric.base is not None
