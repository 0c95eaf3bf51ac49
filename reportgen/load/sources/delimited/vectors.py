"""Columns of fractions without a header, as one vector of scores for each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.load.sources.source import SCORES, Source
from reportgen.load.texts import is_fraction, is_number


def _as_vectors(columns: list[pa.Array]) -> pa.Array:
    """A blank row stays blank."""
    joined = pc.replace_substring(pc.binary_join_element_wise(*columns, " "), ",", ".")
    return pc.replace_substring_regex(joined, r"^.*\S.*$", r"[\0]")


@dataclass(frozen=True, kw_only=True)
class _Vectors(Source):
    columns: Source

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        for batch in self.columns.batches(list(self.columns.sample)):
            yield pa.record_batch([_as_vectors(batch.columns)], [SCORES])

    def grid(self) -> Iterator[list[str]]:
        return self.columns.grid()

    def locate(self, row: int) -> str:
        return self.columns.locate(row)


def are_scores(sample: dict[str, list[str]]) -> bool:
    return len(sample) > 1 and all(is_number(cells[0]) and any(map(is_fraction, cells)) for cells in sample.values())


def as_one_column(source: Source) -> Source:
    vectors = _as_vectors([pa.array(cells) for cells in source.sample.values()])
    return _Vectors(
        name=source.name,
        sample={SCORES: vectors.to_pylist()},
        notes=source.notes,
        has_header=False,
        expected_rows=source.expected_rows,
        columns=source,
    )
