"""The thresholds worth a look for a lone score: the one in use, the best for F1 and cost, and those on target."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.arithmetic import amount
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


class _Aim(Struct, frozen=True):
    """The threshold with the highest merit serves the purpose. One that is ruled out has a merit of -inf."""

    purpose: Purpose
    merit: Callable[[Totals], Floats]
    target: float | None = None
    may_flag_nothing: bool = False


def thresholds(ranking: Ranking, cases: Cases, settings: Settings, costs: Costs | None) -> list[Threshold]:
    rows = []
    if table := Table.of(cases):
        rows.append(_row("current", cases.threshold, table.totals.only(cases.positive or 0), costs))
    if settings.threshold is not None and cases.threshold is None:
        given = cases.turned(settings.threshold)
        rows.append(_row("given", given, at_given_cut(ranking, given), costs))
    if cases.prediction is None:
        rows.append(_standing_in_for_answers(ranking, cases, costs))
    aims = _aims(settings, costs)
    flagging_nothing = ranking.at(np.array([np.inf]))
    for aim, (merit, score) in zip(aims, _best_scores(ranking, aims), strict=True):
        if aim.may_flag_nothing and aim.merit(flagging_nothing)[0] > merit:
            rows.append(_row(aim.purpose, None, flagging_nothing, costs))
        elif score < np.inf:
            totals = ranking.at(np.array([score]))
            rows.append(_row(aim.purpose, _plainest_cut(ranking, score), totals, costs, aim.target))
    return rows


def _standing_in_for_answers(ranking: Ranking, cases: Cases, costs: Costs | None) -> Threshold:
    """It flags about as many as are positive. It is not tuned to which those are, so it does not flatter."""
    assert cases.scores and cases.positive is not None
    ((_, score),) = _best_scores(ranking, [_Aim("as_many", lambda totals: -abs(totals.predicted - totals.actual))])
    answers = np.where(cases.scores.values[0] >= score, cases.positive, 1 - cases.positive).astype(np.int8)
    answered = replace(cases.bare(), prediction=answers, scores=None)
    figures = measure(answered, [RECALL, SPECIFICITY, PRECISION, NPV]).figures
    row = _row("as_many", _plainest_cut(ranking, score), ranking.at(np.array([score])), costs)
    return replace(row, figures=replace(figures, per_class={}))


def _aims(settings: Settings, costs: Costs | None) -> list[_Aim]:
    def highest_cut_on_target(totals: Totals) -> Floats:
        return np.where(RECALL.compute(totals) >= settings.target_recall - 1e-12, totals.fn, -np.inf)

    def most_hits_on_target(totals: Totals) -> Floats:
        return np.where(PRECISION.compute(totals) >= settings.target_precision - 1e-12, totals.tp, -np.inf)

    aims = [_Aim("best_f1", F1.compute)]
    if costs:
        aims.append(_Aim("least_cost", lambda totals: -_cost(totals, costs), may_flag_nothing=True))
    aims.append(_Aim("recall", highest_cut_on_target, settings.target_recall))
    aims.append(_Aim("precision", most_hits_on_target, settings.target_precision))
    return aims


def _best_scores(ranking: Ranking, aims: list[_Aim]) -> list[tuple[float, float]]:
    """For each aim, the highest merit and the lowest score that has it."""
    best = [(-np.inf, np.inf)] * len(aims)
    for steps in ranking.steps():
        for index, aim in enumerate(aims):
            merits = aim.merit(steps.totals)
            if merits.max() > best[index][0]:
                best[index] = float(merits.max()), float(steps.threshold[merits.argmax()])
    return best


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
