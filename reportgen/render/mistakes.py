"""Every mistake as one table, in CSV or Parquet."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.confidence import confidences, has_confidence
from reportgen.core.data.tally import Bools, Codes
from reportgen.core.measurement.wrong_cases import WrongCases
from reportgen.render.tables import ENCODING, defused


def _labels(cases: Cases, codes: Codes, is_known: Bools | None = None) -> pa.Array:
    """Null where there is no valid answer."""
    distinct, places = np.unique(codes, return_inverse=True)
    texts = [None if code == NO_ANSWER else "; ".join(cases.names(code)) for code in distinct.tolist()]
    return pa.array(texts, pa.string()).take(pa.array(places, mask=None if is_known is None else ~is_known))


def _numbers(cases: Cases) -> dict[str, pa.Array]:
    numbers = {}
    if has_confidence(cases):
        numbers["confidence"] = confidences(cases).round(12)  # 1 - 0.7 is not quite 0.3.
    if cases.scores and cases.scores.of and cases.task.is_yes_or_no:
        numbers["score"] = -cases.scores.values[0] if cases.scores.is_negated else cases.scores.values[0]
    if cases.mass.count is not None:
        numbers["count"] = cases.mass.count.astype(np.int64)
    return {name: pa.array(values, mask=np.isnan(values)) for name, values in numbers.items()}


def _our_columns(wrong: WrongCases) -> dict[str, pa.Array]:
    cases, old = wrong.cases, wrong.old_answers
    columns = {
        "row": pa.array(wrong.origins.row_numbers + 1),
        "truth": _labels(cases, cases.truth),
        "answer": _labels(cases, wrong.answers),
        **_numbers(cases),
    }
    if old and old.cases.prediction is not None:
        columns["baseline_answer"] = _labels(old.cases, old.cases.prediction, old.is_known)
        columns["newly_broken"] = pa.array(old.was_right, mask=~old.is_known)
    return columns


def _table(wrong: WrongCases) -> pa.Table:
    """The id comes first, and the other shown columns last."""
    ours = _our_columns(wrong)
    shown = {f"shown {name}" if name in ours else name: cells for name, cells in wrong.origins.shown.items()}
    ids = dict(list(shown.items())[:1]) if wrong.origins.id_column else {}
    return pa.table(ids | ours | shown)


def _as_text_for_spreadsheets(column: pa.ChunkedArray) -> pa.Array:
    if not pa.types.is_string(column.type):
        return column
    encoded = pc.dictionary_encode(column.combine_chunks())
    return pa.array(map(defused, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def as_csv(wrong: WrongCases) -> bytes:
    from pyarrow import csv

    table = _table(wrong)
    file = io.BytesIO()
    file.write("".encode(ENCODING))
    names = list(map(defused, table.column_names))
    csv.write_csv(pa.table(list(map(_as_text_for_spreadsheets, table.columns)), names), file)
    return file.getvalue()


def as_parquet(wrong: WrongCases) -> bytes:
    from pyarrow import parquet

    file = io.BytesIO()
    parquet.write_table(_table(wrong), file)
    return file.getvalue()
