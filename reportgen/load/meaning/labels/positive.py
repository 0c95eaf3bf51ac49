"""Which class is looked for."""

from collections.abc import Sequence

from msgspec import Struct

from reportgen.load.meaning.labels.classes import find_class, named_class
from reportgen.load.notes import NO_NOTES, Notes, assumption, note
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.texts import USUAL_PAIRS, counterpart


class Positive(Struct, frozen=True):
    """With neither flag set, it follows from the settings."""

    label: str
    is_inferred: bool = False
    """The labels or a score's column say so."""
    is_assumed: bool = False
    """Nothing says so, and it is merely the rarer class."""
    notes: Notes = NO_NOTES


def _usual_positive(classes: Sequence[str]) -> str | None:
    by_folded = {label.casefold(): label for label in classes}
    for negative, positive in USUAL_PAIRS:
        if set(by_folded) <= {negative, positive}:
            return by_folded.get(positive) or counterpart(classes[0])
    return None


def _rarer_class(classes: list[str], support: dict[str, float]) -> Positive:
    sizes = {label: support.get(label, 0) for label in classes}
    label = min(reversed(classes), key=sizes.__getitem__)
    is_tie = len(set(sizes.values())) == 1
    return Positive(label, is_assumed=True, notes=assumption("positive_assumed", label=label, tie=is_tie))


def choose_positive(
    classes: list[str], support: dict[str, float], scored_class: str | None, plan: ReadPlan
) -> Positive | None:
    """`scored_class` is the one that a lone score is known to be for."""
    rules = plan.labels
    if plan.question.positive is not None:
        return Positive(named_class(plan.question.positive, classes, "--positive", rules))
    if len(classes) > 2:
        return None
    background = find_class(rules.background, classes, rules) if rules.background else None
    if background and len(classes) == 2:
        return Positive(classes[1 - classes.index(background)])
    label = _usual_positive(classes) or scored_class
    if not label:
        return _rarer_class(classes, support)
    is_usual = label != scored_class or bool(counterpart(label))
    return Positive(label, is_inferred=True, notes=note("positive", label=label, usual=is_usual))
