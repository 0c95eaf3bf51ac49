"""The list of classes, and finding one of them by a name that the user or a column gives."""

from collections.abc import Collection, Iterable, Sequence

from reportgen.core.review.trend import natural_order
from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load import limits
from reportgen.load.plan.read_plan import LabelRules
from reportgen.load.texts import are_yes_or_no, as_number, clean, counterpart, is_number, yes_or_no

BLANK = -1
"""The code of a missing label."""
INVALID = -2
"""The code of an answer outside the declared classes."""


def in_order(labels: Iterable[str]) -> list[str]:
    every = list(labels)
    if all(map(is_number, every)):
        return sorted(every, key=lambda label: (as_number(label), label))
    return sorted(every, key=lambda label: (natural_order(label), label))


def class_numbers(classes: Sequence[str]) -> dict[str, int]:
    return {label: number for number, label in enumerate(classes)}


def _yes_no_spellings(labels: Collection[str], vocabulary: Collection[str]) -> dict[str, str]:
    known = sorted(vocabulary)
    # The vocabulary may have only its yes or only its no.
    implied = [counterpart(label) or label for label in known]
    by_side = {yes_or_no(label): label for label in implied + known}
    return {label: by_side[yes_or_no(label)] for label in labels if label not in vocabulary}


def spellings_in(vocabulary: Collection[str], labels: Collection[str]) -> dict[str, str]:
    """How to respell `labels` as `vocabulary` does."""
    if vocabulary and are_yes_or_no([*vocabulary, *labels]):
        return _yes_no_spellings(labels, vocabulary)
    if set(labels) & set(vocabulary):
        return {}
    by_folded = {label.casefold(): label for label in sorted(vocabulary)}
    spellings = {}
    for label in labels:
        folded = label.casefold()
        # Hugging Face calls class 0 LABEL_0 unless it is told otherwise.
        spellings[label] = by_folded.get(folded) or by_folded.get(folded.removeprefix("label_"), label)
    return spellings


def class_list(labels: Collection[str], rules: LabelRules) -> list[str]:
    declared = list(dict.fromkeys(rules.declared))
    undeclared = set(labels) - set(declared)
    if declared and undeclared:
        raise InputError(
            f"The truth or the scores have labels that --classes does not list: {listed(in_order(undeclared))}."
        )
    if len(labels) > limits.CLASSES:
        raise InputError(f"There are more than the limit of {limits.CLASSES:,} classes. Is the truth an id column?")
    return declared or in_order(labels)


def find_class(name: str, classes: Sequence[str], rules: LabelRules) -> str | None:
    label = clean(name)
    if label not in classes:
        label = rules.renamed(label)
    if yes_or_no(label) is not None:
        label = spellings_in(classes, [label]).get(label, label)
    return label if label in classes else None


def named_class(name: str, classes: Sequence[str], flag: str, rules: LabelRules) -> str:
    """A test of one class may lack the class that is named."""
    label = find_class(name, classes, rules)
    if label is not None:
        return label
    hint = did_you_mean(name, classes)
    if len(classes) > 1 or hint:
        raise InputError(f"{flag} is {quoted(name)}, which is no class here.{hint} The classes are {listed(classes)}.")
    return clean(name)
