"""The thresholds worth a look for a lone score: the one in use, the best for F1 and cost, and those on target."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.arithmetic import ROUNDING, amount
from reportgen.core.data.cases import Cases, reaches
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.data.totals import Totals
from reportgen.core.measurement.costs import price
from reportgen.core.measurement.measure import measure
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.metrics.shares import F1, NPV, PRECISION, RECALL, SPECIFICITY
from reportgen.core.result import Costs, Purpose, Threshold
from reportgen.settings import Settings


def thresholds(ranking: Ranking, cases: Cases, settings: Settings, costs: Costs | None) -> list[Threshold]:
    rows = []
    if table := Table.of(cases):
        rows.append(_row("current", cases.threshold, table.totals.only(cases.positive or 0), costs))
    if settings.threshold is not None and cases.threshold is None:
        given = cases.turned(settings.threshold)
        rows.append(_row("given", given, at_given_cut(ranking, given), costs))
    if cases.prediction is None:
        rows.append(_standing_in_for_answers(ranking, cases, costs))
    rows.append(_row_at(ranking, "best_f1", ranking.best(F1.compute).score, costs))
    if costs:
        rows.append(_least_cost(ranking, costs))
    return rows + _on_targets(ranking, settings, costs)


def _standing_in_for_answers(ranking: Ranking, cases: Cases, costs: Costs | None) -> Threshold:
    """It flags about as many as are positive. It is not tuned to which those are, so it does not flatter."""
    assert cases.scores and cases.positive is not None
    score = _flagging_as_many(ranking)
    answers = np.where(cases.scores.values[0] >= score, cases.positive, 1 - cases.positive).astype(np.int8)
    answered = replace(cases.bare(), prediction=answers, scores=None)
    figures = measure(answered, [RECALL, SPECIFICITY, PRECISION, NPV]).figures
    return replace(_row_at(ranking, "as_many", score, costs), figures=replace(figures, per_class={}))


def _flagging_as_many(ranking: Ranking) -> float:
    """The nearer of the two scores between which the flags come to outnumber the positives."""
    place = ranking.places_that_flag(lambda totals: totals.predicted >= totals.actual)
    neighbours = ranking.positives.values[max(place - 1, 0) : place + 1]
    totals = ranking.at(neighbours)
    return float(neighbours[np.abs(totals.predicted - totals.actual).argmin()])


def _least_cost(ranking: Ranking, costs: Costs) -> Threshold:
    cheapest = ranking.best(lambda totals: -_cost(totals, costs))
    flagging_nothing = ranking.at(np.array([np.inf]))
    if _cost(flagging_nothing, costs)[0] < -cheapest.merit:
        return _row("least_cost", None, flagging_nothing, costs)
    return _row_at(ranking, "least_cost", cheapest.score, costs)


def _on_targets(ranking: Ranking, settings: Settings, costs: Costs | None) -> list[Threshold]:
    """The highest that finds enough and, if any is precise enough, the one of those that finds most."""

    def hits_if_precise(totals: Totals) -> Floats:
        return np.where(PRECISION.compute(totals) >= settings.target_precision - ROUNDING, totals.tp, -np.inf)

    place = ranking.places_that_flag(lambda totals: RECALL.compute(totals) >= settings.target_recall - ROUNDING)
    rows = [_row_at(ranking, "recall", float(ranking.positives.values[place - 1]), costs, settings.target_recall)]
    precise = ranking.best(hits_if_precise)
    if precise.merit > -np.inf:
        rows.append(_row_at(ranking, "precision", precise.score, costs, settings.target_precision))
    return rows


def _row_at(
    ranking: Ranking, purpose: Purpose, score: float, costs: Costs | None, target: float | None = None
) -> Threshold:
    return _row(purpose, _plainest_cut(ranking, score), ranking.at(np.array([score])), costs, target)


def _cost(totals: Totals, costs: Costs) -> Floats:
    return price(costs, totals.fn, totals.fp + totals.others_unanswered)


def _row(
    purpose: Purpose, cut: float | None, totals: Totals, costs: Costs | None, target: float | None = None
) -> Threshold:
    def rate(share: Share) -> float | None:
        value = float(share.compute(totals)[0])
        return None if np.isnan(value) else value

    return Threshold(
        purpose=purpose,
        threshold=cut,
        found=amount(totals.tp[0]),
        missed=amount(totals.fn[0]),
        false_alarms=amount(totals.fp[0]),
        recall=rate(RECALL),
        precision=rate(PRECISION),
        f1=rate(F1),
        cost=float(_cost(totals, costs)[0]) if costs else None,
        target=target,
    )


def at_given_cut(ranking: Ranking, cut: float) -> Totals:
    """A score that is a hair under the cut, from being stored in 32 bits, is flagged too."""
    below = ranking.score_below(cut)
    return ranking.at(np.array([below if reaches(np.array(below), cut) else cut]))


def _plainest_cut(ranking: Ranking, score: float) -> float:
    """The shortest decimal that flags exactly the cases that `score` does."""
    floor = ranking.score_below(score)
    for digits in range(2, 16):
        for cut in (round(score, digits), round(score - 0.5 * 10**-digits, digits)):
            if cut <= score and not reaches(np.array(floor), cut):
                return cut + 0.0  # Never -0.0.
    return score
