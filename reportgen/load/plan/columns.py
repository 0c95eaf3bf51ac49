"""Which column is which, from the settings, the words in the names and the first rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from reportgen.core.result import Note
from reportgen.errors import InputError, listed, quoted
from reportgen.load.plan import score_columns
from reportgen.load.plan.score_columns import ScoreColumns, has_fractions, is_numeric, present, vector_length
from reportgen.load.sources.source import Source
from reportgen.load.vocabulary import (
    COUNT_NAMES,
    ID_WORDS,
    LESSER_COUNT_NAMES,
    SPLIT_FLAGS,
    SPLIT_NAMES,
    SPLIT_VALUES,
    TRAINING,
    affixed,
    clean,
    is_fraction,
    is_number,
    is_plain,
    phrase,
    role_of,
    split_kind,
    words,
    yes_or_no,
)
from reportgen.settings import NONE, Settings

TRUE_LABELS, PREDICTED_LABELS = "true labels", "predicted labels"
"""The names under which a family of indicator columns is read as one column."""


@dataclass(frozen=True)
class Answers:
    """Where one release's answers are."""

    prediction: str | None
    scores: ScoreColumns
    confidence: str | None = None

    @property
    def numbers(self) -> list[str]:
        return [self.confidence] if self.confidence else list(self.scores.labels)


@dataclass
class Roles:
    truth: str
    answers: Answers
    baseline: Answers | None = None
    indicators: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each such family, its columns by label."""
    id: str | None = None
    count: str | None = None
    weight: str | None = None
    split: str | None = None
    fold: str | None = None
    slices: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    twins: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def named(source: Source, name: str | None, flag: str) -> str | None:
    return None if name is None or (name == NONE and NONE not in source.sample) else source.column(name, flag)


def is_index(column: str) -> bool:
    return column.startswith("Unnamed: ") or column in ("index", "__index_level_0__")


def is_indicator(source: Source, column: str) -> bool:
    cells = set(source.sample[column])
    return bool(cells - {""}) and all(yes_or_no(clean(cell)) is not None for cell in cells - {""})


def id_columns(source: Source, free: Collection[str]) -> list[str]:
    """Named id, or like an id and with mostly distinct values, which rules out a model_id."""
    if plain := [column for column in free if column.casefold() == "id" and any(source.sample[column])]:
        return plain
    return [
        c
        for c in free
        if ID_WORDS & set(words(c)) and not role_of(c) and 2 * len(set(source.sample[c])) >= len(source.sample[c])
    ]


def _twins(source: Source) -> dict[str, str]:
    """Repeated columns that begin alike, each with its original. The reader checks that they stay alike."""
    originals = {column: re.sub(r"\.\d+\Z", "", column) for column in source.sample}
    return {c: first for c, first in originals.items() if first != c and source.sample.get(first) == source.sample[c]}


def _indicator_families(source: Source, free: list[str]) -> dict[str, dict[str, str]]:
    families: dict[tuple[str, str], dict[str, str]] = {}
    for column in free:
        for prefix, label, suffix in affixed(column):
            if role_of(prefix + suffix) in ("truth", "prediction", "label") and is_indicator(source, column):
                families.setdefault((prefix, suffix), {})[clean(label)] = column
    found: dict[str, dict[str, str]] = {}
    # The longest affix first, so that true_label_a is the label a.
    for affixes, family in sorted(families.items(), key=lambda item: (-len(item[1]), -len("".join(item[0])))):
        if len(family) > 1 and not all(role_of(label) for label in family):
            found.setdefault(role_of("".join(affixes)) or "", family)
    truth, prediction = found.get("truth") or found.get("label"), found.get("prediction")
    if not truth:
        return {}
    return {TRUE_LABELS: truth} | ({PREDICTED_LABELS: prediction} if prediction else {})


def _one(source: Source, candidates: list[str], role: str) -> str | None:
    if len(candidates) > 1:
        raise InputError(
            f"{source.name} has several columns that could be the {role}: {listed(candidates)}. "
            f"Choose one with --{role}."
        )
    return candidates[0] if candidates else None


def truth_by_name(source: Source, free: Collection[str]) -> str | None:
    strong, weak, said = ([c for c in free if role_of(c) == role] for role in ("truth", "label", "prediction"))
    if len(strong) > 1:  # R names a class's score column TRUE.
        strong = [column for column in strong if not has_fractions(source, column)] or strong
    if said and not any(map(is_plain, strong)):
        strong += filter(is_plain, weak)
    return _one(source, strong or weak, "truth")


def _truth_by_values(source: Source, free: list[str], prediction: str | None) -> str:
    """PyCaret and tidymodels keep the data's own name for the truth. Numbers and yes/no could be any feature."""
    said = {clean(cell) for cell in present(source, prediction)} if prediction else set()
    alike = [column for column in free if said and said <= {clean(cell) for cell in present(source, column)}]
    if len(alike) == 1 and not any(is_number(label) or yes_or_no(label) is not None for label in said):
        return alike[0]
    if len(source.sample) == 1 and source.name == "standard input":
        advice = " If it is not CSV, set --format."
    elif any(is_number(name) or name in source.sample[name] for name in source.sample):
        advice = " If the file has no header, add a first line such as y_true,y_pred."
    else:
        advice = f" It may be {listed(alike)}." if alike else ""
    raise InputError(
        f"{source.name} has no column named like the truth. Its columns are {listed(source.sample)}. "
        f"Name one with --truth, or another file with --truth-file.{advice}"
    )


