"""Columns that divide the cases: slices, folds and the train/test split."""

import re
from itertools import pairwise

import numpy as np

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Codes, Floats, Mass, narrow, recode, tally
from reportgen.core.result import Note
from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load import limits
from reportgen.load.meaning.labels import in_order
from reportgen.load.vocabulary import (
    HELD_OUT,
    SPLIT_FLAGS,
    SPLIT_VALUES,
    TRAINING,
    as_number,
    clean,
    is_missing,
    is_number,
    phrase,
    split_kind,
    yes_or_no,
)
from reportgen.settings import Settings

BLANK = "(blank)"
FEW_NUMBERS = 20
"""Up to this many distinct numbers are categories."""


def are_measurements(texts: list[str]) -> bool:
    """A leading zero marks a code, such as a postcode."""
    filled = {clean(text) for text in texts if not is_missing(text.strip())}
    return len(filled) > FEW_NUMBERS and all(is_number(text) and not re.match(r"0\d", text) for text in filled)


def refuse_many_groups(column: str, distinct: int) -> None:
    if distinct > limits.SLICE_VALUES:
        raise InputError(
            f"Column {quoted(column)} has more than the limit of {limits.SLICE_VALUES:,} groups. "
            "Is it an id, a date or free text? Group its values first."
        )


def _short(number: float) -> str:
    return f"{number:.15g}"


def binned(values: Floats, mass: Mass, bins: int) -> Coded:
    """Ranges that hold about as many cases each, with round edges."""
    is_filled = np.isfinite(values)
    if not is_filled.any():
        return Coded(np.zeros(len(values), np.int8), [BLANK])
    filled, shares = values[is_filled], np.arange(1, bins) / bins
    counts = None if mass.count is None else mass.count[is_filled]
    cuts = np.unique(np.quantile(filled, shares, method="inverted_cdf", weights=counts))
    least = float(filled.min())
    if len(cuts) and cuts[0] == least < filled.max():
        cuts = np.unique([*cuts[1:], filled[filled > least].min()])  # A value that many share, such as 0, is a group.
    step = float(np.diff(cuts, prepend=least).min(initial=np.inf))
    digits = int(np.ceil(-np.log10(step / 4))) if 0 < step < np.inf else 15
    digits = min(digits, 0) if np.all(filled == np.round(filled)) else digits
    edges = sorted({edge for cut in cuts.tolist() if (edge := round(cut, digits)) > least})
    inner = [f"{_short(low)} to under {_short(high)}" for low, high in pairwise(edges)]
    sides = [(f"under {_short(edge)}", f"{_short(edge)} or more") for edge in edges]
    names = [sides[0][0], *inner, sides[-1][1]] if edges else [f"{_short(least)} or more"]
    codes = np.where(is_filled, np.searchsorted(edges, values, "right"), len(names))
    return Coded(narrow(codes, len(names) + 1), [*names, BLANK], sides)


def grouped(column: Coded, name: str, mass: Mass, bins: int) -> Coded:
    texts = [clean(text) for text in column.values]
    if bins and are_measurements(texts):
        return binned(
            np.array([as_number(text) if is_number(text) else np.nan for text in texts])[column.codes], mass, bins
        )
    if all(is_number(text) or is_missing(text) for text in texts):
        texts = [text if is_number(text) else "" for text in texts]
    names = [*in_order(set(texts) - {"", BLANK}), BLANK]
    refuse_many_groups(name, len(names) - 1)
    place = {text: index for index, text in enumerate(names)}
    return Coded(recode(column.codes, narrow([place[text or BLANK] for text in texts], len(names))), names)


def split_rows(column: Coded, name: str, mass: Mass, settings: Settings, notes: list[Note]) -> tuple[Codes, Codes]:
    """The held-out rows and the training rows."""
    texts = [clean(text) for text in column.values]
    flag = SPLIT_FLAGS.get(phrase(name))
    kinds = [
        flag[answer] if flag and (answer := yes_or_no(text)) is not None else split_kind(text) or text for text in texts
    ]
    values = in_order({texts[code] for code in tally([column.codes], mass).keys[0]})
    is_training = [kind in TRAINING for kind in kinds]
    held_out = settings.held_out
    if (
        settings.split is None
        and held_out is None
        and not any(is_training)
        and not (any(kinds) and SPLIT_VALUES.issuperset(filter(None, kinds)))
    ):
        return np.arange(mass.size), np.arange(0)  # Its first rows only looked like a split, as valid and invalid do.
    if held_out is not None:
        if clean(held_out) not in values:
            raise InputError(
                f"Column {quoted(name)} has no {quoted(held_out)}.{did_you_mean(held_out, values)} It has "
                f"{listed(values)}."
            )
        is_judged = [text == clean(held_out) for text in texts]
    else:
        options = ([kind in own for kind in kinds] for own in HELD_OUT)
        is_judged = next(
            filter(any, options),
            [not training and bool(text) for training, text in zip(is_training, texts, strict=True)],
        )
        if all(is_training):
            notes.append(Note("training_only", {"column": name}, assumed=True))
            return np.arange(mass.size), np.arange(0)
        if len({kind for kind, judged in zip(kinds, is_judged, strict=True) if judged}) != 1:
            raise InputError(
                f"Column {quoted(name)} holds {listed(values)}. "
                "Say which to judge with --held-out, or add --split none."
            )
    notes.append(Note("split", {"column": name, "value": texts[is_judged.index(True)]}))
    judged, training = np.array(is_judged), np.array(is_training)
    return np.flatnonzero(judged[column.codes]), np.flatnonzero((training & ~judged)[column.codes])
