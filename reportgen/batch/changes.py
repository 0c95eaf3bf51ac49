"""What is new in each report since the last run, from the rows that summary.json has for it."""

from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]
Change = dict[str, Any]


def _findings(row: Row) -> dict[str, str]:
    return {finding["id"]: finding["text"] for finding in row.get("findings", []) if finding["severity"] != "note"}


def _failed_gates(row: Row) -> list[str]:
    return [gate["rule"] for gate in row.get("gates", []) if not gate["met"]]


def _of_gates(now: Row, before: Row) -> list[Change]:
    failed = _failed_gates(before)
    turned = [gate for gate in now["gates"] if gate["met"] == (gate["rule"] in failed)]
    return [{"kind": "gate_passes" if gate["met"] else "gate_fails", "text": gate["rule"]} for gate in turned]


def _findings_only_in(one: Row, other: Row, kind: str) -> list[Change]:
    return [{"kind": kind, "text": text} for name, text in _findings(one).items() if name not in _findings(other)]


def _of_period(now: Row, before: Row) -> list[Change]:
    latest = now.get("latest_period")
    return [{"kind": "period", "text": latest}] if latest and latest != before.get("latest_period") else []


def _of_figure(figure: Row, earlier: Row) -> list[Change]:
    if figure["id"] != earlier["id"] or figure["text"] == earlier["text"]:
        return []
    return [{"kind": "figure", "text": figure["name"], "old": earlier["text"], "new": figure["text"]}]


def changes(now: Row, before: Row | None) -> list[Change]:
    """Each has a `kind`, which the index words, and may have a `text`."""
    if before is None:
        return [{"kind": "new"}]
    if now["error"] and before["error"]:
        return []
    if now["error"] or before["error"]:
        return [{"kind": "broke" if now["error"] else "mended"}]
    return [
        *_of_gates(now, before),
        *_findings_only_in(now, before, "finding"),
        *_findings_only_in(before, now, "finding_gone"),
        *_of_period(now, before),
        *_of_figure(now["primary"], before["primary"]),
    ]
