"""The table inside a delimited file, as a Source."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from reportgen.errors import InputError
from reportgen.load.notes import NO_NOTES, Notes, note
from reportgen.load.sources.decoding import Utf8File
from reportgen.load.sources.delimited.descriptions import describing_rows
from reportgen.load.sources.delimited.header import column_names, header_place, names_without_header
from reportgen.load.sources.delimited.quotes import refuse_stray_quote, with_stray_quotes_quoted
from reportgen.load.sources.delimited.records import Record, filled_width, read_records
from reportgen.load.sources.delimited.separator import find_separator
from reportgen.load.sources.delimited.totals import totals_offset
from reportgen.load.sources.delimited.vectors import are_scores, as_one_column
from reportgen.load.sources.options import OpenOptions
from reportgen.load.sources.source import Source, sample_rows
from reportgen.load.spark_vectors import dense_texts


@dataclass(frozen=True, kw_only=True)
class Delimited(Source):
    """The table's rows lie between the offsets `start` and `stop`."""

    text: Utf8File
    separator: str
    start: int
    stop: int
    mean_line_length: int
    suits_arrow: bool

    def grid(self) -> Iterator[list[str]]:
        return (record.cells for record in read_records(self.text.file, self.name, self.separator))

    def locate(self, row: int) -> str:
        record = next(islice(self._rows(), row, None))
        return f"line {record.line:,}"

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        rows_read = 0
        for batch in self._parsed_batches(columns):
            rows_read += batch.num_rows
            yield batch
        refuse_stray_quote(self.text, self.name, self.separator, rows_read)

    def _parsed_batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        rows_done = 0
        if self.suits_arrow and self.start < self.stop:
            try:
                for batch in self._arrow_batches(columns):
                    rows_done += batch.num_rows
                    yield batch
                return
            except pa.ArrowInvalid:
                pass  # Arrow takes rows of one width only. The csv module carries on, and can name a faulty line.
        yield from self._python_batches(columns, rows_done)

    def _arrow_batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        block_size = min(max(1 << 20, 2000 * self.mean_line_length), 1 << 24)
        yield from pyarrow.csv.open_csv(
            self.text.file.get_stream(self.start, self.stop - self.start),
            pyarrow.csv.ReadOptions(column_names=list(self.sample), block_size=block_size),
            pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=self.text.quotes > 0),
            pyarrow.csv.ConvertOptions(
                include_columns=columns, column_types=dict.fromkeys(columns, pa.string()), check_utf8=False
            ),
        )

    def _python_batches(self, columns: Sequence[str], first_row: int) -> Iterator[pa.RecordBatch]:
        places = {name: place for place, name in enumerate(self.sample)}
        rows = (record.cells for record in islice(self._rows(), first_row, None))
        while block := list(islice(rows, 1 + 500_000 // len(places))):
            yield pa.record_batch(
                {name: pa.array([row[places[name]] for row in block], pa.string()) for name in columns}
            )

    def _rows(self) -> Iterator[Record]:
        width = len(self.sample)
        for record in read_records(self.text.file, self.name, self.separator):
            if not self.start < record.end <= self.stop:
                continue
            if filled_width(record.cells) <= width <= len(record.cells):
                yield record
            elif any(record.cells):
                raise self._wrong_width(record)

    def _wrong_width(self, record: Record) -> InputError:
        fields = "1 field" if len(record.cells) == 1 else f"{len(record.cells)} fields"
        if len(record.cells) < len(self.sample):
            advice = "If the file is still being written, try again when it is complete."
        else:
            advice = f"A value that holds {self.separator!r} needs quotes. Or set --separator."
        return InputError(
            f"{self.name}, line {record.line:,} has {fields} where the header has {len(self.sample)}. {advice}"
        )


def _first_records(file: pa.NativeFile, name: str, separator: str) -> list[Record]:
    head = []
    for record in read_records(file, name, separator):
        if any(record.cells):
            head.append(record)
        if len(head) > sample_rows(len(record.cells)):
            break
    if not head:
        raise InputError(f"{name} is empty.")
    return head


class _Layout(NamedTuple):
    header: Record | None
    start: int
    stop: int
    body: list[Record]
    """The first rows between those two offsets."""
    notes: Notes


def _find_layout(file: pa.NativeFile, separator: str, head: list[Record], place: int | None) -> _Layout:
    if place is None:
        first_row = 0
        notes = note("no_header")
    else:
        described = describing_rows(head[place], head[place + 1 :])
        first_row = place + 1 + described
        notes = note("title_rows", rows=place) if place else NO_NOTES
        notes += note("describing_rows", rows=described) if described else NO_NOTES
    totals = totals_offset(file, separator, head[first_row:])
    stop = totals or file.size()
    return _Layout(
        header=None if place is None else head[place],
        start=head[first_row - 1].end if first_row else 0,
        stop=stop,
        body=[record for record in head[first_row:] if record.end <= stop],
        notes=notes + note("totals_row") if totals else notes,
    )


def _sample(names: list[str], layout: _Layout) -> dict[str, list[str]]:
    header = layout.header.cells if layout.header else None
    rows = [record.cells for record in layout.body if record.cells != header]
    padded = [row + [""] * (len(names) - len(row)) for row in rows]
    return {name: dense_texts([row[place] for row in padded]) for place, name in enumerate(names)}


def _suits_arrow(text: Utf8File, separator: str, names: list[str], body: list[Record]) -> bool:
    """Arrow does not notice an open quote, and takes a quote after padding for part of the value."""
    pads_quotes = re.search(re.escape(separator.encode()) + rb' +"', text.file.read_at(65_536, 0))
    has_other_width = bool(body) and len(body[0].cells) != len(names)
    return text.quotes % 2 == 0 and not pads_quotes and not has_other_width


def open_delimited(text: Utf8File, name: str, options: OpenOptions, stack: ExitStack) -> Source:
    separator = find_separator(text.file, name, options)
    if separator == "\t":
        text = with_stray_quotes_quoted(text, name, stack)
    head = _first_records(text.file, name, separator)
    layout = _find_layout(text.file, separator, head, header_place(head, name, options.clues))
    if layout.header:
        names = column_names(layout.header.cells, layout.body)
    else:
        names = names_without_header(layout.body or head, options.clues)
    table = Delimited(
        name=name,
        sample=_sample(names, layout),
        notes=layout.notes,
        has_header=layout.header is not None,
        decimal_comma=separator == ";",
        expected_rows=layout.stop * len(head) // head[-1].end,
        text=text,
        separator=separator,
        start=layout.start,
        stop=layout.stop,
        mean_line_length=head[-1].end // len(head),
        suits_arrow=_suits_arrow(text, separator, names, layout.body),
    )
    return as_one_column(table) if not table.has_header and are_scores(table.sample) else table
