"""Draws charts by name."""

from collections.abc import Iterable, Mapping
from typing import Any

from reportgen.charts import labels, scores
from reportgen.charts.canvas import Sheet, picture
from reportgen.core.result import Evaluation

CHARTS = {
    chart.__name__: chart
    for chart in (
        *(labels.skill, labels.overview, labels.class_spread, labels.trend),
        *(scores.roc, scores.precision_recall, scores.gain, scores.distribution, scores.trade_off, scores.reliability),
    )
}


def draw(result: Evaluation, names: Iterable[str], words: Mapping[str, Any], kind: str) -> dict[str, bytes]:
    return {name: picture(CHARTS[name], Sheet(result, words), kind) for name in names}
