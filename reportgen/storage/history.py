"""A folder that keeps one result for each release."""

import hashlib
import json
import logging
import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.result import FORMAT, Evaluation, Note
from reportgen.core.review.trend import Past, first_run, release_key
from reportgen.errors import InputError
from reportgen.storage.stored import read_result

UNREADABLE = "history_unreadable"


def _is_newer(content: bytes) -> bool:
    version = re.search(rb'"format":\s*(\d{1,9})\b', content)
    return version is not None and int(version[1]) > FORMAT


def _is_someone_elses(path: Path) -> bool:
    """Whether a file that is no result is sound JSON or JSON Lines, rather than what is left of a result."""
    try:
        content = path.read_bytes()
        json.loads(content)
    except json.JSONDecodeError as error:
        return error.msg == "Extra data" and error.doc.startswith("{")
    except (OSError, ValueError, RecursionError):
        return False
    return not (_has_our_name(path) and _is_newer(content))


def _has_our_name(path: Path) -> bool:
    return re.fullmatch(r".+-[0-9a-f]{8}\.json", path.name) is not None


class History(Struct, frozen=True):
    """One reading of the folder: its results, the checksums of their files, and the files that could not be read."""

    folder: Path
    results: list[Evaluation]
    checksums: dict[str, str | None]
    unreadable: list[str]

    @property
    def past(self) -> Past:
        names = [name.encode(errors="replace").decode() for name in self.unreadable]
        return Past(self.results, [Note(UNREADABLE, {"files": names})] if names else [])


def read_history(folder: Path) -> History:
    results: list[Evaluation] = []
    checksums: dict[str, str | None] = {}
    unreadable: list[str] = []
    for path in sorted(folder.glob("[!.]*")):
        suffix = path.suffix.lower()
        is_copy = suffix == ".pdf" and path.with_suffix(".json").name in checksums
        if suffix not in (".json", ".pdf") or is_copy or not path.is_file():
            continue
        try:
            stored = read_result(path)
        except InputError:
            unreadable.append(path.name)
            continue
        if stored:
            result, file = stored
            results += [] if result.models else [result]  # A comparison of several models is no release.
            checksums[path.name] = file.sha256
        elif not _is_someone_elses(path):
            unreadable.append(path.name)
    return History(folder, results, checksums, unreadable)


def _result_in(path: Path) -> Evaluation | None:
    try:
        found = read_result(path) if path.is_file() else None
    except InputError:
        return None
    return found[0] if found else None


def is_entry(path: Path) -> bool:
    """Whether this is the file in which a history keeps a release, rather than a result that a user put there."""
    result = _result_in(path) if _has_our_name(path) else None
    return result is not None and history_name(result) == path.name


def _may_replace(path: Path) -> bool:
    try:
        return not (path.is_file() and _is_newer(path.read_bytes()))
    except PermissionError:
        return False


def _truths_by_period(result: Evaluation) -> int:
    return sum(period.judged for period in result.periods.values())


def entry(folder: Path, result: Evaluation) -> dict[Path, Evaluation]:
    """What to keep of this release, and where. Nothing, if its file is from a later reportgen or has more truths."""
    path = folder / history_name(result)
    earlier = _result_in(path)
    if earlier is None and not _may_replace(path):
        return {}
    result = replace(result, periods={key: own for key, own in result.periods.items() if not own.from_history})
    if earlier and _truths_by_period(earlier) > _truths_by_period(result):
        logging.getLogger("reportgen").warning(
            "The history keeps %s, which has more true labels for these periods. To replace it, delete it.", path.name
        )
        return {}
    notes = [note for note in result.reading.notes if note.id != UNREADABLE]  # It is about the trend, which goes too.
    return {path: first_run(replace(result, reading=replace(result.reading, notes=notes)), earlier)}


def _extent(result: Evaluation) -> list[str]:
    """What sets a run apart from others of its release. One without a truth must not replace the release's test."""
    own = [key for key, period in result.periods.items() if not period.from_history]
    if own:
        return list(dict.fromkeys([own[0], own[-1]]))
    return [] if result.has_truth else ["without truth"]


def history_name(result: Evaluation) -> str:
    """A rerun of a release, or of its periods, replaces its own file, and never another release's."""
    parts = (result.about.model or "", result.positive or "", " ".join([release_key(result), *_extent(result)]))
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", f"{parts[0]} {parts[2]}").strip("-.")[:80]
    return f"{readable or 'release'}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:8]}.json"
