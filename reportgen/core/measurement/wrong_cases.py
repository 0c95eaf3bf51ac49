"""The cases that got a wrong answer, each with what the baseline made of it."""

import numpy as np
from msgspec import Struct

from reportgen.core.data.cases import Cases, Origins, Study
from reportgen.core.data.table import wrong_rows
from reportgen.core.data.tally import Bools, Codes


class OldAnswers(Struct, frozen=True):
    """The baseline's side of the wrong cases, row for row."""

    cases: Cases
    is_known: Bools
    """False for a case that the baseline was not judged on, whose row in `cases` means nothing."""
    was_right: Bools


class WrongCases(Struct, frozen=True):
    cases: Cases
    answers: Codes
    origins: Origins
    old_answers: OldAnswers | None


def wrong_cases(study: Study) -> WrongCases | None:
    """None unless the settings ask for a list of mistakes."""
    if not study.cases.origins or study.cases.prediction is None:
        return None
    rows = np.flatnonzero(wrong_rows(study.cases))
    wrong = study.cases.take(rows)
    assert wrong.prediction is not None and wrong.origins
    return WrongCases(wrong, wrong.prediction, wrong.origins, _old_answers(study, rows))


def _old_answers(study: Study, rows: Codes) -> OldAnswers | None:
    baseline = study.baseline
    if not baseline or not baseline.pair or not baseline.paired_rows or baseline.pair.old.prediction is None:
        return None
    old = baseline.pair.old.bare()
    place_in_pair = np.full(study.cases.mass.size, -1)
    place_in_pair[baseline.paired_rows[0]] = np.arange(old.mass.size)
    places = place_in_pair[rows]
    return OldAnswers(old.take(places), places >= 0, (places >= 0) & ~wrong_rows(old)[places])