def _holds_scores(source: Source, column: str, labels: set[str], declared: Collection[str]) -> bool:
    """A column named like a prediction may hold fractions or vectors that are no labels."""
    if vector_length(source, column):
        return True
    cells, classes = present(source, column), set(map(clean, declared))
    if 2 * sum(clean(cell) in classes for cell in cells) > len(cells) and 10 * sum(map(is_fraction, cells)) < len(
        cells
    ):
        return False  # A few fractions among declared classes are invalid answers.
    return has_fractions(source, column) and not any(map(is_fraction, labels))


def _split_column(source: Source, free: list[str]) -> str | None:
    for column in free:
        values = {split_kind(cell[:20]) for cell in set(source.sample[column]) if not is_number(cell)} - {""}
        if (
            (phrase(column) in SPLIT_FLAGS and is_indicator(source, column))
            or (values & TRAINING and 2 * len(values & SPLIT_VALUES) > len(values))
            or (values and values <= SPLIT_VALUES)
        ):
            return column
    return next((c for c in free if phrase(c) in SPLIT_NAMES and not any(source.sample[c])), None)


def _count_column(source: Source, free: list[str], roles: Roles) -> str | None:
    named_so = [c for known in (COUNT_NAMES, LESSER_COUNT_NAMES) for c in free if phrase(c) in known]
    column = next((c for c in named_so if is_numeric(source, c)), None)
    if column is None:
        return None
    pairs = list(zip(*(source.sample.get(c or "", []) for c in (roles.truth, roles.answers.prediction)), strict=False))
    rest = set(source.sample) - {column, roles.truth, roles.answers.prediction}
    if not all(map(is_index, rest)) or len(set(pairs)) < len(source.sample[column]):
        if phrase(column) in LESSER_COUNT_NAMES:
            return None
        raise InputError(
            f"{source.name} has a column {quoted(column)}. "
            f"If each row stands for that many cases, add --count {column}; "
            "if each row is one case, add --count none."
        )
    return column


def _baseline(source: Source, settings: Settings, labels: Collection[str]) -> Answers | None:
    if settings.baseline or not (settings.baseline_prediction or settings.baseline_score):
        return None
    columns = score_columns.named_scores(source, settings.baseline_score, "--baseline-score")
    prediction = named(source, settings.baseline_prediction, "--baseline-prediction")
    if prediction and not columns and _holds_scores(source, prediction, set(labels), settings.classes):
        columns = [prediction]
        prediction = None
    scores = score_columns.match_named(source, columns, labels, settings.classes)
    is_like_ours = (
        settings.confidence and prediction and list(scores.labels.values()) == [None] and not scores.vector_length
    )
    return Answers(prediction, scores, columns[0] if is_like_ours else None)


