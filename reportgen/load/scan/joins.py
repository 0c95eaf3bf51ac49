"""Joins predictions to a truth file, by id or by position. Rows are never multiplied."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Codes
from reportgen.errors import InputError, quoted
from reportgen.load import cells
from reportgen.load.notes import NO_NOTES, assumption, note
from reportgen.load.plan.join_keys import JoinKey
from reportgen.load.plan.join_plan import JoinPlan
from reportgen.load.plan.vocabulary import is_index
from reportgen.load.scan.batches import Progress, numbered_table, whole_table
from reportgen.load.scan.ids import id_keys, is_numbering, places_in, repeats
from reportgen.load.sources.source import Source
from reportgen.load.sources.tables import TableSource, sample_of


@dataclass(frozen=True, kw_only=True)
class _Joined(TableSource):
    answers: Source

    def locate(self, row: int) -> str:
        return f"{self.answers.locate(int(self.original_rows(np.array(row))))} or its match in the truth file"


class _Matches(NamedTuple):
    """The rows of each file that belong together."""

    answer_rows: Codes
    truth_rows: Codes
    """-1 for a prediction that is kept without one."""
    unanswered: int
    """The number of true cases that got no prediction."""


class AmbiguousIdError(InputError):
    """One id stands for several cases."""


def _indexes_match(answers: Source, truths: Source, key: JoinKey, names: pa.Array, truth_names: pa.Array) -> bool:
    if names.equals(truth_names):
        return False
    if not is_numbering(names) and not is_numbering(truth_names):
        return True
    if (places_in(names, truth_names) >= 0).all():
        raise InputError(
            f"{answers.name} and {truths.name} share row names, but not row for row. "
            f"Add --id {quoted(key.in_answers)} to match by them, or --id none to match by position."
        )
    return False


def _index_matches_column(key: JoinKey, names: pa.Array, truth_names: pa.Array) -> bool:
    index = names if is_index(key.in_answers) else truth_names
    matched = np.count_nonzero(places_in(names, truth_names) >= 0)
    return not is_numbering(index) and bool(2 * matched > min(len(names), len(truth_names)))


def key_among_row_names(answers: Source, truths: Source, candidates: list[JoinKey]) -> JoinKey | None:
    for key in candidates:
        names = id_keys(whole_table(answers, [key.in_answers])[0])
        truth_names = id_keys(whole_table(truths, [key.in_truths])[0])
        if all(map(is_index, key)):
            if _indexes_match(answers, truths, key, names, truth_names):
                return key
        elif _index_matches_column(key, names, truth_names):
            return key
    return None


def _distinct_cases(ids: pa.Array, truth_columns: pa.Table, name: str) -> int:
    """The number of cases in a truth file, where an id may repeat only with the same truth."""
    if not repeats(ids):
        return len(ids)
    first_rows = places_in(ids, ids)
    repeated = np.flatnonzero((first_rows >= 0) & (first_rows != np.arange(len(ids))))
    for column in truth_columns.columns:
        codes, _ = cells.coded(pc.utf8_trim_whitespace(cells.as_text(column.combine_chunks())))
        clashes = repeated[codes[repeated] != codes[first_rows[repeated]]]
        if len(clashes):
            raise AmbiguousIdError(
                f"{name} gives the id {quoted(ids[clashes[0]].as_py())} two different truths. Each id needs one."
            )
    return len(ids) - len(repeated)


def _match_by_id(
    answer_ids: pa.Array, truth_ids: pa.Array, truth_columns: pa.Table, name: str, keeps_unmatched: bool
) -> _Matches:
    true_cases = _distinct_cases(truth_ids, truth_columns, name)
    places = places_in(answer_ids, truth_ids)
    answer_rows = np.flatnonzero(places >= 0)
    if not len(answer_rows) and not keeps_unmatched:
        raise InputError(
            f"No id in {name} (such as {quoted(truth_ids[0].as_py())}) matches one in the predictions "
            f"(such as {quoted(answer_ids[0].as_py())}). Check --id."
        )
    truth_rows = places[answer_rows]
    unanswered = true_cases - int(np.count_nonzero(np.bincount(truth_rows)))
    if keeps_unmatched:
        return _Matches(np.arange(len(places)), places, unanswered)
    return _Matches(answer_rows, truth_rows, unanswered)


def _in_truths_order(matches: _Matches) -> _Matches:
    order = np.argsort(matches.truth_rows, kind="stable")
    return _Matches(matches.answer_rows[order], matches.truth_rows[order], matches.unanswered)


def _match(answers: Source, answer_table: pa.Table, truths: Source, truth_table: pa.Table, plan: JoinPlan) -> _Matches:
    if plan.key:
        answer_ids = id_keys(answer_table[plan.key.in_answers])
        truth_ids = id_keys(truth_table[plan.key.in_truths])
        truth_columns = truth_table.select(list(plan.truth_columns))
        matches = _match_by_id(answer_ids, truth_ids, truth_columns, truths.name, plan.keeps_unmatched)
        return _in_truths_order(matches) if plan.in_truths_order else matches
    if answer_table.num_rows != truth_table.num_rows:
        raise InputError(
            f"{answers.name} has {answer_table.num_rows:,} rows and {truths.name} has {truth_table.num_rows:,}, so "
            "they cannot be matched by position. Give both an id column and name it with --id."
        )
    rows = np.arange(answer_table.num_rows)
    return _Matches(rows, rows, unanswered=0)


def _rows_of(table: pa.Table, rows: Codes) -> pa.Table:
    """Row -1 is blank. Where every row stays in its place, as is usual for the predictions, nothing is copied."""
    if np.array_equal(rows, np.arange(table.num_rows)):
        return table
    is_absent = rows < 0
    return table.take(pa.array(rows, mask=is_absent) if is_absent.any() else cells.from_numpy(rows))


def join(answers: Source, truths: Source, plan: JoinPlan, progress: Progress | None) -> Source:
    added = plan.truth_columns | {column: column for column in plan.other_columns}
    # By position, every column helps to tell a blank truth from an empty row.
    for_matching = [plan.key.in_truths] if plan.key else list(truths.sample)
    answer_table, row_numbers = numbered_table(answers, list(plan.answer_columns), progress)
    truth_table = whole_table(truths, list(dict.fromkeys([*added, *for_matching])))
    matches = _match(answers, answer_table, truths, truth_table, plan)
    table = _rows_of(answer_table, matches.answer_rows).rename_columns(list(plan.answer_columns.values()))
    matched = _rows_of(truth_table.select(list(added)), matches.truth_rows)
    for column, name in added.items():
        table = table.append_column(name, matched[column])
    no_match = assumption("no_id_matches") if (matches.truth_rows < 0).all() else NO_NOTES
    unmatched = {"no_truth": answer_table.num_rows - table.num_rows, "no_prediction": matches.unanswered}
    return _Joined(
        name=answers.name,
        sample=sample_of(table),
        inputs=answers.inputs + truths.inputs,
        notes=answers.notes + note("joined", column=plan.key.in_answers if plan.key else None) + no_match,
        left_out={reason: cases for reason, cases in unmatched.items() if cases},
        decimal_comma=answers.decimal_comma,
        is_tidy=answers.is_tidy,
        table=table,
        answers=answers,
        made_from=row_numbers[matches.answer_rows],
    )
