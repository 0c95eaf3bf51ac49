"""The stated limits."""

import gzip
import resource

import openpyxl
import pytest

from tests.support import of_text, run, write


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
