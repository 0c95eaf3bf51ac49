import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

from reportgen import workers
from reportgen.batch.state import read_state
from reportgen.cli import main
from reportgen.errors import ReportgenError
from reportgen.storage import outputs
from tests.support import COMMAND, ROOT, run, write

GOOD, BAD = "y_true,y_pred\n" + "1,1\n0,0\n" * 40, "y_true,y_pred\n" + "1,0\n0,0\n" * 40
JOBS = 'output = "out"\n[defaults]\noutput = "{stem}.json"\ngate = "recall>=0.5"\n[[report]]\ninput = "data/*.csv"\n'


@pytest.fixture
def jobs():
    write(GOOD, "data/a.csv")
    write(BAD, "data/b&.csv")
    return write(JOBS, "jobs.toml")


def batch(*more):
    status = main(["batch", "jobs.toml", *more])
    reports = json.loads(Path("out/summary.json").read_text())["reports"]
    return status, {report["name"]: "skipped" if report["skipped"] else report["status"] for report in reports}


def test_only_what_changed_is_made_again_and_a_failed_gate_stays_failed(jobs):
    assert batch() == (3, {"a": 0, "b&": 3})
    write(GOOD, "data/a.csv")
    assert batch() == (3, {"a": "skipped", "b&": "skipped"})
    assert [len(suite.findall("*/failure")) for suite in ElementTree.parse("out/junit.xml").getroot()] == [0, 1]
    assert 'href="./b%26.json"' in Path("out/index.html").read_text()
    write(GOOD, "data/b&.csv")
    assert batch() == (0, {"a": "skipped", "b&": 0})
    Path("out/a.json").unlink()
    assert batch() == (0, {"a": 0, "b&": "skipped"})


def test_the_index_says_what_changed_since_the_last_run(jobs):
    def changed():
        batch()
        reports = json.loads(Path("out/summary.json").read_text())["reports"]
        return [
            [change["kind"] for change in report["changes"] if "finding" not in change["kind"]] for report in reports
        ]

    assert changed() == changed() == [[], []] and "Changed since" not in Path("out/index.html").read_text()
    write(BAD, "data/a.csv")
    write(GOOD, "data/b&.csv")
    assert [kinds[0] for kinds in changed()] == ["gate_fails", "gate_passes"]
    index = Path("out/index.html").read_text()
    assert index.index("Needs a person") < index.index("Now not met: recall&gt;=0.5") < index.index("<table>")
    write("nothing\n", "data/a.csv")
    write(GOOD, "data/c.csv")
    assert changed() == [["broke"], [], ["new"]]


def test_changed_settings_or_templates_make_a_report_again(jobs):
    batch()
    write("one", "own/sections/about.html")
    write(JOBS + 'templates = "own"', jobs)
    assert batch()[1] == {"a": 0, "b&": 3}
    write("two", "own/sections/about.html")
    assert batch()[1] == {"a": 0, "b&": 3}


def test_a_report_with_a_history_is_skipped_too(jobs):
    write(JOBS + 'history = "past/{stem}"', jobs)
    batch()
    assert batch()[1] == {"a": "skipped", "b&": "skipped"}


def test_a_stale_or_bad_input_is_an_error_that_stops_no_other(jobs):
    write(JOBS + 'max_age = "1d"\n[[report]]\ninput = "none/*.csv"', jobs)
    write("", "data/c.csv")
    assert batch() == (2, {"a": 0, "b&": 3, "c": 2, "none/*.csv": 2})
    os.utime("data/a.csv", (0, time.time() - 90_000))
    assert batch()[1]["a"] == 2 and "max_age" in Path("out/index.html").read_text()


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('output = "same.json"', "would both write"),
        ('output = ["{stem}.json", "index.html"]', "the index"),
        ('baseline = "out/a.json"', "is an input"),
        ("gates = 1", "Did you mean 'gate'"),
    ],
)
def test_clashes_and_slips_are_refused_up_front(jobs, more, message, capsys):
    write(JOBS + more, jobs)
    assert main(["batch", jobs]) == 2 and message in capsys.readouterr().err and not Path("out").exists()


def test_a_dead_worker_fails_its_own_task_only():
    tasks = ["1", "__import__('os').kill(__import__('os').getpid(), 9)", "3", "4"]
    results = dict(workers.in_workers(eval, tasks, {}, 2))
    assert isinstance(results.pop(tasks[1]), workers.WorkerDied) and results == {"1": 1, "3": 3, "4": 4}


