"""What the charts of scores show. Points are thinned for drawing, and each is exact."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.data.ranking import Ranking, Sorted
from reportgen.core.data.tally import Floats
from reportgen.core.measurement.stops import stops
from reportgen.core.measurement.thresholds import thresholds
from reportgen.core.measurement.validation.separation import separation
from reportgen.core.measurement.validation.tenths import tenths
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.metrics.shares import F1, FALSE_POSITIVE_RATE, PRECISION, RECALL
from reportgen.core.result import Costs, Curve, Histogram, ScoreAnalysis, Stops
from reportgen.core.uncertainty.interface import ScoreEstimates
from reportgen.settings import Settings

WEAKEST_CURVES = 4
HISTOGRAM_BINS = 20


def score_analysis(
    cases: Cases, estimates: ScoreEstimates, settings: Settings, costs: Costs | None
) -> ScoreAnalysis | None:
    cases = cases.scored()
    scores = cases.scores
    if scores is None or not cases.mass.size:
        return None
    ranking = estimates.ranking
    if ranking is None or not ranking.has_both_classes:
        weakest = _worst_ranked(cases, scores.of, estimates)
        curves = {cases.classes[label]: curve_of(Ranking.of(cases, label)) for label in weakest}
        return ScoreAnalysis(scores.scale, cases.mass.cases, curves, calibration=estimates.calibration)
    listed = thresholds(ranking, cases, settings, costs)
    total = ranking.positives.weight + ranking.negatives.weight
    analysis = ScoreAnalysis(
        scale=scores.scale,
        cases=cases.mass.cases,
        curves={cases.classes[scores.of[0]]: curve_of(ranking)},
        histogram=_histogram(ranking, scores.scale == "probability"),
        top_tenth_finds=ranking.found_among_top(total / 10) / ranking.positives.weight,
        calibration=estimates.calibration,
        thresholds=listed,
        stops=stops(ranking, listed),
        tenths=tenths(ranking, scores.scale == "probability"),
        separation=separation(ranking),
    )
    return _as_written(analysis) if scores.is_negated else analysis


def _negated(scores: list[float]) -> list[float]:
    return [0.0 - score for score in scores]


def _as_written(analysis: ScoreAnalysis) -> ScoreAnalysis:
    """In the user's own points, where low ones are positive."""
    histogram, at = analysis.histogram, analysis.stops
    assert histogram and at
    counts = (at.found[::-1], at.missed[::-1], at.false_alarms[::-1])
    return replace(
        analysis,
        curves={name: replace(curve, threshold=_negated(curve.threshold)) for name, curve in analysis.curves.items()},
        histogram=Histogram(_negated(histogram.edges[::-1]), histogram.positives[::-1], histogram.negatives[::-1]),
        thresholds=[replace(row, threshold=row.threshold and -row.threshold) for row in analysis.thresholds],
        stops=Stops(_negated(at.threshold[::-1]), *counts, start=len(at.threshold) - 1 - at.start),
        tenths=[replace(tenth, first=0.0 - tenth.first, last=0.0 - tenth.last) for tenth in analysis.tenths],
    )


def _worst_ranked(cases: Cases, labels: tuple[int, ...], estimates: ScoreEstimates) -> list[int]:
    aucs = {label: estimates.per_class[cases.classes[label]][ROC_AUC.id].value for label in labels}
    ranked = sorted((auc, label) for label, auc in aucs.items() if auc is not None and label != cases.background)
    return [label for _, label in ranked[:WEAKEST_CURVES]]


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.5g}") for value in values.tolist()]


def curve_of(ranking: Ranking) -> Curve:
    even = np.linspace(0, 1, 81)
    # With rare positives the whole precision curve lies in the top sliver of the negatives.
    with_sliver = np.concatenate([even, 1 - np.geomspace(1e-5, 0.01, 16)])
    # A chart that zooms in on a good model's corner shows only the lowest of the positives.
    with_lowest = np.concatenate([even, np.geomspace(0.001, 0.05, 12)])
    quantiles = [ranking.positives.quantiles(with_lowest), ranking.negatives.quantiles(with_sliver)]
    cuts = np.unique(np.concatenate(quantiles))[::-1]
    totals = ranking.at(cuts)
    return Curve(
        threshold=cuts.tolist(),
        recall=_rounded(RECALL.compute(totals, 0.0)),
        false_positive_rate=_rounded(FALSE_POSITIVE_RATE.compute(totals, 0.0)),
        precision=_rounded(PRECISION.compute(totals, 0.0)),
        f1=_rounded(F1.compute(totals, 0.0)),
        flagged=_rounded(totals.predicted / totals.total),
        base_rate=ranking.base_rate,
    )


def _histogram(ranking: Ranking, is_probability: bool) -> Histogram:
    least, most = (0.0, 1.0) if is_probability else ranking.extremes
    margin = 0.0 if most > least else max(abs(most), 1.0) / 2
    edges = np.linspace(least - margin, most + margin, HISTOGRAM_BINS + 1)
    cuts = np.append(edges[:-1], np.inf)

    def shares(side: Sorted) -> list[float]:
        return _rounded(-np.diff(side.at_least(cuts)) / side.weight)

    return Histogram(edges.tolist(), shares(ranking.positives), shares(ranking.negatives))
