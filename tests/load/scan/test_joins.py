"""The truth in another file."""

import pytest

from tests.support import of_text, refusal, write


@pytest.mark.parametrize(
    ("predictions", "truths"),
    [
        ("id,prediction\n1,a\n2,b\n3,b\n", "ID,label\n3,b\n1.0,a\n2,a\n2,a\n"),
        ("file,label\nx.png,a\ny.png,b\nz.png,b\n", "file,label\nz.png,b\nx.png,a\ny.png,a\n"),
        ("PassengerId,Survived\n1,a\n2,b\n3,b\n", "PassengerId,Age,Survived\n3,20,b\n1,30,a\n2,40,a\n"),
        ("prediction\na\nb\nb\n", "target\na\na\nb\n"),
        ("a\nb\nb\n", "a\na\nb\n"),
        ("0\na\nb\nb\n", "0\na\na\nb\n"),
        (",pred\n0,a\n1,b\n2,b\n", ",label\n71,a\n5,a\n32,b\n"),
        (",0\n5,a\n71,b\n32,b\n", ",species\n32,b\n71,a\n5,a\n"),
    ],
)
def test_truth_in_another_file(predictions, truths):
    assert of_text(predictions, truth_file=write(truths, "t.csv")).matrix.cells == [
        ("a", "a", 1),
        ("a", "b", 1),
        ("b", "b", 1),
    ]


def test_unmatched_and_repeated_ids_are_counted_and_never_multiply_rows():
    truths = write("id,label,region\n1,a,N\n1,a,N\n2,b,S\n7,b,S\n8,b,S\n", "t.csv")
    result = of_text("id,prediction\n1,a\n1,a\n2,b\n9,b\n", truth_file=truths, slice="region")
    assert (result.cases, result.reading.left_out, result.reading.duplicate_ids) == (
        3,
        {"no_truth": 1, "no_prediction": 2},
        1,
    )
    assert result.slices["region"]["N"].cases == 2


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
