"""Writing files so that each appears whole or not at all."""

import contextlib
import errno
import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reportgen.errors import InputError, ReportgenError
from reportgen.storage.system import folder_lock, patiently, refuse_held_open

FORMATS = {".pdf": "pdf", ".html": "html", ".htm": "html", ".docx": "docx", ".json": "json", ".md": "md"}
_PARTIAL = ".reportgen-partial-"


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name in .pdf, .html, .docx, .json or .md.")
    return FORMATS[path.suffix.lower()]


def refuse_unwritable(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        refuse_held_open(path)
        folder = next((parent for parent in path.absolute().parents if parent.exists()), Path(path.anchor))
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            raise InputError(
                f"Cannot write {path}: {folder} is {'not writable' if folder.is_dir() else 'not a folder'}."
            )


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with folder_lock(folder) as is_held:
        for leftover in folder.glob(f"{_PARTIAL}*") if is_held else ():
            with contextlib.suppress(OSError):
                leftover.unlink()
        yield


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_the_machine = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
        kind = ReportgenError if is_the_machine else InputError
        raise kind(f"Cannot write {path}: {error.strerror}.") from None


def _write_beside(path: Path, content: bytes, cleanup: contextlib.ExitStack) -> Path:
    """Returns the hidden file that holds `content` in full, with the permissions of any that it will replace."""
    partial = path.with_name(f"{_PARTIAL}{os.urandom(8).hex()}")
    with _writing(path), partial.open("xb") as file:
        cleanup.callback(partial.unlink, missing_ok=True)
        if path.exists():
            partial.chmod(path.stat().st_mode & 0o777)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return partial


def write_all(files: Mapping[Path, bytes], leftovers: Iterable[Path] = ()) -> None:
    """No file is replaced, and none of `leftovers` removed, until all are on the disk in full.

    `leftovers` is not gone through before the folders are locked, so a generator sees what the last writer left.
    """
    contents = {path.resolve(): content for path, content in files.items()}
    with contextlib.ExitStack() as cleanup:
        for folder in sorted({path.parent for path in contents}):  # In one order, so that two writers cannot deadlock.
            with _writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
                cleanup.enter_context(_locked(folder))
        partials = {path: _write_beside(path, content, cleanup) for path, content in contents.items()}
        for path in partials:
            refuse_held_open(path)
        for path in leftovers:
            with _writing(path):
                path.unlink(missing_ok=True)
        for path, partial in partials.items():
            with _writing(path):
                patiently(functools.partial(partial.replace, path))
