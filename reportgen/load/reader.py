"""One source, read into the cases to judge, with an account of every row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import msgspec
import numpy as np
import pyarrow as pa

from reportgen.core.cases import Cases
from reportgen.core.result import Note
from reportgen.core.tally import Codes
from reportgen.errors import InputError, quoted
from reportgen.load import groups, limits, matrices
from reportgen.load.columns import Answers, Roles, find_roles
from reportgen.load.joins import id_keys
from reportgen.load.multi_label import is_multi_label, labels_in, multi_label_cases
from reportgen.load.rows import Rows, Wanted, read_rows
from reportgen.load.single_label import single_label_cases
from reportgen.load.source import Source
from reportgen.load.vocabulary import clean, is_missing, is_number
from reportgen.settings import NONE, Settings


@dataclass(frozen=True)
class Judged:
    """`rows` are the places of its cases among the held-out rows, or None if all were kept."""

    cases: Cases
    rows: Codes | None
    ids: pa.Array | None
    left_out: dict[str, int]
    notes: list[Note]


@dataclass(frozen=True)
class Read:
    judged: Judged
    baseline: Judged | None
    training: Cases | None
    is_counts: bool
    """Rows that stand for several cases cannot be paired with another file's."""


def _refuse_many_classes(column: str, distinct: int) -> None:
    if distinct > limits.CLASSES:
        raise InputError(
            f"Column {quoted(column)} has more than the limit of {limits.CLASSES:,} classes. "
            "Is it an id, free text or a continuous number? Check --truth and --prediction."
        )


def _no_limit(distinct: int) -> None:
    """Sets of labels and numbers still to be binned may all differ."""


def _wanted(source: Source, roles: Roles, settings: Settings, is_multi: bool, keep_order: bool) -> Wanted:
    releases = [roles.answers, *filter(None, [roles.baseline])]
    labels = [
        name for name in (roles.truth, *(own.prediction for own in releases)) if name and name not in roles.indicators
    ]
    texts: dict[str, Callable[[int], None]] = {
        name: _no_limit if is_multi else partial(_refuse_many_classes, name) for name in labels
    }
    numbers = {name: own.scores.vector_length for own in releases for name in own.numbers}
    for name in (*roles.slices, *filter(None, (roles.split, roles.fold))):
        is_binned = settings.bins and name in roles.slices
        if is_binned and name not in texts and groups.are_measurements(source.sample[name]):
            numbers[name] = 0
        else:
            may_be_binned = is_binned and all(is_number(cell) or is_missing(cell) for cell in source.sample[name])
            texts.setdefault(name, _no_limit if may_be_binned else partial(groups.refuse_many_groups, name))
    cells = list(dict.fromkeys([*filter(None, [roles.id]), *roles.shown]))
    # With a separator, two blank cells are a case with no labels, unless the rest of the row is blank too.
    others = (
        [name for name in source.sample if name not in texts] if settings.label_separator and source.has_rows else []
    )
    if others and not (cells or numbers):
        texts[others[0]] = _no_limit
    keep_blank = bool(settings.label_separator) and not others
    return Wanted(
        texts, roles.indicators, numbers, cells, roles.twins, roles.count, roles.weight, keep_order, keep_blank
    )


def _roles_and_rows(source: Source, settings: Settings, keep_order: bool) -> tuple[Roles, Rows, bool]:
    roles = find_roles(source, settings)
    is_multi = is_multi_label(source, roles, settings)
    rows = read_rows(source, _wanted(source, roles, settings, is_multi, keep_order))
    # The first rows may not show every class, and score columns are found by their classes' names.
    texts = [text for name in (roles.truth, roles.answers.prediction) if name for text in rows.texts[name].values]
    is_wider = len(source.sample) > len(rows.texts) + len(rows.cells) + bool(roles.count)
    labels = set() if not is_wider else labels_in(texts, settings) if is_multi else set(map(clean, texts)) - {""}
    if labels and (settled := find_roles(source, settings, labels)) != roles:
        wanted = _wanted(source, settled, settings, is_multi, keep_order)
        if wanted.numbers.keys() != rows.numbers.keys() or not wanted.texts.keys() <= rows.texts.keys():
            rows = read_rows(source, wanted)
        roles = settled
    return roles, rows, is_multi


