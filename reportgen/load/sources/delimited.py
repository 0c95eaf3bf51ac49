"""CSV and its kin: where the table starts and ends, and its rows as text."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from reportgen.core.result import Note
from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.sources.source import Source, sample_rows, unique_names
from reportgen.load.sources.views import as_text
from reportgen.load.vocabulary import SUMMARY_WORDS, TOTAL_WORDS, is_missing, is_number, role_of, words, yes_or_no

TITLE_ROWS = 50
_END = "\x03"


class Record(NamedTuple):
    line: int
    end: int
    """The offset of the byte after it."""
    cells: list[str]


def _lines(file: pa.NativeFile, name: str) -> Iterator[str]:
    with as_text(file, "utf-8", newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.LINE_LENGTH + 1), ""), 1):
            if len(line) > limits.LINE_LENGTH:
                raise InputError(
                    f"{name}, line {number:,} is longer than the limit of {limits.LINE_LENGTH:,} characters. "
                    "Is it a table at all? If it is JSON, set --format."
                )
            yield line


def _records(file: pa.NativeFile, name: str, separator: str) -> Iterator[Record]:
    """Every record but empty lines."""
    offset = 0

    def counted() -> Iterator[str]:
        nonlocal offset
        for line in _lines(file, name):
            is_first, offset = not offset, offset + len(line.encode())
            yield line.removeprefix("\ufeff") if is_first else line
        yield _END  # An open quote swallows this.

    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_LENGTH))
    reader, line = csv.reader(counted(), delimiter=separator, skipinitialspace=True), 1
    unclosed = "has a quote that is never closed. If the file is still being written, try again when it is complete."
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise csv.Error
            if cells:
                yield Record(line, offset, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{name}, line {line:,} {unclosed}") from None


def _separator(file: pa.NativeFile, name: str, taken: str | None) -> str:
    text = re.sub(r'"[^"]*"', "x", "".join(line[:20_000] for line in islice(_lines(file, name), 80)))
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines or max(map(len, lines)) > 10_000:
        lines = lines[:1]  # Long lines were cut, so they no longer agree on a number of fields.
    # Titles at the top and a totals or unfinished row at the end would mislead the sniffer.
    body = lines[len(lines) // 2 : -1] or lines[:1]
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(
        (mark for mark in "\t;,|" if mark != taken), key=lambda mark: mark not in "".join(lines[:1])
    )
    try:
        return sniffer.sniff(
            "\n".join(re.sub(r"[^\t;,|]+", "x", line) for line in body), "".join(sniffer.preferred)
        ).delimiter
    except csv.Error:
        return sniffer.preferred[0] if lines and sniffer.preferred[0] in lines[0] else ","


def _filled(cells: list[str]) -> int:
    """The number of fields, less empty ones at the end."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def header_signs(cells: list[str], named: Collection[str]) -> int:
    roles = {role_of(cell) for cell in cells if len(cell) < 60 and len(words(cell)) <= 5 and yes_or_no(cell) is None}
    if not roles - {None} and not any(cell.casefold() in named for cell in cells):
        return 0
    return (
        len(roles - {None})
        + 2 * sum(cell.casefold() in named for cell in cells)
        + any(yes_or_no(c) == 1 and c.isalpha() for c in cells)
    )


def _header_place(head: list[Record], named: Collection[str]) -> int | None:
    """None for a bare list of labels."""
    width = Counter(len(record.cells) for record in head).most_common(1)[0][0]
    candidates = [record.cells for record in head[:TITLE_ROWS]]
    signs = [header_signs(cells, named) if _filled(cells) > 1 or width == 1 else 0 for cells in candidates]
    if max(signs) >= 2:
        return signs.index(max(signs))
    if all(_filled(record.cells) == 1 for record in head):
        first, *rest = (record.cells[0] for record in head)
        stands_out = signs[0] and not any(map(role_of, rest))
        tops_numbers = (
            rest and not is_number(first) and not is_missing(first) and all(is_number(v) or is_missing(v) for v in rest)
        )
        tops_text = first == "0" and rest and not any(map(is_number, rest))  # What pandas calls an unnamed column.
        return 0 if stands_out or tops_numbers or tops_text else None
    least = max(2, _filled(head[-1].cells) - 1)
    # A lone column saved with its index has one name, after a blank.
    full = (
        place
        for place, cells in enumerate(candidates)
        if sum(map(bool, cells)) >= least or (width == _filled(cells) == 2)
    )
    return next(full, 0)


