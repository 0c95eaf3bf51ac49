"""The cases that every model was judged on, so that none is ranked on an easier test."""

from functools import reduce

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import ENOUGH_SHARED, Baseline, Cases, Study
from reportgen.core.data.tally import Codes
from reportgen.errors import InputError, quoted

WHY_UNPAIRED = {
    "few_shared": f"under {ENOUGH_SHARED:.0%} of their cases are in both",
    "other_truth": "their truths differ. If the rows are in another order, give both an id column",
    "rows_left_out": "one has fewer rows. To tell which are missing, give both an id column",
    "repeated_ids": "their ids repeat. Repeat --id for a key of several columns, or match by position with --id none",
    "counts": "their classes differ in size",
}


def _not_one_test(first: str, other: str, basis: str) -> InputError:
    return InputError(f"{quoted(first)} and {quoted(other)} cannot be ranked on one test: {WHY_UNPAIRED[basis]}.")


def _class_sizes(cases: Cases) -> dict[str, float]:
    return {name: float(f"{size:.9g}") for name, size in zip(cases.classes, cases.class_weights(), strict=True) if size}


def refuse_other_class_sizes(studies: dict[str, Study]) -> None:
    """Counts do not say which case is which, so this is all that shows them to be of one test."""
    first, *others = studies
    for name in others:
        if _class_sizes(studies[name].cases) != _class_sizes(studies[first].cases):
            raise _not_one_test(first, name, "counts")


def on_shared_cases(studies: dict[str, Study], matches: dict[str, Baseline]) -> dict[str, Study]:
    """`matches` pairs the first model with each other. Groups, clusters and weights are the first one's."""
    first = next(iter(studies))
    everyone = np.arange(studies[first].cases.mass.size)
    rows = {first: (everyone, everyone)}
    for name, match in matches.items():
        if match.paired_rows is None:
            raise _not_one_test(first, name, match.basis)
        if differing := _with_another_truth(studies[name].cases, match.paired_rows[1], match.missing):
            raise InputError(
                f"{quoted(first)} and {quoted(name)} give {differing:,} of the same cases another truth. "
                "Check which column is the truth in each, or give all one with --truth-file."
            )
        rows[name] = match.paired_rows
    shared = reduce(np.intersect1d, (own for own, _ in rows.values() if len(own) < len(everyone)), everyone)
    _refuse_few_shared(studies, len(shared))
    test = replace(studies[first], cases=_taken(studies[first].cases, shared))
    # At least so many cases are in some model's results.
    known = studies[first].cases.mass.cases + max(match.missing for match in matches.values())
    return {
        name: _on_test(study, _taken(study.cases, rows[name][1][np.searchsorted(rows[name][0], shared)]), test, known)
        for name, study in studies.items()
    }


def _with_another_truth(cases: Cases, paired_rows: Codes, missing: int) -> int:
    return cases.mass.cases - missing - cases.mass.take(paired_rows).cases


def _taken(cases: Cases, rows: Codes) -> Cases:
    return cases if np.array_equal(rows, np.arange(cases.mass.size)) else cases.take(rows)


def _refuse_few_shared(studies: dict[str, Study], shared: int) -> None:
    """An entity that has lost a token is another entity."""
    sizes = {name: study.cases.mass.size for name, study in studies.items()}
    largest = max(sizes, key=sizes.__getitem__)
    least = 1 if studies[largest].cases.spans else ENOUGH_SHARED
    if shared < least * sizes[largest]:
        fewest = min(sizes, key=sizes.__getitem__)
        blanks = studies[fewest].reading.left_out.get("no_prediction")
        cause = f", as {blanks:,} have no prediction. To count blanks as wrong, add --blank wrong" if blanks else ""
        raise InputError(
            f"Only {shared:,} of the {sizes[largest]:,} rows that {quoted(largest)} was judged on are in every model's "
            f"results, and a ranking needs {least:.0%}. {quoted(fewest)} has the fewest{cause}."
        )


def _on_test(study: Study, own: Cases, test: Study, known: int) -> Study:
    """A case that only others have is one that this model did not answer, which bears on its gates."""
    cases = replace(own, mass=test.cases.mass, slices=test.cases.slices, fold=test.cases.fold)
    cases = replace(cases, clusters=test.cases.clusters)
    reading = study.reading
    judged = study.cases.mass.cases
    left_out = dict(reading.left_out)
    unanswered = max(known - judged - left_out.get("no_prediction", 0) - left_out.get("no_truth", 0), 0)
    for reason, count in {"no_prediction": unanswered, "not_shared": judged - cases.mass.cases}.items():
        if count > 0:
            left_out[reason] = left_out.get(reason, 0) + count
    reading = replace(reading, read=reading.read + unanswered, left_out=left_out, weighted=cases.mass.weighted)
    clusters = test.clusters and replace(test.clusters, count=cases.cluster_count)
    return replace(study, cases=cases, reading=reading, clusters=clusters)
