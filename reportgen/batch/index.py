"""The three files that tell of a whole batch: index.html, junit.xml and summary.json."""

import contextlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from reportgen.batch.changes import Row, changes
from reportgen.batch.jobs import INDEX_FILES, Batch
from reportgen.batch.state import STATE_FILE, Outcome, read_state
from reportgen.errors import FAILED, ReportgenError
from reportgen.render.index import pages
from reportgen.storage import outputs

SUMMARY_FORMAT = 1
UNFINISHED = "The batch is still running, or was stopped before it finished."


class _Summary(msgspec.Struct):
    format: int
    status: int
    reports: list[dict[str, Any]]
    finished: bool = True


def _row(outcome: Outcome, documents: int) -> dict[str, Any]:
    """The first `documents` of its files are those to link to."""
    return {
        "name": outcome.name,
        "status": outcome.status,
        "skipped": outcome.skipped,
        "error": outcome.error,
        "files": list(outcome.files),
        "documents": list(outcome.files)[:documents],
        "warnings": outcome.warnings,
    } | (outcome.digest or {})


def _write(folder: Path, templates: str | None, status: int, finished: bool, reports: list[dict[str, Any]]) -> None:
    html, junit = pages(reports, status, finished, templates)
    summary = {"format": SUMMARY_FORMAT, "status": status, "finished": finished, "reports": reports}
    contents = (html.encode(), junit.encode(), msgspec.json.format(msgspec.json.encode(summary)))
    outputs.write_all({folder / name: content for name, content in zip(INDEX_FILES, contents, strict=True)})


def write_index(batch: Batch, outcomes: list[Outcome], status: int, last_run: Mapping[str, Row]) -> None:
    documents = {job.name: len(job.settings.output) for job in batch.jobs if job.settings}
    reports = [_row(outcome, documents.get(outcome.name, 0)) for outcome in outcomes]
    reports = [row | {"changes": changes(row, last_run.get(row["name"])) if last_run else []} for row in reports]
    _write(batch.folder, batch.templates, status=status, finished=True, reports=reports)


def write_unfinished(folder: Path, names: Iterable[str], status: int = FAILED, reason: str = UNFINISHED) -> None:
    """Takes the place of the last run's index, which must not pass for this run's. Needs no template of the user's."""
    reports = [_row(Outcome(name, status, reason), 0) for name in names]
    try:
        _write(folder, None, status=status, finished=False, reports=reports)
    except (ReportgenError, UnicodeError):  # Even a full disk lets files be removed.
        for name in INDEX_FILES:
            with contextlib.suppress(OSError):
                (folder / name).unlink()


def _summary_in(folder: Path) -> _Summary | None:
    try:
        return msgspec.json.decode((folder / "summary.json").read_bytes(), type=_Summary)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def has_index(folder: Path) -> bool:
    return _summary_in(folder) is not None


def last_run(folder: Path) -> dict[str, Row]:
    """By name. After a run that did not finish, each report as it was last made."""
    summary = _summary_in(folder)
    rows = summary.reports if summary and summary.finished else []
    rows = rows or [_row(outcome, 0) for outcome in read_state(folder / STATE_FILE).reports.values()]
    return {row["name"]: row for row in rows if "name" in row and "error" in row and (row["error"] or "primary" in row)}