def _totals_row(file: pa.NativeFile, separator: str, body: list[Record]) -> int | None:
    """The offset of closing rows that only sum up those above: a row of totals, or figures under a blank row."""
    start = max(0, file.size() - 65_536)
    lines = file.read_at(65_536, start).rstrip(b' \t\r\n"' + separator.encode()).splitlines(keepends=True)
    rows = [
        [own for cell in line.decode(errors="replace").split(separator) if (own := cell.strip(' \t\r\n":').casefold())]
        for line in lines[-200:]
    ]
    gap = next((back for back in range(1, min(len(rows), 12)) if not rows[-back - 1]), 0)
    for number, known in ((gap, SUMMARY_WORDS), (1, TOTAL_WORDS)):
        closing, cut = rows[-number:], start + sum(map(len, lines[:-number]))
        sums_up = all(
            row and row[0] in known and all(c in TOTAL_WORDS or is_number(c) for c in row[1:]) for row in closing
        )
        if 0 < number < len(rows) and sums_up:
            above = {cell.casefold() for record in body if record.end <= cut for cell in record.cells}.union(
                *rows[:-number]
            )
            if not any(row[0] in above for row in closing):
                return cut
    return None


@dataclass(kw_only=True)
class Delimited(Source):
    file: pa.NativeFile
    separator: str
    start: int
    stop: int
    line_length: int
    quotes: int
    is_regular: bool

    @staticmethod
    def of(
        file: pa.NativeFile, name: str, separator: str | None, quotes: int, named: Collection[str], taken: str | None
    ) -> "Delimited":
        separator = separator or _separator(file, name, taken)
        head: list[Record] = []
        for record in _records(file, name, separator):
            head += [record] if any(record.cells) else []
            if len(head) > sample_rows(len(record.cells)):
                break
        if not head:
            raise InputError(f"{name} is empty.")
        place = _header_place(head, named)
        header = Record(0, 0, [""]) if place is None else head[place]
        body = head[0 if place is None else place + 1 :]
        totals = _totals_row(file, separator, body)
        stop = totals or file.size()
        body = [record for record in body if record.end <= stop]
        names = header.cells[: max(_filled(header.cells), 1)]
        longest = max((_filled(record.cells) for record in body), default=0)
        is_one_short = all(len(record.cells) == len(header.cells) + 1 for record in body) and longest > len(
            header.cells
        )
        if is_one_short and len({record.cells[0] for record in body}) == len(body):
            names = ["", *names]  # R writes no name above its row names.
        names = unique_names(names + [""] * (min(longest, len(header.cells)) - len(names)))
        rows = [
            record.cells + [""] * (len(names) - len(record.cells)) for record in body if record.cells != header.cells
        ]
        notes = [Note("title_rows", {"rows": place})] if place else [Note("no_header")] * (place is None)
        pads_quotes = re.search(re.escape(separator.encode()) + rb' +"', file.read_at(65_536, 0))
        width = len(body[0].cells) if body else len(names)
        return Delimited(
            name=name,
            sample={column: [row[index] for row in rows] for index, column in enumerate(names)},
            notes=notes + ([Note("totals_row")] if totals else []),
            decimal_comma=separator == ";",
            file=file,
            separator=separator,
            start=header.end,
            stop=stop,
            line_length=head[-1].end // len(head),
            expected_rows=stop * len(head) // head[-1].end,
            quotes=quotes,
            is_regular=quotes % 2 == 0 and not pads_quotes and width == len(names),
        )

    def _body(self) -> Iterator[Record]:
        return (
            record for record in _records(self.file, self.name, self.separator) if self.start < record.end <= self.stop
        )

    def _rows(self) -> Iterator[Record]:
        columns = len(self.sample)
        for record in self._body():
            if len(record.cells) >= columns >= _filled(record.cells):
                yield record
            elif any(record.cells):
                fields = len(record.cells)
                cause = (
                    "If the file is still being written, try again when it is complete."
                    if fields < columns
                    else f"A value that holds {self.separator!r} needs quotes. Or set --separator."
                )
                raise InputError(
                    f"{self.name}, line {record.line:,} has {fields} field{'s' * (fields != 1)} where the header has "
                    f"{columns}. {cause}"
                )

    def grid(self) -> Iterator[list[str]]:
        return (record.cells for record in _records(self.file, self.name, self.separator))

    def where(self, row: int) -> str:
        return f"line {next(islice(self._rows(), row, None)).line:,}"

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        done = 0
        if self.is_regular and self.start < self.stop:
            try:
                for batch in self._arrow_batches(columns):
                    done += batch.num_rows
                    yield batch
                return
            except pa.ArrowInvalid:
                pass  # Arrow takes rows of one width only. The csv module carries on, and can name a faulty line.
        places = {name: place for place, name in enumerate(self.sample)}
        rows = islice(self._rows(), done, None)
        while block := [record.cells for record in islice(rows, 1 + 500_000 // len(places))]:
            yield pa.record_batch(
                {name: pa.array([row[places[name]] for row in block], pa.string()) for name in columns}
            )

    def _arrow_batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        yield from pyarrow.csv.open_csv(
            self.file.get_stream(self.start, self.stop - self.start),
            pyarrow.csv.ReadOptions(
                column_names=list(self.sample), block_size=min(max(1 << 20, 2000 * self.line_length), 1 << 24)
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=self.quotes > 0),
            pyarrow.csv.ConvertOptions(
                include_columns=columns, column_types=dict.fromkeys(columns, pa.string()), check_utf8=False
            ),
        )
