"""Classes as grades in an order, and those cut into two."""

import math
import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import NO_ANSWER, Cases, Scores
from reportgen.core.data.tally import narrow, recode
from reportgen.core.tasks.task import BINARY, ORDERED
from reportgen.errors import InputError, listed, quoted
from reportgen.load import limits
from reportgen.load.meaning.labels.classes import named_class
from reportgen.load.meaning.scores.cutting import with_predictions
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.texts import as_number, clean, is_number

_NUMBERED = re.compile(r"(\D*)(\d+)(\D*)")


def _number_in(name: str) -> int:
    """In thousandths."""
    match = _NUMBERED.fullmatch(name)
    return round(1000 * as_number(match[2] if match and not is_number(name) else name))


def _are_numbered(classes: Sequence[str]) -> bool:
    """Numbers, or names such as G1, G2 and G3."""
    forms = {match and (match[1], match[3]) for match in map(_NUMBERED.fullmatch, classes)}
    return all(map(is_number, classes)) or (len(forms) == 1 and None not in forms)


def _on_their_scale(classes: Sequence[str], scale: Sequence[str]) -> dict[str, float]:
    """In the largest steps that fit `scale`, so that a grade which never occurs still lies between its neighbours."""
    marks = sorted(map(_number_in, scale))
    step = math.gcd(*(mark - marks[0] for mark in marks)) or 1000
    if (marks[-1] - marks[0]) / step > limits.GRADES:
        return {name: float(np.interp(_number_in(name), marks, range(len(marks)))) for name in classes}
    # Without the remainder, places are whole numbers, and neighbours exactly 1 apart.
    return {name: (_number_in(name) - marks[0] % step) / step for name in classes}


def _in_this_order(classes: Sequence[str]) -> dict[str, float]:
    return {name: float(place) for place, name in enumerate(classes)}


def _places(classes: list[str], plan: ReadPlan) -> dict[str, float]:
    if plan.labels.classes:
        return _in_this_order(classes)
    category_order = [plan.labels.renamed(clean(name)) for name in plan.orders.get(plan.roles.truth.column, ())]
    if set(classes) <= set(category_order):
        return _in_this_order(category_order)
    # A baseline's steps must be this release's, whichever grades it happens to give.
    scale = plan.question.earlier_classes or classes
    if _are_numbered([*classes, *scale]):
        return _on_their_scale(classes, scale)
    raise InputError(
        f"Nothing says in which order the grades {listed(classes)} come. List them, lowest first, with --classes."
    )


def _in_order_of_place(cases: Cases, places: dict[str, float]) -> Cases:
    classes = sorted(cases.classes, key=places.__getitem__)
    new_labels = narrow([*map(classes.index, cases.classes), NO_ANSWER], len(classes))

    def moved(label: int | None) -> int | None:
        return None if label is None else int(new_labels[label])

    return replace(
        cases,
        classes=classes,
        truth=recode(cases.truth, new_labels),
        prediction=None if cases.prediction is None else recode(cases.prediction, new_labels),
        scores=cases.scores and replace(cases.scores, of=tuple(int(new_labels[label]) for label in cases.scores.of)),
        positive=moved(cases.positive),
        background=moved(cases.background),
    )


def as_grades(cases: Cases, plan: ReadPlan) -> Cases:
    """Two grades are a yes-or-no question. The grade with the highest score is an answer, and no arbitrary cut."""
    if cases.task.has_label_sets:
        raise InputError("--ordered and --positive-from need one label a case, and these cases have several.")
    if len(cases.classes) > limits.GRADES:
        raise InputError(f"There are more than the limit of {limits.GRADES} grades. Is the truth a measurement?")
    if cases.task.is_yes_or_no and plan.shape.positive_from is None:
        return cases
    places = _places(cases.classes, plan)
    grades = {name: places[name] for name in cases.classes}
    return replace(_in_order_of_place(cases, places), task=ORDERED, grades=grades, default_cut=False)


def _score_of_the_upper(scores: Scores | None, is_upper: list[bool]) -> Scores | None:
    """Only probabilities of every grade add up."""
    if scores is None or scores.scale != "probability" or len(scores.of) != len(is_upper):
        return None
    upper = scores.values[[is_upper[label] for label in scores.of]].sum(0, keepdims=True)
    return Scores(np.minimum(upper, 1), (1,), scores.scale)


def cut_in_two(cases: Cases, plan: ReadPlan) -> Cases:
    """Answers that were only the highest score are made again from the score of the upper grades."""
    first = named_class(plan.shape.positive_from or "", cases.classes, "--positive-from", plan.labels)
    if first not in cases.classes[1:]:
        raise InputError(f"--positive-from is {quoted(first)}, and no grade lies under it: {listed(cases.classes)}.")
    is_upper = [cases.grades[name] >= cases.grades[first] for name in cases.classes]
    sides = narrow([*is_upper, NO_ANSWER], 2)
    two = replace(
        cases,
        task=BINARY,
        classes=[f"under {first}", f"{first} or above"],
        truth=recode(cases.truth, sides),
        prediction=None if cases.prediction is None else recode(cases.prediction, sides),
        scores=_score_of_the_upper(cases.scores, is_upper),
        positive=1,
        positive_is_assumed=False,
        background=None,
        grades={},
    )
    if plan.roles.answers.prediction or two.scores is None:
        return two
    cut, _ = with_predictions(replace(two, prediction=None), plan.question.threshold, score_count=1)
    return cut
