"""The reportgen command."""

import argparse
import atexit
import contextlib
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from msgspec.structs import replace

from reportgen import pipeline, streams, workers
from reportgen.batch import jobs
from reportgen.errors import BAD_INPUT, FAILED, WRITTEN, InputError, did_you_mean, explained
from reportgen.settings import DECLARED, PRESENTATION, Settings, gather
from reportgen.storage import outputs
from reportgen.storage.protection import Protected
from reportgen.version import __version__

GROUPS = {
    "truth": "columns",
    "truth_file": "reading the file",
    "positive": "what the labels mean",
    "baseline": "the release review",
    "title": "words",
    "logo": "house style and attachments",
}
"""Each heading of --help, under the first setting that it covers."""

WAIT = 600


class _Once(argparse.Action):
    """argparse would keep the last value, and drop the first in silence."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        if getattr(namespace, self.dest) is not None:
            raise InputError(f"{flag} takes one value, and is given twice.")
        setattr(namespace, self.dest, value)


def _add_settings(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    group: Any = parser
    parser.add_argument("--config", metavar="FILE", help="a TOML file of settings; flags win over it")
    for setting in (DECLARED[name] for name in names if name not in ("input", "costs", "round_scores")):
        group = parser.add_argument_group(GROUPS[setting.name]) if setting.name in GROUPS else group
        options: dict[str, Any] = {
            "metavar": "{" + ",".join(setting.choices) + "}" if 0 < len(setting.choices) < 6 else setting.metavar
        }
        if isinstance(setting.default, bool):
            options = {"action": "store_const", "const": True}
        elif isinstance(setting.default, tuple | dict) and setting.metavar != "A,B,C":
            options["action"] = "append"
        repeatable = "; repeatable" if options.get("action") == "append" else ""
        group.add_argument(
            *["-o"] * (setting.name == "output"), setting.flag, help=setting.description + repeatable, **options
        )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "reportgen",
        description="Turn a classifier's saved predictions into an evaluation report that explains itself.",
        epilog="Exit status: 0 written; 3 written, but a gate was not met; 2 bad input or settings; 1 anything else.",
    )
    parser.add_argument("--version", action="version", version=f"reportgen {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, argument: str, about: str) -> argparse.ArgumentParser:
        own = commands.add_parser(
            name, help=about, description=about, usage=f"reportgen {name} {argument} [options]", allow_abbrev=False
        )
        own.register("action", None, _Once)
        own.add_argument("input", metavar=argument, nargs="?" if name == "report" else None)
        return own

    _add_settings(
        command("report", "INPUT", "evaluate predictions; writes STEM-report.pdf, .html and .json unless -o is given"),
        DECLARED,
    )
    _add_settings(command("render", "RESULT", "write a report again from its .json or .pdf"), PRESENTATION)
    _add_settings(command("init", "INPUT", "write a commented reportgen.toml from the columns found"), DECLARED)
    batch = command("batch", "JOBS.toml", "make many reports, skipping those that are unchanged")
    batch.add_argument("--workers", type=int, metavar="N", help="worker processes; one for each core by default")
    batch.add_argument("--force", action="store_true", help="also make the reports that are unchanged")
    batch.add_argument(
        "--wait", type=float, metavar="SECONDS", help=f"how long to wait for another run; {WAIT} by default"
    )
    return parser


def _parse(words: Sequence[str]) -> dict[str, Any]:
    takes_value = {setting.flag for setting in DECLARED.values() if not isinstance(setting.default, bool)}
    joined: list[str] = []
    for word in words:
        # argparse would take the value in `--rename -1=0` for a flag.
        if joined and joined[-1] in takes_value and word.startswith("-") and not word.startswith("--") and word != "-o":
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    arguments, unknown = _parser().parse_known_args(joined)
    if unknown:
        flag = next((word.partition("=")[0] for word in unknown if word.startswith("--")), None)
        flags = [f"--{name.replace('_', '-')}" for name in vars(arguments)]
        raise InputError(
            f"There is no option {flag}.{did_you_mean(flag, flags)}"
            if flag
            else f"One input is expected, and {unknown[0]} is another."
        )
    return vars(arguments)


@contextlib.contextmanager
def _bar(total: float, description: str, **options: Any) -> Iterator[Any]:
    from tqdm import tqdm

    with tqdm(total=total, desc=description, leave=False, **options) as bar:
        yield bar


@contextlib.contextmanager
def _progress(name: str) -> Iterator[pipeline.Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with _bar(1.0, f"Reading {name}", delay=1, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)


def _drawer(settings: Settings) -> Any:
    has_charts = settings.charts or any(outputs.format_of(Path(path)) in ("pdf", "html") for path in settings.output)
    return workers.chart_process() if has_charts else None


def _save(report: pipeline.Report) -> int:
    summary = repr(report)
    written = [str(path) for path in report.save()]
    print(
        f"{summary}\nWrote {', '.join(written[:6])}"
        + (f" and {len(written) - 6} more files" if len(written) > 6 else "")
    )
    return report.status


def _report(config: str | None, **given: Any) -> int:
    settings = gather(given, config)
    if settings.input is None:
        raise InputError("Name the predictions file: reportgen report INPUT.")
    settings = replace(settings, output=settings.output or jobs.default_outputs(settings.input))
    protected = Protected.of([settings], [config])
    pipeline.refuse_bad_outputs(settings.output, protected)
    drawer = _drawer(settings)
    with _progress(Path(settings.input or "").name) as progress:
        result = pipeline.assess(settings, progress=progress).result
    return _save(pipeline.Report(result, settings, drawer, protected))


def _render(config: str | None, input: str, **given: Any) -> int:
    settings = gather(given, config)
    if not (settings.output or settings.charts or settings.tables):
        raise InputError("Name what to write, such as -o report.pdf.")
    return _save(pipeline.reopened(Path(input), settings, config, _drawer(settings)))


def _init(config: str | None, output: list[str] | None, **given: Any) -> int:
    from reportgen.starter import write_settings

    if output and len(output) > 1:
        raise InputError("-o takes one value here, and is given twice.")
    target = Path(output[0] if output else "reportgen.toml")
    problem = write_settings(gather(given, config), target)
    print(
        f"Wrote {target}. "
        + (f"Settle this in it first: {problem}" if problem else f"Next: reportgen report --config {target}")
    )
    return WRITTEN


def _batch(input: str, force: bool, wait: float | None, **given: Any) -> int:
    from reportgen.batch.run import load_batch, run_batch
    from reportgen.batch.state import Outcome

    patience = WAIT if wait is None else wait
    batch = load_batch(Path(input), patience)
    with _bar(len(batch.jobs), "Reports", unit="report") if sys.stderr.isatty() else contextlib.nullcontext() as bar:

        def tell(outcome: Outcome) -> None:
            state = f"error: {outcome.error}" if outcome.error else "unchanged" if outcome.skipped else "written"
            lines = [state + (", a gate was not met" if outcome.status == 3 else ""), *outcome.warnings]
            for line in lines:
                (print if bar is None else bar.write)(
                    f"{outcome.name}: {line}", file=sys.stderr if outcome.error else sys.stdout
                )
            sys.stdout.flush()
            if bar is not None:
                bar.total = max(bar.total, bar.n + 1)  # A vanished input is told too, and is no job.
                bar.update()

        status = run_batch(batch, max(given["workers"] or workers.cores(), 1), force, patience, tell)
    print(f"Wrote {os.path.relpath(batch.folder / 'index.html')}")
    return status


def main(words: Sequence[str]) -> int:
    try:
        arguments = _parse(words)
        commands: dict[str, Any] = {"report": _report, "render": _render, "init": _init, "batch": _batch}
        return int(commands[arguments.pop("command")](**arguments))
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
    workers.tune_process()
    streams.make_forgiving()
    logging.basicConfig(format="reportgen: %(message)s")
    status = main(sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    # Everything is on the disk, and unloading the libraries would add a fifth to a small run.
    atexit._run_exitfuncs()
    os._exit(status)
