"""A batch's reports as the rows of its index and its JUnit file, from the digests that the batch keeps."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from reportgen.document import limits
from reportgen.errors import BAD_INPUT, FAILED, GATE_NOT_MET, WRITTEN

Report = Mapping[str, Any]
"""One entry of `reports` in summary.json. One that was made holds its digest too."""
WORST_FIRST = (FAILED, BAD_INPUT, GATE_NOT_MET, WRITTEN)
TONES = ("serious", "caution", "neutral", "good")


class Sparkline(Struct, frozen=True):
    heights: tuple[float, ...]
    """From 0, for the lowest figure, to 1."""
    first: str
    last: str


class Entry(Struct, frozen=True, kw_only=True):
    report: Report
    links: tuple[tuple[str, str], ...]
    """Each document's path and format."""
    sparkline: Sparkline | None
    findings: tuple[Mapping[str, str], ...]
    more_findings: int
    gates: tuple[Mapping[str, Any], ...]
    tests: int
    """Its gates, and that it is written at all."""
    failures: int


class Index(Struct, frozen=True, kw_only=True):
    entries: tuple[Entry, ...]
    """In the order of the jobs."""
    worst_first: tuple[Entry, ...]
    needing_a_person: tuple[Entry, ...]
    """Not made, or with a criterion unmet or something serious to say."""
    changed: tuple[Entry, ...]
    not_made: int
    not_met: int


def _sparkline(trend: Sequence[Mapping[str, Any]]) -> Sparkline | None:
    if len(trend) < 2:
        return None
    values = [release["value"] for release in trend]
    span = max(values) - min(values) or 1
    return Sparkline(tuple((value - min(values)) / span for value in values), trend[0]["text"], trend[-1]["text"])


def _entry(report: Report) -> Entry:
    findings = [finding for finding in report.get("findings", []) if finding["id"] in report["to_know"]]
    gates = report.get("gates", [])
    return Entry(
        report=report,
        links=tuple((path, path.rpartition(".")[2].upper()) for path in report["documents"]),
        sparkline=_sparkline(report.get("trend", [])),
        findings=tuple(findings[: limits.FINDINGS_IN_INDEX]),
        more_findings=len(findings[limits.FINDINGS_IN_INDEX :]),
        gates=tuple(gates),
        tests=len(gates) + 1,
        failures=sum(not gate["met"] for gate in gates),
    )


def _gravity(entry: Entry) -> tuple[int, int]:
    conclusion = entry.report.get("conclusion")
    return WORST_FIRST.index(entry.report["status"]), TONES.index(conclusion["tone"]) if conclusion else 0


def _needs_a_person(report: Report) -> bool:
    return bool(report["status"] != WRITTEN or report["conclusion"]["tone"] == "serious")


def index_of(reports: Sequence[Report]) -> Index:
    entries = tuple(map(_entry, reports))
    worst_first = tuple(sorted(entries, key=_gravity))
    return Index(
        entries=entries,
        worst_first=worst_first,
        needing_a_person=tuple(entry for entry in worst_first if _needs_a_person(entry.report)),
        changed=tuple(entry for entry in worst_first if entry.report.get("changes")),
        not_made=sum(bool(report["error"]) for report in reports),
        not_met=sum(report["status"] == GATE_NOT_MET for report in reports),
    )
