import contextlib
import json
import os
import pty
import re
import select
import subprocess
import sys
import termios
import tomllib
from pathlib import Path

import msgspec
import pytest

import reportgen
from reportgen.cli import main
from reportgen.command import progress
from reportgen.pipeline import assess, assess_models
from reportgen.settings import DECLARED, Settings
from tests.support import COMMAND, ROOT, SAMPLES, run, words, write

VIRUS = str(SAMPLES / "virus.csv")


def test_two_runs_write_the_same_three_files_and_say_so():
    runs = []
    for seed in "12":
        done = run("report", SAMPLES / "breast_cancer.csv", env=os.environ | {"PYTHONHASHSEED": seed})
        runs.append({path.name: path.read_bytes() for path in Path().iterdir()})
    assert (
        (done.returncode, done.stderr) == (0, "")
        and "Recall" in done.stdout
        and "Wrote breast_cancer-report.pdf" in done.stdout
    )
    assert runs[0] == runs[1] and set(runs[0]) == {
        f"breast_cancer-report.{suffix}" for suffix in ("pdf", "html", "json")
    }


def test_a_failed_gate_writes_the_report_and_exits_with_3():
    assert main(["report", VIRUS, "--positive", "infected", "--gate", "recall>=0.8", "-o", "new/out.json"]) == 3
    assert json.loads(Path("new/out.json").read_text())["verdict"] == "fail"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "no file absent.csv"),
        ([VIRUS, "--truth", "nope"], "no column 'nope'"),
        ([VIRUS, "--postive", "x"], "Did you mean '--positive'"),
        ([VIRUS, "--threshold", "high"], "--threshold cannot be 'high'"),
        ([VIRUS, "--date", "2/1/2027"], "--date"),
        ([VIRUS, "-o", "out.odt"], ".pdf, .html"),
        ([VIRUS, "-o", "out.json/deeper.html"], "not a folder"),
        ([VIRUS, "--baseline", "out.json"], "is an input"),
        ([VIRUS, "--config", "out.json"], "not valid TOML"),
    ],
)
def test_bad_input_is_one_message_and_damages_nothing(arguments, message, capsys):
    write("earlier", "out.json")
    assert main(["report", *arguments, "-o", "out.json"]) == 2
    said = capsys.readouterr().err
    assert message in said and said.count("\n") == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.json": "earlier"}


@pytest.mark.parametrize(
    ("command", "flag", "first", "second"),
    [
        ("report", "--positive", "infected", "healthy"),
        ("report", "--classes", "a,b", "c"),
        ("report", "--config", "a.toml", "b.toml"),
        ("render", "--paper", "a4", "a4"),
        ("init", "-o", "a.toml", "b.toml"),
        ("batch", "--workers", "1", "2"),
        ("batch", "--wait", "0", "600"),
    ],
)
def test_a_flag_that_takes_one_value_is_refused_twice(command, flag, first, second, capsys):
    assert main([command, VIRUS, flag, first, f"{flag}={second}"]) == 2
    assert re.search(f"{flag} takes one value.* twice", capsys.readouterr().err) and not list(Path().iterdir())


@pytest.mark.parametrize("trouble", [">/dev/full 2>/dev/full", ">&- 2>&- <&-", "without a reader"])
def test_trouble_with_the_standard_streams_stops_no_work_and_changes_no_status(trouble):
    def status(*arguments):
        reader, writer = os.pipe()
        os.close(reader)
        script = 'exec "$@" ' + trouble.removesuffix("without a reader")
        with os.fdopen(writer, "wb") as pipe:
            return subprocess.run(["sh", "-c", script, "-", *COMMAND, *arguments], stdout=pipe, stderr=pipe).returncode

    write("y_true,y_pred\n1,0\n0,0\n")
    write('[[report]]\ninput = "none/*"\n[[report]]\ninput = "in.csv"\noutput = "a.json"', "jobs.toml")
    assert status("report", "in.csv", "--gate", "recall>=1", "-o", "r.json") == 3 and Path("r.json").exists()
    assert status("report", "--nonsense") == 2
    assert status("batch", "jobs.toml") == 2 and Path("reports/a.json").exists()
    assert json.loads(Path("reports/summary.json").read_text())["finished"]


def test_paths_in_a_settings_file_are_relative_to_it_and_flags_win():
    write("y_true,y_pred\n0,-1\n1,1\n", "job/in.csv")
    write('input = "in.csv"\noutput = "out.json"\npositive = 0\nmodel-version = 2\ndate = 2026-05-01', "job/r.toml")
    assert main(["report", "--config", "job/r.toml", "--positive", "1", "--rename", "-1=0"]) == 0
    result = reportgen.open_result("job/out.json").result
    assert (result.positive, result.about.model_version, str(result.about.date)) == ("1", "2", "2026-05-01")


def test_init_writes_settings_that_give_the_same_figures_and_never_overwrites():
    assert main(["init", str(SAMPLES / "digits.csv"), "--model", 'a "b"']) == 0
    assert reportgen.evaluate(config="reportgen.toml").metrics == reportgen.evaluate(SAMPLES / "digits.csv").metrics
    examples = tomllib.loads(re.sub(r"(?m)^# (\w+ = )", r"\1", Path("reportgen.toml").read_text()))
    assert examples.keys() <= DECLARED.keys() and main(["init", VIRUS]) == 2


