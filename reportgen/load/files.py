"""From a path to a Source: unpacking, decoding, the checksum and the choice of reader."""

import codecs
import gzip
import hashlib
import shutil
import sys
import tempfile
import zlib
from collections.abc import Collection
from pathlib import Path

from reportgen.core.result import InputFile, Note
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.load import limits
from reportgen.load.delimited import Delimited
from reportgen.load.source import Source, TableSource
from reportgen.settings import Settings

BLOCK = 1 << 18
SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
BESIDE_PARTS = {".crc", ".json", ".md", ".txt", ".yaml", ".yml", ".html", ".pdf", ".log"}
"""Every other file in a folder is a part, whatever its name."""
UNREAD = {".xls", ".ods", ".zip", ".bz2", ".xz", ".zst", ".npy", ".npz", ".pkl", ".feather", ".pdf", ".rds"}


def _scratch_file(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch)) / "table"


def _unpacked(path: Path, name: str, scratch: Path) -> Path:
    target, most = _scratch_file(scratch), limits.expanded_bytes(path.stat().st_size)
    try:
        with gzip.open(path) as packed, target.open("wb") as file:
            while block := packed.read(BLOCK):
                if file.tell() + file.write(block) > most:
                    raise InputError(
                        f"{name} unpacks to more than the limit of {most >> 20:,} MiB. "
                        "If it is a real table, unpack it first."
                    )
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked: {error}. Is it still being written?") from None
    return target


def _as_utf8(path: Path, name: str, encoding: str, scratch: Path) -> tuple[Path, int]:
    """The file in UTF-8, and its number of quote marks, which tells whether one may be left open."""
    advice = "Name its encoding with --encoding, such as cp1252, utf-16 or shift_jis, or unpack it if it is packed."
    quotes = 0
    try:
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
            target = _scratch_file(scratch)
            with (
                path.open(encoding=encoding, newline="") as text,
                target.open("w", encoding="utf-8", newline="") as copy,
            ):
                shutil.copyfileobj(text, copy)
            path = target
        decoder = codecs.getincrementaldecoder("utf-8")()
        with path.open("rb") as file:
            while block := file.read(BLOCK):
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
    return path, quotes


def _named_columns(settings: Settings) -> Collection[str]:
    names = (settings.truth, settings.prediction, *settings.score)
    return {name.strip().casefold() for name in names if name and name != "none"}


def _text_source(path: Path, name: str, kind: str, settings: Settings, scratch: Path) -> Source:
    named, notes, separator, encoding = _named_columns(settings), [], settings.separator, settings.encoding
    if kind == "xlsx":
        from reportgen.load.workbook import write_sheet

        sheet = write_sheet(path, name, settings.sheet, named, path := _scratch_file(scratch))
        notes, separator, encoding = [Note("sheet", {"sheet": sheet})] if sheet else [], ",", "utf-8"
    path, quotes = _as_utf8(path, name, encoding, scratch)
    if kind in ("json", "jsonl"):
        from reportgen.load import json_tables

        return TableSource.of(
            name, (json_tables.read_lines if kind == "jsonl" else json_tables.read_document)(path, name)
        )
    separator = "\t" if separator in ("tab", "\\t") else separator
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
        raise InputError("--separator takes one ASCII character, or the word tab.")
    source = Delimited.of(
        path, name, separator, quotes, named, settings.label_separator if settings.label_separator != "," else None
    )
    source.notes[:0] = notes
    return source


def _parts(folder: Path) -> list[Path]:
    def is_part(file: Path) -> bool:
        is_hidden = any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
        return file.is_file() and not is_hidden and file.suffix.lower() not in BESIDE_PARTS

    parts = sorted(filter(is_part, folder.rglob("*")))
    if all(part.suffix.lower() in (".csv", ".tsv", ".jsonl") for part in parts):
        raise InputError(f"{folder} is a folder with no Parquet files. Name a file, or a folder of Parquet parts.")
    return parts


def open_file(given: str, role: str, settings: Settings, scratch: Path) -> Source:
    path, name = Path(given), "standard input" if given == "-" else given
    if given != "-" and not path.exists():
        near = [str(file) for file in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(f"There is no file {given}.{did_you_mean(given, near)}")
    suffixes = [suffix.lower() for suffix in path.suffixes]
    shown = None if given == "-" else path.absolute().name.encode(errors="replace").decode()
    if given == "-" or not (path.is_file() or path.is_dir()):
        with (
            sys.stdin.buffer if given == "-" else path.open("rb") as stream,
            (path := _scratch_file(scratch)).open("wb") as file,
        ):
            shutil.copyfileobj(stream, file)
    files, digest = _parts(path) if path.is_dir() else [path], hashlib.sha256()
    for part in files:
        try:
            with part.open("rb") as stored:
                hashlib.file_digest(stored, lambda: digest)
        except PermissionError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    if not any(part.stat().st_size for part in files):
        raise InputError(f"{name} is empty.")
    if suffixes[-1:] == [".gz"] and path.is_file():
        suffixes.pop()
        files = [path := _unpacked(path, name, scratch)]
    suffix, told = "".join(suffixes[-1:]), settings.format if role == "input" else None
    if suffix in UNREAD and not told:
        raise InputError(f"{name} is a {suffix} file, which is not read. Save it as CSV, Parquet, JSON Lines or xlsx.")
    kind = "parquet" if path.is_dir() else told or SUFFIXES.get(suffix, "csv")
    if kind == "parquet":
        from reportgen.load.parquet import Parquet

        source: Source = Parquet.of(name, path, files)
    else:
        source = _text_source(path, name, kind, settings, scratch)
    source.inputs = [InputFile(role, shown, digest.hexdigest())]
    return source
