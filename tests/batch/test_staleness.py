"""A batch never lets an earlier run's pass stand for this one."""

import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from reportgen import Report, pipeline
from reportgen.batch import run
from reportgen.cli import main
from reportgen.errors import ReportgenError
from reportgen.storage import outputs
from tests.support import ROOT, write

GOOD, BAD = "y_true,y_pred\n" + "1,1\n0,0\n" * 40, "y_true,y_pred\n" + "1,0\n0,0\n" * 40
JOBS = 'output = "out"\n[defaults]\noutput = "{stem}.json"\ngate = "recall>=0.5"\n[[report]]\ninput = "data/*"\n'
SEVERITIES = (ROOT / "templates/words/severities.html").read_text()


@pytest.fixture(autouse=True)
def jobs(in_own_folder, monkeypatch):
    """Reports are made in this process, so that a test can step in at an exact moment."""
    monkeypatch.setattr(run, "in_workers", lambda work, tasks, shared, _: ((one, work(one, shared)) for one in tasks))
    write(GOOD, "data/a.csv")
    write(JOBS, "jobs.toml")


def summary():
    return json.loads(Path("out/summary.json").read_text())


def batch():
    status = main(["batch", "jobs.toml"])
    assert summary()["status"] == status
    return {one["name"]: "skipped" if one["skipped"] else one["status"] for one in summary()["reports"]}


def junit_errors():
    return [error.get("message") for error in ElementTree.parse("out/junit.xml").iter("error")]


def batch_while_swapped(name, content, monkeypatch):
    """The file holds `content` only while the worker reads its inputs and loads its templates."""
    assess = pipeline.assess

    def swapped(settings):
        Path(name).rename("aside")
        write(content, name)
        made = assess(settings)
        Report(made, settings).documents.digest()
        Path("aside").replace(name)
        return made

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "assess", swapped)
        return batch()


def test_a_pass_on_other_bytes_is_not_kept(monkeypatch):
    write(BAD, "data/a.csv")
    assert batch_while_swapped("data/a.csv", GOOD, monkeypatch) == {"a": 0}
    assert [batch(), batch()] == [{"a": 3}, {"a": "skipped"}]


@pytest.mark.parametrize(
    ("setting", "name", "usual", "swapped"),
    [
        ('baseline = "old.csv"', "old.csv", GOOD, BAD),
        ('names = "names.txt"', "names.txt", "no\nyes", "yes\nno"),
        ('logo = "logo.svg"', "logo.svg", "<svg/>", "<svg></svg>"),
        ('templates = "own"', "own/words/severities.html", SEVERITIES, SEVERITIES + " "),
        ('history = "past"', "past/old.json", "{}", ""),
    ],
    ids=["baseline", "names", "logo", "templates", "history"],
)
def test_nor_is_a_report_made_with_any_other_file(setting, name, usual, swapped, monkeypatch):
    write(usual, name)
    write("", "own/batch/index.html")
    write(JOBS.replace("[defaults]", '[defaults]\ntemplates = "own"') + setting, "jobs.toml")
    assert batch_while_swapped(name, swapped, monkeypatch) == {"a": 0}
    assert [batch(), batch()] == [{"a": 0}, {"a": "skipped"}]


def test_parquet_folders_that_swap_names_are_judged_again():
    for split, text in (("test", GOOD), ("train", BAD)):
        write(pd.read_csv(write(text)).to_parquet(), f"data/b/split={split}/0.parquet")
    assert batch()["b"] == 0
    for old, new in (("train", "validation"), ("test", "train")):  # The parts keep their order.
        Path(f"data/b/split={old}").rename(f"data/b/split={new}")
    assert batch()["b"] == 3


def test_an_old_truth_file_fails_a_report_that_would_be_skipped():
    write("id,y_pred\n1,1\n2,0\n", "data/a.csv")
    write("id,y_true\n1,1\n2,0\n", "truth.csv")
    write(JOBS + 'truth_file = "truth.csv"\nmax_age = "1d"', "jobs.toml")
    batch()
    assert batch() == {"a": "skipped"}
    os.utime("truth.csv", (0, 0))
    assert batch() == {"a": 2}


SETTLING = {
    "the input comes back": lambda: write(GOOD, "data/b.csv"),
    "the report is deleted": Path("out/b.json").unlink,
    "the pattern is removed": lambda: write(JOBS.replace("*", "a.csv") + 'history = "past/{stem}"', "jobs.toml"),
}


