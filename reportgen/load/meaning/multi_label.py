"""Rows with a set of labels each, as Cases."""

import ast
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from reportgen.core.data.cases import Cases, Coded, LabelSets, Scores, reaches
from reportgen.core.data.tally import Codes, chunks, recode
from reportgen.core.result import Note
from reportgen.core.tasks.task import MULTILABEL
from reportgen.errors import InputError, listed, quoted
from reportgen.load.cells import LIST_MARK
from reportgen.load.meaning import labels as label_rules
from reportgen.load.meaning import scores as score_rules
from reportgen.load.plan.columns import PREDICTED_LABELS, TRUE_LABELS, Answers, Roles
from reportgen.load.plan.score_columns import present
from reportgen.load.scan.rows import Rows, distinct_rows
from reportgen.load.sources.source import Source
from reportgen.load.vocabulary import clean, yes_or_no
from reportgen.settings import Settings

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s][^,]*""")
_LIST = re.compile(r"(?s)\[(.*)\]|\{(.*)\}|c?\(((?:['\"].*|[\d, ]*,[\d ]*)?)\)|set\(\)|character\(0\)")
_SURELY_A_LIST = re.compile(r"(?s).*['\",].*|\w*.[\d\s.]*.|\[\s*(True|False)\s.*")
_BARE_ITEMS = re.compile(r"(?:[\d\s,.]|True|False)*")


def is_multi_label(source: Source, roles: Roles, settings: Settings) -> bool:
    if roles.indicators or settings.label_separator:
        return True
    cells = present(source, roles.truth)
    # A label such as [0-10] or [CLS] is no list. Some list has quotes, a comma, numbers or nothing inside.
    are_lists = all(map(_LIST.fullmatch, cells)) and any(map(_SURELY_A_LIST.fullmatch, cells))
    return are_lists or any(cell.startswith('c("') for cell in cells)  # R writes a list of one as the bare label.


def items(text: str, separator: str | None) -> list[str]:
    """The labels in a cell: a real list, a list as JSON, Python or numpy print it, or labels with a separator."""
    if text.startswith(LIST_MARK):
        return text[1:].split(LIST_MARK)
    if not (match := _LIST.fullmatch(text.strip())):
        if not separator and text.strip().startswith("["):
            raise InputError(f"{quoted(text)} is not a whole list of labels. Is the file cut off?")
        return text.split(separator) if separator else [text]
    inside = re.sub(r"np\.\w+\(('[^']*'|[\d.]+)\)", r"\1", next(filter(None, match.groups()), ""))
    if _BARE_ITEMS.fullmatch(inside):
        return [item.removesuffix(".") for item in inside.replace(",", " ").split()]
    try:
        return [_unquoted(item) for item in _ITEM.findall(inside)]
    except (SyntaxError, ValueError):
        raise InputError(f"{quoted(text)} is not a list of labels: a quote is left open.") from None


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    if "\\" not in item and len(item) > 1 and item[-1] == item[0]:
        return item[1:-1]
    # JSON writes some characters as two escapes, which Python reads as two halves.
    return str(ast.literal_eval(item.replace("\\/", "/"))).encode("utf-16", "surrogatepass").decode("utf-16")


def _from_indicator_lists(lists: list[list[list[str]]], settings: Settings) -> list[str]:
    """Rewrites cells such as [0, 1, 1] as the labels that they mark, and returns those labels."""
    filled = [own for column in lists for own in column if own != [""]]
    size = len(filled[0]) if filled else 0
    if size < 2 or any(len(own) != size or None in map(yes_or_no, map(clean, own)) for own in filled):
        return []
    labels = [clean(label) for label in settings.classes] or [str(place) for place in range(size)]
    if len(labels) != size:
        raise InputError(f"The cells hold {size} indicators each, and --classes lists {len(labels)}.")
    for own in filled:
        own[:] = [label for label, mark in zip(labels, own, strict=True) if yes_or_no(clean(mark))]
    return labels


def _refuse_sequences(columns: list[Coded], lists: list[list[list[str]]]) -> None:
    """Taken as sets, one tag for each token would be judged without regard to its place."""
    if 4 * sum(len(set(own)) < len(own) for own in lists[0]) <= len(lists[0]):
        return
    true, said = (np.array(list(map(len, own)))[column.codes] for column, own in zip(columns, lists, strict=True))
    if np.array_equal(true, said):
        raise InputError(
            "The cells look like sequences, with one tag for each token, and not like sets of labels. "
            "Give each token its own row, and name the tag for nothing with --background."
        )


def labels_in(texts: Sequence[str], settings: Settings) -> set[str]:
    return {clean(item) for text in texts for item in items(text, settings.label_separator)} - {""}


def _predicted_sets(scores: Scores, threshold: float, codes: dict[tuple[int, ...], int]) -> Codes:
    said, of = np.empty(scores.values.shape[1], np.int32), np.array(scores.of)
    for rows in chunks(len(said), 50_000):
        indices, distinct = distinct_rows(reaches(scores.values[:, rows], threshold))
        lookup = np.array([codes.setdefault(tuple(sorted(of[row].tolist())), len(codes)) for row in distinct])
        said[rows] = np.where(np.isnan(scores.values[:, rows]).any(0), -1, lookup[indices])
    return said


def _set_codes(
    column: Coded,
    lists: list[list[str]],
    numbers: dict[str, int | None],
    codes: dict[tuple[int, ...], int],
    blank_is_empty: bool,
) -> Codes:
    """`numbers` has each valid label's class number, or None for a label that means nothing."""

    def code(text: str, labels: list[str]) -> int:
        if not blank_is_empty and not text.startswith(LIST_MARK) and numbers.get(text, 0) is None:
            return label_rules.BLANK
        if not all(label in numbers for label in labels):
            return label_rules.INVALID
        members = {number for label in labels if (number := numbers[label]) is not None}
        return codes.setdefault(tuple(sorted(members)), len(codes))

    lookup = np.array([code(*cell) for cell in zip(column.values, lists, strict=True)], np.int32)
    return recode(column.codes, lookup)


