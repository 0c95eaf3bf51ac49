"""The file of mistakes, and the examples that are printed."""

import base64
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import reportgen
from reportgen.cli import main
from tests.support import of_text, pdf_pages, refusal, repeated, words, write

TICKETS = """ticket_id,y_true,y_pred,confidence,old,text
t1,a,a,0.9,b,fine
t2,a,b,0.8,a,=HYPERLINK("x")
t3,b,c,0.7,c,"two
lines, and ""quotes"" é"
t4,c,,0.5,c,-1
t5,c,c,0.6,c,fine
"""


def mistakes(text, name="m.csv", **settings):
    reportgen.evaluate(write(text), mistakes=name, **settings).save()
    if name.endswith("parquet"):
        return pd.read_parquet(name)
    return pd.read_csv(name, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def test_every_mistake_is_written_and_text_stays_text():
    table = mistakes(TICKETS, baseline_prediction="old", show="text")
    assert table.to_dict("list") == {
        "ticket_id": ["t2", "t3", "t4"],
        "row": ["2", "3", "4"],
        "truth": ["a", "b", "c"],
        "answer": ["b", "c", ""],
        "confidence": ["0.8", "0.7", ""],
        "baseline_answer": ["a", "c", "c"],
        "newly_broken": ["true", "false", "true"],
        "text": ['\'=HYPERLINK("x")', 'two\nlines, and "quotes" é', "-1"],
    }


def test_parquet_keeps_types_and_cells_as_they_are():
    table = mistakes(TICKETS, "m.parquet", baseline_prediction="old", show="text")
    assert table.text[0] == '=HYPERLINK("x")' and list(table.newly_broken) == [True, False, True]
    assert list(table.row) == [2, 3, 4] and pd.isna(table.answer[2])


def test_the_file_alone_puts_nothing_into_the_report():
    report = reportgen.evaluate(write(TICKETS), mistakes="m.csv")
    assert not report.result.examples and b"t2" not in report.documents.json()


def test_rows_are_those_of_the_input_whatever_is_left_out():
    text = "split,y_true,y_pred\ntrain,0,1\ntest,,1\n,,\ntest,1,0\ntest,0,0\ntest,0,1\n"
    assert list(mistakes(text).row) == ["4", "6"]
    write("id,y_true\nc,1\nb,1\na,0\n", "truth.csv")
    assert list(mistakes("id,y_pred\nz,1\n,\na,0\nb,0\nc,1\n", truth_file="truth.csv").row) == ["4"]
    assert list(mistakes("true,pred\nO B-PER O,O B-PER O\nB-LOC O O,O O B-PER\n").row) == ["2", "2"]


def test_a_baseline_in_another_order_is_matched_by_id():
    rows = [(f"c{number}", number % 2, number % 3 % 2, number % 5 % 2) for number in range(40)]
    frame = pd.DataFrame(rows, columns=["id", "y_true", "new", "old"])
    frame[:0:-1].drop(columns="new").rename(columns={"old": "y_pred"}).to_csv("old.csv", index=False)
    frame.loc[0, "new"] = 1
    table = mistakes(frame.drop(columns="old").to_csv(index=False), prediction="new", baseline="old.csv")
    wrong = frame[frame.y_true != frame.new]
    assert list(table.id) == list(wrong.id) and list(table.baseline_answer) == ["", *map(str, wrong.old[1:])]
    assert list(table.newly_broken) == ["", *np.where(wrong.old == wrong.y_true, "true", "false")[1:]]


def test_counts_scores_and_several_labels():
    table = mistakes("y_true,score,count\n1,0.3,5\n0,0.2,9\n1,0.9,4\n", count="count")
    assert table[["confidence", "score", "count"]].to_numpy().tolist() == [["0.7", "0.3", "5"]]
    table = mistakes("true,pred,answer\na|b,a,x\na,a,y\nb,a|b,z\n", label_separator="|", show="answer")
    assert table.drop(columns="row").to_numpy().tolist() == [["a; b", "a", "x"], ["b", "a; b", "z"]]
    assert list(mistakes("y_true,y_pred\n1,1\n0,0\n")) == ["row", "truth", "answer"]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (TICKETS, "m.xlsx", "End its name in .csv or .parquet"),
        (TICKETS, "in.csv", "is an input"),
        ("Actual,a,b\na,5,1\nb,2,7\n", "m.csv", "is a confusion matrix"),
        ("y_true,score\n1,31.5\n0,-12.5\n1,140.2\n", "m.csv", "needs predictions"),
    ],
)
def test_what_cannot_be_listed_is_refused(text, name, cause):
    assert cause in refusal(text, mistakes=name)


