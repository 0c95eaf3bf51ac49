"""Which files of a folder are the parts of its table, and which folders cannot be read by listing them."""

import os
from pathlib import Path

from reportgen.errors import InputError

BESIDE_PARTS = {".crc", ".json", ".md", ".txt", ".yaml", ".yml", ".html", ".pdf", ".log"}
"""Every other file in a folder is a part, whatever its name."""
TABLE_LOGS = {"_delta_log": "a Delta", "metadata/*.metadata.json": "an Iceberg", ".hoodie": "a Hudi"}
UNFINISHED = ("_temporary", ".spark-staging-*")


def _is_hidden(name: str) -> bool:
    """As for Spark, _key=value is a partition."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def is_part_name(relative: Path) -> bool:
    return not any(map(_is_hidden, relative.parts)) and relative.suffix.lower() not in BESIDE_PARTS


def _listings(folder: Path) -> dict[Path, list[str]]:
    """The files of each folder. Links are followed last, so a folder with two names is listed once, by its own."""
    listings = {}
    seen = set(folder.resolve().parents)
    roots = [folder]
    while roots:
        for parent, folders, files in os.walk(roots.pop(0), onerror=_refuse_unlisted):
            path = Path(parent)
            if path.resolve() in seen:
                folders.clear()
                continue
            seen.add(path.resolve())
            listings[path] = files
            folders[:] = sorted(name for name in folders if not _is_hidden(name))
            roots += [path / name for name in folders if (path / name).is_symlink()]
    return listings


def _refuse_unlisted(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")


def parts_in(folder: Path) -> list[Path]:
    """A broken link is among them, so that its rows are missed."""
    paths = (parent / name for parent, names in _listings(folder).items() for name in names)
    return sorted(
        path for path in paths if is_part_name(path.relative_to(folder)) and (path.is_file() or not path.exists())
    )


def _tables_above(folder: Path) -> list[Path]:
    """A partition, or Iceberg's data folder, belongs to the table above it."""
    above = []
    path = folder.resolve()
    while "=" in path.name or path.name == "data":
        path = path.parent
        above.append(path)
    return above


def _is_unfinished(folder: Path) -> bool:
    leftovers = [path for pattern in UNFINISHED for path in folder.glob(pattern)]
    holds_rows = any(path.is_file() for leftover in leftovers for path in leftover.rglob("*"))
    return holds_rows or (bool(leftovers) and not (folder / "_SUCCESS").exists())


def refuse_unless_plain(folder: Path) -> None:
    """In a plain folder, the files that are there hold the rows of the table: all of them, and no others."""
    inside = list(_listings(folder))
    for path in [*inside, *_tables_above(folder)]:
        for pattern, kind in TABLE_LOGS.items():
            if any(path.glob(pattern)):
                raise InputError(
                    f"{path} is {kind} table, whose files also hold deleted and replaced rows. Export its current "
                    "rows as Parquet or CSV, or load it in Python and pass the frame to reportgen.evaluate."
                )
    for path in filter(_is_unfinished, inside):
        raise InputError(
            f"{path} is still being written, or its job failed: it holds a _temporary or staging folder. "
            "Try again when it is complete."
        )