@pytest.mark.parametrize("way", SETTLING)
def test_a_vanished_input_is_an_error_until_it_is_settled(way, capsys):
    write(JOBS + 'history = "past/{stem}"', "jobs.toml")
    write(GOOD, "data/b.csv")
    batch()
    Path("data/b.csv").unlink()
    assert batch() == batch() == {"a": "skipped", "b": 2} and Path("out/b.json").exists()
    for told in (capsys.readouterr().err, Path("out/index.html").read_text(), *junit_errors()):
        assert "b.csv has vanished" in told and "move b.json in" in told
    assert len(junit_errors()) == 1
    SETTLING[way]()
    assert set(batch().values()) == {"skipped"} and summary()["status"] == 0


def test_a_vanished_input_is_missed_after_the_whole_tree_has_moved():
    write(GOOD, "data/b.csv")
    batch()
    Path("moved").mkdir()
    for name in ("data", "out", "jobs.toml"):
        shutil.move(name, "moved")
    Path("moved/data/b.csv").unlink()
    assert main(["batch", "moved/jobs.toml"]) == 2


def test_a_report_under_a_new_name_has_not_vanished():
    batch()
    write(JOBS.replace("{stem}", "new-{stem}"), "jobs.toml")
    assert batch() == {"new-a": 0}


def test_a_batch_removes_its_earlier_tables():
    write(JOBS + 'tables = "{stem}"', "jobs.toml")
    batch()
    assert Path("out/a/gates.csv").exists()
    write(JOBS + 'tables = "{stem}"\ngate = []', "jobs.toml")
    assert [batch(), batch()] == [{"a": 0}, {"a": "skipped"}] and not Path("out/a/gates.csv").exists()


def claims_nothing(status):
    is_unfinished = "has not finished" in Path("out/index.html").read_text() and not summary()["finished"]
    return is_unfinished and summary()["status"] == status and junit_errors()


def test_the_index_claims_nothing_from_the_start_of_a_run_that_is_interrupted(monkeypatch):
    def interrupted(*arguments):
        seen.append(claims_nothing(1))  # As a kill would leave it.
        raise KeyboardInterrupt

    batch()
    seen = []
    monkeypatch.setattr(run, "Survey", interrupted)
    assert main(["batch", "jobs.toml"]) == 1 and seen[0] and claims_nothing(1)


@pytest.mark.parametrize("slip", ['templates = "own"', "gates = 1"])
def test_a_batch_that_stops_on_an_error_says_so_in_its_index(slip):
    batch()
    write("{{ nothing }}", "own/batch/index.html")
    write(JOBS.replace("[defaults]", f"[defaults]\n{slip}"), "jobs.toml")
    assert main(["batch", "jobs.toml"]) == 2 and claims_nothing(2)


def test_on_a_full_disk_the_earlier_index_goes(monkeypatch):
    def full(*arguments):
        raise ReportgenError("No space left on device.")

    batch()
    monkeypatch.setattr(outputs, "write_all", full)
    assert main(["batch", "jobs.toml"]) == 1 and [path.name for path in Path("out").glob("[!.]*")] == ["a.json"]


def test_a_damaged_history_file_is_a_warning_on_every_run(capsys):
    write(JOBS + 'history = "past"', "jobs.toml")
    write("", "past/cut.json")
    for expected in (0, "skipped"):
        assert batch() == {"a": expected} and "cut.json" in summary()["reports"][0]["warnings"][0]
        assert "cut.json" in capsys.readouterr().out and "cut.json" in Path("out/index.html").read_text()


@pytest.mark.parametrize("special", ["pipe.json", "/dev/zero"])
@pytest.mark.parametrize("key", ["input", "truth_file", "baseline", "names", "logo", "config"])
def test_a_pipe_or_a_device_fails_its_own_report(key, special):
    os.mkfifo("pipe.json")
    entry = {"input": "data/a.csv", "output": "b.json", key: special}
    write(JOBS + "[[report]]\n" + "".join(f'{name} = "{value}"\n' for name, value in entry.items()), "jobs.toml")
    assert list(batch().values()) == [0, 2] and "is a pipe or a device" in junit_errors()[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("summary.json", JOBS.replace('"out"', '"."')),
        ("jobs.json", JOBS + 'output = "../jobs.json"'),
        ("jobs.toml", JOBS.replace('"out"', '"own/batch"').replace("[defaults]", '[defaults]\ntemplates = "own"')),
        ("jobs.toml", JOBS + 'tables = "../t"\n[[report]]\ninput = "t/matrix.csv"'),
    ],
    ids=["index on the batch file", "report on the batch file", "index on a template", "table on another's input"],
)
def test_a_batch_overwrites_nothing_that_it_reads(name, text):
    kept = {name: text, "own/batch/index.html": "mine", "t/matrix.csv": GOOD}
    for path, content in kept.items():
        write(content, path)
    assert main(["batch", name]) == 2 and {path: Path(path).read_text() for path in kept} == kept