def test_a_batch_writes_it_under_its_output_folder():
    write(TICKETS)
    write('[[report]]\ninput = "in.csv"\noutput = "r.json"\nmistakes = "{stem}-wrong.csv"\n', "jobs.toml")
    assert main(["batch", "jobs.toml", "--workers", "1"]) == 0 and len(pd.read_csv("reports/in-wrong.csv")) == 3


def test_examples_come_from_the_commonest_confusions_and_the_newly_broken():
    rare = {f"r{kind},a,0.99,a": 2 for kind in range(20)}
    rows = {"a,a,0.9,a": 900, "b,b,0.9,b": 900, **rare, "a,b,0.6,b": 90, "b,a,0.55,b": 30, "b,a,0.7,b": 1}
    report = reportgen.evaluate(
        write(repeated("y_true,y_pred,confidence,old", rows)), baseline_prediction="old", examples=4
    )
    told = [(*one.truth, one.confidence, one.newly_broken) for one in report.result.examples]
    assert told[:3] == [("b", 0.7, True), ("a", 0.6, False), ("b", 0.55, True)] and told[3][1:] == (0.99, False)
    assert words(report).count("New mistake") == 2


def test_labels_that_are_right_do_not_split_a_confusion():
    rows = {f"a|x{other},x{other}": 1 for other in range(9)} | {"b,c": 3}
    examples = of_text(repeated("true,pred", rows), label_separator="|", examples=2).examples
    assert ["a" in one.truth for one in examples] == [True, False]


def test_a_long_text_has_room():
    text = " ".join(f"word{number}" for number in range(50))
    reportgen.evaluate(write(f"y_true,y_pred,text\n1,0,{text}\n0,0,short\n"), show="text").save("r.pdf")
    assert all(word in "".join(pdf_pages("r.pdf")) for word in text.split())


def thumbnail(example):
    return Image.open(io.BytesIO(base64.b64decode(example.image.partition(",")[2])))


def test_pictures_are_small_copies_and_a_missing_one_stops_nothing():
    Path("data").mkdir()
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "A photographer"
    Image.new("RGB", (1200, 600), "red").save("data/private-name.jpg", exif=exif)
    Image.fromarray(np.tile(np.arange(0, 4000, 40, dtype=np.uint16), (100, 1))).save("scan.png")
    write("not a picture", "data/broken.png")
    names = ["private-name.jpg", "scan.png", "broken.png", "gone.png", "", "http://localhost/a.png", "."]
    rows = "".join(f"1,0,{name}\n" for name in names)
    report = reportgen.evaluate(write(f"y_true,y_pred,file\n{rows}0,0,\n", "data/in.csv"), image="file")
    photo, scan, *others = report.result.examples
    assert thumbnail(photo).size == (120, 240) and not thumbnail(photo).getexif()
    assert thumbnail(scan).convert("L").getpixel((50, 50)) == pytest.approx(128, abs=6)
    assert [one.image for one in others] == [""] * 5 and b"private-name" not in report.documents.json()
    report.save("r.pdf")
    assert "".join(pdf_pages("r.pdf")).count("File missing") == 5
