"""One report of a batch, as a worker makes it."""

import contextlib
import hashlib
import logging
from collections.abc import Iterator
from pathlib import Path

from reportgen import pipeline, saving
from reportgen.batch.fingerprints import fingerprint, template_checksums, template_stamps
from reportgen.batch.jobs import Job
from reportgen.batch.state import Outcome
from reportgen.errors import explained, listed
from reportgen.render.templating.environment import environment
from reportgen.report import Report
from reportgen.storage.history import History
from reportgen.storage.protection import Protected
from reportgen.storage.system import relative


@contextlib.contextmanager
def _logged() -> Iterator[list[str]]:
    messages: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        messages.append(record.getMessage())
        return False

    logging.getLogger("reportgen").addFilter(keep)
    try:
        yield messages
    finally:
        logging.getLogger("reportgen").removeFilter(keep)


def _history_warnings(history: History | None) -> list[str]:
    if not history or not history.unreadable:
        return []
    return [f"The trend may lack a release, as {listed(history.unreadable)} in the history cannot be read."]


def _forget_loaded(templates: str | None) -> None:
    """A worker makes many reports, and Jinja would keep a template that has since been overridden or swapped."""
    if templates and (loaded := environment(templates).cache):
        loaded.clear()


def _made(job: Job, folder: Path, protected: Protected) -> Outcome:
    settings = job.checked()
    saving.refuse_bad_outputs(settings, protected)
    stamps, templates = template_stamps(settings.templates), template_checksums(settings.templates)
    _forget_loaded(settings.templates)
    with _logged() as warnings:
        assessment = pipeline.assess_models(settings) if settings.inputs else pipeline.assess(settings)
        report = Report(assessment, settings, protected=protected)
        digest = report.documents.digest()
        files = report.write([Path(path) for path in settings.output])
    is_known = template_stamps(settings.templates) == stamps
    return Outcome(
        job.name,
        report.status,
        fingerprint=fingerprint(settings, assessment.checksums, templates, assessment.history, files)
        if is_known
        else "",
        files={relative(path, folder): hashlib.sha256(content).hexdigest() for path, content in files.items()},
        digest=digest,
        warnings=warnings + _history_warnings(assessment.history),
    )


def make_report(job: Job, shared: tuple[Path, Protected]) -> Outcome:
    try:
        return _made(job, *shared)
    except Exception as error:
        return Outcome(job.name, *explained(error))
