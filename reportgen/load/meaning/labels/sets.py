"""Numbers the distinct sets of labels, so that a case with several labels is one code like any other."""

from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import LabelSets, Scores, SetKey, reaches
from reportgen.core.data.tally import Codes, chunks, recode
from reportgen.load.cells import LIST_MARK
from reportgen.load.meaning.labels.classes import BLANK, INVALID, class_numbers
from reportgen.load.meaning.labels.lists import ListColumn
from reportgen.load.meaning.labels.meanings import Meaning
from reportgen.load.scan.indicators import distinct_patterns


class SetNumbering:
    """Gives the truth and the prediction their codes in one numbering."""

    def __init__(self, classes: list[str], blank_is_empty: bool) -> None:
        self._class_numbers = class_numbers(classes)
        self._blank_is_empty = blank_is_empty
        self._codes: dict[SetKey, int] = {}

    def _code_of_set(self, members: Collection[int], unknown: Collection[int] = ()) -> int:
        key = tuple(sorted(members)), tuple(sorted(unknown)) if unknown else ()
        return self._codes.setdefault(key, len(self._codes))

    def _code_of_cell(self, items: list[str], unknown: list[str], numbers: dict[str, int]) -> int:
        """`numbers` gives each valid item its class, or BLANK where it is a word for missing."""
        members = {numbers.get(item, INVALID) for item in items}
        if INVALID in members:
            return INVALID
        members.discard(BLANK)
        if not unknown:
            return self._code_of_set(members)
        unknown_classes = {numbers[item] for item in unknown} - members - {BLANK}
        is_all_unknown = len(unknown_classes) == len(self._class_numbers)
        return BLANK if is_all_unknown else self._code_of_set(members, unknown_classes)

    def _missing_texts(self, meaning: Meaning) -> set[str]:
        if self._blank_is_empty:
            return set()
        return {text for text, label in meaning.items() if label is None and not text.startswith(LIST_MARK)}

    def of_truth(self, column: ListColumn, meaning: Meaning) -> Codes:
        numbers = {item: BLANK if label is None else self._class_numbers[label] for item, label in meaning.items()}
        missing = self._missing_texts(meaning)
        lookup = [
            BLANK if text in missing else self._code_of_cell(items, unknown, numbers)
            for text, items, unknown in zip(column.texts.values, column.lists, column.unknown, strict=True)
        ]
        return recode(column.texts.codes, np.array(lookup, np.int32))

    def of_prediction(self, column: ListColumn, meaning: Meaning) -> Codes:
        """A label that the model says nothing of is one that it did not give."""
        return self.of_truth(replace(column, unknown=[[]] * len(column.lists)), meaning)

    def of_scores(self, scores: Scores, threshold: float) -> Codes:
        """The set of labels whose scores reach the threshold."""
        codes = np.empty(scores.values.shape[1], np.int32)
        scored_classes = np.array(scores.of)
        for rows in chunks(len(codes), 50_000):
            values = scores.values[:, rows]
            indices, patterns = distinct_patterns(reaches(values, threshold))
            lookup = np.array([self._code_of_set(set(scored_classes[pattern].tolist())) for pattern in patterns])
            codes[rows] = np.where(np.isnan(values).any(0), BLANK, lookup[indices])
        return codes

    def in_sorted_order(self) -> tuple[LabelSets, Codes]:
        """The sets, and the lookup from the codes given so far. Seeded draws must not depend on the order of rows."""
        ordered = sorted(self._codes)
        # The two negative codes index from the end, and so stay as they are.
        lookup = np.array([*range(len(ordered)), INVALID, BLANK], np.int32)
        lookup[[self._codes[key] for key in ordered]] = np.arange(len(ordered))
        return LabelSets.of(ordered), lookup