def test_two_runs_at_once_make_each_report_once(jobs):
    both = [subprocess.Popen([*COMMAND, "batch", jobs], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [3, 3] and (
        said.count(": written"),
        said.count(": unchanged"),
    ) == (2, 2)


def test_a_killed_batch_leaves_no_lock_and_the_next_finishes_the_work(jobs):
    process = subprocess.Popen([*COMMAND, "batch", jobs, "--workers", "1"], stdout=subprocess.PIPE)
    process.stdout.readline()
    process.kill()
    process.communicate()
    status, reports = batch("--wait", "0")
    assert (status, reports["a"]) == (3, "skipped")


def test_a_kill_at_any_line_of_writing_leaves_every_file_whole():
    paths = [Path(name) for name in ("a.json", "b.html", "sub/c.pdf")]
    for fatal_line in range(1, 1000):
        outputs.write_all(dict.fromkeys(paths, b"old"))
        assert not list(Path().rglob(".reportgen-*"))
        if not (child := os.fork()):
            lines = iter(range(1, 1000))

            def trace(frame, event, argument, lines=lines, fatal_line=fatal_line):
                if event == "line" and next(lines) == fatal_line:
                    os.kill(os.getpid(), signal.SIGKILL)
                return trace if frame.f_code.co_filename == outputs.__file__ else None

            sys.settrace(trace)
            outputs.write_all(dict.fromkeys(paths, b"new" * 50_000))
            os._exit(0)
        survived = os.waitpid(child, 0)[1] == 0
        assert {path.read_bytes() for path in paths} <= {b"old", b"new" * 50_000}
        if survived:
            break
    assert survived and fatal_line > 40


def test_a_file_that_cannot_grow_replaces_no_earlier_report():
    write(GOOD)
    earlier = [write("earlier", name) for name in ("r.json", "r.html")]
    done = run(
        "report",
        "in.csv",
        "-o",
        "r.json",
        "-o",
        "r.html",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000)),
    )
    assert done.returncode == 1 and "Cannot write" in done.stderr and "Traceback" not in done.stderr
    assert [Path(name).read_text() for name in earlier] == ["earlier"] * 2 and len(list(Path().iterdir())) == 3


def test_a_disk_that_fills_up_late_replaces_no_earlier_report(monkeypatch):
    paths, synced = [Path(write("earlier", name)) for name in ("a", "b")], []

    def full_on_the_second(descriptor):
        synced.append(descriptor)
        if len(synced) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_on_the_second)
    with pytest.raises(ReportgenError, match="No space left"):
        outputs.write_all(dict.fromkeys(paths, b"new"))
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"] * 2


def test_with_no_home_and_a_bare_environment_as_under_cron(jobs):
    write(JOBS.replace("{stem}.json", "{stem}.pdf").replace("*", "a"), jobs)
    bare = {"HOME": "/dev/null/none", "PATH": "/usr/bin:/bin", "PYTHONPATH": str(ROOT)}
    done = run("batch", jobs, env=bare, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout) == (0, "a: written\nWrote out/index.html\n"), done.stderr
    assert Path("out/a.pdf").read_bytes().startswith(b"%PDF")


def test_a_stored_state_is_still_read():
    assert read_state(ROOT / "tests/fixtures/batch-state-1.json").reports["virus"].status == 3


def test_a_disk_that_is_really_full_replaces_no_earlier_report():
    write(GOOD)
    Path("disk").mkdir()
    on_small_disk = [
        "unshare",
        "--mount",
        "--map-root-user",
        "sh",
        "-c",
        'mount -t tmpfs -o size=24k none disk && "$@"',
        "-",
    ]
    if not shutil.which("unshare") or subprocess.run([*on_small_disk, "true"], capture_output=True).returncode:
        pytest.skip("this machine does not let a test mount a disk of its own")
    script = (
        'echo earlier > disk/r.json; "$@" report in.csv -o disk/r.json -o disk/r.html; echo $?; ls -A disk; cat disk/*'
    )
    done = subprocess.run([*on_small_disk, "sh", "-c", script, "-", *COMMAND], capture_output=True, text=True)
    assert done.stdout.split() == ["1", "r.json", "earlier"] and "No space left" in done.stderr
