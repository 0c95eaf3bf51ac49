"""What the score charts and the threshold table show. Points are thinned for drawing, and each is exact."""

from collections.abc import Callable

import numpy as np

from reportgen.core.data.cases import Cases, reaches
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table, Totals, amount
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.catalogue import F1, FALSE_POSITIVE_RATE, PRECISION, RECALL
from reportgen.core.metrics.costs import price
from reportgen.core.metrics.score_metrics import Scored
from reportgen.core.result import Costs, Curve, Histogram, ScoreAnalysis, Threshold
from reportgen.settings import Settings

WEAKEST_CURVES = 4


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.5g}") for value in values.tolist()]


def _curve(ranking: Ranking) -> Curve:
    even = np.linspace(0, 1, 81)
    # With rare positives the whole precision curve lies in the top sliver of the negatives.
    shares = np.concatenate([even, 1 - np.geomspace(1e-5, 0.01, 16)])
    cuts = np.unique(np.concatenate([ranking.positives.quantiles(even), ranking.negatives.quantiles(shares)]))[::-1]
    totals = ranking.at(cuts)
    rates = (share.compute(totals, 0.0) for share in (RECALL, FALSE_POSITIVE_RATE, PRECISION, F1))
    recall, false_alarms, precision, f1 = map(_rounded, rates)
    flagged = _rounded(totals.predicted / totals.total)
    return Curve(cuts.tolist(), recall, false_alarms, precision, f1, flagged, ranking.base_rate)


def _histogram(ranking: Ranking, is_probability: bool) -> Histogram:
    least, most = (0.0, 1.0) if is_probability else ranking.extremes
    margin = 0.0 if most > least else max(abs(most), 1.0) / 2
    edges = np.linspace(least - margin, most + margin, 21)
    cuts = np.append(edges[:-1], np.inf)
    positives, negatives = (-np.diff(s.at_least(cuts)) / s.weight for s in (ranking.positives, ranking.negatives))
    return Histogram(edges.tolist(), _rounded(positives), _rounded(negatives))


def _score_below(ranking: Ranking, score: float) -> float:
    lower = [side.values[: np.searchsorted(side.values, score)][-1:] for side in (ranking.positives, ranking.negatives)]
    return float(np.concatenate(lower).max(initial=-np.inf))


def _plainest_cut(ranking: Ranking, score: float) -> float:
    """The shortest decimal that flags exactly the cases that `score` does."""
    floor = _score_below(ranking, score)
    for digits in range(2, 16):
        for cut in (round(score, digits), round(score - 0.5 * 10**-digits, digits)):
            if cut <= score and not reaches(np.array(floor), cut):
                return cut + 0.0
    return score


def _thresholds(ranking: Ranking, cases: Cases, settings: Settings, costs: Costs | None) -> list[Threshold]:
    def cost(totals: Totals) -> Floats:
        assert costs
        return price(costs, totals.fn, totals.fp + totals.others_unanswered)

    def row(purpose: str, cut: float | None, totals: Totals, target: float | None = None) -> Threshold:
        found, missed, alarms = (amount(part[0]) for part in (totals.tp, totals.fn, totals.fp))
        rates = (float(share.compute(totals)[0]) for share in (RECALL, PRECISION, F1))
        recall, precision, f1 = (None if np.isnan(rate) else rate for rate in rates)
        total = float(cost(totals)[0]) if costs else None
        return Threshold(purpose, cut, found, missed, alarms, recall, precision, f1, total, target)  # type: ignore[arg-type]

    wanted = {"recall": settings.target_recall, "precision": settings.target_precision}
    merits: dict[str, Callable[[Totals], Floats]] = {
        "best_f1": F1.compute,
        **({"least_cost": lambda totals: -cost(totals)} if costs else {}),
        "recall": lambda totals: np.where(RECALL.compute(totals) >= wanted["recall"] - 1e-12, totals.fn, -np.inf),
        "precision": lambda totals: np.where(
            PRECISION.compute(totals) >= wanted["precision"] - 1e-12, totals.tp, -np.inf
        ),
    }
    best = dict.fromkeys(merits, (-np.inf, np.inf))
    for steps in ranking.steps():
        for purpose, merit in merits.items():
            values = merit(steps.totals)
            if values.max() > best[purpose][0]:
                best[purpose] = float(values.max()), float(steps.threshold[values.argmax()])
    rows = [row("current", cases.threshold, table.totals.only(cases.positive or 0)) for table in Table.of(cases)]
    if settings.threshold is not None and cases.threshold is None:
        below = _score_below(ranking, settings.threshold)
        least = below if reaches(np.array(below), settings.threshold) else settings.threshold
        rows.append(row("given", settings.threshold, ranking.at(np.array([least]))))
    flagging_nothing = ranking.at(np.array([np.inf]))
    for purpose, (merit_reached, score) in best.items():
        if purpose == "least_cost" and -merit_reached > cost(flagging_nothing)[0]:
            rows.append(row(purpose, None, flagging_nothing))
        elif score < np.inf:
            rows.append(row(purpose, _plainest_cut(ranking, score), ranking.at(np.array([score])), wanted.get(purpose)))
    return rows


def score_analysis(cases: Cases, scored: Scored, settings: Settings, costs: Costs | None) -> ScoreAnalysis | None:
    cases = cases.scored()
    scores, ranking = cases.scores, scored.ranking
    if scores is None or not cases.mass.size:
        return None
    calibration = scored.calibration.bins() if scored.calibration else []
    if ranking and ranking.has_both_classes:
        total = ranking.positives.weight + ranking.negatives.weight
        return ScoreAnalysis(
            scores.scale,
            cases.mass.cases,
            {cases.classes[scores.of[0]]: _curve(ranking)},
            _histogram(ranking, scores.scale == "probability"),
            ranking.found_among_top(total / 10) / ranking.positives.weight,
            calibration,
            _thresholds(ranking, cases, settings, costs),
        )
    aucs = ((scored.per_class[cases.classes[label]]["roc_auc"].value, label) for label in scores.of)
    weakest = sorted(pair for pair in aucs if pair[0] is not None and pair[1] != cases.background)[:WEAKEST_CURVES]
    curves = {cases.classes[label]: _curve(Ranking.of(cases, label)) for _, label in weakest}
    return ScoreAnalysis(scores.scale, cases.mass.cases, curves, calibration=calibration)
