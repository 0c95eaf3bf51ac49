"""Which files of a user's --templates folder take effect. One that looks like a template and does not is refused."""

import contextlib
import difflib
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import get_args

import jinja2.meta

from reportgen.errors import InputError
from reportgen.render.templating.environment import TEMPLATES, environment
from reportgen.settings import Section

SECTION_BODIES = {name: f"sections/{name}.html" for name in ("summary", "continued", *get_args(Section))}
"""We have no such files. A user's takes the place of that section's blocks."""
PAGE_SUFFIXES = (".html", ".css")
OTHER_SUFFIXES = (".md", ".txt", ".xml", ".json", ".toml")
_OUR_MARK = '<meta name="generator" content="reportgen">'
_JINJA_TAG = re.compile(r"\{%.*%\}|\{\{ .* \}\}")


def overridable() -> list[str]:
    """Every relative path at which a user's file takes effect by itself."""
    return [*_files_in(TEMPLATES), *SECTION_BODIES.values()]


def replaced_sections(folder: str | None) -> dict[str, str]:
    return {name: path for name, path in SECTION_BODIES.items() if folder and Path(folder, path).is_file()}


def refuse_unused(folder: str) -> None:
    known = overridable()
    files = [name for name in _files_in(Path(folder)) if name.endswith(PAGE_SUFFIXES + OTHER_SUFFIXES)]
    used, has_computed_names = _with_included(folder, _overriding(files, known))
    for name in files:
        if name in used or not _looks_like_a_template(Path(folder, name)):
            continue
        # A name that is worked out while rendering could be any file, so then only a near miss is refused.
        nearest = _nearest(name, known, least_likeness=0.8 if has_computed_names else 0.0)
        if nearest:
            raise InputError(
                f"--templates: {Path(folder, name)} overrides no template, and none of yours includes it. "
                f"The nearest name is {nearest}. Rename the file, or move it out of {folder}."
            )


def _files_in(folder: Path) -> Iterator[str]:
    """Hidden files and folders hold no templates, and can be large."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if not name.startswith("."):
                yield Path(parent, name).relative_to(folder).as_posix()


def _overriding(files: list[str], known: list[str]) -> list[str]:
    """A metric that a program has registered has no file among ours."""
    from reportgen.core.metrics.catalogue import every_metric  # It needs numpy, which a batch's index does not.

    of_metrics = {f"metrics/{metric.template}.html" for metric in every_metric().values()}
    return [name for name in files if name in known or name in of_metrics]


def _with_included(folder: str, names: list[str]) -> tuple[set[str], bool]:
    """These templates and all that they include or import, and whether any works out a name while rendering."""
    reached: set[str] = set()
    waiting: list[str | None] = [*names]
    has_computed_names = False
    while waiting:
        name = waiting.pop()
        if name is None:
            has_computed_names = True
        elif (path := PurePosixPath(name).as_posix()) not in reached:
            reached.add(path)
            waiting += _names_in(folder, path)
    return reached, has_computed_names


def _names_in(folder: str, name: str) -> list[str | None]:
    sandbox = environment(folder)
    assert sandbox.loader
    with contextlib.suppress(jinja2.TemplateNotFound):  # Rendering reports it, unless the template allows for it.
        source, filename, _ = sandbox.loader.get_source(sandbox, name)
        return list(jinja2.meta.find_referenced_templates(sandbox.parse(source, name, filename)))
    return []


def _looks_like_a_template(path: Path) -> bool:
    """Reports, settings and data may lie in the same folder."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(20_000)
    if path.suffix not in PAGE_SUFFIXES:
        return bool(_JINJA_TAG.search(start))
    if start.lower().startswith("<!doctype"):
        return _OUR_MARK not in start and bool(_JINJA_TAG.search(start))
    return True


def _nearest(name: str, known: list[str], least_likeness: float) -> str | None:
    """A file that has moved to another folder keeps its name."""
    namesakes = [path for path in known if PurePosixPath(path).name == PurePosixPath(name).name]
    if namesakes:
        return difflib.get_close_matches(name, namesakes, n=1, cutoff=0)[0]
    return next(iter(difflib.get_close_matches(name, known, n=1, cutoff=least_likeness)), None)
