"""No row of a text file is lost or made up: headers that are none, quotes that are text, rows that describe columns."""

import csv
import io

import pytest

import reportgen
from reportgen.load.sources.delimited import quotes
from tests.support import of_text, refusal, write


def accuracy(result):
    return result.cases, result.metrics["accuracy"].value


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (["cat,dog"] * 6 + ["cat,cat"] * 5 + ["dog,dog"] * 9, ("cat", "dog")),
        (["cat,dog"] * 6 + ["cat,cat"] * 5 + ["dog,dog"] * 9, ("column 1", "column 2")),
        (["1,1"] * 6 + ["0,1"] * 6 + ["0,0"] * 8, ("1", "1.1")),
        (["1,0"] * 6 + ["1,1"] * 6 + ["0,0"] * 8, ("1", "0")),
        (["a#.png,Y,N"] * 6 + ["a#.png,Y,Y"] * 6 + ["a#.png,N,N"] * 8, ("column 2", "column 3")),
    ],
)
def test_without_a_header_every_row_is_a_case(rows, names):
    text = "".join(row.replace("#", str(number)) + "\n" for number, row in enumerate(rows))
    assert accuracy(of_text(text, truth=names[0], prediction=names[1])) == (20, 0.7)


def test_a_first_line_that_may_number_the_columns_is_asked_about():
    assert "header" in refusal("0,1\n0,1\n1,1\n0,0\n", truth="0", prediction="1")


def test_names_that_are_values_in_a_frame_drop_no_row():
    frame = {"cat": ["cat", "cat", "dog"], "dog": ["dog", "cat", "dog"]}
    assert reportgen.evaluate(frame, truth="cat", prediction="dog").result.cases == 3


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("married,approved,prediction\nNo,N,N\nYes,Y,Y\nNo,Y,N\nYes,N,N\n", {"truth": "approved"}),
        (
            "owner,approved,model\nTrue,Y,Y\nFalse,N,N\nTrue,Y,N\nTrue,N,N\n",
            {"truth": "approved", "prediction": "model"},
        ),
        ("y,output\ny,y\nn,n\ny,n\nn,n\n", {"truth": "y", "prediction": "output"}),
        ("id,y_true,y_pred\n1,a,a\n2,b,b\nID,y_true,y_pred\n3,a,b\n4,b,b\n", {"id": "none"}),
    ],
)
def test_a_header_stays_one_among_values_that_look_like_names(text, settings):
    assert [note.id for note in of_text(text, **settings).reading.notes if note.id == "title_rows"] == []
    assert of_text(text, **settings).metrics["accuracy"].value >= 0.6


@pytest.mark.parametrize("headers", [("Approved_Predicted\n", "Approved_Actual\n"), ("Status\n", "y\n"), ("", "")])
def test_one_column_of_y_and_n(headers):
    truth = write(headers[1] + "Y\nN\nN\nN\nN\n", "truth.csv")
    assert accuracy(of_text(headers[0] + "Y\nY\nN\nN\nN\n", truth_file=truth)) == (5, 0.8)


@pytest.mark.parametrize("separator", ["\t", ",", " ", ";"])
@pytest.mark.parametrize("first", ["0.91|0.09", "1.0|0.0"])
def test_probabilities_without_a_header(separator, first):
    text = f"{first}\n0.22|0.78\n\n0.63|0.37\n0.14|0.86\n".replace("|", separator)
    text = text.replace(".", ",") if separator == ";" else text
    assert accuracy(of_text(text, truth_file=write("label\n0\n1\n1\n1\n", "truth.csv"))) == (4, 0.75)
    named = write("label\nb\na\na\na\n", "truth.csv")
    assert accuracy(of_text(text, truth_file=named, classes=["b", "a"])) == (4, 0.75)


@pytest.mark.parametrize("tokens", [['"', "a", '"'], ['"', "a", "b"], ['"So', '"', 'it"'], ['"a" b', '"', '""']])
@pytest.mark.parametrize("row", ["{0}\t{1}\n", "{1}\t{0}\r\n", "{0}\t{0}\t{1}\n"])
def test_a_lone_quote_in_a_tsv_is_text(tokens, row, monkeypatch):
    monkeypatch.setattr(quotes, "BLOCK", 64)
    rows = [("token", "gold\tpred"), *[("the", "a\ta")] * 17, *((token, "b\ta") for token in tokens)]
    assert accuracy(of_text("".join(row.format(*cells) for cells in rows), "in.tsv")) == (20, 0.85)


@pytest.mark.parametrize("row", ["{},a,a", "a,a,{}", "a;{};a\r"])
def test_quotes_that_swallow_rows_of_a_csv_are_refused(row):
    texts = ["text", "the", '"so', *["the"] * 9, '"and', "the"]
    assert "swallows" in refusal("\n".join(map(row.format, texts)), truth="a")


@pytest.mark.parametrize("value", [",", "a,", '",', "one\ntwo, three, four\nfive\nsix\nseven", '5" nail'])
def test_a_quoted_csv_is_not_taken_for_one_with_stray_quotes(value):
    text = io.StringIO()
    rows = [[value, "a", "a"], *[["the", "b", "a"]] * 4] * 2
    csv.writer(text).writerows([["text", "gold", "pred"], *rows])
    assert accuracy(of_text(text.getvalue())) == (10, 0.2)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("value", ["one\ntwo", "a\tb", '"', 'say "a"\n\nb', "x\na\tb\tc\ny"])
def test_a_quoted_tsv_keeps_its_tabs_and_line_breaks(value, place):
    text = io.StringIO()
    for labels, other in [(["gold", "pred"], "text"), *[(["a", "a"], value), (["b", "a"], value)] * 2]:
        csv.writer(text, delimiter="\t").writerow([*labels[:place], other, *labels[place:]])
    assert accuracy(of_text(text.getvalue(), "in.tsv")) == (4, 0.5)


@pytest.mark.parametrize(
    "described",
    [
        "discrete\tdiscrete\tcontinuous\nclass\tmeta\tmeta\n",
        "d\td\tc\nclass\t\t\n",
        "cat dog\tcat dog\tcontinuous\n\t\t\n",
        "(class)\t(class)\t(kg)\n",
        "cat/dog\t\tkg\n",
        "string\tstring\tfloat64\n",
    ],
)
def test_types_and_units_under_the_header_are_no_cases(described):
    result = of_text(f"actual\tpredicted\tmass\n{described}cat\tcat\t1.5\ndog\tcat\t2\ndog\tdog\t3\ncat\tcat\t1\n")
    assert (result.classes, result.cases, result.reading.left_out) == (["cat", "dog"], 4, {})
    assert "describing_rows" in [note.id for note in result.reading.notes]


@pytest.mark.parametrize(
    "rows", ["d,d\na,b\nb,b\n", "string,string\ndate,date\nname,date\n", "(a),(a)\n(b),(b)\n(c),(b)\n"]
)
def test_labels_that_look_like_types_are_cases(rows):
    assert of_text("y_true,y_pred\n" + rows).cases == 3
