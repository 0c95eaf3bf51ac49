"""A CoNLL file: a line for each token, with its tags last, and a blank line after each sentence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.entities import OUTSIDE, split_tag
from reportgen.core.data.tally import Bools, Codes
from reportgen.errors import InputError
from reportgen.load import cells
from reportgen.load.sources.decoding import from_start
from reportgen.load.sources.source import unique_names

_DOCUMENT_START = "-DOCSTART-"
_ENDS_IN_A_TAG = r"\s(O|B|I|[BIESLU][-_]\S+)$"
_FIRST_BYTES = 1 << 14


def _lines(content: bytes) -> pa.Array:
    # pa.array would import pandas, which costs a small run a fifth of its time.
    buffers = [None, pa.py_buffer(np.array([0, len(content)], np.int64)), pa.py_buffer(content)]
    text = pa.Array.from_buffers(pa.large_binary(), 1, buffers).cast(pa.large_string())
    return pc.utf8_trim(pc.list_flatten(pc.split_pattern(text, "\n")), " \t\r\ufeff")


def _matches(lines: pa.Array, pattern: str) -> Bools:
    return cells.to_bools(pc.match_substring_regex(lines, pattern))


def _are_comments(lines: pa.Array) -> Bools:
    """Such as `# id = 7` or `# id 7`. A token may itself be #."""
    is_comment = np.array(cells.to_bools(pc.starts_with(lines, "#")))
    marked = lines.filter(is_comment)
    is_comment[is_comment] = _matches(marked, "^# .*[=:] ") | (
        _matches(marked, "^# ") & ~_matches(marked, _ENDS_IN_A_TAG)
    )
    return is_comment


def _end_sentences(lines: pa.Array) -> Bools:
    return cells.blank(lines) | cells.to_bools(pc.starts_with(lines, _DOCUMENT_START))


def _has_header(tokens: pa.Array) -> bool:
    is_tagged = _matches(tokens[:3], _ENDS_IN_A_TAG)
    return bool(len(is_tagged) > 1 and is_tagged[1:].all() and not is_tagged[0] and _header_fits(tokens[:3]))


def _header_fits(tokens: pa.Array) -> bool:
    """A first token such as [CLS] has itself for its tags, where a header has a name for each column."""
    fields = _fields_under_header(tokens).to_pylist()
    return len(set(map(len, fields))) == 1 and len(set(fields[0])) == len(fields[0])


def _fields_under_header(tokens: pa.Array) -> pa.Array:
    return pc.split_pattern(tokens, "\t") if "\t" in tokens[0].as_py() else pc.ascii_split_whitespace(tokens)


def looks_like_conll(file: pa.NativeFile) -> bool:
    """Most are named .txt or .tsv. Read as a table, they would lose the blank lines that end their sentences."""
    with from_start(file) as stream:
        lines = _lines(stream.read(_FIRST_BYTES).rpartition(b"\n")[0].strip())
    is_end = _end_sentences(lines)
    if not is_end.any():
        return False
    tokens = lines.filter(~is_end & ~_are_comments(lines))
    if _has_header(tokens) and _header_fits(tokens):
        tokens = tokens[1:]
    has_commas = _matches(tokens, "[,;|]").all()
    return bool(_matches(tokens, _ENDS_IN_A_TAG).all() and _matches(tokens, r"\s[BIS]-\S+$").any() and not has_commas)


def _types(tags: pa.Array) -> set[str]:
    return {split_tag(tag)[1] for tag in pc.unique(tags).to_pylist()} - {OUTSIDE}


def _is_the_truth(before_last: pa.Array, last: pa.Array) -> bool:
    """In a file of answers or truths alone, that column holds words, parts of speech or chunks of other types."""
    types, last_types = _types(before_last), _types(last)
    has_outside = OUTSIDE in pc.unique(before_last).to_pylist()
    return bool(types & last_types) or (
        has_outside and not (types and last_types) and len(pc.unique(before_last)) < 500
    )


def _refuse_odd_lines(name: str, line_numbers: Codes, fault: str) -> None:
    if len(line_numbers):
        raise InputError(f"{name}, line {line_numbers[0]:,}, {fault}. Each line needs a token, then its tags.")


def _named_columns(tokens: pa.Array, line_numbers: Codes, name: str) -> dict[str, pa.Array]:
    fields = _fields_under_header(tokens)
    names = unique_names(fields[0].as_py())
    is_odd = np.diff(cells.to_numpy(fields.offsets)) != len(names)
    _refuse_odd_lines(name, line_numbers[is_odd], "has another number of fields than the header")
    return {column: pc.list_element(fields[1:], place).cast(pa.string()) for place, column in enumerate(names)}


def _token_and_tags(tokens: pa.Array, line_numbers: Codes, name: str) -> dict[str, pa.Array]:
    fields = pc.ascii_split_whitespace(tokens)
    ends = cells.to_numpy(fields.offsets)[1:]
    widths = np.diff(ends, prepend=0)
    # A token may hold a space, so a line may be wider than the others. In a narrower one, a chunk would pass for a tag.
    fewest = max(int(np.quantile(widths, 0.25, method="higher")), 2)
    _refuse_odd_lines(name, line_numbers[widths < fewest], "lacks a field")
    first, before_last, last = (
        fields.values.take(places).cast(pa.string()) for places in (ends - widths, ends - 2, ends - 1)
    )
    tags = {"truth": before_last, "prediction": last} if _is_the_truth(before_last, last) else {"label": last}
    return {"token": first, **tags}


def read_conll(file: pa.NativeFile, name: str) -> pa.Table:
    with from_start(file) as stream:
        lines = _lines(stream.read())
    is_end = _end_sentences(lines)
    rows = np.flatnonzero(~is_end & ~_are_comments(lines))
    if not len(rows):
        raise InputError(f"{name} has no rows.")
    tokens = lines.take(rows)
    sentences = np.cumsum(is_end)[rows]
    if _has_header(tokens):
        return pa.table({"sentence": sentences[1:]} | _named_columns(tokens, rows + 1, name))
    return pa.table({"sentence": sentences} | _token_and_tags(tokens, rows + 1, name))
