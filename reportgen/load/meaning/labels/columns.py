"""The truth and the prediction of rows with one label each, and the classes that occur in them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Bools, Codes, Floats, Tally, narrow, recode, tally
from reportgen.errors import NothingToJudgeError, listed
from reportgen.load.meaning.labels.classes import BLANK, INVALID, class_numbers
from reportgen.load.meaning.labels.doubts import refuse_continuous
from reportgen.load.meaning.labels.meanings import Meaning, Meanings, find_meanings
from reportgen.load.notes import Notes
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import unwrapped


class LabelColumn(Struct, frozen=True):
    texts: Coded
    meaning: Meaning

    def codes(self, classes: Sequence[str]) -> Codes:
        """Each row's class number, or BLANK or INVALID."""
        numbers = class_numbers(classes)
        by_text = {text: numbers.get(label or "", BLANK) for text, label in self.meaning.items()}
        lookup = narrow([by_text.get(text, INVALID) for text in self.texts.values], len(classes))
        return recode(self.texts.codes, lookup)


class Pairs(Struct, frozen=True):
    """How many of the judged cases have each pair of a truth and a valid prediction, as places among `labels`."""

    labels: list[str]
    truth: Codes
    prediction: Codes
    counts: Floats

    @property
    def agreeing(self) -> float:
        return float(self.counts[self.truth == self.prediction].sum())


class Labels(Struct, frozen=True):
    truth: LabelColumn
    prediction: LabelColumn | None
    occurring: list[str]
    """The labels of the rows that will be judged."""
    support: dict[str, float]
    """The weight of each label's true cases."""
    pairs: Pairs | None
    notes: Notes


def _uses(distinct: list[Coded], pairs: Tally) -> dict[str, float]:
    uses: dict[str, float] = defaultdict(float)
    for column in distinct:
        for text, count in zip(column.values, np.bincount(column.codes, pairs.mass.counts).tolist(), strict=False):
            uses[text] += count
    return uses


def _answered_pairs(labels: list[str], codes: list[Codes], pairs: Tally) -> Pairs:
    is_answered = (codes[0] >= 0) & (codes[1] >= 0)
    merged = tally([column[is_answered] for column in codes], pairs.mass.take(is_answered))
    return Pairs(labels, merged.keys[0], merged.keys[1], merged.mass.counts)


def _meanings(distinct: list[Coded], pairs: Tally, plan: ReadPlan) -> Meanings:
    """`distinct` holds the truth, and then any prediction."""
    texts = [[column.values[code] for code in np.unique(column.codes)] for column in distinct]
    if not plan.labels.exact:
        for name, column_texts in zip(plan.roles.label_columns, texts, strict=True):
            refuse_continuous({unwrapped(text.strip()) for text in column_texts} - {""}, name, pairs.mass.cases)
    return find_meanings(texts[0], texts[1] if len(texts) > 1 else [], plan, _uses(distinct, pairs))


def _will_be_judged(codes: list[Codes], plan: ReadPlan) -> Bools:
    is_kept: Bools = codes[0] >= 0
    is_answered = codes[-1] != BLANK
    if plan.question.blank == "skip":
        is_kept &= is_answered
    # Only where the user says that blanks are wrong can a test be made of nothing else.
    is_evidence = is_kept if plan.question.blank else is_kept & is_answered
    if not is_evidence.any():
        needed = "both a truth and a prediction" if plan.roles.answers.prediction else "a truth"
        raise NothingToJudgeError(f"No row has {needed} in {listed(plan.roles.label_columns)}.")
    return is_kept


def read_labels(rows: Rows, plan: ReadPlan) -> Labels:
    columns = [rows.texts[name] for name in plan.roles.label_columns]
    # The distinct pairs of truth and prediction are far fewer than the rows.
    pairs = tally([column.codes for column in columns], rows.mass)
    distinct = [replace(column, codes=key) for column, key in zip(columns, pairs.keys, strict=True)]
    meanings = _meanings(distinct, pairs, plan)
    labels = sorted(meanings.labels)
    codes = [
        LabelColumn(column, meaning).codes(labels)
        for column, meaning in zip(distinct, (meanings.truth, meanings.prediction), strict=False)
    ]
    is_kept = _will_be_judged(codes, plan)
    kept_codes = [column[is_kept] for column in codes]
    support = np.bincount(kept_codes[0], pairs.mass.weights[is_kept])
    return Labels(
        truth=LabelColumn(columns[0], meanings.truth),
        prediction=LabelColumn(columns[1], meanings.prediction) if len(columns) > 1 else None,
        occurring=[labels[code] for code in np.unique(kept_codes) if code >= 0],
        support=dict(zip(labels, support.tolist(), strict=False)),
        pairs=_answered_pairs(labels, codes, pairs) if len(columns) > 1 else None,
        notes=meanings.notes,
    )
