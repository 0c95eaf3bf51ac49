"""One release's answers as the cases to judge, with an account of the rows that are not among them."""

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Origins
from reportgen.core.data.tally import Codes
from reportgen.core.result import Clusters
from reportgen.load.cells import LIST_MARK, with_lists_spelt_out
from reportgen.load.meaning.groups import fold_groups, slice_groups
from reportgen.load.meaning.labels.columns import Labels, read_labels
from reportgen.load.meaning.labels.lists import items
from reportgen.load.meaning.labels.positive import Positive
from reportgen.load.meaning.multi_label import multi_label_cases
from reportgen.load.meaning.single_label import single_label_cases
from reportgen.load.meaning.unanswered import keep_cases
from reportgen.load.notes import Notes
from reportgen.load.plan.read_plan import ReadPlan, column_of
from reportgen.load.scan.ids import id_keys
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import clean


class Release(Struct, frozen=True, kw_only=True):
    cases: Cases
    places: Codes | None
    """The places of its cases among the held-out rows, or None if all were kept."""
    ids: pa.Array | None
    positive: Positive | None
    left_out: dict[str, int]
    no_answer: dict[str, int]
    notes: Notes
    clusters: Clusters | None = None


def labels_in(rows: Rows, plan: ReadPlan) -> set[str]:
    """Every true or predicted label, as it is written."""
    texts = [text for name in plan.roles.label_columns for text in rows.texts[name].values]
    if plan.is_multi_label:
        texts = [item for text in texts for item in items(text, plan.labels.separator)]
    return set(map(clean, texts)) - {""}


def _origins(rows: Rows, plan: ReadPlan) -> Origins | None:
    if rows.row_numbers is None:
        return None
    roles = plan.roles
    shown = {name: with_lists_spelt_out(rows.cells[name]) for name in roles.shown}
    return Origins(rows.row_numbers, shown, column_of(roles.id), rows.cells[roles.image] if roles.image else None)


def _with_groups(cases: Cases, rows: Rows, plan: ReadPlan) -> Cases:
    roles = plan.roles
    return replace(
        cases,
        slices={name: slice_groups(rows, name, plan.bins, plan.orders.get(name, ())) for name in roles.slices},
        fold=fold_groups(rows, roles.fold.column) if roles.fold else None,
        period=rows.period,
        origins=_origins(rows, plan),
    )


def _how_blanks_count(rows: Rows, plan: ReadPlan, column: str) -> str | None:
    if plan.question.blank or column not in rows.texts or column in plan.roles.indicators:
        return plan.question.blank
    # Among real lists, a null says outright that there was no answer.
    has_lists = any(text.startswith(LIST_MARK) for text in rows.texts[column].values)
    return "wrong" if has_lists else None


def read_release(rows: Rows, plan: ReadPlan, labels: Labels | None = None) -> Release:
    """`labels` are those of these rows, where they have been read already."""
    roles = plan.roles
    if plan.is_multi_label:
        positive = None
        cases, notes = multi_label_cases(rows, plan)
    else:
        cases, positive, notes = single_label_cases(rows, plan, labels or read_labels(rows, plan))
    answer_column = column_of(roles.answers.prediction) or roles.answers.numbers[0]
    kept = keep_cases(_with_groups(cases, rows, plan), _how_blanks_count(rows, plan, answer_column), answer_column)
    ids = id_keys(rows.cells[roles.id.column]) if roles.id else None
    return Release(
        cases=replace(kept.cases, min_confidence=plan.question.min_confidence),
        places=kept.places,
        ids=ids if ids is None or kept.places is None else ids.take(kept.places),
        positive=positive,
        left_out=kept.left_out,
        no_answer=kept.no_answer,
        notes=notes,
    )
