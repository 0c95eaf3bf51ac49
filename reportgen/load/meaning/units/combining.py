"""One case for each cluster, from the answers of its rows."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.arithmetic import ratio, summed_by
from reportgen.core.data.cases import NO_ANSWER, Cases, Coded, Scores
from reportgen.core.data.tally import Codes, Floats, Mass, narrow, tally
from reportgen.errors import InputError, quoted
from reportgen.load.meaning.scores.cutting import with_predictions
from reportgen.settings import Combining

MIXED_GROUP = "(mixed)"
MEAN_DIGITS = 13


def _refuse_what_cannot_be_combined(cases: Cases, how: Combining) -> None:
    if cases.task.has_label_sets or cases.task.is_of_entities:
        raise InputError("--combine needs one label a row, and no entities.")
    if how == "max" and not (cases.task.is_yes_or_no or cases.grades):
        raise InputError("--combine max needs two classes, or --ordered. Use --combine vote or --combine mean.")
    if how == "mean" and not (cases.scores and cases.scores.of):
        raise InputError("--combine mean needs a score for each class. Use --combine vote.")
    if how == "vote" and cases.prediction is None:
        raise InputError("--combine vote needs predictions. Set --threshold, or use --combine mean or --combine max.")


def _highest(cases: Cases, codes: Codes, cluster: Codes, size: int) -> Codes:
    """The positive class, or the highest grade, that any row of each cluster has."""
    heights = [cases.grades.get(name, label == cases.positive) for label, name in enumerate(cases.classes)]
    rising = np.append(NO_ANSWER, np.argsort(heights))
    highest = np.zeros(size, np.intp)
    np.maximum.at(highest, cluster, np.argsort(rising)[codes + 1])
    return narrow(rising[highest], len(cases.classes))


def _most_given(cases: Cases, cluster: Codes, size: int) -> Codes:
    """A tie goes to the positive class, or else to the last in order."""
    assert cases.prediction is not None
    votes = tally([cluster, cases.prediction], cases.mass)
    voter, answer = votes.keys
    ranked = np.lexsort((answer, answer == cases.positive, votes.mass.counts, answer != NO_ANSWER, voter))
    is_winner = np.append(np.diff(voter[ranked]) > 0, True)
    assert np.count_nonzero(is_winner) == size
    winners: Codes = answer[ranked[is_winner]]
    return winners


def _rounded(means: Floats) -> Floats:
    """The last digits of a sum depend on the order of its rows, and would break ties between equal means."""
    _, exponents = np.frexp(means)
    scale = 10.0 ** (MEAN_DIGITS - np.ceil(np.maximum(exponents, -900) * np.log10(2)))
    rounded: Floats = np.round(means * scale) / scale
    return rounded


def _combined_scores(scores: Scores, how: Combining, cluster: Codes, mass: Mass) -> Scores | None:
    """A confidence is in one row's answer, and the highest of each class's scores would be no set of scores."""
    if not scores.of or (how == "max" and len(scores.of) > 1):
        return None

    def combined(values: Floats) -> Floats:
        if how == "max":
            highest = np.full(int(cluster.max()) + 1, np.nan)
            np.fmax.at(highest, cluster, values)
            return highest
        counts = mass.counts * ~np.isnan(values)
        return _rounded(ratio(summed_by(cluster, np.nan_to_num(values) * counts), summed_by(cluster, counts)))

    return replace(scores, values=np.array(list(map(combined, scores.values))))


def _differs(codes: Codes, cluster: Codes, first_rows: Codes) -> Codes:
    return np.flatnonzero(np.bincount(cluster[codes != codes[first_rows][cluster]], minlength=len(first_rows)))


def _truth(cases: Cases, how: Combining, cluster: Codes, first_rows: Codes, column: str) -> Codes:
    if how == "max":
        return _highest(cases, cases.truth, cluster, len(first_rows))
    if differing := len(_differs(cases.truth, cluster, first_rows)):
        raise InputError(
            f"--combine {how} needs one truth for each {quoted(column)}, and {differing:,} have several. "
            "With two classes or --ordered, --combine max takes the highest."
        )
    return cases.truth[first_rows]


def _group(column: Coded, cluster: Codes, first_rows: Codes) -> Coded:
    codes = column.codes[first_rows].astype(np.int32)
    mixed = _differs(column.codes, cluster, first_rows)
    codes[mixed] = len(column.values)
    return Coded(codes, [*column.values, MIXED_GROUP]) if len(mixed) else column.take(first_rows)


def _latest(period: Coded, cluster: Codes, size: int) -> Coded:
    """The last value is for no date, which a cluster has only if all its rows do."""
    undated = len(period.values) - 1
    latest = np.full(size, -1)
    np.maximum.at(latest, cluster, np.where(period.codes == undated, -1, period.codes))
    return replace(period, codes=np.where(latest < 0, undated, latest))


def _one_each(mass: Mass, cluster: Codes, size: int) -> Mass:
    """A cluster has the mean weight of its rows."""
    sums = mass.summed(cluster, size)
    return (
        Mass(size, None, sums.weights / sums.counts, (sums.weights / sums.counts) ** 2) if mass.weighted else Mass(size)
    )


def combined(cases: Cases, how: Combining, column: str, threshold: float | None) -> tuple[Cases, Codes]:
    """With the number of each case's cluster."""
    _refuse_what_cannot_be_combined(cases, how)
    assert cases.clusters is not None
    numbers, first_rows, cluster = np.unique(cases.clusters, return_index=True, return_inverse=True)
    each = replace(
        cases.take(first_rows),
        truth=_truth(cases, how, cluster, first_rows, column),
        scores=cases.scores and _combined_scores(cases.scores, how, cluster, cases.mass),
        mass=_one_each(cases.mass, cluster, len(numbers)),
        slices={name: _group(values, cluster, first_rows) for name, values in cases.slices.items()},
        fold=cases.fold and _group(cases.fold, cluster, first_rows),
        period=cases.period and _latest(cases.period, cluster, len(numbers)),
        clusters=None,
    )
    if how == "mean":
        cut, _ = with_predictions(replace(each, prediction=None), threshold, score_count=1)
        return cut, numbers
    if how == "vote":
        return replace(each, prediction=_most_given(cases, cluster, len(numbers))), numbers
    answers = None if cases.prediction is None else _highest(cases, cases.prediction, cluster, len(numbers))
    return replace(each, prediction=answers), numbers
