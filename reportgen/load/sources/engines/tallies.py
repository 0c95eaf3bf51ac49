"""A lazy Polars, DuckDB, Dask or Spark frame. The engine does the GROUP BY, and only the tallies come back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from reportgen.core.data.tally import Floats, Mass
from reportgen.errors import InputError, listed, quoted
from reportgen.load import cells, limits
from reportgen.load.notes import NO_NOTES, Notes, assumption
from reportgen.load.sources.source import Source, TooManyTalliesError

COUNT = "reportgen_count"
WEIGHT = "reportgen_weight"
SQUARE = "reportgen_square"
FAULTS = "reportgen_faults"
WEIGHTLESS = "reportgen_weightless"


def collected(frame: nw.LazyFrame[Any], most: int) -> pa.Table:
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
    aliases: dict[str, str]
    """Each column's name in the frame."""
    head: pa.Table
    digits: int | None
    """What fractions are rounded to, so that fewer tallies come back."""

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        raise InputError(
            "A join needs single rows, and only tallies come back from this frame. Join it in its own engine first."
        )

    def tallies(
        self, columns: Sequence[str], count: str | None, weight: str | None
    ) -> Iterator[tuple[pa.RecordBatch, Mass]]:
        keys = {alias: key for name in columns for alias, key in self._keys(name).items()}
        amounts = [self.aliases[name] if name else None for name in (count, weight)]
        table = collected(_grouped(self.frame.with_columns(**keys), list(keys), *amounts), limits.ENGINE_ROWS + 1)
        if table.num_rows > limits.ENGINE_ROWS:
            raise TooManyTalliesError(
                f"The columns {listed(columns)} have more than {limits.ENGINE_ROWS:,} distinct combinations, too many "
                "to bring back. Set round_scores=3 to round scores inside the engine; the report will say so."
            )
        for batch in _in_fixed_order(table, list(keys)).to_batches():
            yield pa.record_batch({name: self._column(batch, name) for name in columns}), _mass(batch, count, weight)

    def by_day(self, column: str) -> "Engine":
        moments = nw.col(self.aliases[column])
        if pa.types.is_timestamp(self.head[column].type):
            return replace(self, frame=self.frame.with_columns(moments.dt.to_string("%Y-%m-%d")))
        if cells.is_text(self.head[column]):
            return replace(self, frame=self.frame.with_columns(moments.str.replace_all(cells.TIME_OF_DAY, "")))
        return self

    def repeats(self, column: str) -> int:
        alias = self.aliases[column]
        sizes = self.frame.drop_nulls(alias).group_by(alias).agg(nw.len().alias(COUNT))
        total = collected(sizes.select((nw.col(COUNT) - 1).sum()), 1)
        return int(total[COUNT][0].as_py() or 0)

    def notes_on_reading(self, columns: Sequence[str]) -> Notes:
        fractional = self._fractional(columns)
        if self.digits is None or not fractional:
            return NO_NOTES
        return assumption("rounded", columns=fractional, digits=self.digits)

    def locate(self, row: int) -> str:
        return "in the tallies"

    def _fractional(self, columns: Sequence[str]) -> list[str]:
        return [name for name in columns if pa.types.is_floating(self.head[name].type) or self._vector_length(name)]

    def _vector_length(self, name: str) -> int:
        """0 unless the first rows hold lists of fractions, all of one length."""
        column = self.head[name].combine_chunks()
        if not cells.is_list(column) or not pa.types.is_floating(column.type.value_type):
            return 0
        lengths = column.value_lengths().drop_null().unique().to_pylist()
        return int(lengths[0]) if len(lengths) == 1 else 0

    def _rounded(self, fractions: nw.Expr) -> nw.Expr:
        return fractions if self.digits is None else fractions.round(self.digits)

    def _keys(self, name: str) -> dict[str, nw.Expr]:
        """What a column is grouped by. A vector is taken apart, so that every engine can round and compare it."""
        alias = self.aliases[name]
        kind = self.head[name].type
        length = self._vector_length(name)
        if length:
            vector = nw.col(alias).cast(nw.List(nw.Float64))
            items = {f"{alias}_{place}": self._rounded(vector.list.get(place)) for place in range(length)}
            return items | {f"{alias}_length": vector.list.len()}
        if pa.types.is_nested(kind):
            raise InputError(
                f"{quoted(name)} holds lists, which need single rows. "
                "Give each class its own column, or collect the frame."
            )
        return {f"{alias}_key": self._rounded(nw.col(alias)) if pa.types.is_floating(kind) else nw.col(alias)}

    def _column(self, tallies: pa.RecordBatch, name: str) -> pa.Array:
        """Puts a column together from its keys."""
        *items, last = (tallies[key] for key in self._keys(name))
        if not items:
            return last
        # Spark may give a missing vector the length -1.
        if any(length not in (None, -1, len(items)) for length in last.unique().to_pylist()):
            raise InputError(f"Not every row of {quoted(name)} holds {len(items)} scores, as the first row does.")
        values = np.column_stack([cells.to_numpy(item) for item in items])
        return pa.FixedSizeListArray.from_arrays(pa.array(values.ravel()), len(items))
