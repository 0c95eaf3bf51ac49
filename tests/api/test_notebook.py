import ast
import inspect
import os
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat

import reportgen
from tests.api import typed_keywords
from tests.support import ROOT, SAMPLES, run, write


def test_a_notebook_shows_a_report_and_runs_the_command(monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", "ipython")
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", "runtime")
    cells = [
        "import reportgen\nreportgen.evaluate(y_true=[0, 1, 1], y_pred=[0, 1, 0], slice=list('aab'))",
        f"!{sys.executable} -m reportgen report {SAMPLES / 'breast_cancer.csv'} -o out.html",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook, timeout=100).execute()
    shown, printed = (cell.outputs for cell in notebook.cells)
    assert "Confusion matrix" in shown[0].data["text/html"]
    assert "Wrote out.html" in "".join(output.text for output in printed)


def test_a_backend_that_only_the_notebook_has_does_not_stop_the_command():
    environment = os.environ | {"MPLBACKEND": "of_another_environment"}
    done = run("report", SAMPLES / "breast_cancer.csv", "-o", "out.html", env=environment)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_fault_in_loading_the_charts_is_not_blamed_on_memory():
    write("raise ImportError('a broken install')", "site/matplotlib/__init__.py")
    done = run("report", SAMPLES / "breast_cancer.csv", "-o", "out.html", env=os.environ | {"PYTHONPATH": "site"})
    assert done.returncode == 1 and "a broken install" in done.stderr and "memory" not in done.stderr


def test_the_typed_keywords_are_those_of_the_settings():
    written = typed_keywords.TARGET.read_text(encoding="utf-8")
    assert ast.dump(ast.parse(written)) == ast.dump(ast.parse(typed_keywords.source())), "Run make keywords."
    assert {"y_true", "baseline_score", "paper"} <= set(inspect.signature(reportgen.evaluate).parameters)


def test_a_checker_takes_usual_calls_and_catches_wrong_keywords():
    program = """import pathlib, numpy as np, pandas as pd, reportgen
frame = pd.DataFrame()
old = reportgen.evaluate(frame, gate="recall>=0.8", positive=1, threshold=np.float32(0.5), names=["a", "b"])
reportgen.evaluate(y_true=[0], slice=frame["x"], cluster=np.zeros(1), baseline=old, output=pathlib.Path("a.pdf"))
reportgen.evaluate(frame, treshold=0.5)
reportgen.evaluate(frame, paper="a5")
reportgen.open_result("a.json", gate="recall>=0.8")
"""
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file",
        ROOT / "pyproject.toml",
        Path(write(program, "use.py")).resolve(),
    ]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in said.splitlines() if ": error:" in line] == ["5", "6", "7"]
