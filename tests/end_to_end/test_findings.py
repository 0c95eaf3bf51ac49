import pandas as pd
import pytest

import reportgen
from tests.support import counts, raised, words


def matrix(rows):
    return pd.DataFrame(
        [(t, p, n) for t, row in zip("abcd", rows, strict=False) for p, n in zip("abcd", row, strict=False)],
        columns=["y_true", "y_pred", "count"],
    )


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (counts(4500, 500, 450, 4550), set()),
        (matrix([[900, 50, 50], [50, 900, 50], [50, 50, 900]]), set()),
        (counts(20, 10, 20, 950), {"accuracy_paradox", "small_sample"}),
        (counts(500, 500, 500, 500), {"no_skill"}),
        (counts(0, 1000, 0, 1000), {"no_skill", "never_predicted"}),
        (counts(500, 0, 0, 500), {"too_good"}),
        (counts(0, 0, 20, 950), {"unknown_class", "small_sample"}),
        (matrix([[950, 25, 25], [25, 950, 25], [60, 60, 180]]), {"weak_class"}),
        (matrix([[900, 90, 5, 5], [90, 900, 5, 5], [5, 5, 985, 5], [5, 5, 5, 985]]), {"confused_pair"}),
        (counts(450, 50, 50, 450).replace({0: "ham", 1: "spam"}), {"assumed"}),
        (pd.concat([counts(450, 50, 50, 450), pd.DataFrame({"y_pred": [1], "count": [3]})]), {"rows_set_aside"}),
        (pd.concat([counts(450, 50, 50, 450), pd.DataFrame({"y_true": [1], "count": [3]})]), {"no_answer"}),
        (matrix([[2400, 1600, 0], [0, 0, 0], [400, 3300, 300]]), {"fixed_answer", "unknown_class"}),
    ],
)
def test_findings_are_raised_exactly_when_due_and_can_be_worded(data, expected):
    report = reportgen.evaluate(data)
    assert raised(report) == expected
    assert all(finding["text"] in words(report) for finding in report.documents.digest()["findings"])


def test_repeated_ids_are_counted():
    report = reportgen.evaluate({"id": ["7", "007", "7", "8"], "y_true": [0, 1, 0, 1], "y_pred": [0, 1, 0, 1]})
    assert "1 row repeats an earlier id" in words(report)


def test_the_number_of_cases_asked_for_does_narrow_the_interval():
    (finding,) = (one for one in reportgen.evaluate(counts(20, 10, 20, 950)).findings if one.id == "small_sample")
    times = finding.facts["needed"] // 1000
    recall = reportgen.evaluate(counts(20 * times, 10 * times, 20 * times, 950 * times)).metrics["recall"]
    assert recall.high - recall.low == pytest.approx(0.1, abs=0.005)
