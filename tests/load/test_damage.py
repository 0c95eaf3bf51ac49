"""Damaged input ends in a result or in our own error."""

import random
from pathlib import Path

import pytest

import reportgen
from tests.load.forms import FILES, TEXTS, TOOLS
from tests.support import write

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