def test_init_says_what_is_left_to_settle():
    assert main(["init", write("y_true,pred_a,pred_b\n1,1,0\n")]) == 0
    assert "Settle this first" in Path("reportgen.toml").read_text()


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "report", "--help"], capture_output=True, text=True
    )
    assert "--gate" in done.stdout and not re.search("numpy|pandas|pyarrow|matplotlib|weasyprint|scipy", done.stderr)


def test_without_pango_html_works_and_a_pdf_says_what_to_install():
    write("print('banner')\nraise OSError('cannot load library')", "broken/weasyprint.py")
    html, pdf = (
        run("report", VIRUS, "-o", name, env=os.environ | {"PYTHONPATH": f"broken:{ROOT}"})
        for name in ("r.html", "r.pdf")
    )
    assert (html.returncode, pdf.returncode, pdf.stdout) == (0, 1, "") and "apt-get install libpango" in pdf.stderr


def test_a_batch_shows_a_bar_on_a_terminal():
    write(f'[[report]]\ninput = "{VIRUS}"\noutput = "a.json"', "jobs.toml")
    screen, terminal = pty.openpty()
    subprocess.run(
        [*COMMAND, "batch", "jobs.toml"],
        stdout=terminal,
        stderr=terminal,
        env=os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"},
        check=True,
    )
    assert b"Reports:" in os.read(screen, 65_536)


@pytest.mark.parametrize("path", sorted((ROOT / "tests/fixtures").glob("result-*.json")), ids=lambda path: path.name)
def test_stored_results_open_whole(path):
    report = reportgen.open_result(path)
    assert json.loads(msgspec.json.encode(report.result)) == json.loads(path.read_bytes())
    assert "What each number means" in words(report)


def test_a_result_from_a_later_version_is_refused_clearly():
    with pytest.raises(reportgen.InputError, match="Upgrade"):
        reportgen.open_result(write('{"format": 99, "task": "binary"}', "r.json"))


def test_every_setting_is_documented():
    reference = (ROOT / "docs/settings.md").read_text()
    assert [name for name in DECLARED if f"`{name}`" not in reference] == []


def test_reading_a_long_file_reports_its_progress():
    shares = []
    assess(Settings(input=write("y_true,y_pred\n" + "1,1\n0,1\n" * 600_000)), progress=shares.append)
    assert len(shares) > 3 and shares == sorted(shares) and 0.9 < shares[-2] < shares[-1] == 1


def test_several_files_share_the_progress_evenly():
    shares = []
    inputs = tuple(write("y_true,y_pred\n" + "1,1\n0,1\n0,0\n" * 20, f"{name}.csv") for name in "ab")
    assess_models(Settings(inputs=inputs), progress=shares.append)
    assert shares == sorted(shares) and 0.5 in shares and shares[-1] == 1


@contextlib.contextmanager
def terminal_for_errors(monkeypatch):
    """Yields a function that waits until some text has been shown there, and returns all that was."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    shown = bytearray()

    def wait_for(text):
        while text.encode() not in shown:
            assert select.select([screen], [], [], 20)[0], f"{text} is not in {shown}"
            shown.extend(os.read(screen, 65_536))
        return shown.decode(errors="replace")

    with os.fdopen(terminal, "w", encoding="utf-8") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        yield wait_for
    os.close(screen)


def test_each_step_of_long_work_shows_on_a_terminal(monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_UNSEEN", 0)
    with terminal_for_errors(monkeypatch) as wait_for:
        with progress.while_assessing("{big}.csv") as on_progress:
            on_progress(0.4)
            wait_for("Reading {big}.csv:  40%")
            on_progress(1.0)
            wait_for("Working out the figures: 00:")
        with progress.while_writing():
            wait_for("Writing the report: 00:")


def test_the_command_shows_its_steps_only_when_they_take_long(monkeypatch):
    def slow_save(report):
        wait_for("Writing the report")
        return []

    monkeypatch.setattr(progress, "SECONDS_UNSEEN", 600)
    with terminal_for_errors(monkeypatch) as wait_for:
        assert main(["report", VIRUS, "-o", "r.json"]) == 0
        print("The end", file=sys.stderr, flush=True)
        assert wait_for("The end").strip() == "The end"
        monkeypatch.setattr(progress, "SECONDS_UNSEEN", 0)
        monkeypatch.setattr(reportgen.Report, "save", slow_save)
        assert main(["report", VIRUS, "-o", "r.json"]) == 0


def test_help_starts_with_the_flags_that_most_runs_need(capsys):
    assert main(["report", "--help"]) == 0
    first, rest = capsys.readouterr().out.split("other columns:")
    assert "--gate" in first and "--purpose" in first and first.count("\n  -") <= 15 and "--bins" in rest


def test_a_plain_run_spares_itself_the_import_of_pandas():
    done = run(
        "report", SAMPLES / "breast_cancer.csv", "-o", "a.json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert " numpy\n" in done.stderr and " pandas\n" not in done.stderr