def _judged(
    rows: Rows, roles: Roles, answers: Answers, settings: Settings, is_multi: bool, like: Sequence[str]
) -> Judged:
    notes: list[Note] = []
    if is_multi:
        cases = multi_label_cases(rows, roles, answers, settings, like, notes)
    else:
        cases = single_label_cases(rows, roles.truth, answers, settings, like, notes)
    slices = {
        name: groups.grouped(rows.texts[name], name, rows.mass, settings.bins)
        if name in rows.texts
        else groups.binned(rows.numbers[name], rows.mass, settings.bins)
        for name in roles.slices
    }
    fold = groups.grouped(rows.texts[roles.fold], roles.fold, rows.mass, 0) if roles.fold else None
    cases = replace(cases, slices=slices, fold=fold, shown={name: rows.cells[name] for name in roles.shown})
    ids = id_keys(rows.cells[roles.id]) if roles.id else None
    unanswered = (
        cases.unscored if cases.prediction is None else cases.prediction < 0 if cases.prediction.min() < 0 else None
    )
    if unanswered is None and cases.truth.min() >= 0:
        return Judged(cases, None, ids, {}, notes)
    untrue = cases.truth < 0
    unanswered = np.zeros_like(untrue) if unanswered is None else unanswered
    reasons = {
        "no_truth": untrue & ~unanswered,
        "no_prediction": unanswered & ~untrue,
        "no_labels": untrue & unanswered,
    }
    kept = np.flatnonzero(~(untrue | unanswered))
    if not len(kept):
        raise InputError("No row has both a truth and a prediction or score.")
    left_out = {reason: rows.mass.take(mask).cases for reason, mask in reasons.items() if mask.any()}
    return Judged(cases.take(kept), kept, ids and ids.take(kept), left_out, notes)


def following(settings: Settings, cases: Cases) -> Settings:
    """The settings for other rows or another release, which must ask the same question as these cases."""
    positive = None if cases.positive is None else cases.classes[cases.positive]
    return msgspec.structs.replace(settings, positive=positive)


def _columns_note(roles: Roles) -> Note:
    answers, truth = roles.answers, roles.truth
    columns: dict[str, list[str | None]] = {
        "truth": list(roles.indicators[truth].values()) if truth in roles.indicators else [truth],
        "prediction": list(roles.indicators.get(answers.prediction or "", {"": answers.prediction}).values()),
        "score": list(answers.numbers),
        **{role: [getattr(roles, role)] for role in ("id", "count", "weight", "split", "fold")},
    }
    return Note("columns", {role: names for role, names in columns.items() if any(names)})


def read(source: Source, settings: Settings, keep_order: bool = False, like: Sequence[str] = ()) -> Read:
    if counts := matrices.as_counts(source, settings):
        source.notes[:] = counts.notes
        source, settings = (
            counts,
            msgspec.structs.replace(settings, truth="truth", prediction="prediction", count="count", split=NONE),
        )
    elif not any(source.sample.values()):
        raise InputError(f"{source.name} has no rows.")
    roles, rows, is_multi = _roles_and_rows(source, settings, keep_order)
    notes, left_out, trained = (
        [*source.notes, *([] if counts else [_columns_note(roles)]), *roles.notes],
        dict(source.left_out),
        None,
    )
    if roles.split:
        held, training = groups.split_rows(rows.texts[roles.split], roles.split, rows.mass, settings, notes)
        before, trained = rows.mass.cases, rows.take(training) if len(training) else None
        rows = rows.take(held)
        elsewhere = {"training": trained.mass.cases if trained else 0}
        elsewhere["other_split"] = before - rows.mass.cases - elsewhere["training"]
        left_out |= {reason: cases for reason, cases in elsewhere.items() if cases}
    elif settings.held_out is not None:
        raise InputError("--held-out needs a split column. Name it with --split.")
    judged = _judged(rows, roles, roles.answers, settings, is_multi, like)
    for reason, cases in judged.left_out.items():
        left_out[reason] = left_out.get(reason, 0) + cases
    same, classes = following(settings, judged.cases), judged.cases.classes
    baseline = None
    if roles.baseline:
        # A threshold is for scores, and the last release may have labels alone.
        own = same if roles.baseline.numbers else msgspec.structs.replace(same, threshold=None)
        baseline = _judged(rows, roles, roles.baseline, own, is_multi, classes)
    bare = replace(roles, slices=[], fold=None, shown=[], id=None)
    return Read(
        replace(judged, left_out=left_out, notes=notes + judged.notes),
        baseline,
        _judged(trained, bare, roles.answers, same, is_multi, classes).cases if trained else None,
        is_counts=bool(roles.count) or not source.has_rows,
    )
