"""A fingerprint stands for all that a report is made from: contents, not dates, so an unchanged export needs no rerun.

A worker takes it from the bytes that it read. The next run takes it from the files as they are then, and compares.
"""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import msgspec

from reportgen.batch.state import Outcome
from reportgen.load.sources.handles import hold, refuse_stale, stamp
from reportgen.render.templating.environment import TEMPLATES
from reportgen.settings import Settings
from reportgen.storage.history import History, read_history
from reportgen.storage.protection import input_paths
from reportgen.version import __version__


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _template_files(overrides: str | None) -> list[tuple[str, Path]]:
    folders = [TEMPLATES, Path(overrides)] if overrides else [TEMPLATES]
    files = ((folder, path) for folder in folders for path in sorted(folder.rglob("*")) if path.is_file())
    return [(str(path.relative_to(folder)), path) for folder, path in files]


def template_checksums(overrides: str | None) -> list[tuple[str, str]]:
    return [(name, _checksum(path)) for name, path in _template_files(overrides)]


def template_stamps(overrides: str | None) -> list[tuple[int, ...]]:
    """Jinja opens templates itself. Equal stamps before and after show that it read what was checksummed."""
    paths = [Path(overrides), *sorted(Path(overrides).rglob("*"))] if overrides else []
    return [stamp(path.stat()) for path in paths if path.exists()]


def fingerprint(
    settings: Settings,
    inputs: Mapping[str, str | None],
    templates: list[tuple[str, str]],
    past: History | None,
    written: Collection[Path],
) -> str:
    """`written` is the report's own files, which are no news to it where they lie in its history."""
    parts: list[object] = [__version__, settings, sorted(inputs.items()), templates]
    if past:
        own = {path.name for path in written if path.parent.resolve() == past.folder.resolve()}
        parts += [[item for item in past.checksums.items() if item[0] not in own], past.unreadable]
    return hashlib.sha256(ascii(msgspec.to_builtins(parts)).encode()).hexdigest()


def _checksum_and_date(path: str) -> tuple[str, float | None]:
    with ExitStack() as stack:
        held = hold(path, stack)
    return held.sha256, held.modified


class Survey:
    """The files as they are at the start of a batch. Those that several reports share are read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._input = cache(_checksum_and_date)
        self._templates = cache(template_checksums)
        self._history = cache(read_history)

    def is_current(self, before: Outcome, settings: Settings) -> bool:
        """Raises InputError for an input that is missing or too old."""
        inputs = {}
        for role, path in input_paths(settings).items():
            inputs[role], modified = self._input(path)
            if role.startswith(("input", "truth")):
                refuse_stale(path, modified, settings.max_age)
        written = {self._folder / name: checksum for name, checksum in before.files.items()}
        past = self._history(Path(settings.history)) if settings.history else None
        if before.fingerprint != fingerprint(settings, inputs, self._templates(settings.templates), past, written):
            return False
        return all(path.is_file() and _checksum(path) == checksum for path, checksum in written.items())
