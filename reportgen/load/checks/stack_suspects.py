"""The columns that may tell several models in one file apart, as far as the first rows and the tallies show.

Only a file that has such a column is read a second time.
"""

import math
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import tally
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.plan.roles.told import without
from reportgen.load.plan.vocabulary import ID_WORDS, is_index, phrase, role_of, words
from reportgen.load.scan.rows import Rows, sample_places
from reportgen.load.sources.source import Source

MOST_VALUES = 200
_MODEL_WORDS = "model modelo modele modell classifier clf algorithm algo estimator learner checkpoint ckpt wflow"
_RUN_WORDS = (
    "method system run experiment trial seed epoch config configuration condition variant version prompt threshold "
    "temperature repeat repetition mtry alpha lambda sigma gamma penalty param params"
)
"""These count only on their own, since payment_method is an ordinary group."""
_ROW_NUMBERS = {"row", "row index", "row number", "rowid", "idx", "instance"}


def names_a_model(column: str) -> bool:
    return not set(words(column)).isdisjoint(_MODEL_WORDS.split())


def names_a_run(column: str) -> bool:
    telling = set(words(column)) - {"name", "id", "no", "number", "type", "random"}
    return names_a_model(column) or (bool(telling) and telling <= set(_RUN_WORDS.split()))


def names_a_repeat(column: str) -> bool:
    return not {"run", "trial", "seed", "repeat", "repetition"}.isdisjoint(words(column))


def case_column(source: Source, plan: ReadPlan) -> str | None:
    """What tells cases apart. An id that repeats a lot is not taken for the id, and here that is the point."""
    if not source.has_rows or plan.roles.count:
        return None
    if plan.roles.id:
        return plan.roles.id.column
    named = [
        column
        for column in source.sample
        if (phrase(column) in _ROW_NUMBERS or ID_WORDS.intersection(words(column)))
        and not (role_of(column) or names_a_run(column) or is_index(column))
    ]
    return max(named, key=lambda column: len(set(source.sample[column])), default=None)


def _divides_evenly(rows: Rows, plan: ReadPlan) -> bool:
    """With k copies of each case, k divides the size of every class."""
    codes = rows.texts[plan.roles.truth.column].codes
    sizes = tally([codes], rows.mass).mass.counts
    return math.gcd(*sizes.astype(np.int64).tolist()) > 1


def _ids_repeat(ids: pa.ChunkedArray) -> bool:
    """Looking for a few ids is far quicker than counting them all."""
    few = pc.unique(pa.concat_arrays([ids.slice(place, 1).combine_chunks() for place in sample_places(len(ids), 30)]))
    return bool(pc.sum(pc.is_in(ids, few)).as_py() >= 1.5 * len(few))


def _begin_alike(values: list[str], truths: list[str]) -> bool:
    """Whether each value's truths repeat those of the first value, as far as they go."""
    runs = defaultdict(list)
    for value, truth in zip(values, truths, strict=False):
        runs[value].append(truth)
    first, *others = runs.values() or [[]]
    return all(run[: len(first)] == first[: len(run)] for run in others)


def _parts_repeated_ids(values: list[str], ids: list[str], truths: list[str]) -> bool:
    distinct = len(set(ids))
    has_one_truth_each = len(set(zip(ids, truths, strict=False))) <= distinct
    return has_one_truth_each and len(set(zip(ids, values, strict=True))) >= 1.5 * distinct


def _free_columns(source: Source, plan: ReadPlan) -> list[str]:
    """Those with few values. Slices and folds are among them."""
    roles = plan.roles
    taken = {column for role, columns in roles.by_role().items() if role != "fold" for column in columns}
    return [
        column
        for column, values in source.sample.items()
        if column not in taken and any(values) and len(set(values)) <= min(MOST_VALUES, len(values) // 2)
    ]


def _by_repeated_ids(source: Source, columns: list[str], case: str, truths: list[str]) -> list[str]:
    ids = source.sample[case]
    return [column for column in columns if column != case and _parts_repeated_ids(source.sample[column], ids, truths)]


def _by_name_or_run(source: Source, columns: list[str], truths: list[str]) -> list[str]:
    return [column for column in columns if names_a_run(column) or _begin_alike(source.sample[column], truths)]


def suspects(source: Source, rows: Rows, plan: ReadPlan) -> list[str]:
    columns = _free_columns(source, plan)
    if not source.has_rows or plan.roles.count:
        columns = list(filter(names_a_run, columns))
    if not columns or (plan.roles.id and _ids_repeat(rows.cells[plan.roles.id.column])):
        return columns
    truths = source.sample.get(plan.roles.truth.column, [])
    case = case_column(source, plan)
    by_id = _by_repeated_ids(source, columns, case, truths) if case else []
    others = without(columns, [*by_id, case or ""])
    by_name = list(filter(names_a_model, others))
    by_run = _by_name_or_run(source, without(others, by_name), truths)
    return by_id + by_name + (by_run if by_run and _divides_evenly(rows, plan) else [])
