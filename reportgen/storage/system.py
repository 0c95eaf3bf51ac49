"""What Windows does otherwise with files: locks, files that are open elsewhere, and drives."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from reportgen.errors import InputError

WAITS = (0.05, 0.2, 0.75)
"""A virus scanner, or another report that reads the history, lets go of a file within so many seconds."""

if sys.platform == "win32":

    @contextlib.contextmanager
    def folder_lock(folder: Path) -> Iterator[bool]:
        import filelock

        with filelock.FileLock(folder / ".reportgen-writing.lock"):
            yield True

else:
    import fcntl

    @contextlib.contextmanager
    def folder_lock(folder: Path) -> Iterator[bool]:
        """Yields whether it is held. It is on the folder itself, so it leaves no file and dies with its process."""
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            is_held = False
            with contextlib.suppress(OSError):  # Some network file systems cannot lock. Renames stay atomic there.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                is_held = True
            yield is_held
            with contextlib.suppress(OSError):
                os.fsync(descriptor)
        finally:
            os.close(descriptor)


def patiently(step: Callable[[], object]) -> None:
    for seconds in WAITS if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            step()
            return
        time.sleep(seconds)
    step()


def refuse_held_open(path: Path) -> None:
    """Windows replaces no file that a viewer has open. A rename to its own name shows that, and changes nothing."""
    if sys.platform == "win32" and path.exists():
        try:
            patiently(lambda: path.rename(path))
        except PermissionError:
            raise InputError(f"Cannot write {path}: another program has it open. Close it there.") from None


def relative(path: str | Path, folder: str | Path) -> str:
    """With forward slashes, as links and settings files have them. From another drive, it is the whole path."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return Path(path).absolute().as_posix()
