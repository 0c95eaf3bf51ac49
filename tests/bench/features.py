"""Each feature at two sizes, ten times apart, through the command and through Python."""

import sys
import time

import reportgen
from tests.bench.inputs import (
    binary,
    class_scores,
    clustered,
    dated,
    generated,
    grouped_labels,
    label_sets,
    labels,
    review,
    tokens,
)
from tests.bench.peers import row
from tests.bench.timing import OUT, REPORTGEN, costs

SLICES = {"slice": ["region", "device", "plan", "age"]}
FEATURES = {
    "ids": (review, 100_000, (), "csv", {}),
    "weights": (review, 100_000, (), "csv", {"weight": "w"}),
    "baseline in other columns": (review, 100_000, (), "csv", {"baseline_prediction": "was", "baseline_score": "old"}),
    "baseline file, paired by id": (review, 100_000, (), "csv", {"baseline": "{path}"}),
    "truth file, joined by id": (review, 100_000, (), "csv", {"truth_file": "{path}"}),
    "62 slices and segments": (review, 100_000, (), "csv", SLICES),
    "slices and a baseline": (review, 100_000, (), "csv", SLICES | {"baseline_prediction": "was"}),
    "multi-label, 500 labels": (label_sets, 20_000, (500,), "csv", {"label_separator": "|"}),
    "1,000 score columns, Parquet": (class_scores, 5000, (1000,), "parquet", {}),
    "25,000 classes": (labels, 100_000, (25_000,), "csv", {}),
    "a gate on one of 1,000 classes in 1,000 groups": (
        grouped_labels,
        100_000,
        (1000,),
        "csv",
        {"gate": "recall[7]@g>=0.5"},
    ),
    "a gate on each of them": (grouped_labels, 100_000, (1000,), "csv", {"gate": "recall[*]@g>=0.5"}),
    "clusters": (clustered, 100_000, (), "csv", {}),
    "entities": (tokens, 100_000, (), "csv", {}),
    "grades": (labels, 100_000, (5,), "csv", {"ordered": True}),
    "by week": (dated, 100_000, (), "csv", {"time": "day", "period": "week"}),
    "by week, without a truth": (dated, 100_000, (), "csv", {"time": "day", "period": "week", "truth": "none"}),
    "a file of the mistakes": (review, 100_000, (), "csv", {"mistakes": str(OUT / "mistakes.csv")}),
    "Word too": (binary, 100_000, (), "csv", {"output": [str(OUT / "ours.docx")]}),
    **{suffix: (binary, 100_000, (), suffix, {}) for suffix in ("csv", "gz", "parquet", "jsonl", "json")},
    "xlsx": (binary, 20_000, (), "xlsx", {}),
}


def main():
    row("Feature", "Rows", "Command", "Python", "Command, 10x the rows", "Python, 10x the rows")
    row(*["---"] * 6)
    reportgen.evaluate(generated(binary, 10**4)).documents.html()
    for name, (maker, size, more, suffix, given) in FEATURES.items():
        if not all(word in name for word in sys.argv[1:]):
            continue
        cells = []
        for path in (generated(maker, rows, *more, suffix=suffix) for rows in (size, 10 * size)):
            settings = {key: str(path) if value == "{path}" else value for key, value in given.items()}
            flags = [
                f"--{key.replace('_', '-')}" + ("" if own is True else f"={own}")
                for key, value in settings.items()
                for own in (value if isinstance(value, list) else [value])
            ]
            cells += costs([REPORTGEN, "report", path, *flags, "-o", "ours.html"], runs=1)
            start = time.perf_counter()
            reportgen.evaluate(path, **settings).save(OUT / "ours.html", *settings.get("output", ()))
            cells.append(f"{time.perf_counter() - start:.2f} s")
        row(name, f"{size:,}", *cells)


if __name__ == "__main__":
    main()
