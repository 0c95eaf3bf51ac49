"""Holds an input open from its checksum to its last row, so that both are of the same bytes.

Nothing heavy is imported here: a batch checksums its inputs this way to learn that it has nothing to do.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from reportgen.errors import InputError, did_you_mean
from reportgen.load.sources.folders import parts_in, refuse_unless_plain

BLOCK = 1 << 18
HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
OPEN_PARTS = 32
"""A process may hold as few as 256 files. Later parts are opened again for each pass, and must prove unchanged."""
CLOCK_TICK = 0.05
"""Two writes within this many seconds can leave a file with the same dates."""
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("rb", buffering=0)
    except (PermissionError, FileNotFoundError, IsADirectoryError, NotADirectoryError) as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _feed(digest: "hashlib._Hash", file: IO[bytes]) -> bytes:
    file.seek(0)
    while block := file.read(BLOCK):
        digest.update(block)
    return digest.digest()


def stamp(status: os.stat_result) -> tuple[int, ...]:
    """Differs after a write, a rename or a replacement, even one that puts the contents and their date back."""
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Part:
    """One file of an input, which adds its bytes to the input's checksum."""

    def __init__(self, path: Path, file: IO[bytes], digest: "hashlib._Hash") -> None:
        self.path = path
        self.file = file
        self.status = os.fstat(file.fileno())
        self._was_just_written = abs(time.time() - self.status.st_ctime) < CLOCK_TICK
        self._digest_before = digest.copy()
        self._digest_after = _feed(digest, file)

    def _is_unchanged(self, file: IO[bytes]) -> bool:
        status = os.fstat(file.fileno())
        if (status.st_size, status.st_mtime_ns) != (self.status.st_size, self.status.st_mtime_ns):
            return False
        if stamp(status) == stamp(self.status) and not self._was_just_written:
            return True
        # A harmless rename looks like a rewrite that keeps the size and date. Only the contents tell them apart.
        return _feed(self._digest_before.copy(), file) == self._digest_after

    def refuse_changed(self, file: IO[bytes]) -> None:
        if not self._is_unchanged(file):
            raise InputError(f"{self.path} changed while it was being read. Try again when it is complete.") from None

    @contextmanager
    def watched(self, file: IO[bytes]) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.refuse_changed(file)  # If so, that is the cause of whatever the reader tripped over.
            raise
        self.refuse_changed(file)

    @contextmanager
    def handle(self) -> Iterator[IO[bytes]]:
        if not self.file.closed:
            yield self.file
            return
        with _open(self.path) as file, self.watched(file):
            self.refuse_changed(file)
            yield file


@dataclass(frozen=True)
class Held:
    """An open file, or the parts of a folder."""

    name: str
    parts: list[Part]
    sha256: str
    is_folder: bool = False
    modified: float | None = None
    """When it was last written. A pipe does not say."""


def refuse_stale(name: str, modified: float | None, max_age: str | None) -> None:
    if max_age is None or modified is None:
        return
    age = time.time() - modified
    if age > float(max_age[:-1]) * SECONDS[max_age[-1]]:
        raise InputError(
            f"{name} was last changed {age / 3600:,.1f} hours ago, and max_age is {max_age}. "
            "Has the job that writes it stopped?"
        )


def stem(path: str) -> str:
    name = Path(path).absolute().name
    return "stdin" if path == "-" else Path(name[:-3] if name.lower().endswith(".gz") else name).stem


def is_stream(given: str) -> bool:
    """A pipe or a device, which can be read only once, and may never end."""
    path = Path(given)
    return given == "-" or (path.exists() and not path.is_file() and not path.is_dir())


def partition(part: Path, folder: Path) -> dict[str, str]:
    """The columns that a part's key=value folders stand for."""
    pairs = (name.partition("=") for name in part.relative_to(folder).parts[:-1])
    return {key: unquote(value).replace(HIVE_NULL, "") for key, mark, value in pairs if mark}


def _hold_folder(given: str, stack: ExitStack) -> Held:
    folder = Path(given)
    refuse_unless_plain(folder)
    digest = hashlib.sha256()
    partitions = {path: partition(path, folder) for path in parts_in(folder)}
    if all(path.suffix.lower() in (".csv", ".tsv", ".jsonl") for path in partitions):
        raise InputError(f"{folder} is a folder with no Parquet files. Name a file, or a folder of Parquet parts.")
    is_partitioned = any(partitions.values())
    parts: list[Part] = []
    for path, columns in partitions.items():
        if is_partitioned:  # The folders' names are then data, as much as the bytes are.
            digest.update(json.dumps(columns).encode())
        file = stack.enter_context(_open(path))
        part = Part(path, file, digest)
        parts.append(part)
        if len(parts) <= OPEN_PARTS:
            stack.enter_context(part.watched(file))
        else:
            file.close()
    return Held(given, parts, digest.hexdigest(), True, max(part.status.st_mtime for part in parts))


def _hold_file(given: str, stack: ExitStack) -> Held:
    path = Path(given)
    digest = hashlib.sha256()
    if not path.exists():
        near = [str(file) for file in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(f"There is no file {given}.{did_you_mean(given, near)}")
    part = Part(path, stack.enter_context(_open(path)), digest)
    stack.enter_context(part.watched(part.file))
    return Held(given, [part], digest.hexdigest(), modified=part.status.st_mtime)


def _hold_stream(given: str, stack: ExitStack) -> Held:
    if given == "-" and sys.stdin is None:
        raise InputError("Standard input is closed. Name a file.")
    copy = scratch_file(stack)
    digest = hashlib.sha256()
    with sys.stdin.buffer if given == "-" else _open(Path(given)) as stream:
        shutil.copyfileobj(stream, copy)
    copy.flush()
    part = Part(Path(given), copy, digest)
    return Held("standard input" if given == "-" else given, [part], digest.hexdigest())


def scratch_file(stack: ExitStack) -> IO[bytes]:
    """It has no name, so no way of ending the process leaves its rows behind."""
    return stack.enter_context(tempfile.TemporaryFile())


def hold(given: str, stack: ExitStack) -> Held:
    """The input stays open until `stack` closes, which raises InputError if it was written to meanwhile."""
    if is_stream(given):
        return _hold_stream(given, stack)
    return _hold_folder(given, stack) if Path(given).is_dir() else _hold_file(given, stack)


def read_whole(given: str) -> bytes:
    """A small input, such as a logo."""
    with ExitStack() as stack:
        if Path(given).is_dir():
            raise InputError(f"{given} is a folder. Name a file.")
        file = hold(given, stack).parts[0].file
        file.seek(0)
        return file.read()
