"""The metrics of ordered classes, for which a near miss is better than a far one."""

from dataclasses import replace

import numpy as np

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.tally import Floats
from reportgen.core.data.totals import Totals
from reportgen.core.metrics.definition import TWO_DECIMALS, Choice
from reportgen.core.metrics.label_kinds import OfTotals, Share

ON_A_SCALE: frozenset[Choice] = frozenset({"grades"})


def _quadratic_kappa(totals: Totals) -> Floats:
    """1 - Σ (truth - answer)² over the same sum for answers in a random order, Σt² + Σa² - 2 Σt Σa / n."""
    squares = totals.truth_square + totals.answer_square
    by_chance = squares - 2 * ratio(totals.truth_sum * totals.answer_sum, totals.total)
    return np.clip(1 - ratio(totals.squared_distance, np.where(by_chance > squares * 1e-12, by_chance, 0.0)), -1, 1)


QUADRATIC_KAPPA = OfTotals(
    id="quadratic_kappa",
    template="grades/quadratic_kappa",
    compute=_quadratic_kappa,
    unit=TWO_DECIMALS,
    least=-1,
    most=1.0,
    family="grades",
    depends_on=ON_A_SCALE,
    why_undefined="one_class",
    aliases=("qwk", "quadratic_weighted_kappa"),
    needs_two_classes=True,
    watched_in_classes="recall",
)
MEAN_DISTANCE = OfTotals(
    id="mean_absolute_error",
    template="grades/mean_absolute_error",
    compute=lambda totals: ratio(totals.distance, totals.total),
    unit=TWO_DECIMALS,
    most=np.inf,
    higher_is_better=False,
    family="grades",
    depends_on=ON_A_SCALE,
    aliases=("mae", "mean_distance"),
    watched_in_classes="recall",
    withholding="hurts",
    in_groups=False,
)
WITHIN_ONE = Share(
    id="within_one",
    template="grades/within_one",
    top=("near",),
    rest={"far": 1},
    family="grades",
    depends_on=ON_A_SCALE,
    aliases=("adjacent_accuracy",),
    watched_in_classes="recall",
    withholding="hurts",
)
TOO_HIGH = Share(
    id="too_high",
    template="grades/too_high",
    top=("too_high",),
    rest={"not_too_high": 1},
    higher_is_better=False,
    family="grades",
    depends_on=ON_A_SCALE,
    withholding="is_free",
)
TOO_LOW = replace(TOO_HIGH, id="too_low", template="grades/too_low", top=("too_low",), rest={"not_too_low": 1})
