"""JSON whose keys vary from record to record."""

import json

import pytest

from reportgen.load.plan.headers import input_options
from reportgen.load.sources.opening import opened_file
from reportgen.settings import Settings
from tests.support import of_text, write

UNUSED = {
    "nested": lambda row: {"meta": {f"k{row}": 1}},
    "in a list": lambda row: {"meta": [{f"k{row}": 1}]},
    "at the top": lambda row: {f"k{row}": 1},
    "after the first lines": lambda row: {"meta": {f"k{row}": 1}} if row else {"text": "x" * 300_000},
}


def saved(records, name):
    return write("\n".join(map(json.dumps, records)) if name.endswith("l") else json.dumps(records), name)


@pytest.mark.parametrize("name", ["in.jsonl", "in.json"])
@pytest.mark.parametrize("kind", UNUSED)
def test_varying_keys_do_not_become_columns(kind, name):
    records = [{"y_true": row % 2, "y_pred": 1, **UNUSED[kind](row)} for row in range(600)]
    with opened_file(saved(records, name), "input", input_options(Settings())) as source:
        assert len(str(source.table.schema.types)) < 500
        assert source.table["y_true"].to_pylist() == [0, 1] * 300


def test_steady_keys_among_varying_ones_and_late_keys_are_read():
    records = [{"y_true": 1, "text": "x" * 500, "meta": {f"k{row}": 1, "lang": "en"}} for row in range(600)]
    records[-1]["y_pred"] = 1
    text = "\n".join(map(json.dumps, records))
    result = of_text(text, "in.jsonl", slice="meta.lang", blank="wrong")
    assert (result.slices["meta.lang"]["en"].cases, result.metrics["accuracy"].value) == (600, 1 / 600)
