"""Many reports for a scheduler: skip what is unchanged, run the rest in workers, and write an index."""

import contextlib
import fcntl
import hashlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from reportgen import history, outputs, pipeline
from reportgen.errors import BAD_INPUT, FAILED, GATE_NOT_MET, WRITTEN, ReportgenError, explained
from reportgen.jobs import INDEX_FILES, Batch, Job
from reportgen.render.environment import CONTROL, TEMPLATES, blaming, environment
from reportgen.settings import Settings
from reportgen.version import __version__
from reportgen.workers import in_workers

STATE_FORMAT = 1
WORST_FIRST = (FAILED, BAD_INPUT, GATE_NOT_MET, WRITTEN)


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


class _State(msgspec.Struct):
    format: int
    reports: dict[str, Outcome]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fingerprint(settings: Settings, own_files: set[Path], checksum: Callable[[Path], str]) -> str:
    """Contents, not dates: an export that is rewritten unchanged needs no new report."""
    sources = [*pipeline.input_paths(settings), TEMPLATES, *([Path(settings.templates)] if settings.templates else [])]
    files = [file for source in sources for file in pipeline.files_in(source)]
    if settings.history:
        files += [file for file in history.history_files(Path(settings.history)) if file.resolve() not in own_files]
    parts = [__version__, settings, [(file.name, checksum(file)) for file in files]]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def make_report(job: Job, folder: Path) -> Outcome:
    """Runs in a worker."""
    import logging

    warnings: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        warnings.append(record.getMessage())
        return False

    assert job.settings
    logging.getLogger("reportgen").addFilter(keep)
    try:
        report = pipeline.Report(pipeline.assess(job.settings), job.settings)
        digest = report.documents.digest()
        files = {os.path.relpath(path, folder): _checksum(path) for path in report.save()}
        return Outcome(job.name, report.status, files=files, digest=digest, warnings=warnings)
    except Exception as error:
        return Outcome(job.name, *explained(error))
    finally:
        logging.getLogger("reportgen").removeFilter(keep)


@contextlib.contextmanager
def _alone(folder: Path, patience: float) -> Iterator[None]:
    outputs.refuse_unwritable([folder / ".reportgen.lock"], [])
    folder.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + patience
    with (folder / ".reportgen.lock").open("a") as lock:
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() >= deadline:
                raise ReportgenError(f"Another batch is still writing to {folder} after {patience:g} seconds.")
            time.sleep(0.1)
        yield


def _read_state(path: Path) -> dict[str, Outcome]:
    """Without a usable state every report is made again, which loses nothing."""
    try:
        state = msgspec.json.decode(path.read_bytes(), type=_State)
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
    return state.reports if state.format == STATE_FORMAT else {}


def _write_index(batch: Batch, outcomes: list[Outcome], status: int) -> None:
    reports = [
        {"name": one.name, "status": one.status, "skipped": one.skipped, "error": one.error, "files": list(one.files)}
        | {"documents": list(one.files)[: len(job.settings.output) if job.settings else 0]}
        | (one.digest or {})
        for one, job in zip(outcomes, batch.jobs, strict=True)
    ]
    index, junit, summary = (batch.folder / name for name in INDEX_FILES)
    with blaming(batch.templates):
        pages = {
            path: environment(batch.templates).get_template(f"batch/{path.name}").render(reports=reports, status=status)
            for path in (index, junit)
        }
    files = {path: CONTROL.sub("", text).encode() for path, text in pages.items()}
    outputs.write_all(
        files | {summary: msgspec.json.format(msgspec.json.encode({"format": 1, "status": status, "reports": reports}))}
    )


def run_batch(batch: Batch, workers: int, force: bool, patience: float, tell: Callable[[Outcome], None]) -> int:
    folder, state_path = batch.folder, batch.folder / ".reportgen-state.json"
    checksums: dict[Path, str] = {}

    def checksum(path: Path) -> str:
        return checksums.get(path) or checksums.setdefault(path, _checksum(path))

    with _alone(folder, patience):
        state, done, due, fingerprints = _read_state(state_path), {}, [], {}
        for job in batch.jobs:
            before = state.get(job.name)
            own = {(folder / name).resolve(): sha for name, sha in (before.files if before else {}).items()}
            try:
                settings = job.checked()
                pipeline.refuse_stale(settings)
                fingerprints[job.name] = _fingerprint(settings, set(own), checksum)
                is_current = before and before.fingerprint == fingerprints[job.name] and not force
                if not (
                    before and is_current and all(path.is_file() and checksum(path) == sha for path, sha in own.items())
                ):
                    due.append(job)
                    continue
                done[job.name] = replace(before, skipped=True)
            except (ReportgenError, OSError) as error:
                done[job.name] = Outcome(job.name, *explained(error))
            tell(done[job.name])
        for job, made in in_workers(make_report, due, folder, workers):
            outcome = made if isinstance(made, Outcome) else Outcome(job.name, *explained(made))
            done[job.name] = outcome
            if not outcome.error:
                state[job.name] = replace(outcome, fingerprint=fingerprints[job.name])
                with contextlib.suppress(ReportgenError):  # A state that was not saved costs a rerun, and no more.
                    outputs.write_all({state_path: msgspec.json.encode(_State(STATE_FORMAT, state))})
            tell(outcome)
        outcomes = [done[job.name] for job in batch.jobs]
        status = min((outcome.status for outcome in outcomes), key=WORST_FIRST.index)
        _write_index(batch, outcomes, status)
        return status