def multi_label_cases(
    rows: Rows, roles: Roles, answers: Answers, settings: Settings, like: Sequence[str], notes: list[Note]
) -> Cases:
    if settings.positive is not None or settings.background is not None:
        raise InputError(
            "--positive and --background do not apply where cases have several labels: each label is its own question."
        )
    columns = [rows.texts[name] for name in (roles.truth, answers.prediction) if name]
    lists = [[items(text, settings.label_separator) for text in column.values] for column in columns]
    true_labels, said_labels = (list(roles.indicators.get(name, ())) for name in (TRUE_LABELS, PREDICTED_LABELS))
    if said_labels and set(said_labels) != set(true_labels):
        odd = sorted(set(said_labels) ^ set(true_labels))
        raise InputError(f"These labels have an indicator column for only one of truth and prediction: {listed(odd)}.")
    declared = true_labels or _from_indicator_lists(lists, settings)
    if not declared and len(columns) == 2:
        _refuse_sequences(columns, lists)
    texts = [set(chain(*own)) for own in lists]
    meanings = label_rules.settle(
        {*texts[0], *declared}, texts[1] if answers.prediction else [], settings, like, notes, single=False
    )
    occurring = {label for meaning in meanings for label in meaning.values() if label is not None}

    named = score_rules.score_labels(answers, sorted(occurring), settings) if answers.numbers else []
    if named is None and len(declared) == answers.scores.vector_length:
        named = [meanings[0][label] or label for label in declared]
    if answers.numbers and (not named or not occurring <= set(named)):
        if not answers.prediction or answers.scores.is_named:
            raise InputError(
                f"{listed(answers.numbers, 6)} cannot give every label a score. Name one column for each label with "
                "--score, or give the labels of a vector, in order, with --classes."
            )
        notes.append(Note("scores_left_out", {"columns": answers.numbers[:6], "why": "incomplete"}))
        named = []
    classes = label_rules.class_list({*occurring, *(named or [])}, settings)
    if not classes:
        raise InputError(f"No row has any label in {quoted(roles.truth)}.")
    place = {label: index for index, label in enumerate(classes)}
    codes: dict[tuple[int, ...], int] = {}
    coded = []
    for column, own, meaning in zip(columns, lists, meanings, strict=False):
        numbers = {text: None if label is None else place[label] for text, label in meaning.items()}
        # A list has a way of its own to say "no labels". Labels with a separator have only the blank.
        coded.append(_set_codes(column, own, numbers, codes, blank_is_empty=bool(settings.label_separator)))

    scores = threshold = None
    if named:
        scores = score_rules.as_given(
            score_rules.score_values(rows, answers), [place[label] for label in named], answers.numbers[0]
        )
    if not answers.prediction:
        threshold = score_rules.threshold_for(scores, settings) if scores else None
        if scores is None or threshold is None:
            raise InputError(
                "There are no predicted labels. Name them with --prediction, or give --score and --threshold."
            )
        notes.append(Note("predictions_derived", {"threshold": threshold}))
        coded.append(_predicted_sets(scores, threshold, codes))
    elif settings.threshold is not None:
        notes.append(Note("predictions_kept", {"threshold": settings.threshold}))
    # Sets are numbered in sorted order, so that the seeded draws do not depend on the order of rows.
    ordered = sorted(codes)
    renumbered = np.array([*range(len(codes)), label_rules.INVALID, label_rules.BLANK], np.int32)
    renumbered[[codes[labels] for labels in ordered]] = np.arange(len(codes))
    truth, said = (renumbered[column] for column in coded)
    return Cases(
        MULTILABEL,
        classes,
        truth,
        said,
        rows.mass,
        scores=scores,
        threshold=threshold,
        default_cut=not answers.prediction and settings.threshold is None,
        sets=LabelSets(ordered),
    )
