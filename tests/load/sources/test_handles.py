"""A result belongs to the bytes that it names, whatever happens to the files meanwhile."""

import gzip
import hashlib
import io
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.load import study
from reportgen.load.sources import handles
from tests.support import run, write

HALF = pd.DataFrame({"id": range(8), "y_true": [1, 1, 0, 0] * 2, "y_pred": [1, 0, 0, 0] * 2})
PERFECT = HALF.assign(y_pred=HALF.y_true)


def save(frame, name):
    if name.endswith("xlsx"):
        frame.to_excel(content := io.BytesIO(), index=False)
        return write(content.getvalue(), name)
    if name.endswith("parquet"):
        return write(frame.to_parquet(), name)
    text = frame.to_json(orient="records", lines=name.endswith("l")) if "json" in name else frame.to_csv(index=False)
    return write(gzip.compress(text.encode()) if name.endswith("gz") else text, name)


def checksum(*names):
    return hashlib.sha256(b"".join(Path(name).read_bytes() for name in names)).hexdigest()


@pytest.fixture
def after_checksum(monkeypatch):
    """Makes a change as soon as the named file is checksummed, before anything is parsed."""

    def arrange(name, change):
        checksummed = handles.Part.__init__

        def and_change(part, path, *more):
            checksummed(part, path, *more)
            if path == Path(name):
                change()

        monkeypatch.setattr(handles.Part, "__init__", and_change)

    return arrange


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.json", "a.jsonl", "a.xlsx", "a.parquet", "parts/a.parquet"])
def test_a_rename_gives_the_old_figures_under_the_old_checksum(name, after_checksum):
    old, new = checksum(save(HALF, name)), save(PERFECT, f"new/{name}")
    after_checksum(name, lambda: Path(new).replace(name))
    result = reportgen.evaluate(Path(name).parts[0]).result
    assert checksum(name) != old
    assert (result.metrics["recall"].value, result.reading.inputs[0].sha256) == (0.5, old)


@pytest.mark.parametrize("role", ["truth_file", "baseline"])
def test_a_truth_file_and_a_baseline_are_held_too(role, after_checksum):
    columns = ["id", "y_true"] if role == "truth_file" else list(HALF)
    save(HALF.drop(columns="y_true") if role == "truth_file" else HALF, "in.csv")
    save(HALF[columns], "other.csv")
    undisturbed = reportgen.evaluate("in.csv", **{role: "other.csv"}).result
    save(HALF.assign(y_true=HALF.y_pred)[columns], "new.csv")
    after_checksum("other.csv", lambda: Path("new.csv").replace("other.csv"))
    assert reportgen.evaluate("in.csv", **{role: "other.csv"}).result == undisturbed and not Path("new.csv").exists()


def rewritten_under_its_old_date():
    before = Path("in.csv").stat()
    save(PERFECT, "in.csv")
    os.utime("in.csv", ns=(before.st_atime_ns, before.st_mtime_ns))


IN_PLACE = {
    "rewritten": lambda: save(PERFECT, "in.csv"),
    "rewritten under its old date": rewritten_under_its_old_date,
    "appended to": lambda: write(HALF.to_csv(index=False) + "9,1,1\n"),
    "cut in a row": lambda: os.truncate("in.csv", 26),
    "emptied": lambda: write(""),
}


@pytest.mark.parametrize("change", IN_PLACE)
def test_a_change_in_place_is_refused(change, after_checksum):
    after_checksum(save(HALF, "in.csv"), IN_PLACE[change])
    with pytest.raises(reportgen.InputError, match=r"in\.csv changed while it was being read"):
        reportgen.evaluate("in.csv")


def test_a_folder_may_have_more_parts_than_a_process_may_open():
    names = [write(HALF.to_parquet(), f"parts/{number:03}.parquet") for number in range(150)]
    done = run(
        "report", "parts", "-o", "r.json", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    )
    assert done.returncode == 0, done.stderr
    result = reportgen.open_result("r.json").result
    assert (result.cases, result.reading.inputs[0].sha256) == (1200, checksum(*names))


def test_a_part_that_is_not_kept_open_must_be_the_same_when_it_is_read(monkeypatch):
    for name in ("parts/a.parquet", "parts/b.parquet"):
        save(HALF, name)
    save(PERFECT, "new.parquet")
    read = study.read
    monkeypatch.setattr(handles, "OPEN_PARTS", 1)
    monkeypatch.setattr(study, "read", lambda *a, **k: Path("new.parquet").replace("parts/b.parquet") and read(*a, **k))
    with pytest.raises(reportgen.InputError, match=r"b\.parquet changed while"):
        reportgen.evaluate("parts")


def test_a_folders_checksum_covers_what_its_names_say():
    save(HALF, "parts/region=a/0.parquet")
    before = reportgen.evaluate("parts").result.reading.inputs[0].sha256
    Path("parts/region=a/0.parquet").rename("parts/region=a/1.parquet")
    assert reportgen.evaluate("parts").result.reading.inputs[0].sha256 == before
    Path("parts/region=a").rename("parts/region=b")
    assert reportgen.evaluate("parts").result.reading.inputs[0].sha256 != before


def age(name):
    os.utime(name, (0, time.time() - 90_000))
    return name


def test_max_age_covers_the_truth_file_and_not_the_baseline():
    save(HALF[["id", "y_pred"]], "answers.csv")
    with pytest.raises(reportgen.InputError, match=r"truth\.csv was last changed 25\.0 hours ago"):
        reportgen.evaluate("answers.csv", truth_file=age(save(HALF[["id", "y_true"]], "truth.csv")), max_age="1d")
    assert reportgen.evaluate(save(HALF, "in.csv"), baseline=age(save(PERFECT, "old.csv")), max_age="1d").comparison


def test_max_age_is_of_the_file_that_is_read(after_checksum):
    save(PERFECT, "new.csv")
    after_checksum(age(save(HALF, "in.csv")), lambda: Path("new.csv").replace("in.csv"))
    with pytest.raises(reportgen.InputError, match="max_age"):
        reportgen.evaluate("in.csv", max_age="1d")


KILLED_WHILE_READING = """
import os, sys, reportgen, reportgen.load.study
reportgen.load.study.read = lambda *arguments, **options: os.kill(os.getpid(), 9)
reportgen.evaluate(sys.argv[1], encoding="cp1252")
"""


@pytest.mark.parametrize("name", ["in.csv.gz", "in.xlsx", "-"])
def test_a_kill_leaves_no_copy_of_the_rows(name):
    Path("temporary").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_READING, name],
        input=Path(save(HALF, name)).read_bytes(),
        env=os.environ | {"TMPDIR": str(Path("temporary").absolute())},
    )
    assert done.returncode == -signal.SIGKILL and list(Path("temporary").iterdir()) == []
