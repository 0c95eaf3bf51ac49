"""How many missing cases the settings let pass. Each function returns their number if they are too many, else 0."""

from reportgen.core.result import Reading


def beyond_allowance(missing: int, expected: int, max_missing: float) -> int:
    """`max_missing` is a number of cases or, under 1, a share of those expected."""
    allowed = max_missing if max_missing >= 1 else max_missing * expected
    return missing if missing > allowed + 1e-9 else 0


def too_many_unlabelled(cases: int, reading: Reading, max_unlabelled: float) -> int:
    unlabelled = sum(reading.left_out.get(why, 0) for why in ("no_truth", "no_labels"))
    expected = cases + unlabelled + reading.left_out.get("no_prediction", 0)
    return unlabelled if unlabelled > max_unlabelled * expected + 1e-9 else 0


def too_many_unknown_cells(cases: int, labels: int, reading: Reading, max_unlabelled: float) -> int:
    """Among all pairs of a case and a label. A case without any truth is unknown in every label."""
    if not reading.unknown_cells:
        return 0
    unlabelled = too_many_unlabelled(cases, reading, max_unlabelled=0)
    unknown = reading.unknown_cells + unlabelled * labels
    return unknown if unknown > max_unlabelled * (cases + unlabelled) * labels + 1e-9 else 0
