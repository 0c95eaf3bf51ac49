"""From a path to a Source: unpacking, decoding and the choice of reader."""

import codecs
import gzip
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from reportgen.core.result import InputFile, Note
from reportgen.errors import InputError, quoted
from reportgen.load import limits
from reportgen.load.sources.delimited import Delimited
from reportgen.load.sources.handles import BLOCK, Held, hold, refuse_stale, scratch_file
from reportgen.load.sources.source import Source, TableSource
from reportgen.load.sources.views import as_text, for_arrow, from_start
from reportgen.settings import Settings

SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
UNREAD = {".xls", ".ods", ".zip", ".bz2", ".xz", ".zst", ".npy", ".npz", ".pkl", ".feather", ".pdf", ".rds"}


def _copy_of(blocks: Iterable[bytes], stack: ExitStack) -> pa.NativeFile:
    copy = scratch_file(stack)
    copy.writelines(blocks)
    copy.flush()
    return stack.enter_context(for_arrow(copy))


def _unpacked(file: pa.NativeFile, name: str) -> Iterator[bytes]:
    most = limits.expanded_bytes(file.size())
    try:
        with gzip.open(from_start(file)) as packed:
            while block := packed.read(BLOCK):
                if packed.tell() > most:
                    raise InputError(
                        f"{name} unpacks to more than the limit of {most >> 20:,} MiB. "
                        "If it is a real table, unpack it first."
                    )
                yield block
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked: {error}. Is it still being written?") from None


def _recoded(file: pa.NativeFile, encoding: str) -> Iterator[bytes]:
    with as_text(file, encoding, newline="") as text:
        while block := text.read(BLOCK):
            yield block.encode()


def _as_utf8(file: pa.NativeFile, name: str, encoding: str, stack: ExitStack) -> tuple[pa.NativeFile, int]:
    """The file in UTF-8, and its number of quote marks, which tells whether one may be left open."""
    advice = "Name its encoding with --encoding, such as cp1252, utf-16 or shift_jis, or unpack it if it is packed."
    quotes = 0
    try:
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
            file = _copy_of(_recoded(file, encoding), stack)
        decoder = codecs.getincrementaldecoder("utf-8")()
        with from_start(file) as stream:
            while block := stream.read(BLOCK):
                if b"\0" in block:
                    raise InputError(
                        f"{name} is not {encoding} text: it holds zero bytes. {advice} If it is no text, set --format."
                    )
                decoder.decode(block)
                quotes += block.count(b'"') if b'"' in block else 0
        decoder.decode(b"", final=True)
    except LookupError:
        raise InputError(f"There is no text encoding {quoted(encoding)}. {advice}") from None
    except UnicodeError:
        raise InputError(f"{name} is not {encoding} text. {advice}") from None
    return file, quotes


def _named_columns(settings: Settings) -> Collection[str]:
    names = (settings.truth, settings.prediction, *settings.score)
    return {name.strip().casefold() for name in names if name and name != "none"}


def _text_source(file: pa.NativeFile, name: str, kind: str, settings: Settings, stack: ExitStack) -> Source:
    named, notes, separator, encoding = _named_columns(settings), [], settings.separator, settings.encoding
    if kind == "xlsx":
        from reportgen.load.sources.workbook import as_csv, read_sheet

        sheet, rows = read_sheet(file, name, settings.sheet, named)
        file = _copy_of(as_csv(rows), stack)
        notes, separator, encoding = [Note("sheet", {"sheet": sheet})] if sheet else [], ",", "utf-8"
    file, quotes = _as_utf8(file, name, encoding, stack)
    if kind in ("json", "jsonl"):
        from reportgen.load.sources import json_tables

        return TableSource.of(
            name, (json_tables.read_lines if kind == "jsonl" else json_tables.read_document)(file, name)
        )
    separator = "\t" if separator in ("tab", "\\t") else separator
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
        raise InputError("--separator takes one ASCII character, or the word tab.")
    source = Delimited.of(
        file, name, separator, quotes, named, settings.label_separator if settings.label_separator != "," else None
    )
    source.notes[:0] = notes
    return source


def _folder_source(held: Held) -> Source:
    from reportgen.load.sources.parquet import Parquet

    return Parquet.of_folder(held)


def _file_source(held: Held, told: str | None, settings: Settings, stack: ExitStack) -> Source:
    """`told` is the format, where the user named it."""
    name, part = held.name, held.parts[0]
    file = stack.enter_context(for_arrow(part.file))
    suffixes = [suffix.lower() for suffix in part.path.suffixes]
    if suffixes[-1:] == [".gz"]:
        suffixes.pop()
        file = _copy_of(_unpacked(file, name), stack)
    suffix = "".join(suffixes[-1:])
    if suffix in UNREAD and not told:
        raise InputError(f"{name} is a {suffix} file, which is not read. Save it as CSV, Parquet, JSON Lines or xlsx.")
    kind = told or SUFFIXES.get(suffix, "csv")
    if kind == "parquet":
        from reportgen.load.sources.parquet import Parquet

        return Parquet.of_file(name, file)
    return _text_source(file, name, kind, settings, stack)


def open_file(given: str, role: str, settings: Settings, stack: ExitStack) -> Source:
    """The source can be read until `stack` closes."""
    held = hold(given, stack)
    if role != "baseline":  # The last release is old by nature.
        refuse_stale(held.name, held.modified, settings.max_age)
    if not any(part.status.st_size for part in held.parts):
        raise InputError(f"{held.name} is empty.")
    told = settings.format if role == "input" else None
    source = _folder_source(held) if held.is_folder else _file_source(held, told, settings, stack)
    shown = None if given == "-" else Path(given).absolute().name.encode(errors="replace").decode()
    source.inputs = [InputFile(role, shown, held.sha256)]
    return source
