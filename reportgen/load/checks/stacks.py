"""The same cases once for each value of some column are several models, tunings or conditions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Codes, Mass, tally
from reportgen.errors import ColumnError, flag, listed, quoted
from reportgen.load import cells
from reportgen.load.checks.stack_suspects import (
    MOST_VALUES,
    case_column,
    names_a_model,
    names_a_repeat,
    names_a_run,
    suspects,
)
from reportgen.load.meaning.labels.classes import in_order
from reportgen.load.meaning.splits import split_rows
from reportgen.load.plan.read_plan import ReadPlan, columns_of
from reportgen.load.plan.vocabulary import words
from reportgen.load.scan.rows import Rows, scan_rows
from reportgen.load.scan.wanted import wanted_by
from reportgen.load.sources.source import Source

ENOUGH_SHARED = 0.9
"""A model may have failed on a few of the cases."""
ENOUGH_REPEATS = 1.25
"""Rows for each id, where the column is named like a run. One run may be far from complete."""
ENOUGH_CHANGES = 8
FEWEST_CASES = 4


class _Table(Struct, frozen=True):
    """The judged rows in the file's order."""

    truth: Codes
    ids: Codes | None
    mass: Mass
    has_order: bool


def _scan(source: Source, plan: ReadPlan, columns: list[str], case: str | None) -> Rows:
    wanted = wanted_by(plan, source, keep_order=True)
    texts = wanted.texts | dict.fromkeys(columns)
    wanted = replace(wanted, texts=texts, numbers={}, cells=[case] if case else [])
    return split_rows(scan_rows(source, wanted, None).rows, plan).held_out


def _id_codes(ids: pa.ChunkedArray) -> Codes:
    codes: Codes = cells.to_numpy(pc.dictionary_encode(ids.combine_chunks(), null_encoding="encode").indices)
    return codes


def _distinct(*columns: Codes) -> int:
    return tally(columns, Mass(len(columns[0]))).mass.size


def _is_irregular(truths: Codes) -> bool:
    """Sorted or cyclic truths are alike in any balanced groups, such as stratified folds."""
    changes = np.count_nonzero(truths[1:] != truths[:-1])
    run = truths.tobytes()
    is_cyclic = run.find(run[: len(run) // 2], 1) != -1
    return bool(changes >= max(ENOUGH_CHANGES, len(np.unique(truths)) + 1)) and not is_cyclic


def _have_same_ids(values: Codes, repeats: float, ids: Codes, truth: Codes) -> bool:
    id_count = _distinct(ids)
    is_shared = _distinct(ids, values) >= repeats * id_count
    return is_shared and id_count >= FEWEST_CASES and _distinct(ids, truth) == id_count


def _have_same_class_sizes(values: Codes, value_count: int, table: _Table, least_share: float) -> bool:
    sizes = tally([table.truth, values], table.mass)
    class_count = len(np.unique(sizes.keys[0]))
    if class_count < 2 or sizes.mass.size != class_count * value_count:
        return False
    by_class = sizes.mass.counts.reshape(class_count, value_count)
    return bool(np.all(by_class.min(1) >= least_share * by_class.max(1)) and by_class[:, 0].sum() >= FEWEST_CASES)


def _have_same_run(values: Codes, value_count: int, truth: Codes) -> bool:
    runs = truth[np.argsort(values, kind="stable")].reshape(value_count, -1)
    return bool(np.all(runs == runs[0])) and _is_irregular(runs[0])


def _is_stacked(name: str, values: Codes, table: _Table) -> bool:
    value_count = _distinct(values)
    if value_count < 2:
        return False
    # Each fold may number its own rows from 1.
    ids = None if "fold" in words(name) else table.ids
    is_a_run = names_a_run(name)
    repeats = ENOUGH_REPEATS if is_a_run else ENOUGH_SHARED * value_count
    if ids is not None and _have_same_ids(values, repeats, ids, table.truth):
        return True
    are_equal = table.has_order and _have_same_class_sizes(values, value_count, table, least_share=1)
    if are_equal and _have_same_run(values, value_count, table.truth):
        return True
    could_share_cases = table.ids is None or _distinct(table.ids) < table.mass.size
    least_share = ENOUGH_SHARED if names_a_model(name) else 1
    return is_a_run and could_share_cases and _have_same_class_sizes(values, value_count, table, least_share)


def _refusal(source: Source, plan: ReadPlan, stacked: dict[str, Coded]) -> ColumnError:
    """One value of the column with the most values picks one model, unless another column cuts across it."""
    name = max(stacked, key=lambda name: (_distinct(stacked[name].codes), names_a_run(name)))
    codes = stacked[name].codes
    values = in_order(stacked[name].values[code].strip() for code in np.unique(codes))
    crossing = [other for other, column in stacked.items() if _distinct(codes, column.codes) > len(values)]
    cause = f"{source.name} seems to hold the same cases once for each value of {quoted(name)} ({listed(values, 6)})"
    if crossing:
        cause += f" and of {listed(crossing)}"
    cause += ", as several models, runs or conditions do."
    keep_one = "To judge one of those, keep only its rows in the file."
    if not plan.question.is_for_the_input:
        return ColumnError(f"{cause} {keep_one}")
    if not crossing and plan.roles.split is None:
        hint = f"{flag('split', name)} {flag('held-out', values[-1])}"
        keep_one = f"To judge one of those, such as {quoted(values[-1])}, add {hint}."
    pool = f"If they are folds, views or other parts of one test, add {flag('slice', name)} to pool them."
    is_comparable = not crossing and not plan.question.is_one_of_several
    compare = f" To compare them, run reportgen compare with {flag('by', name)}." if is_comparable else ""
    return ColumnError(f"{cause} {keep_one} {pool}{compare}")


def _is_within_clusters(name: str, source: Source, plan: ReadPlan) -> bool:
    """Views of one patient, and repeated runs on one item, are what clusters are for. Several models are not."""
    cluster = plan.roles.cluster
    if cluster is None or names_a_model(name):
        return False
    if cluster.is_told or name == cluster.column or plan.is_tagged:
        return True
    if not source.has_rows or plan.roles.count:  # Tallies have no ids to look at.
        return names_a_repeat(name)
    return case_column(source, plan) == cluster.column and (names_a_repeat(name) or not names_a_run(name))


def check_stacks(source: Source, rows: Rows, plan: ReadPlan) -> None:
    """Whoever names such a column as a slice or as the fold pools its rows knowingly."""
    named = {*plan.roles.slices, *columns_of(plan.roles.fold)}
    columns = [name for name in suspects(source, rows, plan) if not _is_within_clusters(name, source, plan)]
    if named.issuperset(columns):
        return
    case = case_column(source, plan)
    rows = _scan(source, plan, columns, case)
    columns = [name for name in columns if 2 <= len(rows.texts[name].values) <= MOST_VALUES]
    if not columns:
        return
    table = _Table(
        truth=rows.texts[plan.roles.truth.column].codes,
        ids=_id_codes(rows.cells[case]) if case else None,
        mass=rows.mass,
        has_order=source.has_rows and not plan.roles.count,
    )
    stacked = {name: rows.texts[name] for name in columns if _is_stacked(name, rows.texts[name].codes, table)}
    if stacked and named.isdisjoint(stacked):
        raise _refusal(source, plan, stacked)
