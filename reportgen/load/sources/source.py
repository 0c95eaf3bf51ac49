"""A table to read, whatever it came from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from reportgen.core.data.tally import Codes, Mass
from reportgen.core.result import InputFile
from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load.notes import NO_NOTES, Notes

BATCH_CELLS = 4_000_000
SCORES = "scores"
"""The name of a matrix of scores that came without one."""


class TooManyTalliesError(InputError):
    """An engine's columns have more distinct combinations than can be brought back."""


def sample_rows(columns: int) -> int:
    return max(20, min(1000, 100_000 // max(columns, 1)))


def unique_names(names: Iterable[object]) -> list[str]:
    """Blank names are numbered and repeated ones get .1, as pandas does."""
    unique: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for place, given in enumerate(names):
        name = base = " ".join(str(given).split()) or f"Unnamed: {place}"
        while name in unique:
            repeats[base] += 1
            name = f"{base}.{repeats[base]}"
        unique[name] = None
    return list(unique)


def numbered_names(width: int) -> list[str]:
    return [f"column {number}" for number in range(1, width + 1)]


@dataclass(frozen=True, kw_only=True)
class Source:
    """Each format gives `batches`. An engine, which keeps its rows to itself, gives `tallies` and `repeats` instead."""

    name: str
    sample: dict[str, list[str]]
    """The first rows of each column, as trimmed text."""
    inputs: tuple[InputFile, ...] = ()
    notes: Notes = NO_NOTES
    left_out: Mapping[str, int] = field(default_factory=dict)
    """The cases that did not make it into this table, by reason."""
    decimal_comma: bool = False
    has_header: bool = True
    """False where the file does not name its columns."""
    has_default_index: bool = False
    """Whether pandas knows the rows as 0, 1, 2 and so on."""
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values, in order, of each column that is an ordered category."""
    has_rows: bool = True
    """False where an engine hands over tallies."""
    is_tidy: bool = False
    """Its empty rows are gone, so a row that is blank in some columns is a case."""
    expected_rows: int = 0
    """An estimate, for showing progress."""

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        raise NotImplementedError

    def tallies(
        self, columns: Sequence[str], count: str | None, weight: str | None
    ) -> Iterator[tuple[pa.RecordBatch, Mass]]:
        """The distinct combinations of the columns, and what each stands for."""
        raise NotImplementedError

    def repeats(self, column: str) -> int:
        """The number of rows that repeat an earlier value."""
        raise NotImplementedError

    def by_day(self, column: str) -> "Source":
        """An engine must cut the time of day off before it groups. Rows have that done as they are scanned."""
        return self

    def notes_on_reading(self, columns: Sequence[str]) -> Notes:
        """What reading these columns does to their values."""
        return NO_NOTES

    def grid(self) -> Iterator[list[str]]:
        """Rows as text, the header and any titles included, for reading a ready matrix."""
        yield ["" if name.startswith("Unnamed: ") else name for name in self.sample]
        yield from map(list, zip(*self.sample.values(), strict=True))

    def locate(self, row: int) -> str:
        """Where a user finds a row, for a message."""
        return f"row {row + 1:,}"

    def original_rows(self, rows: Codes) -> Codes:
        """The places of these rows in the user's own table of predictions."""
        return rows

    def column(self, name: str, flag: str) -> str:
        """The column that a user means by `name`. Letter case matters only where it tells two apart."""
        wanted = " ".join(name.split())
        if wanted in self.sample:
            return wanted
        matches = [column for column in self.sample if column.casefold() == wanted.casefold()]
        if len(matches) != 1:
            hint = did_you_mean(name, self.sample)
            raise InputError(f"{self.name} has no column {quoted(name)} ({flag}).{hint} It has {listed(self.sample)}.")
        return matches[0]
