"""A program that calls the library keeps its own matplotlib settings and warning filters."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest

import reportgen
from reportgen.charts import drawing
from reportgen.charts.inputs import Skill
from tests.support import SAMPLES, counts


def in_another_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_another_thread_keeps_its_matplotlib_settings_while_a_chart_is_drawn(monkeypatch):
    skill, seen = drawing.PAINTERS[Skill], []

    def callers_plotting():
        seen.append(dict(matplotlib.rcParams.copy()))
        matplotlib.rcParams["font.size"] = 30

    def interrupted(chart, accent):
        in_another_thread(callers_plotting)
        return skill(chart, accent)

    usual = reportgen.evaluate(counts(1, 2, 3, 4)).documents.charts("svg")
    monkeypatch.setitem(drawing.PAINTERS, Skill, interrupted)
    with matplotlib.rc_context():
        before = dict(matplotlib.rcParams.copy())
        assert reportgen.evaluate(counts(1, 2, 3, 4)).documents.charts("svg") == usual
        assert seen == [before] and dict(matplotlib.rcParams.copy()) == before | {"font.size": 30}


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_the_callers_matplotlib_settings_do_not_reach_the_charts(kind):
    def charts():
        return reportgen.evaluate(counts(1, 2, 3, 4)).documents.charts(kind)

    usual = charts()
    theirs = {"axes.grid": True, "font.family": "serif", "savefig.bbox": "tight", "figure.dpi": 300, "text.color": "r"}
    with matplotlib.rc_context(theirs):
        assert usual and charts() == usual


def test_drawing_does_not_swap_the_warning_filters(monkeypatch):
    documents = reportgen.evaluate(SAMPLES / "breast_cancer.csv").documents
    documents.charts("svg")
    result = reportgen.evaluate(SAMPLES / "breast_cancer.csv")
    with monkeypatch.context() as patch:
        patch.setattr(warnings, "catch_warnings", None)
        assert len(result.documents.charts("svg")) == 9
