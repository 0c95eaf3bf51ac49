"""What a batch remembers between runs: each report's outcome, and the inputs that its patterns matched."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from reportgen.batch.jobs import Batch
from reportgen.errors import BAD_INPUT, ReportgenError
from reportgen.storage import outputs
from reportgen.storage.system import relative

STATE_FILE = ".reportgen-state.json"
STATE_FORMAT = 1


class Outcome(msgspec.Struct, frozen=True):
    """`files` maps each file written, from the output folder, to its checksum."""

    name: str
    status: int
    error: str | None = None
    skipped: bool = False
    fingerprint: str = ""
    files: dict[str, str] = {}
    digest: dict[str, Any] | None = None
    warnings: list[str] = []


class Match(msgspec.Struct, frozen=True):
    """An input that a pattern matched. Paths are from the output folder, so that the whole tree can be moved."""

    pattern: str
    input: str
    documents: list[str]


class State(msgspec.Struct):
    format: int = STATE_FORMAT
    reports: dict[str, Outcome] = {}
    matches: dict[str, Match] = {}


def read_state(path: Path) -> State:
    """Without a usable state every report is made again."""
    try:
        state = msgspec.json.decode(path.read_bytes(), type=State)
    except (OSError, ValueError, msgspec.DecodeError):
        return State()
    return state if state.format == STATE_FORMAT else State()


def save_state(state: State, path: Path) -> None:
    with contextlib.suppress(ReportgenError):  # No reason to hold back the reports. The next run makes them again.
        outputs.write_all({path: msgspec.json.encode(state)})


def _from_folder(path: str | Path, batch: Batch) -> str:
    return relative(path, batch.folder)


def remember_matches(state: State, batch: Batch) -> None:
    for job in batch.jobs:
        if job.settings and job.settings.input and job.pattern:
            documents = [_from_folder(path, batch) for path in job.settings.output]
            state.matches[job.name] = Match(
                _from_folder(job.pattern, batch), _from_folder(job.settings.input, batch), documents
            )
        elif job.settings:
            state.matches.pop(job.name, None)


def _unmatched(state: State, batch: Batch) -> dict[str, Match]:
    """A pattern that has left the batch file was removed on purpose, and its reports are not asked after."""
    patterns = {_from_folder(job.pattern, batch) for job in batch.jobs if job.pattern}
    names = {job.name for job in batch.jobs}
    inputs = {_from_folder(settings.input, batch) for settings in batch.reports if settings.input}
    return {
        name: match
        for name, match in state.matches.items()
        if match.pattern in patterns and name not in names and match.input not in inputs
    }


def vanished(state: State, batch: Batch) -> Iterator[Outcome]:
    """An error for each report that is still there, though the input that a pattern once matched for it is not."""
    written = {_from_folder(path, batch) for settings in batch.reports for path in settings.output}
    for name, match in _unmatched(state, batch).items():
        left = [file for file in match.documents if file not in written and (batch.folder / file).exists()]
        if left:
            message = (
                f"{os.path.normpath(batch.folder / match.input)} has vanished, so its report is out of date. "
                f"Bring the input back, or delete or move {', '.join(left)} in {batch.folder}."
            )
            yield Outcome(name, BAD_INPUT, message, files=dict.fromkeys(left, ""))
