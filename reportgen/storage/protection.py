"""What a run reads, and so must neither overwrite nor remove."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from reportgen.errors import InputError
from reportgen.load.sources.folders import is_part_name, parts_in
from reportgen.settings import Settings
from reportgen.storage import history

Item = TypeVar("Item")


def numbered_inputs(items: Sequence[Item]) -> dict[str, Item]:
    return {f"input {number}": item for number, item in enumerate(items, 1)}


def input_paths(settings: Settings) -> dict[str, str]:
    """By role."""
    paths = {
        **numbered_inputs(settings.inputs or [settings.input]),
        "truth": settings.truth_file,
        "baseline": settings.baseline,
        "names": settings.names,
        "logo": settings.logo,
        "reference_doc": settings.reference_doc,
    }
    return {role: path for role, path in paths.items() if path and isinstance(path, str)}


def _real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path))  # Unlike Path.resolve, this bears a loop of links.


def _overrides(folder: Path) -> list[Path]:
    """Where a file in the user's folder takes the place of a template of ours, whether there is one yet or not."""
    from reportgen.render.templating.overrides import overridable

    return [folder / name for name in overridable()]


def _drawn_in(templates: str) -> set[Path]:
    """The user's templates under names of their own, which those that override ours include or import."""
    import jinja2.meta

    from reportgen.render.templating.environment import environment

    folder, sandbox = Path(templates), environment(templates)
    # A name that is worked out while rendering is known only from what has been loaded.
    loaded = [Path(template.filename) for template in (sandbox.cache or {}).values() if template.filename]
    waiting, found = _overrides(folder) + loaded, set()
    while waiting:
        path = _real(waiting.pop())
        if path not in found and path.is_file():
            found.add(path)
            with contextlib.suppress(OSError, ValueError, jinja2.TemplateError):  # Rendering names a faulty template.
                names = jinja2.meta.find_referenced_templates(sandbox.parse(path.read_text(encoding="utf-8")))
                waiting += [folder / name for name in names if name]
    return found


def _linked_parts(folders: Iterable[Path]) -> list[Path]:
    """Parts that really lie outside their folder."""
    return [part for folder in folders for part in parts_in(folder) if not _real(part).is_relative_to(_real(folder))]


def _by_name(kinds: dict[str, list[Path]]) -> dict[str, list[tuple[str, str]]]:
    files: dict[str, list[tuple[str, str]]] = {}
    for kind, paths in kinds.items():
        for path in map(_real, paths):
            files.setdefault(path.name.casefold(), []).append((str(path), kind))
    return files


class Protected(Struct, frozen=True):
    """Paths are compared with their links followed."""

    files: dict[str, list[tuple[str, str]]]
    """Each path with what it is, under its name in lower case, as some file systems do not tell cases apart."""
    part_folders: set[Path]
    histories: set[Path]
    templates: set[str]

    @staticmethod
    def of(reports: Sequence[Settings], configs: Iterable[str | os.PathLike[str] | None] = ()) -> "Protected":
        inputs = {Path(path) for settings in reports for path in input_paths(settings).values() if path != "-"}
        folders = {path for path in inputs if path.is_dir()}
        templates = {settings.templates for settings in reports if settings.templates}
        kinds = {
            "an input": [*inputs, *_linked_parts(folders)],
            "a file of settings": [Path(path) for path in configs if path],
            "the place of a template": [path for folder in templates for path in _overrides(Path(folder))],
        }
        histories = {_real(settings.history) for settings in reports if settings.history}
        return Protected(_by_name(kinds), set(map(_real, folders)), histories, templates)

    def _kind(self, path: Path) -> str | None:
        for read, kind in self.files.get(path.name.casefold(), []):
            if str(path) == read or (path.exists() and Path(read).exists() and path.samefile(read)):
                return kind
        for folder in self.part_folders.intersection(path.parents):
            if is_part_name(path.relative_to(folder)):
                return f"the place of a part of the input {folder.name}"
        for templates in self.templates:
            if path.is_relative_to(_real(templates)) and path.is_file() and path in _drawn_in(templates):
                return "a template"
        return None

    def holds(self, path: Path) -> bool:
        return self._kind(_real(path)) is not None

    def refuse(self, paths: Iterable[Path], are_entries: bool = False) -> None:
        """`are_entries` says that these are a history's own files, which a rerun of their release replaces."""
        for path in paths:
            real = _real(path)
            kind = self._kind(real)
            if not are_entries and real.parent in self.histories and history.is_entry(real):
                kind = "a release in the history"
            if kind:
                raise InputError(f"{path} is {kind}, and cannot be written too. Choose another place for the output.")
