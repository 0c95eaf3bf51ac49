"""What cannot be read as its author meant stops with a message that names the cause."""

import gzip
import random
import resource
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import reportgen
from tests.load.test_forms import FILES, TEXTS
from tests.load.test_meaning import TOOLS
from tests.support import of_text, refusal, run, write


@pytest.mark.parametrize(
    ("text", "settings", "named"),
    [
        ("", {}, ["in.csv", "empty"]),
        ("\n,,\n", {}, ["empty"]),
        ("y_true,y_pred\n", {}, ["no rows"]),
        ("y_true,y_pred\n1,\n,0\n", {}, ["No row"]),
        ("y_true,y_pred\n1,1\n", {"truth": "y_ture"}, ["Did you mean 'y_true'"]),
        ("y_true,y_pred\n1,1\n", {"postive": 1}, ["Did you mean 'positive'"]),
        ("y_true,y_pred\nfraud,ok\nok,ok\n", {"positive": "Fruad"}, ["Fruad", "'fraud'"]),
        ("a,b\nx,y\n", {}, ["--truth"]),
        ("sex,prediction\n0,1\n1,0\n", {}, ["--truth", "sex"]),
        ("y_true,pred_a,pred_b\n1,1,0\n0,0,0\n", {}, ["pred_a", "pred_b", "--prediction"]),
        ("y_true,y_pred,y_pred\n1,1,0\n0,0,0\n", {}, ["--prediction"]),
        ("y_true,y_pred,y_pred\n" + "1,1,1\n" * 2000 + "1,1,0\n", {}, ["two columns named 'y_pred'"]),
        ("target,prediction\n" + "".join(f"{n}.25,{n}.5\n" for n in range(12)), {}, ["target", "continuous"]),
        ("y_true,y_pred\nC,c\nc,c\nx,x\n", {}, ["--exact-labels", "--rename"]),
        ("y_true,y_pred\nyes.,yes\nyes,no\nno,no\n", {}, ["--exact-labels"]),
        ("y_true,y_pred\nNA,NA\nEU,EU\n", {}, ["'NA'", "--missing"]),
        ("y_true,y_pred\n0,-1\n1,1\n", {}, ["--rename '-1=0'"]),
        ("y_true,y_pred\ncat,0\ndog,1\neel,2\n", {}, ["do not match"]),
        ("y_true,y_pred\na,a\nb,b\n", {"classes": "a,c"}, ["'b'", "--classes"]),
        ("y_true,score\na,.9\nb,.1\n", {}, ["--positive"]),
        ("label,score\n1,.9\n0,.7\n", {}, ["--truth"]),
        ("y_true,score\n1,.9\n\n0,high\n0,.2\n", {}, ["line 4", "'high'", "not a number"]),
        ("y_true,score\n1,inf\n0,.2\n0,.1\n", {}, ["infinite"]),
        ('y_true,score\n1,"1,234"\n0,5\n', {}, ["line 2", "thousands or decimals"]),
        ("y_true,probs\n0,[.9 .1]\n1,[.1 .8 .1]\n", {}, ["line 3", "2 scores"]),
        ("y_true,probs\ncat,[.9 .1]\ndog,[.1 .9]\n", {}, ["--classes"]),
        ("y_true,y_pred,n,region\n1,1,5,A\n0,0,4,B\n", {}, ["--count n", "--count none"]),
        ("y_true,y_pred,count\n1,1,5\n0,0,2.5\n", {}, ["line 3", "whole number"]),
        ("y_true,y_pred,w\n1,1,-1\n", {"weight": "w"}, ["line 2", "weight"]),
        (",cat,dog\ncat,50,10\ndog,5,35\n", {}, ["--rows"]),
        ("label_prediction,0,1\n0,50,3\n1,7,40\n", {}, ["--rows"]),
        ("Actual,a,b\na,9,many\nb,2,8\n", {}, ["'many'", "not a count"]),
        ("Actual,a,b,Total\na,9,1,11\nb,2,8,10\n", {}, ["does not add up"]),
        ("label,pred,true_positive\n1,1,1\n1,0,0\n", {}, ["'label'", "'true_positive'", "--truth"]),
        ("y_true,y_pred\na|b,a\nb,b\n", {}, ["--label-separator '|'"]),
        ("y_true,y_pred\n['O' 'O' 'B'],['B' 'O' 'O']\n", {}, ["sequences"]),
        ("y_true,y_pred\n1,1\n", {"baseline": pd.DataFrame({"a": [1]})}, ["--baseline cannot be"]),
        ("Actual,a,b\na,.9,.1\nb,.2,.8\n", {}, ["not a count"]),
        ("Actual,a,b\na,9,1\nb,2,8\n", {"rows": "prediction"}, ["labels its rows as the truth"]),
        ("id,y_true,y_pred\n1,a,a\n2,b,b\n3,a", {}, ["line 4", "still being written"]),
        ("id;y_true;y_pred\n1;a;a\n2;b;b\n3;a", {}, ["line 4", "still being written"]),
        ('y_true,y_pred\na,a\nb,b\na,"b', {}, ["line 4", "never closed"]),
        ("y_true,y_pred\na,a\nb,b,c\na,a\n", {}, ["line 3", "3 fields"]),
        ("y_true,y_pred\nthé,thé\n".encode("cp1252"), {}, ["--encoding"]),
        ("y_true,y_pred\na,a\n".encode("utf-16-le"), {}, ["--encoding"]),
        ("y_true,y_pred,split\n1,1,A\n0,0,B\n", {"split": "split"}, ["--held-out"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refusals(text, settings, named):
    message = refusal(text, **settings)
    assert [part for part in named if part not in message] == [], message


@pytest.mark.parametrize(
    ("predictions", "truths", "named"),
    [
        ("id,prediction\n1,a\n2,b\n", "id,label\n1,a\n1,b\n2,b\n", "two different truths"),
        ("id,prediction\n1,a\n2,b\n", "id,label\nx1,a\nx2,b\n", "No id"),
        ("id,prediction\n1,a\n2,b\n", "label\na\nb\n", "--id none"),
        (",pred\n0,a\n1,b\n", ",label\n1,b\n0,a\n", "share row names"),
        ("a\nb\n", "a\nb\nb\n", "by position"),
        ("species\n" + "a\nb\n" * 20, "species\n" + "a\nb\n" * 20, "--truth 'species'"),
    ],
)
def test_joins_that_cannot_be_trusted(predictions, truths, named):
    assert named in refusal(predictions, truth_file=write(truths, "t.csv"))


@pytest.mark.parametrize("name", ["in.CSV.GZ", "in.jsonl", "records.json", "in.parquet", "in.xlsx"])
def test_a_file_that_was_cut_off(name):
    FILES[name](name)
    assert name in refusal(Path(name).read_bytes()[:-12], name)


def test_a_workbook_with_two_tables_asks_which():
    with pd.ExcelWriter("in.xlsx") as book:
        for sheet, label in (("old", 0), ("new", 1)):
            pd.DataFrame({"y_true": [1], "y_pred": [label]}).to_excel(book, sheet_name=sheet, index=False)
    assert "--sheet" in refusal(Path("in.xlsx").read_bytes(), "in.xlsx")
    assert reportgen.evaluate("in.xlsx", sheet="new").metrics["accuracy"].value == 1


def stray_cell():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "y_true", 1
    book.save("in.xlsx")
    return "in.xlsx"


PAST_A_LIMIT = {
    "id, free text or a continuous": lambda: [
        write("y_true,y_pred\n" + "".join(f"c{n},c{n}\n" for n in range(300_000)))
    ],
    "free text, or is a quote": lambda: [write(f"y_true,y_pred\n{'x' * 5000},a\n")],
    "a table at all": lambda: [write("x" * 20_000_000)],
    "unpack it first": lambda: [write(gzip.compress(b"1,1\n" * 2**22) * 40, "in.csv.gz")],
    "stray value": lambda: [stray_cell()],
    "Group its values": lambda: [
        write("y_true,y_pred,g\n" + "".join(f"1,1,g{n}\n" for n in range(5000))),
        "--slice",
        "g",
    ],
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_past_a_limit_the_likely_cause_is_named_within_caps_on_memory_and_time(cause):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = run("report", *PAST_A_LIMIT[cause](), "-o", "out.json", preexec_fn=capped)
    assert done.returncode == 2 and cause in done.stderr, done.stderr


def test_25_000_classes_are_within_the_limit():
    assert len(of_text("y_true,y_pred\n" + "".join(f"c{n},c{n - n % 2}\n" for n in range(25_000))).classes) == 25_000


SEEDS = [
    *TEXTS.values(),
    *TOOLS.values(),
    "Actual,a,b,All\na,9,1,10\nb,2,8,10\n",
    "y_true,y_pred,n\na,a,3\nb,a,1\n",
    "y_true,y_pred\n\"['a', 'b']\",['a']\n[],[]\n",
]
PIECES = [
    *',;\t|"\n\r .-[]%\0é',
    "NA",
    "inf",
    "1e999",
    "1e308",
    "Total",
    "y_pred",
    "count",
    "id",
    "train",
    "0",
    "1",
    "\ufeff",
    "²",
    "٣",
]


def mutated(generator):
    text = generator.choice(SEEDS)
    for _ in range(generator.randint(1, 4)):
        start = generator.randrange(len(text) + 1)
        text = (
            text[:start] + generator.choice(["", *PIECES]) + text[start + generator.choice([0, 0, 1, 1, 3, 12, 500]) :]
        )
    return text


def ends_well(name, **settings):
    try:
        return bool(repr(reportgen.evaluate(name, **settings)))
    except reportgen.InputError as error:
        return bool(str(error))


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text_ends_in_a_result_or_our_own_error(seed):
    generator = random.Random(seed)
    for _ in range(150):
        options = [{}] * 4 + [{"slice": "score"}, {"rows": "truth"}, {"label_separator": "|"}, {"weight": "score"}]
        options += [{key: write(mutated(generator), "other.csv")} for key in ("truth_file", "baseline")]
        assert ends_well(write(mutated(generator)), **generator.choice(options))


@pytest.mark.parametrize("name", ["in.CSV.GZ", "nested.jsonl", "split.json", "columns.json", "in.parquet", "in.xlsx"])
def test_damaged_bytes_end_in_a_result_or_our_own_error(name):
    FILES[name](name)
    generator, whole = random.Random(name), Path(name).read_bytes()
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[generator.randrange(len(whole))] = generator.randrange(256)
        assert ends_well(write(bytes(damaged), name))


def test_parts_with_different_columns_and_nested_matrices_are_refused():
    Path("parts").mkdir()
    for name, more in (("a", {}), ("b", {"split": "train"})):
        pd.DataFrame({"y_true": [1], "y_pred": [1], **more}).to_parquet(f"parts/{name}.parquet")
    with pytest.raises(reportgen.InputError, match="'split'"):
        reportgen.evaluate("parts")
    assert "nested matrix" in refusal('{"a": {"a": 5, "b": 1}, "b": {"a": 2, "b": 3}}', "in.json", rows="truth")


def test_a_nested_field_that_only_some_parts_have_is_refused():
    Path("parts").mkdir()
    for name, field in (("a", "label"), ("b", "other")):
        pd.DataFrame({"y_true": [1], "prediction": [{field: 1}]}).to_parquet(f"parts/{name}.parquet")
    with pytest.raises(reportgen.InputError, match="same columns"):
        reportgen.evaluate("parts")
