"""Finds the charts and tables that an earlier run wrote, so that none stays beside those of another result.

A name proves nothing, as a user may have a roc.svg or an examples.csv of their own. A file is ours only while it
matches the checksum taken when it was written. A chart carries that inside; CSV has no room for it, so a hidden file
beside the tables does.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

RECORD = ".reportgen-tables"
_ENDINGS = {".svg": 0, ".png": 12}
"""How many bytes of a picture follow its seal. A PNG file must end with its closing chunk."""


def _seal(path: Path, picture: bytes) -> bytes:
    """It covers the name too, so a copy that a user keeps under another is theirs."""
    checksum = hashlib.sha256(os.fsencode(path.name) + picture).hexdigest().encode()
    if path.suffix == ".svg":
        return b"<!-- reportgen %s -->\n" % checksum
    chunk = b"tEXtreportgen\0" + checksum
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def sealed(path: Path, picture: bytes) -> bytes:
    place = len(picture) - _ENDINGS[path.suffix]
    return picture[:place] + _seal(path, picture) + picture[place:]


def _is_sealed(path: Path) -> bool:
    length, ending = len(_seal(path, b"")), _ENDINGS[path.suffix]
    with contextlib.suppress(OSError), path.open("rb") as file:
        place = file.seek(-length - ending, os.SEEK_END)
        if b"reportgen" in file.read(length):  # The user's own pictures, however many, are not read whole.
            file.seek(0)
            content = file.read()
            return content == sealed(path, content[:place] + content[place + length :])
    return False


def record_of(tables: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The hidden file to write with these tables, which share a folder."""
    checksums = {path.name: hashlib.sha256(table).hexdigest() for path, table in tables.items()}
    return {folder / RECORD: msgspec.json.encode(checksums) for folder in {path.parent for path in tables}}


def _recorded(folder: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=dict[str, str])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _files_in(folder: str) -> list[Path]:
    return [path for path in Path(folder).glob("*") if path.is_file()]


def earlier_files(charts: str | None, tables: str | None) -> Iterator[Path]:
    """The files in these two folders that are still as a run wrote them."""
    if charts:
        yield from (path for path in _files_in(charts) if path.suffix in _ENDINGS and _is_sealed(path))
    if tables:
        recorded = _recorded(Path(tables))
        for path in _files_in(tables):
            if path.name in recorded and hashlib.sha256(path.read_bytes()).hexdigest() == recorded[path.name]:
                yield path
