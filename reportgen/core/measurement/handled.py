"""The figures at the confidence that the user fixed. Each is a proportion, so it gets the interval of an accuracy."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.data.confidence import SLACK, confidences
from reportgen.core.data.table import Table, wrong_rows
from reportgen.core.data.tally import Bools
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.of_confidence import OfConfidence
from reportgen.core.metrics.shares import ACCURACY
from reportgen.core.result import Estimate, Metrics, undefined
from reportgen.core.tasks.task import MULTICLASS
from reportgen.core.uncertainty.choice import uncertainty_of


def handled_estimates(cases: Cases, metrics: Iterable[Metric]) -> Metrics:
    wanted = [metric for metric in metrics if isinstance(metric, OfConfidence) and metric.applies_to(cases)]
    if not wanted or cases.min_confidence is None:
        return {}
    is_handled = confidences(cases) >= cases.min_confidence - SLACK

    def estimate(metric: OfConfidence) -> Estimate:
        if not metric.is_of_handled:
            return _share(_as_right_or_wrong(cases, ~is_handled))
        if not is_handled.any():
            return undefined(metric.why_undefined)
        return _share(_as_right_or_wrong(cases, wrong_rows(cases)).take(np.flatnonzero(is_handled)))

    return {metric.id: estimate(metric) for metric in wanted}


def _as_right_or_wrong(cases: Cases, is_wrong: Bools) -> Cases:
    """The same rows, weights and clusters."""
    truth = np.zeros(len(is_wrong), np.int8)
    return Cases(MULTICLASS, ["right", "wrong"], truth, is_wrong.astype(np.int8), cases.mass, clusters=cases.clusters)


def _share(cases: Cases) -> Estimate:
    table = Table.of(cases)
    assert table
    estimates = uncertainty_of(cases).label_estimates(table, [ACCURACY], by_class=False, effort=1.0)
    return replace(estimates.metrics[ACCURACY.id], no_skill=None)
