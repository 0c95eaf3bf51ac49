"""Standard output and error only tell of the work, so trouble with them neither stops it nor changes its status."""

import contextlib
import io
import os
import sys
from typing import Any, TextIO


class _Forgiving:
    """Stands in for a stream that may be full or have lost its reader. Libraries write and flush through it too."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def write(self, text: str) -> int:
        with contextlib.suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _fill_closed_descriptors() -> None:
    """Otherwise the next file opened would take a standard stream's number, and receive whatever is printed."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def make_forgiving() -> None:
    _fill_closed_descriptors()
    sys.stdout, sys.stderr = _Forgiving(sys.stdout), _Forgiving(sys.stderr)
