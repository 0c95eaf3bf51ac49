"""Which rows are held out, and which the model was trained on."""

from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from reportgen.core.data.tally import Bools, tally
from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load.meaning.labels.classes import in_order
from reportgen.load.notes import NO_NOTES, Notes, assumption, note_for_either_release
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.plan.vocabulary import HELD_OUT, SPLIT_FLAGS, SPLIT_VALUES, TRAINING, phrase, split_kind
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import clean, yes_or_no


@dataclass(frozen=True)
class Split:
    held_out: Rows
    training: Rows | None = None
    left_out: dict[str, int] = field(default_factory=dict)
    notes: Notes = NO_NOTES


@dataclass(frozen=True)
class _SplitColumn:
    """`texts` and `kinds` have an entry for each distinct value."""

    name: str
    texts: list[str]
    kinds: list[str]
    occurring: list[str]

    def is_among(self, kinds: set[str]) -> Bools:
        return np.array([kind in kinds for kind in self.kinds])

    @property
    def is_a_split(self) -> bool:
        """A column's first rows may only look like one, as valid and invalid do."""
        kinds = set(self.kinds) - {""}
        return bool(kinds & TRAINING) or (bool(kinds) and kinds <= SPLIT_VALUES)


def _kind(text: str, column: str) -> str:
    no_and_yes = SPLIT_FLAGS.get(phrase(column))
    answer = yes_or_no(text)
    if no_and_yes and answer is not None:
        return no_and_yes[answer]
    return split_kind(text) or text


def _split_column(rows: Rows, name: str) -> _SplitColumn:
    column = rows.texts[name]
    texts = [clean(text) for text in column.values]
    occurring = in_order({texts[code] for code in tally([column.codes], rows.mass).keys[0]})
    return _SplitColumn(name, texts, [_kind(text, name) for text in texts], occurring)


def _told_held_out(column: _SplitColumn, told: str) -> Bools:
    if clean(told) not in column.occurring:
        hint = did_you_mean(told, column.occurring)
        raise InputError(
            f"Column {quoted(column.name)} has no {quoted(told)}.{hint} It has {listed(column.occurring)}."
        )
    return np.array([text == clean(told) for text in column.texts])


def _inferred_held_out(column: _SplitColumn) -> Bools:
    """The test rows, or else the validation rows, or else the one kind of row that is not for training."""
    kinds = set(column.kinds)
    preferred = [kinds.intersection(names) for names in HELD_OUT]
    candidates = next(filter(None, preferred), kinds - TRAINING - {""})
    if len(candidates) != 1:
        raise InputError(
            f"Column {quoted(column.name)} holds {listed(column.occurring)}. "
            "Say which to judge with --held-out, or add --split none."
        )
    return column.is_among(candidates)


def _divided(rows: Rows, column: _SplitColumn, is_held_out: Bools) -> Split:
    codes = rows.texts[column.name].codes
    is_training = column.is_among(TRAINING) & ~is_held_out
    held_out = rows.take(np.flatnonzero(is_held_out[codes]))
    training = rows.take(np.flatnonzero(is_training[codes]))
    elsewhere = {
        "training": training.mass.cases,
        "other_split": rows.mass.cases - held_out.mass.cases - training.mass.cases,
    }
    return Split(
        held_out,
        training if training.mass.size else None,
        {reason: cases for reason, cases in elsewhere.items() if cases},
        note_for_either_release("split", column=column.name, value=next(compress(column.texts, is_held_out))),
    )


def split_rows(rows: Rows, plan: ReadPlan) -> Split:
    role = plan.roles.split
    if role is None:
        if plan.held_out is not None:
            raise InputError("--held-out needs a split column. Name it with --split.")
        return Split(rows)
    column = _split_column(rows, role.column)
    if plan.held_out is not None:
        return _divided(rows, column, _told_held_out(column, plan.held_out))
    if not role.is_told and not column.is_a_split:
        return Split(rows)
    if column.is_among(TRAINING).all():
        return Split(rows, notes=assumption("training_only", column=column.name))
    return _divided(rows, column, _inferred_held_out(column))
