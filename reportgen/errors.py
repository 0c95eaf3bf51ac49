"""The errors that reach users as one message, and the exit statuses."""

import difflib
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

WRITTEN, FAILED, BAD_INPUT, GATE_NOT_MET = 0, 1, 2, 3
JOINING_WORDS = {"and", "or", "with", "if", "to", "for"}
"""After a flag, these are the sentence going on, and not its value."""


class ReportgenError(Exception):
    """Something other than the input went wrong, and the message says what to do."""

    status = FAILED

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.with_flags = message
        """As the command line words it. The Python functions reword the error itself, to name keywords."""


class NoPangoError(ReportgenError):
    """No PDF can be made on this machine."""


class InputError(ReportgenError):
    """The input or the settings cannot be used as they are."""

    status = BAD_INPUT


class ColumnError(InputError):
    """It is not clear which column is what. The reader adds the list of columns to the message."""


class NothingToJudgeError(ColumnError):
    """No row has both a truth and an answer."""


def quoted(text: object) -> str:
    """Users' text, short and free of control characters, for a message."""
    whole = str(text)
    return repr(whole if len(whole) <= 60 else whole[:57] + "...")


def listed(texts: Iterable[object], most: int = 12) -> str:
    every = list(texts)
    shown = ", ".join(map(quoted, every[:most]))
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def flag(name: str, value: str) -> str:
    """A flag with users' text as its value, ready to paste into a shell. A whole hint follows the word "add"."""
    word = shlex.quote(value) if value.isprintable() else repr(value)
    if word.endswith((".", ",", ":")) or word in JOINING_WORDS:
        word = f"'{word}'"  # Or it would pass for part of the sentence.
    return f"--{name}={word}" if value.startswith("-") else f"--{name} {word}"


def did_you_mean(text: str, choices: Iterable[str]) -> str:
    """A sentence with a leading space, or nothing when no choice is close."""
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(text.casefold(), folded, n=1)
    return f" Did you mean {quoted(folded[close[0]])}?" if close else ""


@contextmanager
def naming_the_model(name: str) -> Iterator[None]:
    """Around the work on one of several."""
    try:
        yield
    except InputError as error:
        raise InputError(f"For the model {quoted(name)}: {error}") from None


def explained(error: Exception) -> tuple[int, str]:
    """The exit status and the one message for any error."""
    if isinstance(error, ReportgenError):
        return error.status, str(error)
    if isinstance(error, MemoryError):
        return FAILED, "There is not enough memory for this input."
    if isinstance(error, OSError):
        return FAILED, f"{error}."
    return FAILED, f"This is a fault in reportgen: {type(error).__name__}: {error}. Set REPORTGEN_DEBUG=1 to see where."
