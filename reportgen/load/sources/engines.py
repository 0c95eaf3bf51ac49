"""A lazy Polars, DuckDB, Dask or Spark frame. The engine does the GROUP BY, and only the tallies come back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from reportgen.core.data.tally import Mass
from reportgen.core.result import Note
from reportgen.errors import InputError, listed, quoted
from reportgen.load import cells, limits
from reportgen.load.sources.source import Source, sample_of, sample_rows

COUNT, WEIGHT, SQUARE, FAULTS, WEIGHTLESS = (
    f"reportgen_{part}" for part in ("count", "weight", "square", "faults", "weightless")
)


def _collected(frame: nw.LazyFrame[Any], most: int) -> pa.Table:
    return frame.head(most).collect(backend="pyarrow").to_native()


@dataclass(kw_only=True)
class Engine(Source):
    frame: nw.LazyFrame[Any]
    digits: int | None

    @staticmethod
    def of(native: Any, digits: int | None) -> "Engine":
        frame = nw.from_native(native, pass_through=True)
        if not isinstance(frame, nw.LazyFrame | nw.DataFrame):
            raise InputError(
                f"A {type(native).__name__} cannot be read. "
                "Pass a path, a data frame, or y_true= with y_pred= or y_score=."
            )
        lazy = frame.lazy()
        head = _collected(lazy, sample_rows(len(lazy.collect_schema())))
        return Engine(name="the data", sample=sample_of(head), has_rows=False, frame=lazy, digits=digits)

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        raise InputError(
            "A join needs single rows, and only tallies come back from this frame. Join it in its own engine first."
        )

    def weighed(
        self, columns: Sequence[str], count: str | None, weight: str | None, keep_blank: bool
    ) -> Iterator[tuple[pa.RecordBatch, Sequence[int], Mass]]:
        schema, frame, keys = self.frame.collect_schema(), self.frame, list(columns)
        if nested := [name for name in keys if schema[name].is_nested()]:
            raise InputError(
                f"{listed(nested)} holds lists, which need single rows. "
                "Give each class its own column, or collect the frame."
            )
        fractional = [name for name in keys if schema[name].is_float()]
        if self.digits is not None and fractional:
            frame = frame.with_columns(nw.col(fractional).round(self.digits))
            self.notes[:] = [Note("rounded", {"columns": fractional, "digits": self.digits}, assumed=True)]
        frame = frame.with_columns(
            **{
                part: nw.col(name).cast(nw.Float64).fill_null(-1.0) if name else nw.lit(1.0, nw.Float64)
                for part, name in ((COUNT, count), (WEIGHT, weight))
            }
        )
        times, each = nw.col(COUNT), nw.col(WEIGHT)
        is_sound = times.is_between(0, limits.CASES) & (times == times.round(0)) & each.is_between(0, limits.CASES)
        parts = {WEIGHT: times * each, SQUARE: times * each * each, FAULTS: (~is_sound).cast(nw.Int64)}
        frame = frame.with_columns(**parts, **{WEIGHTLESS: each == 0})
        table = _collected(frame.group_by([*keys, WEIGHTLESS]).agg(nw.col(COUNT, *parts).sum()), limits.ENGINE_ROWS + 1)
        if table.num_rows > limits.ENGINE_ROWS:
            raise InputError(
                f"The columns {listed(keys)} have more than {limits.ENGINE_ROWS:,} distinct combinations, too many to "
                "bring back. Set round_scores=3 to round scores inside the engine; the report will say so."
            )
        # Engines return groups in any order, and sums of fractions depend on it.
        for batch in table.sort_by(
            [(key, "ascending") for key in keys if not pa.types.is_dictionary(table[key].type)] or COUNT
        ).to_batches():
            counts, weights, squares, faults = (
                np.asarray(cells.to_numpy(batch[part].cast(pa.float64()))) for part in (COUNT, *parts)
            )
            if faults.any():
                names = " or ".join(map(quoted, filter(None, (count, weight))))
                raise InputError(f"{names} has blank or negative values, or counts that are not whole numbers.")
            yield batch, range(batch.num_rows), Mass(batch.num_rows, counts, *((weights, squares) if weight else ()))

    def repeats(self, column: str) -> int:
        sizes = self.frame.drop_nulls(column).group_by(column).agg(nw.len().alias(COUNT))
        return int(_collected(sizes.select((nw.col(COUNT) - 1).sum()), 1)[COUNT][0].as_py() or 0)

    def where(self, row: int) -> str:
        return "in the tallies"
