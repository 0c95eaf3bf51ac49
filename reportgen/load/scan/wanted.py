"""Which columns a ReadPlan needs from its source, and in which form."""

from collections.abc import Callable, Collection, Mapping

from msgspec import Struct

from reportgen.load import limits
from reportgen.load.plan.read_plan import (
    NO_TRUTH,
    Answers,
    Indicators,
    LabelRules,
    ReadPlan,
    Roles,
    column_of,
    columns_of,
)
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.sources.source import Source
from reportgen.load.texts import are_measurements, are_numbers_or_missing

Limit = Callable[[str, int], None] | None
"""Refuses a column for its number of distinct values so far. None where they may all differ."""


class Wanted(Struct, frozen=True, kw_only=True):
    texts: dict[str, Limit]
    indicators: Indicators
    missing: set[str]
    """What marks an unknown cell among the indicators."""
    numbers: dict[str, int]
    """Each with the length of the vectors in its cells, or 0."""
    cells: list[str]
    """Columns that are carried along as they are."""
    twins: Mapping[str, str]
    count: str | None
    weight: str | None
    keep_order: bool
    numbers_rows: bool
    time: str | None
    keep_blank: bool
    witness: str | None = None
    """A column read only to tell a case whose labels are blank from an empty row."""

    @property
    def columns(self) -> list[str]:
        """All but the count and the weight."""
        members = [column for family in self.indicators.values() for column in family.values()]
        witness = [self.witness] if self.witness else []
        return list(dict.fromkeys([*self.texts, *members, *self.numbers, *self.cells, *self.twins, *witness]))

    @property
    def needs_single_rows(self) -> bool:
        return bool(self.numbers or self.cells or self.keep_order or self.numbers_rows)


def _releases(roles: Roles) -> list[Answers]:
    return [roles.answers, roles.baseline] if roles.baseline else [roles.answers]


def _label_texts(plan: ReadPlan) -> dict[str, Limit]:
    roles = plan.roles
    texts: dict[str, Limit] = {}
    for column in columns_of(roles.truth, *(answers.prediction for answers in _releases(roles))):
        if column in roles.indicators or column == NO_TRUTH:
            continue
        # Sets of labels, and answers outside the declared classes, may all differ.
        is_unlimited = plan.is_multi_label or (plan.labels.classes and column != roles.truth.column)
        texts[column] = None if is_unlimited else limits.refuse_many_classes
    return texts


def _texts_and_numbers(source: Source, plan: ReadPlan) -> tuple[dict[str, Limit], dict[str, int]]:
    roles = plan.roles
    texts = _label_texts(plan)
    numbers = {column: answers.scores.vector_length for answers in _releases(roles) for column in answers.numbers}
    for column in (*roles.slices, *columns_of(roles.split, roles.fold)):
        if column in texts:
            continue
        may_be_binned = plan.bins > 0 and column in roles.slices
        if may_be_binned and are_measurements(source.sample[column]):
            numbers[column] = 0
        elif may_be_binned and are_numbers_or_missing(source.sample[column]):
            texts[column] = None  # Later rows may show them to be measurements.
        else:
            texts[column] = limits.refuse_many_groups
    if roles.time:
        texts[roles.time] = None
    return texts, numbers


def are_blank_rows_cases(source: Source, rules: LabelRules, label_columns: Collection[str]) -> bool:
    """With a separator, blank cells are a case with no labels, unless some column that holds no labels is blank too."""
    others = (name for name in source.sample if name not in label_columns)
    has_labels_alone = all(role_of(name) in ("truth", "label", "prediction") for name in others)
    return bool(rules.separator) and (has_labels_alone or not source.has_rows)


def wanted_by(plan: ReadPlan, source: Source, keep_order: bool) -> Wanted:
    roles = plan.roles
    texts, numbers = _texts_and_numbers(source, plan)
    makes_entities = plan.is_tagged and source.has_rows
    units = columns_of(roles.cluster) + ([roles.sentence] if roles.sentence and makes_entities else [])
    if not source.has_rows:
        texts = dict.fromkeys(units) | texts
    carried = [*columns_of(roles.id), *roles.shown, *filter(None, [roles.image]), *(units if source.has_rows else [])]
    return Wanted(
        texts=texts,
        indicators=roles.indicators,
        missing=plan.labels.absent,
        numbers=numbers,
        cells=list(dict.fromkeys(carried)),
        twins=roles.twins,
        count=column_of(roles.count),
        weight=column_of(roles.weight),
        keep_order=keep_order or makes_entities,
        time=roles.time,
        numbers_rows=plan.numbers_rows,
        keep_blank=are_blank_rows_cases(source, plan.labels, texts),
    )


def find_witness(source: Source, wanted: Wanted) -> str | None:
    """The fullest column that is not read already."""
    used = {*wanted.columns, wanted.count, wanted.weight}
    filled = {name: sum(map(bool, cells)) for name, cells in source.sample.items() if name not in used and any(cells)}
    return max(filled, key=filled.__getitem__, default=None)
