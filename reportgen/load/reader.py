"""One source, read into the cases to judge, with an account of every row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import msgspec
import pyarrow as pa

from reportgen.core.data.cases import Cases
from reportgen.core.data.tally import Codes
from reportgen.core.result import Note
from reportgen.errors import InputError, quoted
from reportgen.load import limits
from reportgen.load.cells import LIST_MARK
from reportgen.load.meaning import groups
from reportgen.load.meaning.multi_label import is_multi_label, labels_in, multi_label_cases
from reportgen.load.meaning.single_label import single_label_cases
from reportgen.load.meaning.unanswered import keep_judged
from reportgen.load.plan import matrices
from reportgen.load.plan.columns import Answers, Roles, find_roles
from reportgen.load.scan.joins import id_keys
from reportgen.load.scan.rows import Rows, Wanted, read_rows
from reportgen.load.sources.source import Source
from reportgen.load.vocabulary import clean, is_missing, is_number
from reportgen.settings import NONE, Settings


@dataclass(frozen=True)
class Judged:
    """`rows` are the places of its cases among the held-out rows, or None if all were kept."""

    cases: Cases
    rows: Codes | None
    ids: pa.Array | None
    left_out: dict[str, int]
    no_answer: dict[str, int]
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
    """Sets of labels, answers outside the declared classes and numbers still to be binned may all differ."""


def _wanted(source: Source, roles: Roles, settings: Settings, is_multi: bool, keep_order: bool) -> Wanted:
    releases = [roles.answers, *filter(None, [roles.baseline])]
    labels = [
        name for name in (roles.truth, *(own.prediction for own in releases)) if name and name not in roles.indicators
    ]
    texts: dict[str, Callable[[int], None]] = {
        name: _no_limit
        if is_multi or (settings.classes and name != roles.truth)
        else partial(_refuse_many_classes, name)
        for name in labels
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
    keep_blank = bool(settings.label_separator) and (source.sample.keys() <= texts.keys() or not source.has_rows)
    return Wanted(
        texts, roles.indicators, numbers, cells, roles.twins, roles.count, roles.weight, keep_order, keep_blank
    )


def _witness(source: Source, wanted: Wanted) -> str | None:
    """The fullest column that is not read already."""
    members = {column for family in wanted.indicators.values() for column in family.values()}
    used = {*wanted.texts, *members, *wanted.numbers, *wanted.cells, *wanted.twins, wanted.count, wanted.weight}
    filled = {name: sum(map(bool, cells)) for name, cells in source.sample.items() if name not in used and any(cells)}
    return max(filled, key=filled.__getitem__, default=None)


def _read_rows(source: Source, wanted: Wanted) -> Rows:
    """Rows that looked empty may be cases with blank labels. Only a file that has some pays for a second look."""
    rows = read_rows(source, wanted)
    if source.skipped_rows and (witness := _witness(source, wanted)):
        return read_rows(source, replace(wanted, witness=witness))
    return rows


def _roles_and_rows(source: Source, settings: Settings, keep_order: bool) -> tuple[Roles, Rows, bool]:
    roles = find_roles(source, settings)
    is_multi = is_multi_label(source, roles, settings)
    rows = _read_rows(source, _wanted(source, roles, settings, is_multi, keep_order))
    # The first rows may not show every class, and score columns are found by their classes' names.
    texts = [text for name in (roles.truth, roles.answers.prediction) if name for text in rows.texts[name].values]
    is_wider = len(source.sample) > len(rows.texts) + len(rows.cells) + bool(roles.count)
    labels = set() if not is_wider else labels_in(texts, settings) if is_multi else set(map(clean, texts)) - {""}
    if labels and (settled := find_roles(source, settings, labels)) != roles:
        wanted = _wanted(source, settled, settings, is_multi, keep_order)
        if wanted.numbers.keys() != rows.numbers.keys() or not wanted.texts.keys() <= rows.texts.keys():
            rows = _read_rows(source, wanted)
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
    column = answers.prediction or answers.numbers[0]
    # Among real lists, a null says outright that there was no answer.
    has_lists = column in rows.texts and any(text.startswith(LIST_MARK) for text in rows.texts[column].values)
    is_outright = has_lists and column not in roles.indicators
    kept = keep_judged(cases, settings.blank or ("wrong" if is_outright else None), quoted(column))
    kept_ids = ids if ids is None or kept.rows is None else ids.take(kept.rows)
    return Judged(kept.cases, kept.rows, kept_ids, kept.left_out, kept.no_answer, notes)


def following(settings: Settings, cases: Cases) -> Settings:
    """The settings for other rows or another release, which must ask the same question as these cases."""
    positive = None if cases.positive is None else cases.classes[cases.positive]
    return msgspec.structs.replace(settings, positive=positive)


def baseline_threshold(settings: Settings) -> float | None:
    return settings.threshold if settings.baseline_threshold is None else settings.baseline_threshold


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
        own = msgspec.structs.replace(same, threshold=baseline_threshold(settings))
        baseline = _judged(rows, roles, roles.baseline, own, is_multi, classes)
    bare = replace(roles, slices=[], fold=None, shown=[], id=None)
    # A model is often not run on its training rows, which is no failure to answer.
    on_training = msgspec.structs.replace(same, blank="skip")
    return Read(
        replace(judged, left_out=left_out, notes=notes + judged.notes),
        baseline,
        _judged(trained, bare, roles.answers, on_training, is_multi, classes).cases if trained else None,
        is_counts=bool(roles.count) or not source.has_rows,
    )
