"""What the model's mistakes cost, beside the cost of giving one answer every time."""

import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.moments import Moments
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.result import Costs
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import Settings

Prices = dict[tuple[int, int], float]
"""By (truth, prediction). Any mistake that is not priced costs 1."""


def costs_of(table: Table, settings: Settings) -> Costs | None:
    cases = table.cases
    prices = _prices_in_table(cases, settings) | _prices_of_two_classes(cases, settings)
    if not prices:
        return None
    cells = zip(table.truth.tolist(), table.prediction.tolist(), strict=True)
    cell_prices = np.array([_price_of(truth, answer, prices, table.classes) for truth, answer in cells])
    total = Moments.of(cell_prices, table.mass).total
    per_case = uncertainty_of(cases).mean_estimate(table, cell_prices, _dearest(prices, table.classes))
    always = _cheapest_fixed_answers(table, prices)
    if not cases.task.is_yes_or_no or cases.positive is None:
        return Costs(total, per_case, always)
    positive, negative = cases.positive, 1 - cases.positive
    return Costs(total, per_case, always, prices.get((negative, positive), 1.0), prices.get((positive, negative), 1.0))


def price(costs: Costs, missed: Floats | float, false_alarms: Floats | float) -> Floats:
    """For two classes."""
    return np.asarray(missed * (costs.miss or 0) + false_alarms * (costs.false_alarm or 0))


def _prices_in_table(cases: Cases, settings: Settings) -> Prices:
    label_of = {name: label for label, name in enumerate(cases.classes)}
    prices: Prices = {}
    for truth, row in settings.costs.items():
        for name in (truth, *row):
            if name not in label_of:
                hint = did_you_mean(name, label_of)
                raise InputError(f"The costs name {quoted(name)}, which is no class here.{hint}")
        if row.get(truth):
            raise InputError(f"The costs put a price on a right answer, {quoted(truth)}. Price mistakes only.")
        prices |= {(label_of[truth], label_of[answer]): cost for answer, cost in row.items() if answer != truth}
    return prices


def _prices_of_two_classes(cases: Cases, settings: Settings) -> Prices:
    if not cases.task.is_yes_or_no or cases.positive is None:
        return {}
    positive, negative = cases.positive, 1 - cases.positive
    given = {(positive, negative): settings.cost_fn, (negative, positive): settings.cost_fp}
    return {cell: cost for cell, cost in given.items() if cost is not None}


def _price_of(truth: int, answer: int, prices: Prices, classes: int) -> float:
    """No answer costs as much as the dearest mistake on that case, so withholding one never pays."""
    if answer != NO_ANSWER:
        return prices.get((truth, answer), float(truth != answer))
    given = [cost for (priced_truth, _), cost in prices.items() if priced_truth == truth]
    are_all_priced = len(given) >= max(classes - 1, 1)
    return max(given if are_all_priced else [*given, 1.0])


def _dearest(prices: Prices, classes: int) -> float:
    has_unpriced = len(prices) < max(classes * (classes - 1), 2)
    return max(*prices.values(), float(has_unpriced)) or 1.0


def _cheapest_fixed_answers(table: Table, prices: Prices) -> dict[str, float]:
    """The two classes that would cost least as the answer to every case, and what they would cost."""
    actual = table.totals.actual
    costs = actual.sum() - actual
    for (truth, answer), cost in prices.items():
        if max(truth, answer) < table.classes:
            costs[answer] += (cost - 1) * actual[truth]
    return {table.cases.classes[label]: float(costs[label]) for label in np.argsort(costs, kind="stable")[:2]}