def find_roles(source: Source, settings: Settings, known_labels: Collection[str] = ()) -> Roles:
    """`known_labels` are those beyond the first rows, which may give more score columns a class."""
    given = {
        role: named(source, getattr(settings, role), f"--{role}")
        for role in ("truth", "prediction", "confidence", "id", "count", "weight", "split", "fold")
    }
    slices = list(dict.fromkeys(source.column(name, "--slice") for name in settings.slice))
    scores = score_columns.named_scores(source, settings.score, "--score")
    twins, notes = _twins(source), []
    taken = {*given.values(), *scores, *twins, *slices}
    if not settings.baseline:
        taken |= {named(source, settings.baseline_prediction, "--baseline-prediction")}
        taken |= set(score_columns.named_scores(source, settings.baseline_score, "--baseline-score"))
    free = [column for column in source.sample if column not in taken]

    truth, prediction = given["truth"], given["prediction"]
    indicators = {} if truth else _indicator_families(source, free)
    if indicators:
        truth, prediction = TRUE_LABELS, prediction or (PREDICTED_LABELS if PREDICTED_LABELS in indicators else None)
        members = {column for family in indicators.values() for column in family.values()}
        free = [column for column in free if column not in members]
    truth = truth or truth_by_name(source, free)
    free = [column for column in free if column != truth]
    labels = {clean(cell) for cell in present(source, truth)} if truth in source.sample and truth else set()
    labels |= {*known_labels, *settings.classes, *indicators.get(TRUE_LABELS, ())}

    by_name = [column for column in free if role_of(column) == "prediction"]
    lone = [column for column in by_name if _holds_scores(source, column, labels, settings.classes)]
    if (
        prediction in source.sample
        and prediction
        and not settings.score
        and _holds_scores(source, prediction, labels, settings.classes)
    ):
        scores = [prediction]
        prediction = None
    elif not prediction and settings.prediction is None:
        of_classes = [c for c in by_name if is_numeric(source, c) and affixed(c)[-1][1] in labels]
        are_scores = len(of_classes) > 1 and score_columns.sums_to_one(source, of_classes)
        by_name = [c for c in by_name if c not in lone and not (are_scores and c in of_classes)]
        prediction = _one(source, by_name or [column for column in free if role_of(column) == "label"], "prediction")
    free = [column for column in free if column != prediction]
    if truth is None:
        truth = _truth_by_values(source, free, prediction)
        notes.append(Note("truth_by_values", {"column": truth}, assumed=True))
        free.remove(truth)
    if truth == prediction:
        raise InputError(f"--truth and --prediction are both {quoted(truth)}.")
    labels |= {
        clean(cell)
        for column in (truth, prediction)
        if column in source.sample and column
        for cell in present(source, column)
    }
    labels = {settings.rename.get(label, label) for label in labels} | labels

    if scores or settings.score or given["confidence"]:
        found = score_columns.match_named(source, scores, labels, settings.classes)
    else:
        found = score_columns.infer(source, free, lone, labels)
    free = [column for column in free if column not in found.labels]
    roles = Roles(
        truth, Answers(prediction, found, given["confidence"]), _baseline(source, settings, labels), indicators
    )
    ids = id_columns(source, free) if settings.id is None and source.has_rows else []
    roles.id = given["id"] or (ids[0] if len(ids) == 1 else None)
    roles.count = _count_column(source, free, roles) if settings.count is None else given["count"]
    # Slicing by the split column does not make its training rows a test.
    dividing = [*free, *slices, *filter(None, [given["fold"]])]
    roles.split = _split_column(source, dividing) if settings.split is None else given["split"]
    roles.weight, roles.fold, roles.slices, roles.notes = given["weight"], given["fold"], slices, notes
    if settings.examples or (settings.show and settings.examples is None):
        roles.shown = list(
            dict.fromkeys([*filter(None, [roles.id]), *(source.column(name, "--show") for name in settings.show)])
        )
        if not roles.shown:
            raise InputError(
                "--examples needs something to tell the cases by. Add --id or --show with a column's name."
            )
    if not source.has_rows and (roles.id or roles.shown):
        raise InputError("Ids and example mistakes need single rows, and only tallies come back from this frame.")
    roles.twins = {twin: first for twin, first in twins.items() if first in (truth, prediction, *found.labels)}
    if unused := [column for column in free if phrase(column) in ("weight", "sample weight") and not roles.weight]:
        notes.append(Note("weight_unused", {"column": unused[0]}))
    return roles
