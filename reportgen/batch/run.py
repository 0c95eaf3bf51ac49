"""A run of a batch: skip what is unchanged, make the rest in workers, and write the index."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock
from msgspec.structs import replace

from reportgen.batch import index
from reportgen.batch.fingerprints import Survey
from reportgen.batch.jobs import Batch, Job, batch_of, output_folder
from reportgen.batch.report import make_report
from reportgen.batch.state import STATE_FILE, Outcome, read_state, remember_matches, save_state, vanished
from reportgen.configuration import read_toml
from reportgen.errors import BAD_INPUT, FAILED, GATE_NOT_MET, WRITTEN, ReportgenError, explained
from reportgen.storage import outputs
from reportgen.workers import in_workers

WORST_FIRST = (FAILED, BAD_INPUT, GATE_NOT_MET, WRITTEN)


def _alone(folder: Path, patience: float) -> contextlib.AbstractContextManager[object]:
    """Waits until no other batch writes to the folder, and keeps others out until the block ends."""
    path = folder / ".reportgen.lock"
    outputs.refuse_unwritable([path])
    try:
        return filelock.FileLock(path).acquire(timeout=max(patience, 0))
    except filelock.Timeout:
        raise ReportgenError(f"Another batch is still writing to {folder} after {patience:g} seconds.") from None


def load_batch(path: Path, patience: float) -> Batch:
    """A batch that cannot even start says so in its index, if an earlier run left one."""
    document = read_toml(path)
    folder = output_folder(path, document)
    try:
        return batch_of(path, document)
    except Exception as error:
        if index.has_index(folder):
            with contextlib.suppress(ReportgenError, OSError), _alone(folder, patience):
                index.write_unfinished(folder, [path.name], *explained(error))
        raise


def _without_work(job: Job, before: Outcome | None, survey: Survey) -> Outcome | None:
    """The outcome of a job that needs no worker, because nothing has changed or because it cannot be done."""
    try:
        settings = job.checked()
        return replace(before, skipped=True) if before and survey.is_current(before, settings) else None
    except (ReportgenError, OSError) as error:
        return Outcome(job.name, *explained(error))


def _outcomes(batch: Batch, workers: int, force: bool) -> Iterator[Outcome]:
    """Each as soon as it is known."""
    state_path, survey = batch.folder / STATE_FILE, Survey(batch.folder)
    state, due = read_state(state_path), []
    remember_matches(state, batch)
    save_state(state, state_path)
    for job in batch.jobs:
        if outcome := _without_work(job, None if force else state.reports.get(job.name), survey):
            yield outcome
        else:
            due.append(job)
    for job, made in in_workers(make_report, due, (batch.folder, batch.protected), workers):
        outcome = made if isinstance(made, Outcome) else Outcome(job.name, *explained(made))
        if not outcome.error:
            state.reports[job.name] = outcome
            save_state(state, state_path)
        yield outcome
    yield from vanished(state, batch)


def run_batch(batch: Batch, workers: int, force: bool, patience: float, tell: Callable[[Outcome], None]) -> int:
    names = [job.name for job in batch.jobs]
    with _alone(batch.folder, patience):
        last_run = index.last_run(batch.folder)
        index.write_unfinished(batch.folder, names)  # A kill leaves no chance to say so afterwards.
        try:
            done = {}
            for outcome in _outcomes(batch, workers, force):
                done[outcome.name] = outcome
                tell(outcome)
            outcomes = [done.pop(name) for name in names] + list(done.values())
            status = min((outcome.status for outcome in outcomes), key=WORST_FIRST.index)
            index.write_index(batch, outcomes, status, last_run)
        except Exception as error:
            index.write_unfinished(batch.folder, names, *explained(error))
            raise
    return status
