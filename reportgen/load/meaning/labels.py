"""What the distinct texts in the truth and prediction columns mean, and which class is looked for."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial

from reportgen.core.result import Note
from reportgen.core.review.trend import natural_order
from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load import limits
from reportgen.load.vocabulary import (
    MISSING_WORDS,
    USUAL_PAIRS,
    as_number,
    clean,
    counterpart,
    is_fraction,
    is_missing,
    is_number,
    yes_or_no,
)
from reportgen.settings import Settings

Meaning = dict[str, str | None]
"""From a cell's text to its class, or to None where it is missing. A text that is not there is no valid answer."""
BLANK, INVALID = -1, -2
"""The codes of a missing label, and of an answer outside the declared classes."""
CLOSING_PUNCTUATION = " .,;:!?…。！？"


def in_order(labels: Iterable[str]) -> list[str]:
    every = list(labels)
    if all(map(is_number, every)):
        return sorted(every, key=lambda label: (as_number(label), label))
    return sorted(every, key=lambda label: (natural_order(label), label))


def renames(settings: Settings) -> dict[str, str]:
    return {clean(old): clean(new) for old, new in settings.rename.items()}


def _labels(meaning: Meaning) -> set[str]:
    return {label for label in meaning.values() if label is not None}


def _spellings(theirs: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """How to respell `theirs` in the vocabulary of `ours`."""
    if ours and all(yes_or_no(label) is not None for label in (*ours, *theirs)):
        sides = {yes_or_no(own): own for label in sorted(ours) for own in [counterpart(label) or label]}
        sides |= {yes_or_no(label): label for label in sorted(ours)}
        return {label: sides[yes_or_no(label)] for label in theirs if label not in ours}
    if set(theirs) & set(ours):
        return {}
    folded = {label.casefold(): label for label in sorted(ours)}
    # Hugging Face calls class 0 LABEL_0 unless it is told otherwise.
    return {
        label: folded.get(key := label.casefold()) or folded.get(key.removeprefix("label_"), label) for label in theirs
    }


def _respelt(meaning: Meaning, spellings: dict[str, str]) -> Meaning:
    return {text: spellings.get(label or "", label) for text, label in meaning.items()}


def _refuse_lookalikes(labels: Collection[str]) -> None:
    is_yes_no = all(yes_or_no(label) is not None for label in labels)
    seen: dict[object, str] = {}
    for label in sorted(labels):
        key = yes_or_no(label) if is_yes_no else unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        if (other := seen.setdefault(key, label)) != label:
            raise InputError(
                f"The labels {quoted(other)} and {quoted(label)} look like one class. If they are, add "
                f"--rename {quoted(f'{label}={other}')}; if they are two, add --exact-labels."
            )


def _refuse_joined(labels: set[str]) -> None:
    for mark in "|;,":
        for label in sorted(label for label in labels if mark in label):
            if all(part.strip() in labels for part in label.split(mark)) and not is_number(label):
                raise InputError(
                    f"{quoted(label)} looks like several labels in one cell. If it is, add --label-separator "
                    f"{mark!r}; if it is one class, add --exact-labels."
                )


def _refuse_strangers(true: set[str], said: set[str], settings: Settings) -> None:
    if not true or not said or (len(true | said) == 2 and counterpart(min(true)) in said):
        return
    if not true & said or (len(true) == len(said) == 2 and true != said and not settings.exact_labels):
        example = f"{in_order(said - true)[0]}={in_order(true - said)[0]}"
        raise InputError(
            f"The true labels ({listed(in_order(true), 6)}) "
            f"and the predicted ones ({listed(in_order(said), 6)}) do not match. Check --truth and --prediction, "
            f"or match them up with --rename OLD=NEW, such as --rename {quoted(example)}. "
            "If they really differ, list the classes with --classes; any other answer then counts as wrong."
        )


def refuse_continuous(labels: Collection[str], column: str, cases: int, settings: Settings) -> None:
    numbers = [label for label in labels if is_number(label)]
    is_spread = len(numbers) > 100 or (len(numbers) > 4 and 4 * len(numbers) > 3 * cases)
    if is_spread and len(numbers) == len(labels) and any(map(is_fraction, numbers)) and not settings.exact_labels:
        raise InputError(
            f"Column {quoted(column)} holds continuous numbers, such as {listed(in_order(numbers)[:3])}, where class "
            "labels belong. reportgen judges classifiers, not regression. If these are classes, add --exact-labels."
        )


def _cleaned(texts: Iterable[str], settings: Settings) -> Meaning:
    absent, renamed = {"", *map(clean, settings.missing)}, renames(settings)
    meaning: Meaning = {}
    for text in texts:
        label = clean(text)
        if len(label) > limits.LABEL_LENGTH:
            raise InputError(
                f"The label {quoted(label)} is longer than the limit of {limits.LABEL_LENGTH:,} characters. "
                "Is --truth or --prediction a column of free text, or is a quote left open?"
            )
        meaning[text] = None if label in absent else renamed.get(label, label) or None
    return meaning


def _loose_key(label: str, is_yes_no: bool, settings: Settings) -> str:
    key = label if settings.exact_labels else label.casefold().rstrip(CLOSING_PUNCTUATION).removeprefix("label_")
    return str(yes_or_no(key)) if is_yes_no and yes_or_no(key) is not None else key


def _among_declared(texts: Iterable[str], settings: Settings, notes: list[Note]) -> Meaning:
    """Answers that are a declared class, or loosely exactly one, or missing. The rest are left out."""
    declared, renamed = set(map(clean, settings.classes)), renames(settings)
    absent = {"", *map(clean, settings.missing)}
    key = partial(_loose_key, is_yes_no=all(yes_or_no(label) is not None for label in declared), settings=settings)
    uses = Counter(map(key, declared))
    loosely = {key(label): label for label in declared if uses[key(label)] == 1}
    meaning: Meaning = {}
    respelt = {}
    for text in texts:
        label = "" if clean(text) in absent else renamed.get(clean(text), clean(text))
        if label in declared:
            meaning[text] = label
        elif label and key(label) in loosely:
            meaning[text] = respelt[label] = loosely[key(label)]
        elif is_missing(label):
            meaning[text] = None
    if respelt:
        notes.append(Note("respelt", {"pairs": [list(pair) for pair in sorted(respelt.items())][:5]}))
    return meaning


def _refuse_if_none_is_declared(texts: Collection[str], said: Meaning, settings: Settings) -> None:
    if len(said) < len(texts) and not _labels(said):
        raise InputError(
            f"No prediction ({listed(in_order(set(texts) - said.keys()), 6)}) is one of --classes "
            f"({listed(settings.classes, 6)}). Check --prediction, or match them up with --rename OLD=NEW."
        )


def settle(
    truth: Iterable[str],
    prediction: Collection[str],
    settings: Settings,
    like: Sequence[str],
    notes: list[Note],
    single: bool = True,
) -> tuple[Meaning, Meaning]:
    """`like` are the classes of a file already read, whose spelling this one takes."""
    true = _cleaned(truth, settings)
    said = _among_declared(prediction, settings, notes) if settings.classes else _cleaned(prediction, settings)
    _refuse_if_none_is_declared(prediction, said, settings)
    every = _labels(true) | _labels(said)
    declared = {*map(clean, settings.classes), clean(settings.background or ""), *renames(settings).values()}
    doubtful = sorted(label for label in every - declared if label.casefold() in MISSING_WORDS)
    if doubtful and not settings.exact_labels:
        if not all(is_number(label) or label.casefold() in ("true", "false") for label in every - set(doubtful)):
            raise InputError(
                f"The label {quoted(doubtful[0])} could be a class or a missing value. "
                f"Add --missing {quoted(doubtful[0])} "
                "to set those rows aside, or --exact-labels to keep it as a class."
            )
        notes.append(Note("missing_words", {"labels": doubtful}))
        true, said = (
            {text: None if label in doubtful else label for text, label in own.items()} for own in (true, said)
        )
    true = _respelt(true, _spellings(_labels(true), like))
    if _labels(true) <= set(map(clean, settings.classes)) and settings.classes:
        return true, said  # The user has said what the classes are, so nothing about them is in doubt.
    spellings = {old: new for old, new in sorted(_spellings(_labels(said), _labels(true)).items()) if old != new}
    if spellings:
        notes.append(Note("respelt", {"pairs": [list(pair) for pair in spellings.items()][:5]}))
    said = _respelt(said, spellings)
    if not settings.exact_labels:
        _refuse_lookalikes(_labels(true) | _labels(said))
    if single and not settings.exact_labels:
        _refuse_joined(_labels(true) | _labels(said))
    if single and not settings.classes:
        _refuse_strangers(_labels(true), _labels(said), settings)
    return true, said


def class_list(labels: Collection[str], settings: Settings) -> list[str]:
    declared = list(dict.fromkeys(map(clean, settings.classes)))
    if declared and (others := set(labels) - set(declared)):
        raise InputError(
            f"The truth or the scores have labels that --classes does not list: {listed(in_order(others))}."
        )
    if len(labels) > limits.CLASSES:
        raise InputError(f"There are more than the limit of {limits.CLASSES:,} classes. Is the truth an id column?")
    return declared or in_order(labels)


def find_class(name: str, classes: Sequence[str], settings: Settings) -> str | None:
    label = clean(name)
    label = label if label in classes else renames(settings).get(label, label)
    label = _spellings([label], classes).get(label, label) if yes_or_no(label) is not None else label
    return label if label in classes else None


def named_class(name: str, classes: Sequence[str], flag: str, settings: Settings) -> str:
    """A test of one class may lack the class that is named."""
    label, hint = find_class(name, classes, settings), did_you_mean(name, classes)
    if label is None and (len(classes) > 1 or hint):
        raise InputError(f"{flag} is {quoted(name)}, which is no class here.{hint} The classes are {listed(classes)}.")
    return label or clean(name)


def usual_positive(classes: Sequence[str]) -> str | None:
    folded = {label.casefold(): label for label in classes}
    pair = next((pair for pair in USUAL_PAIRS if set(folded) <= set(pair)), None)
    return pair and (folded.get(pair[1]) or counterpart(classes[0]))
