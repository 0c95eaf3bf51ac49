"""A baseline that does not say which of its rows belong together, beside a release that does.

Its rows most likely come in clusters too, and then its own intervals are too narrow to test a change with. So each
reaches at least as far as this release's would in a test of its size.
"""

import math

from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.result import Estimate, Evaluation, Group, Measured, Metrics


def lacks_clusters(old: Cases | Evaluation, new: Cases) -> bool:
    return old.clusters is None and new.cluster_count < new.mass.cases


def widened(old: Measured, new: Measured) -> Measured:
    stretch = math.sqrt(new.cases / old.cases)
    per_class = {name: _metrics(own, new.per_class.get(name, {}), stretch) for name, own in old.per_class.items()}
    return replace(old, metrics=_metrics(old.metrics, new.metrics, stretch), per_class=per_class)


def widened_groups(old: dict[str, Group], new: dict[str, Group]) -> dict[str, Group]:
    return {
        value: replace(
            group, metrics=_metrics(group.metrics, new[value].metrics, math.sqrt(new[value].cases / group.cases))
        )
        for value, group in old.items()
        if value in new
    }


def _metrics(old: Metrics, new: Metrics, stretch: float) -> Metrics:
    return old | {metric: _estimate(old[metric], new[metric], stretch) for metric in old if metric in new}


def _estimate(old: Estimate, new: Estimate, stretch: float) -> Estimate:
    if old.value is None or old.low is None or old.high is None or new.low is None or new.high is None:
        return old
    reach = stretch * (new.high - new.low) / 2
    return replace(old, low=min(old.low, old.value - reach), high=max(old.high, old.value + reach))
