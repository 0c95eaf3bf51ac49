"""Several readers of one open file, each with its own position, on any thread."""

import io
import os
from typing import IO

import pyarrow as pa


def for_arrow(file: IO[bytes]) -> pa.NativeFile:
    """The same open file, which Arrow reads by offset and without the interpreter's lock. The caller closes it."""
    return pa.OSFile(os.dup(file.fileno()))


def from_start(file: pa.NativeFile) -> pa.NativeFile:
    return file.get_stream(0, file.size())


def as_text(file: pa.NativeFile, encoding: str, newline: str | None = None) -> io.TextIOWrapper:
    return io.TextIOWrapper(from_start(file), encoding, newline=newline)
