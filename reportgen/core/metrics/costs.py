"""What the model's mistakes cost, beside the cost of giving one answer every time."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import NO_ANSWER
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.result import Comparison, Costs
from reportgen.core.uncertainty.intervals import Moments
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import Settings


def _prices(table: Table, settings: Settings) -> dict[tuple[int, int], float]:
    """By (truth, prediction). Any mistake that is not priced costs 1."""
    cases = table.cases
    place = {name: label for label, name in enumerate(cases.classes)}
    prices: dict[tuple[int, int], float] = {}
    for truth, row in settings.costs.items():
        for name in (truth, *row):
            if name not in place:
                raise InputError(f"The costs name {quoted(name)}, which is no class here.{did_you_mean(name, place)}")
        if row.get(truth):
            raise InputError(f"The costs put a price on a right answer, {quoted(truth)}. Price mistakes only.")
        prices |= {(place[truth], place[said]): price for said, price in row.items() if said != truth}
    if cases.task.is_yes_or_no and cases.positive is not None:
        given = {
            (cases.positive, 1 - cases.positive): settings.cost_fn,
            (1 - cases.positive, cases.positive): settings.cost_fp,
        }
        prices |= {cell: price for cell, price in given.items() if price is not None}
    return prices


def _price_of(truth: int, said: int, prices: dict[tuple[int, int], float], classes: int) -> float:
    """No answer costs as much as the dearest mistake on that case, so withholding one never pays."""
    if said != NO_ANSWER:
        return prices.get((truth, said), float(truth != said))
    given = [price for (own, _), price in prices.items() if own == truth]
    return max(given if len(given) >= max(classes - 1, 1) else [*given, 1.0])


def costs_of(table: Table, settings: Settings) -> Costs | None:
    prices = _prices(table, settings)
    if not prices:
        return None
    cases, actual = table.cases, table.totals.actual
    cells = zip(table.truth.tolist(), table.prediction.tolist(), strict=True)
    moments = Moments.of(np.array([_price_of(*cell, prices, table.classes) for cell in cells]), table.mass)
    always = actual.sum() - actual
    for (truth, said), price in prices.items():
        if max(truth, said) < table.classes:
            always[said] += (price - 1) * actual[truth]
    has_unpriced = len(prices) < max(table.classes * (table.classes - 1), 2)
    dearest = max(*prices.values(), float(has_unpriced)) or 1.0
    cheapest = {cases.classes[label]: float(always[label]) for label in np.argsort(always, kind="stable")[:2]}
    if not cases.task.is_yes_or_no or cases.positive is None:
        return Costs(moments.first, moments.estimate(0, dearest), cheapest)
    false_alarm, miss = (prices.get((truth, 1 - truth), 1.0) for truth in (1 - cases.positive, cases.positive))
    return Costs(moments.first, moments.estimate(0, dearest), cheapest, false_alarm, miss)


def price(costs: Costs, missed: Floats | float, false_alarms: Floats | float) -> Floats:
    """For two classes."""
    return np.asarray(missed * (costs.miss or 0) + false_alarms * (costs.false_alarm or 0))


def priced(comparison: Comparison, costs: Costs | None) -> Comparison:
    trade = comparison.trade
    if not trade or not costs or costs.miss is None or costs.false_alarm is None:
        return comparison
    cost, old_cost = (
        float(price(costs, trade.positives - found, alarms))
        for found, alarms in ((trade.found, trade.false_alarms), (trade.old_found, trade.old_false_alarms))
    )
    return replace(comparison, trade=replace(trade, cost=cost, old_cost=old_cost))
