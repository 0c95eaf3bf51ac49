"""Labels that may not be what they seem. Each check stops the run and names the flag that settles it."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping

from reportgen.errors import InputError, flag, listed, quoted
from reportgen.load.meaning.labels.classes import in_order
from reportgen.load.texts import are_yes_or_no, is_fraction, is_number, yes_or_no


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
        hint = " ".join(flag("missing", label) for label in missing_words)
        raise InputError(
            f"The label {word} could be a class or a missing value. Add {hint} "
            "to set those rows aside, or add --exact-labels to keep it as a class."
        )


def refuse_minus_one_as_a_truth(true: set[str], predicted: set[str]) -> None:
    """Among classes numbered from 0, it usually marks a row that nobody labelled."""
    numbered = true - {"-1"}
    are_numbered = {"0", "1"} <= numbered and all(map(str.isdecimal, numbered))
    if "-1" in true and are_numbered and len(predicted) > 1 and predicted <= numbered:
        raise InputError(
            f"The truth -1 is never predicted, and may mark rows without a label. Add {flag('missing', '-1')} "
            "to set those rows aside, or add --exact-labels to keep it as a class."
        )


def _common_spellings(labels: Collection[str], uses: Mapping[str, float]) -> dict[str, str]:
    """For each label that looks like a more common one, that one."""
    is_yes_no = are_yes_or_no(labels)
    alike: dict[object, list[str]] = defaultdict(list)
    for label in sorted(labels, key=lambda label: (-uses.get(label, 0), label)):
        key = yes_or_no(label) if is_yes_no else unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        alike[key].append(label)
    return {label: common for common, *rare in alike.values() for label in rare}


def refuse_lookalikes(labels: Collection[str], uses: Mapping[str, float]) -> None:
    spellings = _common_spellings(labels, uses)
    if spellings:
        rare, common = next(iter(spellings.items()))
        others = ", and so do others" if len(spellings) > 1 else ""
        hint = " ".join(flag("rename", f"{old}={new}") for old, new in spellings.items())
        raise InputError(
            f"The labels {quoted(common)} and {quoted(rare)} look like one class{others}. If they are, add {hint}; "
            "if they are two, add --exact-labels."
        )


def refuse_several_in_a_cell(labels: set[str]) -> None:
    for mark in "|;,":
        for label in sorted(label for label in labels if mark in label):
            if all(part.strip() in labels for part in label.split(mark)) and not is_number(label):
                raise InputError(
                    f"{quoted(label)} looks like several labels in one cell. If it is, add --label-separator "
                    f"{mark!r}; if it is one class, add --exact-labels."
                )
