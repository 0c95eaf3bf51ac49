"""The words and figures that a batch keeps of a report, for its index, its JUnit file and summary.json."""

from typing import Any

from reportgen.document.context import Context
from reportgen.document.model.summary import Criterion, Summary
from reportgen.document.summary import findings, outcome
from reportgen.document.words import numbers


def digest(context: Context, summary: Summary) -> dict[str, Any]:
    result = context.result
    is_named = result.about.title or result.about.model
    return {
        "title": str(summary.masthead.title) if is_named else None,
        "date": result.about.date.isoformat(),
        "cases": result.cases,
        "conclusion": {
            "tone": summary.conclusion.tone,
            "label": str(summary.conclusion.label),
            "text": str(summary.conclusion.call),
        },
        "to_know": [finding.id for finding in summary.findings],
        "verdict": result.verdict,
        "outcome": result.comparison.outcome if result.comparison else None,
        "outcome_text": str(outcome.call(context, result.comparison)) if result.comparison else None,
        "primary": _deciding_figure(context),
        "trend": _trend(context),
        "latest_period": next(reversed(result.periods), None),
        "findings": [
            {"id": finding.id, "severity": finding.severity, "text": str(findings.worded(context, finding).headline)}
            for finding in result.findings
        ],
        "gates": [
            {"met": gate.met, "rule": gate.rule, "text": _criterion_text(context, criterion)}
            for gate, criterion in zip(result.gates, summary.criteria, strict=True)
        ],
    }


def _deciding_figure(context: Context) -> dict[str, Any]:
    metric = context.metric(context.result.primary)
    estimate = context.result.metrics[metric.id]
    return {
        "high": estimate.high,
        "id": metric.id,
        "low": estimate.low,
        "name": str(metric.title),
        "text": str(metric.figure(estimate.value) or context.wording.common("no_figure")),
        "value": estimate.value,
    }


def _trend(context: Context) -> list[dict[str, Any]]:
    primary = context.result.primary
    points = []
    for release in context.result.trend:
        value = release.metrics[primary].value if primary in release.metrics else None
        if value is not None:
            text = numbers.figure(value, primary)
            points.append({"date": release.date.isoformat(), "text": text, "value": value, "version": release.version})
    return points


def _criterion_text(context: Context, criterion: Criterion) -> str:
    return str(context.phrases("summary/gates")("in_one_line", criterion=criterion))
