"""Which columns hold the true and the predicted labels."""

from collections.abc import Collection

from msgspec import Struct

from reportgen.errors import ColumnError, InputError, flag, listed, quoted
from reportgen.load.plan.read_plan import (
    NO_TRUTH,
    PREDICTED_LABELS,
    TRUE_LABELS,
    Evidence,
    Indicators,
    Role,
    column_of,
    columns_of,
)
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.indicators import find_indicators
from reportgen.load.plan.roles.told import Told, without
from reportgen.load.plan.samples import first_labels, has_fractions, holds_scores, is_numeric, sums_to_one
from reportgen.load.plan.vocabulary import affixed, is_english, is_plain, role_of
from reportgen.load.sources.source import Source
from reportgen.load.texts import counterpart, flag_value, is_number, yes_or_no
from reportgen.settings import NONE


class LabelColumns(Struct, frozen=True, kw_only=True):
    truth: Role
    prediction: Role | None
    indicators: Indicators
    labels: set[str]
    """Every label known so far, by which score columns are found."""
    told_as_prediction: Role | None
    """The column that the request calls the prediction, where it holds scores."""
    named_as_prediction: list[str]
    """Columns that hold scores under a prediction's name."""
    free: list[str]
    """The columns that are still without a role."""


def _named_like(role: str, columns: Collection[str]) -> list[str]:
    return [column for column in columns if role_of(column) == role]


def _only_candidate(source: Source, candidates: list[str], role: str) -> Role | None:
    candidates = list(filter(is_english, candidates)) or candidates
    if len(candidates) > 1:
        or_all = " To compare them all, run reportgen compare." if role == "prediction" else ""
        raise ColumnError(
            f"{source.name} has several columns that could be the {role}: {listed(candidates)}. "
            f"Choose one with --{role}.{or_all}"
        )
    return Role(candidates[0], Evidence.NAME) if candidates else None


def _plainness(column: str) -> int:
    """A plain word of another language is more often the name of a feature than an English one is."""
    if not is_plain(column):
        return 0
    return 2 if is_english(column) else 1


def truth_by_name(source: Source, free: Collection[str]) -> Role | None:
    clear = _named_like("truth", free)
    vague = _named_like("label", free)
    if len(clear + vague) > 1:  # A class's score column may be named TRUE, or real.
        whole = [column for column in clear if not has_fractions(source, column)]
        clear = whole if whole or not any(map(is_english, clear)) else clear
    if _named_like("prediction", free):
        plainest = max(map(_plainness, clear), default=0)
        clear += [column for column in vague if _plainness(column) > plainest]
    return _only_candidate(source, clear or vague, "truth")


def _advice_on_truth(source: Source, candidates: list[str]) -> str:
    if len(source.sample) == 1 and source.name == "standard input":
        return " If it is not CSV, set --format."
    if not source.has_header or any(is_number(name) or name in cells for name, cells in source.sample.items()):
        return " If the file has no header, add a first line such as y_true,y_pred."
    if len(candidates) == 1:
        return f" If it is {quoted(candidates[0])}, add {flag('truth', candidates[0])}."
    return f" It may be {listed(candidates)}." if candidates else ""


def _is_like_a_truth(labels: set[str], predicted: set[str], request: Request) -> bool:
    """Where there need be none. A flag could be one, and an age or the two values of a region could not."""
    if request.timing.truth_is_known_absent:
        return False
    if predicted:
        return len(labels) <= 2 * len(predicted)
    is_flag = all(flag_value(label) is not None for label in labels)
    return is_flag or counterpart(min(labels)) in labels or request.question.positive in labels


