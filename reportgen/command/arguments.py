"""The command's words, parsed. Each setting's flag and help come from its declaration."""

import argparse
from collections.abc import Iterable, Sequence
from typing import Any

from reportgen.errors import InputError, did_you_mean
from reportgen.settings import DECLARED, Declared
from reportgen.version import __version__

HEADINGS = {
    "truth": "other columns",
    "truth_file": "reading the file",
    "positive": "what the labels mean",
    "baseline": "the release review",
    "title": "words",
    "logo": "house style and attachments",
}
"""Each heading of --help, under the first setting that it covers."""
USUAL = {
    "output",
    "truth",
    "prediction",
    "score",
    "slice",
    "positive",
    "threshold",
    "baseline",
    "gate",
    "model",
    "purpose",
    "unit",
    "names",
}
MOST_CHOICES_SHOWN = 5
SECONDS_TO_WAIT = 600


class _Once(argparse.Action):
    """argparse would keep the last value, and drop the first in silence."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        if getattr(namespace, self.dest) is not None:
            raise InputError(f"{flag} takes one value, and is given twice.")
        setattr(namespace, self.dest, value)


def _options(setting: Declared) -> dict[str, Any]:
    if setting.is_switch:
        return {"action": "store_const", "const": True, "help": setting.description}
    shows_choices = 0 < len(setting.choices) <= MOST_CHOICES_SHOWN
    metavar = "{" + ",".join(setting.choices) + "}" if shows_choices else setting.metavar
    if setting.is_repeatable:
        return {"action": "append", "metavar": metavar, "help": f"{setting.description}; repeatable"}
    return {"metavar": metavar, "help": setting.description}


def _add_settings(parser: argparse.ArgumentParser, settings: Iterable[Declared]) -> None:
    group = usual = parser.add_argument_group("what most runs need")
    for setting in settings:
        if setting.name in HEADINGS:
            group = parser.add_argument_group(HEADINGS[setting.name])
        if setting.has_flag:
            flags = ["-o", setting.flag] if setting.name == "output" else [setting.flag]
            (usual if setting.name in USUAL else group).add_argument(*flags, **_options(setting))
    usual.add_argument("--config", metavar="FILE", help="a TOML file of settings; flags win over it")


def _add_command(commands: Any, name: str, argument: str, about: str) -> argparse.ArgumentParser:
    usage = f"reportgen {name} {argument} [options]"
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=about, description=about, usage=usage, allow_abbrev=False
    )
    command.register("action", None, _Once)
    # These two may find their inputs in a settings file instead.
    command.add_argument("input", metavar=argument, nargs={"report": "?", "compare": "*"}.get(name))
    return command


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "reportgen",
        description="Turn a classifier's saved predictions into an evaluation report that explains itself.",
        epilog="Exit status: 0 written; 3 written, but a gate was not met; 2 bad input or settings; 1 anything else.",
    )
    parser.add_argument("--version", action="version", version=f"reportgen {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    about_report = "evaluate predictions; writes STEM-report.pdf, .html and .json unless -o is given"
    _add_settings(_add_command(commands, "report", "INPUT", about_report), DECLARED.values())

    about_compare = "rank several models: a file for each, or one file that holds them all"
    _add_settings(_add_command(commands, "compare", "INPUT...", about_compare), DECLARED.values())

    render = _add_command(commands, "render", "RESULT", "write a report again from its .json or .pdf")
    _add_settings(render, (setting for setting in DECLARED.values() if setting.is_for_rendering))

    init = _add_command(commands, "init", "INPUT", "write a commented reportgen.toml from the columns found")
    _add_settings(init, DECLARED.values())

    batch = _add_command(commands, "batch", "JOBS.toml", "make many reports, skipping those that are unchanged")
    batch.add_argument("--workers", type=int, metavar="N", help="worker processes; one for each core by default")
    batch.add_argument("--force", action="store_true", help="also make the reports that are unchanged")
    about_wait = f"how long to wait for another run; {SECONDS_TO_WAIT} by default"
    batch.add_argument("--wait", type=float, metavar="SECONDS", help=about_wait)
    return parser


def _with_values_attached(words: Sequence[str]) -> list[str]:
    """argparse would take the value in `--rename -1=0` for a flag, but not in `--rename=-1=0`."""
    takes_value = {setting.flag for setting in DECLARED.values() if not setting.is_switch}
    attached: list[str] = []
    for word in words:
        looks_like_a_flag = word.startswith("-") and not word.startswith("--") and word != "-o"
        if looks_like_a_flag and attached and attached[-1] in takes_value:
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _refuse_unknown(unknown: list[str], known: Iterable[str]) -> None:
    for word in unknown:
        if word.startswith("--"):
            flag = word.partition("=")[0]
            flags = [f"--{name.replace('_', '-')}" for name in known]
            raise InputError(f"There is no option {flag}.{did_you_mean(flag, flags)}")
    if unknown:
        raise InputError(
            f"One input is expected, and {unknown[0]} is another. For several models, run reportgen compare."
        )


def parse(words: Sequence[str]) -> dict[str, Any]:
    """The name of the command under "command", and each of its arguments under its own."""
    namespace, unknown = _parser().parse_known_args(_with_values_attached(words))
    if namespace.command == "compare":  # argparse takes only the first run of inputs, and flags may part them.
        namespace.input += [word for word in unknown if not word.startswith("--")]
        unknown = [word for word in unknown if word.startswith("--")]
    _refuse_unknown(unknown, vars(namespace))
    return vars(namespace)
