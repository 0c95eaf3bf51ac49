"""A lazy Polars, DuckDB, Dask or Spark frame. The engine does the GROUP BY, and only the tallies come back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from reportgen.core.data.tally import Floats, Mass
from reportgen.errors import InputError, listed, quoted
from reportgen.load import cells, limits
from reportgen.load.notes import NO_NOTES, Notes, assumption
from reportgen.load.sources.source import Source, sample_rows
from reportgen.load.sources.tables import sample_of

COUNT = "reportgen_count"
WEIGHT = "reportgen_weight"
SQUARE = "reportgen_square"
FAULTS = "reportgen_faults"
WEIGHTLESS = "reportgen_weightless"


def _collected(frame: nw.LazyFrame[Any], most: int) -> pa.Table:
    return frame.head(most).collect(backend="pyarrow").to_native()


def _amount(column: str | None) -> nw.Expr:
    """A blank becomes negative, and so counts as a fault."""
    return nw.col(column).cast(nw.Float64).fill_null(-1.0) if column else nw.lit(1.0, nw.Float64)


def _grouped(frame: nw.LazyFrame[Any], keys: list[str], count: str | None, weight: str | None) -> nw.LazyFrame[Any]:
    frame = frame.with_columns(**{COUNT: _amount(count), WEIGHT: _amount(weight)})
    counts = nw.col(COUNT)
    weights = nw.col(WEIGHT)
    is_sound = counts.is_between(0, limits.CASES) & (counts == counts.round(0)) & weights.is_between(0, limits.CASES)
    sums = {WEIGHT: counts * weights, SQUARE: counts * weights * weights, FAULTS: (~is_sound).cast(nw.Int64)}
    frame = frame.with_columns(**sums, **{WEIGHTLESS: weights == 0})
    return frame.group_by([*keys, WEIGHTLESS]).agg(nw.col(COUNT, *sums).sum())


def _in_fixed_order(table: pa.Table, keys: list[str]) -> pa.Table:
    """Engines return groups in any order, and sums of fractions depend on it."""
    sortable = [(key, "ascending") for key in keys if not pa.types.is_dictionary(table[key].type)]
    return table.sort_by(sortable or COUNT)


def _mass(batch: pa.RecordBatch, count: str | None, weight: str | None) -> Mass:
    def sums(column: str) -> Floats:
        return np.asarray(cells.to_numpy(batch[column].cast(pa.float64())))

    if sums(FAULTS).any():
        names = " or ".join(quoted(column) for column in (count, weight) if column)
        raise InputError(f"{names} has blank or negative values, or counts that are not whole numbers.")
    if weight:
        return Mass(batch.num_rows, sums(COUNT), sums(WEIGHT), sums(SQUARE))
    return Mass(batch.num_rows, sums(COUNT))


@dataclass(frozen=True, kw_only=True)
class Engine(Source):
    frame: nw.LazyFrame[Any]
    schema: nw.Schema
    digits: int | None
    """What fractions are rounded to, so that fewer tallies come back."""

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        raise InputError(
            "A join needs single rows, and only tallies come back from this frame. Join it in its own engine first."
        )

    def tallies(
        self, columns: Sequence[str], count: str | None, weight: str | None
    ) -> Iterator[tuple[pa.RecordBatch, Mass]]:
        keys = list(columns)
        self._refuse_lists(keys)
        table = _collected(_grouped(self._rounded(keys), keys, count, weight), limits.ENGINE_ROWS + 1)
        if table.num_rows > limits.ENGINE_ROWS:
            raise InputError(
                f"The columns {listed(keys)} have more than {limits.ENGINE_ROWS:,} distinct combinations, too many to "
                "bring back. Set round_scores=3 to round scores inside the engine; the report will say so."
            )
        for batch in _in_fixed_order(table, keys).to_batches():
            yield batch, _mass(batch, count, weight)

    def repeats(self, column: str) -> int:
        sizes = self.frame.drop_nulls(column).group_by(column).agg(nw.len().alias(COUNT))
        total = _collected(sizes.select((nw.col(COUNT) - 1).sum()), 1)
        return int(total[COUNT][0].as_py() or 0)

    def notes_on_reading(self, columns: Sequence[str]) -> Notes:
        fractional = self._fractional(columns)
        if self.digits is None or not fractional:
            return NO_NOTES
        return assumption("rounded", columns=fractional, digits=self.digits)

    def locate(self, row: int) -> str:
        return "in the tallies"

    def _fractional(self, columns: Sequence[str]) -> list[str]:
        return [name for name in columns if self.schema[name].is_float()]

    def _rounded(self, columns: Sequence[str]) -> nw.LazyFrame[Any]:
        fractional = self._fractional(columns)
        if self.digits is None or not fractional:
            return self.frame
        return self.frame.with_columns(nw.col(fractional).round(self.digits))

    def _refuse_lists(self, columns: Sequence[str]) -> None:
        nested = [name for name in columns if self.schema[name].is_nested()]
        if nested:
            raise InputError(
                f"{listed(nested)} holds lists, which need single rows. "
                "Give each class its own column, or collect the frame."
            )


def open_engine(native: Any, name: str, digits: int | None) -> Engine:
    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.LazyFrame | nw.DataFrame):
        raise InputError(
            f"A {type(native).__name__} cannot be read. Pass a path, a data frame, or y_true= with y_pred= or y_score=."
        )
    lazy = frame.lazy()
    schema = lazy.collect_schema()
    head = _collected(lazy, sample_rows(len(schema)))
    return Engine(name=name, sample=sample_of(head), has_rows=False, frame=lazy, schema=schema, digits=digits)