def _truth_by_values(source: Source, free: list[str], prediction: Role | None, request: Request) -> Role:
    """PyCaret and tidymodels keep the data's own name for the truth. Numbers and yes/no could be any feature."""
    predicted = first_labels(source, column_of(prediction))
    others = without(free, _named_like("prediction", free))
    candidates = [column for column in others if predicted and predicted <= first_labels(source, column)]
    could_be_feature = any(is_number(label) or yes_or_no(label) is not None for label in predicted)
    if len(candidates) == 1 and not could_be_feature:
        return Role(candidates[0], Evidence.VALUES)
    # Beside scores alone, any column of two values could be the truth.
    two_valued = [] if prediction else [column for column in others if len(first_labels(source, column)) == 2]
    suspects, may_lack = candidates or two_valued, request.timing.follows_output
    if may_lack:
        suspects = [column for column in suspects if _is_like_a_truth(first_labels(source, column), predicted, request)]
    if may_lack and not suspects:
        return Role(NO_TRUTH, Evidence.NAME)
    raise InputError(
        f"{source.name} has no column named like the truth. Its columns are {listed(source.sample, 40)}. "
        f"Name one with --truth, or another file with --truth-file.{_advice_on_truth(source, suspects)}"
        + (" If no truth has arrived yet, add --truth none." if may_lack else "")
    )


def _prediction_by_name(
    source: Source, free: list[str], labels: set[str], scores: list[str], truth: str
) -> Role | None:
    named = _named_like("prediction", free)
    for_classes = [column for column in named if is_numeric(source, column) and affixed(column)[-1].stem in labels]
    if len(for_classes) > 1 and sums_to_one(source, for_classes):
        named = without(named, for_classes)
    # Beside y_true, a column named classe is the data's own.
    vague = [column for column in _named_like("label", free) if is_english(column) or not is_english(truth)]
    return _only_candidate(source, without(named, scores) or vague, "prediction")


def _family_role(name: str, indicators: Indicators) -> Role | None:
    return Role(name, Evidence.NAME) if name in indicators else None


def _find_truth(source: Source, told: Told, free: list[str], request: Request) -> tuple[Role | None, Indicators]:
    if told.truth:
        return told.truth, {}
    if request.truth == NONE:
        if not request.timing.follows_output:
            raise InputError("Without a truth there is nothing to report, unless you add --baseline or --time.")
        return Role(NO_TRUTH, Evidence.TOLD), {}
    indicators = find_indicators(source, free, request.labels.absent)
    return _family_role(TRUE_LABELS, indicators) or truth_by_name(source, free), indicators


def _members(indicators: Indicators) -> list[str]:
    return [column for family in indicators.values() for column in family.values()]


def _find_prediction(
    source: Source, request: Request, told: Told, indicators: Indicators, labels: set[str]
) -> tuple[Role | None, Role | None]:
    """The prediction as far as it is told or a family, and the told column if that turns out to hold scores."""
    if told.prediction is None:
        return _family_role(PREDICTED_LABELS, indicators), None
    if not request.score and holds_scores(source, told.prediction.column, labels, request.labels.declared):
        return None, told.prediction
    return told.prediction, None


def find_label_columns(
    source: Source, request: Request, told: Told, free: list[str], later_labels: Collection[str]
) -> LabelColumns:
    rules = request.labels
    truth, indicators = _find_truth(source, told, free, request)
    free = without(free, [*columns_of(truth), *_members(indicators)])
    if request.prediction is not None:
        indicators = {name: family for name, family in indicators.items() if name != PREDICTED_LABELS}
    labels = first_labels(source, column_of(truth)).union(later_labels, rules.classes, indicators.get(TRUE_LABELS, ()))

    named_as_prediction = [
        column for column in _named_like("prediction", free) if holds_scores(source, column, labels, rules.declared)
    ]
    prediction, told_as_prediction = _find_prediction(source, request, told, indicators, labels)
    if prediction is None and request.prediction is None:
        prediction = _prediction_by_name(source, free, labels, named_as_prediction, column_of(truth) or "")
    free = without(free, columns_of(prediction))

    truth = truth or _truth_by_values(source, free, prediction, request)
    if truth.column == column_of(prediction):
        raise ColumnError(f"--truth and --prediction are both {quoted(truth.column)}.")
    labels |= first_labels(source, truth.column) | first_labels(source, column_of(prediction))
    return LabelColumns(
        truth=truth,
        prediction=prediction,
        indicators=indicators,
        labels=labels.union(map(rules.renamed, labels), rules.prediction_renames),
        told_as_prediction=told_as_prediction,
        named_as_prediction=named_as_prediction,
        free=without(free, [truth.column]),
    )
