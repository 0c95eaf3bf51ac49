"""For two classes: the misses and false alarms that this release trades against the last one's."""

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.cases import Pair
from reportgen.core.data.ranking import Ranking
from reportgen.core.measurement.costs import price
from reportgen.core.result import Amount, Costs, Counts, Trade
from reportgen.core.review.comparison.sides import Sides


def trade_of(sides: Sides, costs: Costs | None) -> Trade | None:
    cases = sides.cases
    if not cases.task.is_yes_or_no or cases.positive is None or not sides.have_answers:
        return None
    positive = cases.classes[cases.positive]
    new, old = sides.new.counts[positive], sides.old.figures.counts.get(positive)
    if old is None or not (_shows_what_pays(new) and _shows_what_pays(old)):
        return None
    pair = sides.baseline.pair
    old_found, old_alarms = (old.tp, old.fp) if pair else _at_class_sizes_of(new, old)
    return Trade(
        found=new.tp,
        false_alarms=new.fp,
        old_found=amount(old_found),
        old_false_alarms=amount(old_alarms),
        positives=new.actual,
        break_even=_break_even(new.tp - old_found, new.fp - old_alarms),
        old_found_with_as_many_flags=_found_with_as_many_flags(pair, new, old) if pair else None,
        cost=_cost(costs, new.actual - new.tp, new.fp),
        old_cost=_cost(costs, new.actual - old_found, old_alarms),
    )


def _shows_what_pays(counts: Counts) -> bool:
    """Both classes must occur, and misses and false alarms must be all of the mistakes."""
    return bool(counts.actual and counts.others) and not counts.others_unanswered


def _at_class_sizes_of(new: Counts, old: Counts) -> tuple[Amount, Amount]:
    """Other cases have other class sizes, so the old rates are applied to this test's."""
    return old.tp / old.actual * new.actual, old.fp / old.others * new.others


def _break_even(more_found: float, more_alarms: float) -> float | None:
    """The cost of a miss, in false alarms, at which both releases cost the same. None if one wins on both."""
    return more_alarms / more_found if more_found * more_alarms > 1e-9 else None


def _found_with_as_many_flags(pair: Pair, new: Counts, old: Counts) -> float | None:
    """What the old scores would catch if they flagged as many cases as this release does."""
    scores = pair.old.scores
    if not scores or pair.old.unscored is not None or scores.of != (pair.old.positive,):
        return None
    if new.predicted <= 0 or new.predicted == old.predicted:
        return None
    return Ranking.of(pair.old, scores.of[0]).found_among_top(new.predicted)


def _cost(costs: Costs | None, missed: float, false_alarms: float) -> float | None:
    return float(price(costs, missed, false_alarms)) if costs else None
