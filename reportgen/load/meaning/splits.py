"""Which rows are held out, and which the model was trained on."""

from itertools import compress

import numpy as np
from msgspec import Struct, field

from reportgen.core.data.tally import Bools, tally
from reportgen.errors import ColumnError, InputError, did_you_mean, flag, listed, quoted
from reportgen.load.meaning.labels.classes import in_order
from reportgen.load.notes import NO_NOTES, Notes, assumption, note_for_either_release
from reportgen.load.plan.read_plan import Evidence, ReadPlan
from reportgen.load.plan.vocabulary import (
    DOUBTFUL_FLAGS,
    HELD_OUT,
    SPLIT_VALUES,
    TRAINING,
    flag_meaning,
    phrase,
    split_kind,
)
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import clean, flag_value, is_missing


class Split(Struct, frozen=True):
    held_out: Rows
    training: Rows | None = None
    left_out: dict[str, int] = field(default_factory=dict)
    notes: Notes = NO_NOTES


class _SplitColumn(Struct, frozen=True):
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
    no_and_yes = flag_meaning(column)
    answer = flag_value(text)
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


def _inferred_held_out(column: _SplitColumn, is_told: bool) -> Bools:
    """The test rows, or else the validation rows, or else the one kind of row that is not for training."""
    kinds = set(column.kinds)
    preferred = [kinds.intersection(names) for names in HELD_OUT]
    candidates = next(filter(None, preferred), kinds - TRAINING - {""})
    if len(candidates) != 1:
        or_all = "" if is_told else " To judge every row, add --split none."
        raise InputError(
            f"Column {quoted(column.name)} holds {listed(column.occurring)}. "
            f"Say which to judge with --held-out.{or_all}"
        )
    return column.is_among(candidates)


def _ask_if_flag_is_a_split(column: _SplitColumn) -> None:
    if len(set(column.kinds) - {""}) > 1:
        raise ColumnError(
            f"{quoted(column.name)} may mark the held-out rows. If it does, add {flag('split', column.name)}; "
            "to judge every row, add --split none."
        )


def _labelled_values(rows: Rows, column: _SplitColumn, plan: ReadPlan) -> set[str]:
    """The split's values that have some truth. Public test sets hide theirs as -1."""
    truth = rows.texts[plan.roles.truth.column]
    labels = [clean(text) for text in truth.values]
    is_label = np.array([not is_missing(label) and label not in {"-1", *plan.labels.absent} for label in labels])
    split_codes, truth_codes = tally([rows.texts[column.name].codes, truth.codes], rows.mass).keys
    return {column.texts[code] for code in np.unique(split_codes[is_label[truth_codes]])}


def _refuse_unlabelled_test(rows: Rows, column: _SplitColumn, is_held_out: Bools, plan: ReadPlan) -> None:
    others = set(compress(column.texts, ~is_held_out & ~column.is_among({"", *TRAINING})))
    if not others:
        return
    labelled = _labelled_values(rows, column, plan)
    held_out = list(compress(column.texts, is_held_out))
    if labelled.isdisjoint(held_out) and labelled & others:
        value = in_order(labelled & others)[0]
        raise InputError(
            f"The rows whose {quoted(column.name)} is {quoted(held_out[0])} have no truth. "
            f"To judge those where it is {quoted(value)}, add {flag('held-out', value)}."
        )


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
            raise ColumnError("--held-out needs a split column. Name it with --split.")
        return Split(rows)
    column = _split_column(rows, role.column)
    if plan.held_out is not None:
        return _divided(rows, column, _told_held_out(column, plan.held_out))
    if not role.is_told and not column.is_a_split:
        return Split(rows)
    if role.evidence is Evidence.NAME and phrase(column.name) in DOUBTFUL_FLAGS:
        _ask_if_flag_is_a_split(column)
        return Split(rows)
    if column.is_among(TRAINING).all():
        return Split(rows, notes=assumption("training_only", column=column.name))
    is_held_out = _inferred_held_out(column, role.is_told)
    _refuse_unlabelled_test(rows, column, is_held_out, plan)
    return _divided(rows, column, is_held_out)
