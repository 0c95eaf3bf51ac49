"""Generated inputs for the benchmarks, kept in .bench/data."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from scipy.special import expit, softmax

FOLDER = Path(__file__).parents[2] / ".bench"
PIECE = 2_000_000


def binary(random, size):
    truth = (random.random(size) < 0.3).astype(np.int8)
    score = expit(2 * truth - 1.5 + 1.3 * random.normal(size=size))
    return {"y_true": truth, "y_pred": (score >= 0.5).astype(np.int8), "score": score}


def labels(random, size, classes):
    truth = random.integers(classes, size=size)
    said = np.where(random.random(size) < 0.75, truth, random.integers(classes, size=size))
    return {"y_true": truth, "y_pred": said}


def grouped_labels(random, size, classes):
    return labels(random, size, classes) | {"g": np.char.add("g", random.integers(1000, size=size).astype(str))}


def class_scores(random, size, classes):
    truth = random.integers(classes, size=size)
    scores = softmax(2.5 * (random.normal(size=(classes, size)) + 2.5 * (truth == np.arange(classes)[:, None])), axis=0)
    return {"y_true": truth, "y_pred": scores.argmax(0)} | {f"prob_{label}": own for label, own in enumerate(scores)}


def review(random, size):
    columns = binary(random, size)
    old = np.clip(columns["score"] + random.normal(0, 0.1, size), 0, 1)
    groups = {
        name: np.char.add(name, random.integers(n, size=size).astype(str))
        for name, n in (("region", 50), ("device", 4), ("plan", 3))
    }
    more = {
        "age": random.normal(45, 12, size),
        "w": random.lognormal(size=size),
        "old": old,
        "was": (old >= 0.5).astype(np.int8),
    }
    return {"id": random.permutation(size)} | columns | groups | more


def label_sets(random, size, labels):
    popularity = 1 / np.arange(3, labels + 3)
    truth = random.choice(labels, (size, 3), p=popularity / popularity.sum())
    said = np.where(random.random((size, 3)) < 0.8, truth, random.integers(labels, size=(size, 3)))
    return {
        name: ["|".join(f"t{n}" for n in row) for row in own.tolist()]
        for name, own in (("y_true", truth), ("y_pred", said))
    }


def dated(random, size):
    return binary(random, size) | {"day": np.datetime64("2026-01-01") + np.sort(random.integers(365, size=size))}


def clustered(random, size):
    return binary(random, size) | {"patient_id": random.integers(size // 10, size=size)}


def tokens(random, size):
    """Sentences of 20 tokens. One in seven starts an entity, and half of those go on for another."""
    kinds = np.array(["PER", "ORG", "LOC", "MISC"])[random.integers(4, size=size)]
    truth = np.where(random.random(size) < 0.15, np.char.add("B-", kinds), "O")
    goes_on = np.flatnonzero((truth[:-1] != "O") & (truth[1:] == "O") & (random.random(size - 1) < 0.5))
    truth[goes_on + 1] = np.char.add("I-", kinds[goes_on])
    said = np.where(random.random(size) < 0.03, random.permutation(truth), truth)
    return {"sentence_id": np.arange(size) // 20, "y_true": truth, "y_pred": said}


def models(random, size, count):
    truth = random.integers(2, size=size)
    return {"y_true": truth} | {f"pred_{n}": truth ^ (random.random(size) < 0.1 + n / 200) for n in range(count)}


@cache
def generated(maker, size, *more, suffix="csv"):
    path = FOLDER / "data" / f"{'-'.join(map(str, (maker.__name__, size, *more)))}.{suffix}"
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    random, partial = np.random.default_rng(size), path.with_stem("partial")
    pieces = (pa.table(maker(random, min(PIECE, size - start), *more)) for start in range(0, size, PIECE))
    first = next(pieces)
    if suffix in ("csv", "parquet"):
        with (pyarrow.csv.CSVWriter if suffix == "csv" else pyarrow.parquet.ParquetWriter)(
            partial, first.schema
        ) as writer:
            writer.write_table(first)
            for piece in pieces:
                writer.write_table(piece)
    elif suffix == "xlsx":
        first.to_pandas().to_excel(partial, index=False)
    elif suffix == "gz":
        first.to_pandas().to_csv(partial, index=False)
    else:
        first.to_pandas().to_json(partial, orient="records", lines=suffix == "jsonl")
    return partial.rename(path)
