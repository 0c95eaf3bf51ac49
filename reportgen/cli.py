"""The reportgen command: one function for each of its subcommands, and its exit status."""

import logging
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from reportgen import pipeline, saving, workers
from reportgen.batch.jobs import default_outputs
from reportgen.command import arguments, progress, streams
from reportgen.configuration import for_comparing, gather
from reportgen.errors import BAD_INPUT, FAILED, WRITTEN, InputError, NoPangoError, explained
from reportgen.report import Report
from reportgen.settings import Settings, for_rendering
from reportgen.storage import outputs
from reportgen.storage.protection import Protected
from reportgen.storage.system import relative

if TYPE_CHECKING:
    from reportgen.render.documents import Drawer
    from reportgen.render.pdf import Press

MOST_FILES_NAMED = 6


def _writes(settings: Settings, *formats: str) -> bool:
    return any(outputs.format_of(Path(path)) in formats for path in settings.output)


def _has_pages(settings: Settings) -> bool:
    return _writes(settings, "pdf", "html", "docx")


def _start_drawer(settings: Settings) -> "Drawer | None":
    return workers.chart_process() if settings.charts or _has_pages(settings) else None


def _start_press(settings: Settings) -> "Press | None":
    return workers.pdf_process() if _writes(settings, "pdf") else None


def _save(report: Report, *paths: str) -> list[Path]:
    with progress.while_writing():
        return report.save(*paths)


def _save_what_can_be(report: Report, settings: Settings) -> list[Path]:
    """Where nobody asked for the PDF by name, the lack of Pango must not cost the other files."""
    try:
        return _save(report)
    except NoPangoError as error:
        pdf, *others = settings.output
        outdated = " The one that is there is from an earlier run." if Path(pdf).exists() else ""
        print(f"reportgen: {pdf} was not written.{outdated} {error}", file=sys.stderr)
        return _save(report, *others)


def _save_and_tell(report: Report, settings: Settings, can_reword: bool = False, are_named: bool = True) -> int:
    if _writes(settings, "pdf", "html"):
        report.documents.start_charts()  # They take longest, so all else is done while they are drawn.
    summary = repr(report)  # Before saving, so that a fault in its template replaces no file.
    if can_reword and (suggestion := report.documents.suggestion()):
        summary += f"\n{suggestion}"
    if can_reword and _has_pages(settings) and (hint := report.documents.hint()):
        summary += f"\n{hint}"
    written = _save(report) if are_named else _save_what_can_be(report, settings)
    named = ", ".join(map(str, written[:MOST_FILES_NAMED]))
    more = len(written) - MOST_FILES_NAMED
    print(f"{summary}\nWrote {named}" + (f" and {more} more files" if more > 0 else ""))
    return report.status


def _make(values: dict[str, Any], config: str | None, assess: Callable[..., pipeline.Assessment]) -> int:
    are_named = bool(values.get("output"))
    values["output"] = values.get("output") or default_outputs(values)
    settings = Settings(**values)
    protected = Protected.of([settings], [config])
    saving.refuse_bad_outputs(settings, protected)
    press, drawer = _start_press(settings), _start_drawer(settings)
    inputs = settings.inputs or (settings.input or "",)
    with progress.while_assessing(Path(inputs[0]).name if len(inputs) == 1 else f"{len(inputs)} files") as on_progress:
        assessment = assess(settings, progress=on_progress)
    return _save_and_tell(
        Report(assessment, settings, drawer, protected, press), settings, can_reword=True, are_named=are_named
    )


def _report(config: str | None, **flags: Any) -> int:
    values = gather(flags, config)
    if "input" not in values and not values.get("inputs"):
        raise InputError("Name the predictions file: reportgen report INPUT.")
    return _make(values, config, pipeline.assess)


def _compare(config: str | None, input: list[str], **flags: Any) -> int:
    return _make(for_comparing(gather(flags, config), input or None), config, pipeline.assess_models)


def _render(config: str | None, input: str, **flags: Any) -> int:
    settings = for_rendering(input, gather(flags, config))
    if not (settings.output or settings.charts or settings.tables):
        raise InputError("Name what to write, such as -o report.pdf.")
    press, drawer = _start_press(settings), _start_drawer(settings)
    assessment = pipeline.reopen(Path(input), settings)
    return _save_and_tell(Report(assessment, settings, drawer, Protected.of([settings], [config]), press), settings)


def _init(config: str | None, output: list[str] | None, **flags: Any) -> int:
    from reportgen.command.starter import write_settings

    if output and len(output) > 1:
        raise InputError("-o takes one value here, and is given twice.")
    target = Path(output[0] if output else "reportgen.toml")
    problem = write_settings(Settings(**gather(flags, config)), target)
    next_step = f"Settle this in it first: {problem}" if problem else f"Next: reportgen report --config {target}"
    print(f"Wrote {target}. {next_step}")
    return WRITTEN


def _batch(input: str, force: bool, wait: float | None, **flags: Any) -> int:
    from reportgen.batch.run import load_batch, run_batch

    patience = arguments.SECONDS_TO_WAIT if wait is None else wait
    processes = max(flags["workers"] or workers.cores(), 1)
    batch = load_batch(Path(input), patience)
    with progress.while_batching(len(batch.jobs)) as tell:
        status = run_batch(batch, processes, force, patience, tell)
    print(f"Wrote {relative(batch.folder / 'index.html', '.')}")
    return status


COMMANDS: dict[str, Callable[..., int]] = {
    "report": _report,
    "compare": _compare,
    "render": _render,
    "init": _init,
    "batch": _batch,
}


def main(words: Sequence[str]) -> int:
    try:
        given = arguments.parse(words)
        return COMMANDS[given.pop("command")](**given)
    except SystemExit as stop:
        return BAD_INPUT if stop.code else WRITTEN
    except KeyboardInterrupt:
        print("reportgen: interrupted.", file=sys.stderr)
        return FAILED
    except Exception as error:
        if os.environ.get("REPORTGEN_DEBUG"):
            raise
        status, message = explained(error)
        print(f"reportgen: {message}", file=sys.stderr)
        return status


def run() -> NoReturn:
    """`main` as a process of its own."""
    workers.tune_process()
    streams.make_forgiving()
    logging.basicConfig(format="reportgen: %(message)s")
    workers.end_process(main(sys.argv[1:]))
