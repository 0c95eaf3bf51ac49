"""Builds Cases and calls core, so that the tests of the statistics need not know where anything lives."""

import numpy as np

from reportgen.core.data import ranking, score_blocks, tally, threads
from reportgen.core.data.cases import NO_ANSWER, Cases, Coded, LabelSets, Scores
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Mass
from reportgen.core.measurement.costs import costs_of
from reportgen.core.measurement.curves import score_analysis
from reportgen.core.measurement.groups import folds, group_metrics, groups
from reportgen.core.measurement.measure import averages_over_every_answer, measure
from reportgen.core.metrics.catalogue import catalogue, metric_named
from reportgen.core.result import Estimate
from reportgen.core.review.weaknesses import weaknesses
from reportgen.core.tasks.task import BINARY, MULTICLASS, MULTILABEL
from reportgen.core.uncertainty.changes import corrected, unpaired
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.rows.draws import draws_of
from reportgen.settings import Settings
from tests.core.oracles import ASKED

__all__ = [
    "NO_ANSWER",
    "Estimate",
    "Mass",
    "catalogue",
    "corrected",
    "folds",
    "group_metrics",
    "groups",
    "metric_named",
    "tally",
    "unpaired",
    "weaknesses",
]


def mass_of(size, count=None, weight=None):
    """`weight` is that of each case in a row."""
    count = None if count is None else np.asarray(count, float)
    if weight is None:
        return Mass(size, count)
    weight, times = np.asarray(weight, float), 1.0 if count is None else count
    return Mass(size, count, times * weight, times * weight**2)


def cases_of(truth, said=None, *, classes=None, count=None, weight=None, scores=None, scale="probability", **more):
    """Classes are named "0", "1" and so on. `scores` is one for each row, or a column for each class."""
    truth, said = np.asarray(truth, int), None if said is None else np.asarray(said, int)
    classes = classes or max(2, truth.max() + 1)
    if scores is not None:
        values = np.atleast_2d(np.asarray(scores, float).T)
        scored = (more.get("positive", 1),) if len(values) == 1 else tuple(range(len(values)))
        scores = Scores(values, () if scale == "confidence" else scored, scale)
    usual = {"task": BINARY, "positive": 1} if classes == 2 and "sets" not in more else {"task": MULTICLASS}
    names, mass = [str(label) for label in range(classes)], mass_of(len(truth), count, weight)
    return Cases(classes=names, truth=truth, prediction=said, mass=mass, scores=scores, **usual | more)


def of_matrix(counts, weights=None, **more):
    """Rows are the truth."""
    cells = np.nonzero(counts)
    weight = None if weights is None else np.broadcast_to(weights, np.shape(counts))[cells]
    return cases_of(*cells, classes=len(counts), count=np.asarray(counts)[cells], weight=weight, **more)


def of_counts(tp, fn, fp, tn, **more):
    return of_matrix([[tn, fp], [fn, tp]], **more)


def of_label_sets(truth, *answers, **more):
    """One Cases for each release's answers. All are (cases, labels) marks."""
    rows = [[tuple(np.flatnonzero(row).tolist()) for row in marks] for marks in (truth, *answers)]
    sets = sorted({labels for own in rows for labels in own})
    true, *said = ([sets.index(labels) for labels in own] for own in rows)
    return [cases_of(true, own, classes=len(truth[0]), task=MULTILABEL, sets=LabelSets(sets), **more) for own in said]


def of_joint(counts, weights=None, **more):
    """Two releases, from counts by truth, new answer and old answer."""
    truth, *answers = cells = np.nonzero(counts)
    weight = None if weights is None else np.broadcast_to(weights, np.shape(counts))[cells]
    count = np.asarray(counts)[cells]
    return [cases_of(truth, said, classes=len(counts), count=count, weight=weight, **more) for said in answers]


def column(codes, values=None, sides=()):
    codes = np.asarray(codes, int)
    return Coded(codes, values or [str(code) for code in range(codes.max() + 1)], sides)


def metrics_named(*ids):
    """All of them, where none is named."""
    metrics = catalogue(**ASKED)
    return [metrics[name] for name in ids or metrics]


def figures(cases, *ids):
    return measure(cases, metrics_named(*ids)).figures


def estimate(cases, metric):
    return figures(cases, metric).metrics[metric]


def default_averages(cases):
    """The macro averages that also count classes which are never true."""
    found = measure(cases, metrics_named())
    return averages_over_every_answer(found.table, found.figures.metrics, metrics_named())


def ends(figure):
    return figure.low, figure.high


def drawn_totals(cases, **effort):
    return draws_of([Table.of(cases)], **effort)[0].totals


def changes_of_labels(new, old, *ids, **effort):
    return uncertainty_of(new).against(old, **effort).changes(metrics_named(*ids))


def changes_by_class(new, old, metric, **effort):
    return list(uncertainty_of(new).against(old, **effort).class_changes(*metrics_named(metric)).values())


def changes_of_scores(new, old, *ids):
    return uncertainty_of(new).against(old).changes([metric for metric in metrics_named(*ids) if metric.needs_scores])


def costs(cases, **settings):
    return costs_of(Table.of(cases), Settings(**settings))


def analysis(cases, **settings):
    prices = None if cases.prediction is None else costs(cases, **settings)
    return score_analysis(
        cases, measure(cases, metrics_named("roc_auc", "ece")).of_scores, Settings(**settings), prices
    )


def work_in_small_pieces(monkeypatch):
    """A few hundred rows then take the paths that millions do."""
    for module in (tally, ranking, score_blocks):
        monkeypatch.setattr(module, "CHUNK", 128)
    monkeypatch.setattr(threads, "WORTH_A_THREAD", 32)
