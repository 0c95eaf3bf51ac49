"""The settings as typed keywords. `make keywords` writes this file from settings.py, so change that one."""

import datetime
import os
from collections.abc import Collection, Mapping
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypedDict

from reportgen.report import Report

Path = str | os.PathLike[str]
Label = str | SupportsFloat
Values = Collection[Any]
"""Names of columns, or an array, Series, frame or dictionary of their values."""


class RenderingKeywords(TypedDict, total=False):
    output: Path | Collection[Path] | None
    logo: Path | None
    audience: Literal["plain", "expert"] | None
    accent: str | None
    footer: str | None
    paper: Literal["a4", "letter"] | None
    pdf: Literal["a-3a", "ua-1"] | None
    sections: (
        str
        | Collection[
            Literal[
                "matrix", "metrics", "classes", "scores", "comparison", "periods", "weaknesses", "about", "appendix"
            ]
        ]
        | None
    )
    reference_doc: Path | None
    templates: Path | None
    charts: Path | None
    chart_format: Literal["svg", "png"] | None
    tables: Path | None


class Keywords(RenderingKeywords, total=False):
    input: Path | None
    inputs: Path | Collection[Path] | None
    truth: str | None
    prediction: str | Collection[str] | None
    score: str | Collection[str] | None
    confidence: str | Values | None
    id: str | Values | None
    by: str | None
    count: str | None
    weight: str | Values | None
    split: str | Values | None
    held_out: Label | None
    fold: str | Values | None
    cluster: str | Values | None
    combine: Literal["max", "mean", "vote"] | None
    slice: str | Values | None
    bins: SupportsIndex | None
    time: str | Values | None
    period: Literal["day", "week", "month", "quarter"] | None
    date_order: Literal["dmy", "mdy"] | None
    truth_file: Path | None
    rows: Literal["truth", "prediction"] | None
    format: Literal["csv", "jsonl", "json", "parquet", "xlsx", "npy", "npz", "conll"] | None
    sheet: str | None
    encoding: str | None
    separator: str | None
    round_scores: SupportsIndex | None
    positive: Label | None
    threshold: SupportsFloat | None
    score_direction: Literal["high", "low"] | None
    classes: str | Collection[Label] | None
    ordered: bool | None
    positive_from: Label | None
    blank: Literal["wrong", "skip"] | None
    rename: Mapping[Any, Any] | str | None
    rename_prediction: Mapping[Any, Any] | str | None
    missing: Label | Collection[Label] | None
    exact_labels: bool | None
    background: Label | None
    label_separator: str | None
    baseline: Path | Report | None
    baseline_prediction: str | Values | None
    baseline_score: str | Values | None
    baseline_threshold: SupportsFloat | None
    baseline_name: str | None
    baseline_approved: bool | None
    primary: str | None
    gate: str | Collection[str] | None
    max_missing: SupportsFloat | None
    max_unlabelled: SupportsFloat | None
    min_group: SupportsIndex | None
    history: Path | None
    cost_fp: SupportsFloat | None
    cost_fn: SupportsFloat | None
    costs: Mapping[Any, Mapping[Any, float]] | None
    prevalence: SupportsFloat | None
    beta: SupportsFloat | None
    target_recall: SupportsFloat | None
    target_precision: SupportsFloat | None
    min_confidence: SupportsFloat | None
    target_accuracy: SupportsFloat | None
    examples: SupportsIndex | None
    show: str | Values | None
    image: str | Values | None
    mistakes: Path | None
    title: str | None
    model: str | None
    model_version: Label | None
    purpose: str | None
    date: datetime.date | str | None
    unit: str | None
    units: str | None
    names: Path | Values | None
    headline: str | Collection[str] | None
    recommendation: str | None
    owner: str | None
    intended_use: str | None
    test_data: str | None
    limitations: str | None
    sign_off: str | Collection[str] | None
    max_age: str | None
