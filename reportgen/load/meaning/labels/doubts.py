"""Labels that may not be what they seem. Each check stops the run and names the flag that settles it."""

import unicodedata
from collections.abc import Collection

from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning.labels.classes import in_order
from reportgen.load.plan.read_plan import LabelRules
from reportgen.load.texts import are_yes_or_no, counterpart, is_fraction, is_number, yes_or_no


def refuse_continuous(labels: Collection[str], column: str, cases: int) -> None:
    is_spread = len(labels) > 100 or (len(labels) > 4 and 4 * len(labels) > 3 * cases)
    if is_spread and all(map(is_number, labels)) and any(map(is_fraction, labels)):
        raise InputError(
            f"Column {quoted(column)} holds continuous numbers, such as {listed(in_order(labels)[:3])}, where class "
            "labels belong. reportgen judges classifiers, not regression. If these are classes, add --exact-labels."
        )


def refuse_missing_word_among_text(missing_words: list[str], labels: set[str]) -> None:
    """Among numbers or true and false, NA can only be a missing value. Among words, it could be a class."""
    others = labels - set(missing_words)
    if not all(is_number(label) or label.casefold() in ("true", "false") for label in others):
        word = quoted(missing_words[0])
        raise InputError(
            f"The label {word} could be a class or a missing value. Add --missing {word} "
            "to set those rows aside, or --exact-labels to keep it as a class."
        )


def refuse_lookalikes(labels: Collection[str]) -> None:
    is_yes_no = are_yes_or_no(labels)
    seen: dict[object, str] = {}
    for label in sorted(labels):
        key = yes_or_no(label) if is_yes_no else unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        earlier = seen.setdefault(key, label)
        if earlier != label:
            raise InputError(
                f"The labels {quoted(earlier)} and {quoted(label)} look like one class. If they are, add "
                f"--rename {quoted(f'{label}={earlier}')}; if they are two, add --exact-labels."
            )


def refuse_several_in_a_cell(labels: set[str]) -> None:
    for mark in "|;,":
        for label in sorted(label for label in labels if mark in label):
            if all(part.strip() in labels for part in label.split(mark)) and not is_number(label):
                raise InputError(
                    f"{quoted(label)} looks like several labels in one cell. If it is, add --label-separator "
                    f"{mark!r}; if it is one class, add --exact-labels."
                )


def refuse_unmatched(true: set[str], predicted: set[str], rules: LabelRules) -> None:
    if not true or not predicted:
        return
    is_usual_pair = len(true | predicted) == 2 and counterpart(min(true)) in predicted
    are_other_pairs = len(true) == len(predicted) == 2 and true != predicted and not rules.exact
    if are_other_pairs or (true.isdisjoint(predicted) and not is_usual_pair):
        example = f"{in_order(predicted - true)[0]}={in_order(true - predicted)[0]}"
        raise InputError(
            f"The true labels ({listed(in_order(true), 6)}) "
            f"and the predicted ones ({listed(in_order(predicted), 6)}) do not match. Check --truth and --prediction, "
            f"or match them up with --rename OLD=NEW, such as --rename {quoted(example)}. "
            "If they really differ, list the classes with --classes; any other answer then counts as wrong."
        )
