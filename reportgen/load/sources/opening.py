"""Opens the inputs that the settings name, for as long as they are read."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa

from reportgen.core.result import InputFile
from reportgen.errors import InputError
from reportgen.load.sources.files import open_file
from reportgen.load.sources.source import Source
from reportgen.settings import Settings


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except pa.ArrowMemoryError:
        raise
    except (pa.ArrowException, csv.Error, UnicodeError, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # Arrow reports a damaged file without a number.
            raise
        raise InputError(f"{name} cannot be read: {str(error).strip().rstrip('.')}.") from None


@contextmanager
def opened_file(path: str, role: str, settings: Settings) -> Iterator[Source]:
    with _reading(path), ExitStack() as stack:
        yield open_file(path, role, settings, stack)


@contextmanager
def opened(data: Any, settings: Settings) -> Iterator[Source]:
    """The main input: `data`, or else the file that the settings name."""
    if data is None:
        with opened_file(settings.input or "-", "input", settings) as source:
            yield source
        return
    from reportgen.load.sources.frames import open_data

    with _reading("The data"):
        source = open_data(data, settings)
        source.inputs = [InputFile("input", None, None)]
        yield source
