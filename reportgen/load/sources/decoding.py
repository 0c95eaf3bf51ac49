"""From an open file to plain UTF-8 bytes, which several readers share, each with its own position, on any thread."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from reportgen.errors import InputError, quoted
from reportgen.load import limits
from reportgen.load.sources.handles import BLOCK, scratch_file

DESCRIPTORS = "/proc/self/fd" if sys.platform == "linux" else "/dev/fd"
_ADVICE = "Name its encoding with --encoding, such as cp1252, utf-16 or shift_jis, or unpack it if it is packed."


class Utf8File(NamedTuple):
    file: pa.NativeFile
    quotes: int
    """Its number of quote marks, which tells whether one may be left open."""
    line_ends: int


def for_arrow(file: IO[bytes]) -> pa.NativeFile:
    """The same open file, whatever its name is by now. The caller closes it.

    By the name of its descriptor, Arrow reads it without the interpreter's lock. Windows has no such names.
    """
    if sys.platform == "win32":
        return pa.PythonFile(os.fdopen(os.dup(file.fileno()), "rb", buffering=0), "r")
    return pa.OSFile(f"{DESCRIPTORS}/{file.fileno()}")


def from_start(file: pa.NativeFile) -> pa.NativeFile:
    return file.get_stream(0, file.size())


def as_text(file: pa.NativeFile, encoding: str, newline: str | None = None) -> io.TextIOWrapper:
    return io.TextIOWrapper(from_start(file), encoding, newline=newline)


def scratch_copy(blocks: Iterable[bytes], stack: ExitStack) -> pa.NativeFile:
    copy = scratch_file(stack)
    copy.writelines(blocks)
    copy.flush()
    return stack.enter_context(for_arrow(copy))


def unpacked(file: pa.NativeFile, name: str) -> Iterator[bytes]:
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


def _checked(file: pa.NativeFile, name: str, encoding: str) -> Utf8File:
    decoder = codecs.getincrementaldecoder("utf-8")()
    quotes = line_ends = 0
    with from_start(file) as stream:
        while block := stream.read(BLOCK):
            if b"\0" in block:
                raise InputError(
                    f"{name} is not {encoding} text: it holds zero bytes. {_ADVICE} If it is no text, set --format."
                )
            decoder.decode(block)
            characters = np.frombuffer(block, np.uint8)  # numpy counts several times faster than bytes do.
            quotes += int(np.count_nonzero(characters == ord('"')))
            line_ends += int(np.count_nonzero(characters == ord("\n")))
    decoder.decode(b"", final=True)
    return Utf8File(file, quotes, line_ends)


def as_utf8(file: pa.NativeFile, name: str, encoding: str, stack: ExitStack) -> Utf8File:
    try:
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
            file = scratch_copy(_recoded(file, encoding), stack)
        return _checked(file, name, encoding)
    except LookupError:
        raise InputError(f"There is no text encoding {quoted(encoding)}. {_ADVICE}") from None
    except UnicodeError:
        raise InputError(f"{name} is not {encoding} text. {_ADVICE}") from None
