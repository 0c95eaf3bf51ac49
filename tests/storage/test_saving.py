"""What saving a report may replace and remove, and what it may not."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image

import reportgen
from reportgen.cli import main
from reportgen.core.result import Note
from tests.support import counts, write

ROWS = "id,y_true,y_pred,score\n1,1,1,0.9\n2,1,0,0.2\n3,0,0,0.1\n4,0,1,0.7\n"


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def names(folder):
    return {path.name for path in Path(folder).glob("[!.]*")}


def test_tables_of_an_earlier_run_go_and_the_users_own_stay():
    write("mine", "t/costs.csv")
    reportgen.evaluate(write(ROWS), tables="t", examples=2, gate="recall>=0").save()
    assert names("t") >= {"examples.csv", "gates.csv", "thresholds.csv"}
    write("edited", "t/gates.csv")
    written = reportgen.evaluate("in.csv", tables="t", score="none").save()
    assert names("t") - {path.name for path in written} == {"costs.csv", "gates.csv"}


def test_a_table_of_an_earlier_run_stays_while_it_is_an_input():
    reportgen.evaluate(write(ROWS), tables="t", examples=2).save()
    reportgen.evaluate("t/examples.csv", tables="t", score="none").save()
    assert "examples.csv" in names("t") and "thresholds.csv" not in names("t")


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_charts_of_an_earlier_run_go_and_the_users_own_stay(kind):
    reportgen.evaluate(write(ROWS), charts="c", chart_format=kind).save()
    assert f"roc.{kind}" in names("c")
    ElementTree.parse("c/roc.svg") if kind == "svg" else Image.open("c/roc.png").verify()
    shutil.copy(f"c/roc.{kind}", f"c/kept.{kind}")
    write("mine", f"c/trend.{kind}")
    written = reportgen.evaluate("in.csv", charts="c", score="none").save("r.json")
    assert names("c") - {path.name for path in written} == {f"kept.{kind}", f"trend.{kind}"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.csv --templates own -o own/sections/about.html", "template"),
        ("in.csv --templates own -o own/report.html", "template"),
        ("in.csv --templates own -o own/named.html", "template"),
        ("in.csv --templates own -o own/worked-out.html", "template"),
        ("in.csv --templates own -o link.html", "template"),
        ("in.csv --config settings.json -o settings.json", "settings"),
        ("parts --tables parts/tables -o r.json", "part of the input"),
        ("parts -o parts/0.htm", "part of the input"),
    ],
)
def test_no_output_takes_the_place_of_what_is_read(arguments, message, capsys):
    write(pd.read_csv(write(ROWS)).to_parquet(), "parts/0.htm")
    write('{% include "named.html" %}{% include "worked-" ~ r.task[:0] ~ "out.html" %}', "own/sections/appendix.html")
    for name in ("own/sections/about.html", "own/named.html", "own/worked-out.html", "settings.json"):
        write("", name)
    Path("link.html").symlink_to("own/sections/about.html")
    before = contents()
    assert main(["report", *arguments.split()]) == 2 and message in capsys.readouterr().err
    assert contents() == before


def test_reports_may_lie_beside_templates_and_parts_under_other_names():
    write(pd.read_csv(write(ROWS)).to_parquet(), "parts/0.parquet")
    for _ in range(2):
        assert main(["report", "parts", "--templates", ".", "-o", "r.md", "-o", "parts/r.json"]) == 0


def release(version, model="m"):
    """The result, and its file in the history."""
    report = reportgen.evaluate(counts(9, 5, 5, 50), model=model, model_version=version, history="past")
    return report.result, next(iter(report.save()), None)


def unreadable(result):
    return [note for note in result.reading.notes if note.id == "history_unreadable"]


def test_no_output_overwrites_a_release_in_the_history():
    with pytest.raises(reportgen.InputError, match="a release in the history"):
        reportgen.evaluate(counts(1, 1, 1, 1), history="past").save(release("1")[1])


DAMAGE = {
    "empty": lambda whole: b"",
    "cut early": lambda whole: whole[:5],
    "cut late": lambda whole: whole[:-50],
    "zeros": lambda whole: bytes(len(whole)),
    "no text": lambda whole: b"\xff\xfa" + whole,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_history_file_is_named_and_a_rerun_replaces_it(damage):
    release("1")
    path = release("2")[1]
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    result = release("3")[0]
    assert [one.version for one in result.trend] == ["1", "3"]
    assert (
        unreadable(result)
        == unreadable(release("1", "other")[0])
        == [Note("history_unreadable", {"files": [path.name]})]
    )
    release("2")
    result = release("3")[0]
    assert [one.version for one in result.trend] == ["1", "2", "3"] and not unreadable(result)


@pytest.mark.parametrize("later", ['{"format": 99, "task": "binary"}', '{"format": 99}', '{"format": 99, "ta'])
def test_a_later_versions_history_file_is_named_and_never_overwritten(later):
    path = release("1")[1]
    write(later, path)
    assert unreadable(release("1")[0])[0].facts == {"files": [path.name]} and path.read_text() == later


def test_json_that_is_no_result_is_no_part_of_a_history():
    write(json.dumps({"format": 3, "to do": []}), "past/notes.json")
    write('{"y": 1}\n{"y": 0}\n', "past/lines.json")
    assert not unreadable(release("1")[0])
