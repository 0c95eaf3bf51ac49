"""What differs between systems. `make test-windows` runs these on Windows' Python too."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import docx
import pytest

import reportgen
from reportgen.storage import outputs
from reportgen.storage.system import relative
from tests.support import COMMAND, SAMPLES, counts, run, write

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="Other systems replace a file that is open.")
GOOD = "y_true,y_pred\n" + "猫,猫\n犬,犬\n犬,猫\n" * 20


def test_without_pango_a_plain_run_writes_the_rest_and_says_how_to_get_it():
    write("raise OSError('no Pango')", "site/weasyprint/__init__.py")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(["site", *sys.path])}
    done = run("report", SAMPLES / "breast_cancer.csv", env=environment)
    assert done.returncode == 0 and {path.suffix for path in Path().glob("*-report.*")} == {".html", ".json"}
    assert {"win32": "pacman", "darwin": "brew"}.get(sys.platform, "apt-get") in done.stderr
    assert run("report", SAMPLES / "virus.csv", "-o", "a.pdf", "-o", "a.json", env=environment).returncode == 1
    assert not Path("a.json").exists()


def test_a_console_that_is_not_utf8_gets_the_summary_and_files_stay_utf8():
    command = [*COMMAND, "report", "-", "--positive", "猫", "-o", "é.docx", "-o", "é.html"]
    environment = os.environ | {"PYTHONIOENCODING": "cp437", "PYTHONUTF8": "0"}
    done = subprocess.run(command, input=GOOD.encode(), capture_output=True, env=environment)
    assert done.returncode == 0 and "Wrote é.docx" in done.stdout.decode("cp437")
    assert "猫" in Path("é.html").read_text(encoding="utf-8") and "猫" in docx.Document("é.docx").element.xml


def test_a_batch_works_in_workers_and_links_with_forward_slashes():
    for name in "ab":
        write(GOOD, f"data/{name}.csv")
    jobs = 'output = "out"\n[[report]]\ninput = "data/*.csv"\noutput = "by/{stem}.html"\nhistory = "history/{stem}"'
    assert run("batch", write(jobs, "jobs.toml"), "--workers", 2).returncode == 0
    assert 'href="./by/a.html"' in Path("out/index.html").read_text(encoding="utf-8")
    assert run("batch", "jobs.toml").returncode == 0
    assert [report["skipped"] for report in json.loads(Path("out/summary.json").read_bytes())["reports"]] == [True] * 2


def test_settings_that_init_writes_find_their_input():
    assert run("init", write(GOOD, "data/in.csv"), "-o", "settings/a.toml").returncode == 0
    assert "../data/in.csv" in Path("settings/a.toml").read_text(encoding="utf-8")
    assert reportgen.evaluate(config="settings/a.toml").result.cases == 60


def test_writers_to_one_folder_take_turns():
    Path("out").mkdir()
    writer = threading.Thread(target=outputs.write_all, args=[{Path("out/a"): b"a"}])
    with outputs.folder_lock(Path("out").resolve()):
        writer.start()
        writer.join(0.5)
        assert not Path("out/a").exists()
    writer.join()
    assert Path("out/a").read_bytes() == b"a"


def test_an_input_is_let_go_after_the_run():
    reportgen.evaluate(write(GOOD))
    Path("in.csv").unlink()
    assert list(Path().iterdir()) == []


@on_windows
def test_a_file_that_a_viewer_holds_is_named_and_none_is_replaced():
    report = reportgen.evaluate(counts(1, 2, 3, 4))
    with Path(write("old", "b.html")).open("rb"), pytest.raises(reportgen.InputError, match="html: another program"):
        report.save(write("old", "a.json"), "b.html")
    assert Path("a.json").read_bytes() == b"old"


@on_windows
def test_a_file_that_is_held_for_a_moment_is_replaced():
    with Path(write("old", "a.txt")).open("rb") as viewer:
        threading.Timer(0.3, viewer.close).start()
        outputs.write_all({Path("a.txt"): b"new"})
    assert Path("a.txt").read_bytes() == b"new"


@on_windows
def test_a_path_on_another_drive_stays_whole_or_is_refused():
    assert relative("Y:/data/a.csv", "C:/out") == "Y:/data/a.csv"
    with pytest.raises(reportgen.InputError, match="Cannot write"):
        reportgen.evaluate(counts(1, 2, 3, 4)).save("Y:/a.json")
