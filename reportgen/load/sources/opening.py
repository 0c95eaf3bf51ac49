"""Opens a path or a frame with the reader for its format, for as long as it is read. Readers are imported on use."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from reportgen.core.result import InputFile
from reportgen.errors import InputError
from reportgen.load.sources.conll import looks_like_conll, read_conll
from reportgen.load.sources.decoding import as_utf8, for_arrow, scratch_copy, unpacked
from reportgen.load.sources.delimited.table import open_delimited
from reportgen.load.sources.handles import Held, hold, refuse_stale
from reportgen.load.sources.options import OpenOptions
from reportgen.load.sources.source import Source
from reportgen.load.sources.tables import TableSource

FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".npy": "npy",
    ".npz": "npz",
    ".conll": "conll",
    ".iob": "conll",
    ".bio": "conll",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
"""By suffix. Any other is delimited text, unless it is among the unread."""
UNREAD = {".xls", ".ods", ".zip", ".bz2", ".xz", ".zst", ".pkl", ".feather", ".pdf", ".rds"}


def _format_of(name: str, suffixes: list[str]) -> str:
    suffix = suffixes[-1] if suffixes else ""
    if suffix in UNREAD:
        raise InputError(f"{name} is a {suffix} file, which is not read. Save it as CSV, Parquet, JSON Lines or xlsx.")
    return FORMATS.get(suffix, "csv")


def _open_as(file_format: str, file: pa.NativeFile, name: str, options: OpenOptions, stack: ExitStack) -> Source:
    if file_format == "parquet":
        from reportgen.load.sources.binary import parquet

        return parquet.open_file(name, file)
    if file_format in ("npy", "npz"):
        from reportgen.load.sources.binary import numpy_files

        return numpy_files.open_arrays(file, name, options.clues)
    if file_format == "xlsx":
        from reportgen.load.sources.workbook import sheets

        return sheets.open_sheet(file, name, options, stack)
    text = as_utf8(file, name, options.encoding, stack)
    if file_format == "conll" or (file_format == "csv" and not options.format and looks_like_conll(text.file)):
        return TableSource.of(name, read_conll(text.file, name))
    if file_format == "csv":
        return open_delimited(text, name, options, stack)
    from reportgen.load.sources import json_tables

    if file_format == "jsonl":
        return TableSource.of(name, json_tables.read_lines(text.file, name, options.clues))
    return TableSource.of(name, json_tables.read_document(text.file, name, options.clues))


def _open_held(held: Held, options: OpenOptions, stack: ExitStack) -> Source:
    if not any(part.status.st_size for part in held.parts):
        raise InputError(f"{held.name} is empty.")
    if held.is_folder:
        from reportgen.load.sources.binary import parquet

        return parquet.open_folder(held)
    part = held.parts[0]
    file = stack.enter_context(for_arrow(part.file))
    suffixes = [suffix.lower() for suffix in part.path.suffixes]
    if suffixes[-1:] == [".gz"]:
        suffixes.pop()
        file = scratch_copy(unpacked(file, held.name), stack)
    return _open_as(options.format or _format_of(held.name, suffixes), file, held.name, options, stack)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except pa.ArrowMemoryError:
        raise
    except (pa.ArrowException, csv.Error, UnicodeError, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # Arrow reports a damaged file without a number.
            raise
        raise InputError(f"{name} cannot be read: {str(error).strip().rstrip('.')}.") from None


@contextmanager
def opened_file(path: str, role: str, options: OpenOptions) -> Iterator[Source]:
    """`role` is what the file is to the report: its input, truth or baseline."""
    with _refusing_damage(path), ExitStack() as stack:
        held = hold(path, stack)
        refuse_stale(held.name, held.modified, options.max_age)
        source = _open_held(held, options, stack)
        shown_name = None if path == "-" else Path(path).absolute().name.encode(errors="replace").decode()
        yield replace(source, inputs=(InputFile(role, shown_name, held.sha256),))


@contextmanager
def opened_input(data: Any, path: str | None, options: OpenOptions) -> Iterator[Source]:
    """The main input: `data`, or else the file at `path`, or else standard input."""
    if data is None:
        with opened_file(path or "-", "input", options) as source:
            yield source
        return
    from reportgen.load.sources.frames import open_data

    with _refusing_damage("The data"):
        yield replace(open_data(data, options), inputs=(InputFile("input", None, None),))
