"""Intervals for proportions and F scores."""

import numpy as np

from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.uncertainty.intervals import TAIL, Z, proportion_quantile
from reportgen.core.uncertainty.rows.pseudo_cases import PseudoCases


def share_bounds(metric: Share, table: Table, pseudo: PseudoCases, tail: float = TAIL) -> tuple[Floats, Floats]:
    """Clopper-Pearson for every class at once: a pseudo-case joins the rest for the low end, the top for the high.

    An F score rises with the proportion J = top / (top + rest), so its ends are J's, as b J / (1 + (b - 1) J) where
    b is its boost.
    """
    top, rest = metric.parts(table.totals)
    top_square, rest_square = metric.parts(table.squares, power=2)
    to_top = np.max([pseudo.weights[name] for name in metric.top], axis=0)
    to_rest = np.max([coefficient * pseudo.weights[name] for name, coefficient in metric.rest.items()], axis=0)
    low = proportion_quantile(top, rest + to_rest, top_square, rest_square + to_rest**2, tail)
    high = proportion_quantile(top + to_top, rest, top_square + to_top**2, rest_square, 1 - tail)
    return _boosted(low, metric.boost), _boosted(high, metric.boost)


def _boosted(proportion: Floats, boost: float) -> Floats:
    return boost * proportion / (1 + (boost - 1) * proportion)


def cases_for_margin(metric: Share, table: Table, proportion: float, margin: float) -> float:
    """A proportion p needs z² p (1 - p) / margin² + 1 / margin cases, with a correction for continuity.

    The test must grow by that over the effective number of cases that the share now rests on.
    """
    label = (table.cases.positive or 0) if metric.of_class else 0
    weight = np.add(*metric.parts(table.totals))[label]
    square = np.add(*metric.parts(table.squares))[label]
    wanted = Z**2 * proportion * (1 - proportion) / margin**2 + 1 / margin
    return float(table.cases.mass.cases * wanted * square / weight**2)
