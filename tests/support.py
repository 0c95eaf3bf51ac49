"""Small helpers that most tests share."""

import html
import json
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pandas as pd
import pytest

import reportgen

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "samples"
COMMAND = [sys.executable, "-m", "reportgen"]


def write(text, name="in.csv"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def repeated(header, rows):
    """A table from {line: times}, in which # is the row's number."""
    lines = [line for line, times in rows.items() for _ in range(times)]
    return "".join(f"{line.replace('#', str(number))}\n" for number, line in enumerate([header, *lines]))


def of_text(text, name="in.csv", **settings):
    return reportgen.evaluate(write(text, name), **settings).result


def refusal(text, name="in.csv", **settings):
    with pytest.raises(reportgen.InputError) as error:
        of_text(text, name, **settings)
    return error.value.with_flags


def counts(tp, fn, fp, tn, **columns):
    return pd.DataFrame({"y_true": [1, 1, 0, 0], "y_pred": [1, 0, 1, 0], "count": [tp, fn, fp, tn], **columns})


def values(metrics):
    return {name: estimate.value for name, estimate in metrics.items()}


def figures(result):
    parts = [result.cases, result.classes, result.positive, result.matrix, result.metrics, result.per_class]
    return json.loads(msgspec.json.encode(parts), parse_float=lambda text: round(float(text), 10))


def raised(report):
    return {finding.id for finding in report.findings}


def words(report):
    """The text of the HTML report."""
    body = re.sub(r"<script .*?</script>", "", report.documents.html().decode().partition("<main>")[2])
    spaced = body.replace("</p>", " </p>").replace("</t", " </t")
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def pdf_pages(path):
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
