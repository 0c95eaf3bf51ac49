"""pandas' default index as a column. It matters only beside a table whose rows kept theirs through a shuffle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from reportgen.load.sources.pandas_metadata import ROW_NAMES
from reportgen.load.sources.source import Source


@dataclass(frozen=True, kw_only=True)
class _Numbered(Source):
    rows: Source

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        stored = [name for name in columns if name != ROW_NAMES] or list(self.rows.sample)[:1]
        start = 0
        for batch in self.rows.batches(stored):
            numbers = pa.array(np.arange(start, start + batch.num_rows))
            start += batch.num_rows
            yield batch.append_column(ROW_NAMES, numbers).select(columns)


def with_index_like(source: Source, other: Source) -> Source:
    """`source` with its default index as a column, if `other` has an index to match it."""
    if not source.has_default_index or ROW_NAMES in source.sample or ROW_NAMES not in other.sample:
        return source
    rows = len(next(iter(source.sample.values())))
    shared = {field.name: getattr(source, field.name) for field in fields(Source)}
    shared["sample"] = source.sample | {ROW_NAMES: [str(number) for number in range(rows)]}
    return _Numbered(**shared, rows=source)
