"""The character between fields."""

import csv
import re
from itertools import islice

import pyarrow as pa

from reportgen.errors import InputError
from reportgen.load.sources.delimited.records import read_lines
from reportgen.load.sources.options import OpenOptions

USUAL_SEPARATORS = "\t;,|"
_SPACED_FRACTIONS = re.compile(r"-?\d+\.[-+\de]+( -?\d+\.[-+\de]+)+")
"""A row of scores as numpy's savetxt writes it."""


def _told_separator(told: str) -> str:
    separator = "\t" if told in ("tab", "\\t") else told
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise InputError("--separator takes one ASCII character, or the word tab.")
    return separator


def _first_lines_unquoted(file: pa.NativeFile, name: str) -> list[str]:
    text = "".join(line[:20_000] for line in islice(read_lines(file, name), 80))
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).splitlines() if line.strip()]
    if max(map(len, lines), default=0) > 10_000:
        return lines[:1]  # Long lines were cut, so they do not agree on a number of fields.
    return lines


def _sniffed(lines: list[str], candidates: list[str]) -> str:
    first_line = lines[0] if lines else ""
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(candidates, key=lambda mark: mark not in first_line)
    # Titles at the top and a totals or unfinished row at the end would mislead the sniffer.
    body = lines[len(lines) // 2 : -1] or lines[:1]
    outline = "\n".join(re.sub(f"[^{USUAL_SEPARATORS}]+", "x", line) for line in body)
    try:
        return sniffer.sniff(outline, "".join(sniffer.preferred)).delimiter
    except csv.Error:
        return sniffer.preferred[0] if sniffer.preferred[0] in first_line else ","


def find_separator(file: pa.NativeFile, name: str, options: OpenOptions) -> str:
    if options.separator is not None:
        return _told_separator(options.separator)
    # A comma can part both the fields and, inside quotes, the labels of one cell.
    candidates = [mark for mark in USUAL_SEPARATORS if mark == "," or mark != options.label_separator]
    lines = _first_lines_unquoted(file, name)
    if lines and all(map(_SPACED_FRACTIONS.fullmatch, lines)):
        return " "
    return _sniffed(lines, candidates)
