"""Rows that lack a truth or an answer: which are left out, and which are judged as no valid answer."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.tally import Bools, Codes
from reportgen.errors import InputError, NothingToJudgeError, quoted
from reportgen.load.meaning.labels.classes import BLANK, INVALID


class Kept(Struct, frozen=True):
    """`places` are the places of the cases among those given, or None if all were kept."""

    cases: Cases
    places: Codes | None
    left_out: dict[str, int]
    no_answer: dict[str, int]


def _counted(cases: Cases, reasons: dict[str, Bools]) -> dict[str, int]:
    return {reason: cases.mass.take(rows).cases for reason, rows in reasons.items() if rows.any()}


def _ask_if_mostly_blank(blank: int, total: int, column: str) -> None:
    if 2 * blank > total:
        raise InputError(
            f"{quoted(column)} is blank for {blank:,} of the {total:,} cases with a truth. "
            "If the model gave no answer there, add --blank wrong; if it was not run on them, add --blank skip."
        )


def _answers(cases: Cases) -> Codes | None:
    """Where there are scores and no predictions, only whether each row has a score."""
    if cases.prediction is None:
        return None if cases.unscored is None else np.where(cases.unscored, BLANK, 0)
    return cases.prediction


def _is_complete(codes: Codes | None) -> bool:
    return codes is None or bool(codes.min() >= 0)


def keep_cases(cases: Cases, blank: str | None, column: str) -> Kept:
    """`blank` is the setting. Ranking has no wrong answer to give, so there a row without a score is left out."""
    answers = _answers(cases)
    if _is_complete(cases.truth) and _is_complete(answers):
        return Kept(cases, None, {}, {})
    answers = np.zeros_like(cases.truth) if answers is None else answers
    has_truth = cases.truth >= 0
    is_blank = answers == BLANK
    is_skipped = is_blank & (blank == "skip" or cases.prediction is None)
    is_kept = has_truth & ~is_skipped
    if not is_kept.any():
        raise NothingToJudgeError("No row has both a truth and a prediction or score.")
    reasons = {
        "no_truth": ~has_truth & ~is_blank,
        "no_prediction": has_truth & is_skipped,
        "no_labels": ~has_truth & is_blank,
    }
    no_answer = _counted(cases, {"blank": is_kept & is_blank, "invalid": is_kept & (answers == INVALID)})
    if blank is None:
        _ask_if_mostly_blank(no_answer.get("blank", 0), cases.mass.take(is_kept).cases, column)
    if cases.prediction is not None:
        cases = replace(cases, prediction=np.maximum(answers, NO_ANSWER))
    if is_kept.all():
        return Kept(cases, None, {}, no_answer)
    places = np.flatnonzero(is_kept)
    return Kept(cases.take(places), places, _counted(cases, reasons), no_answer)
