"""A table with a list of tags for each sentence, as one with a row for each token."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.entities import OUTSIDE
from reportgen.core.data.tally import Codes
from reportgen.errors import InputError, quoted
from reportgen.load import cells
from reportgen.load.cells import LIST_MARK
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.case_columns import id_columns, sentence_column
from reportgen.load.plan.tags import are_tags, strays_among_tags
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.scan.batches import numbered_table
from reportgen.load.sources.source import Source
from reportgen.load.sources.tables import TableSource

SENTENCE = "sentence number"
_AROUND_A_TAG = "[](){}'\", " + LIST_MARK
_BETWEEN_TAGS = f"[\\s,'\"{LIST_MARK}]+"


def _lists_of_tags(column: pa.Array) -> pa.Array:
    """From real lists, lists as JSON or Python print them, or tags with spaces between them."""
    if cells.is_list(column):
        return column
    trimmed = pc.utf8_trim(cells.as_text(column), _AROUND_A_TAG)
    is_empty = pa.array(cells.blank(trimmed))
    return pc.split_pattern_regex(pc.if_else(is_empty, pa.nulls(len(trimmed), trimmed.type), trimmed), _BETWEEN_TAGS)


def _listed_items(texts: list[str]) -> set[str]:
    """Empty unless cells hold several items, some of which may be tags."""
    if not any("O" in text or "I-" in text for text in texts[:50]):  # Most columns end here.
        return set()
    lists = _lists_of_tags(pa.array(texts, pa.string()))
    items = pc.list_flatten(lists)
    return set(pc.unique(items).to_pylist()) if len(items) > len(lists) - lists.null_count else set()


def _tagged_columns(source: Source) -> list[str]:
    """Beside a column that surely holds tags, a model may have marked nothing, or have made up tags of its own."""
    items = {name: _listed_items(texts) for name, texts in source.sample.items()}
    sure = [name for name, own in items.items() if are_tags(own) or (role_of(name) and strays_among_tags(own))]
    likely = [name for name, own in items.items() if own == {OUTSIDE} or (role_of(name) and OUTSIDE in own)]
    return list(dict.fromkeys(sure + likely)) if sure else []


def _lengths(lists: pa.Array) -> Codes:
    lengths: Codes = np.nan_to_num(cells.to_numpy(pc.list_value_length(lists))).astype(np.int64)
    return lengths


def _refuse_other_lengths(source: Source, tags: dict[str, pa.Array]) -> None:
    (first, lengths), *others = ((name, _lengths(lists)) for name, lists in tags.items())
    for name, own in others:
        for row in np.flatnonzero(own != lengths)[:1].tolist():
            raise InputError(
                f"{source.name}, {source.locate(row)}: {quoted(first)} has {lengths[row]:,} tags and {quoted(name)} "
                f"has {own[row]:,}. Each needs one for every token, so pad a sentence that was cut short with O."
            )


def as_tokens(source: Source, request: Request) -> Source | None:
    """None for any other table. A sentence's id, with the token's place, becomes the token's."""
    if request.labels.exact or request.labels.separator:
        return None
    tagged = _tagged_columns(source)
    if not tagged:
        return None
    if not source.has_rows:
        raise InputError(
            f"{quoted(tagged[0])} holds lists of tags. Entities need the tokens in order, and only tallies come back "
            "from this frame. Collect it, or save it as Parquet and pass the path."
        )
    table, row_numbers = numbered_table(source, list(source.sample), None)
    columns = {name: table[name].combine_chunks() for name in table.column_names}
    tags = {name: _lists_of_tags(columns[name]) for name in tagged}
    _refuse_other_lengths(source, tags)
    lengths = _lengths(tags[tagged[0]])
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    sentence = sentence_column(source)
    ids = [source.column(request.id, "--id")] if request.id in source.sample else id_columns(source, source.sample)

    def for_each_token(name: str, column: pa.Array) -> pa.Array:
        if cells.is_list(column) and np.array_equal(_lengths(column), lengths):
            return pc.list_flatten(column)
        if name not in ids or (name == sentence and name != request.id):
            return cells.decoded(column).take(sentences)
        places = pa.array(np.arange(len(sentences)) - (np.cumsum(lengths) - lengths)[sentences] + 1).cast(pa.string())
        return pc.binary_join_element_wise(cells.as_text(column).cast(pa.string()).take(sentences), places, ":")

    tokens = {SENTENCE: pa.array(sentences)} | {
        name: for_each_token(name, own) for name, own in (columns | tags).items()
    }
    made = TableSource.of(source.name, pa.table(tokens))
    return replace(
        made, inputs=source.inputs, notes=source.notes, left_out=source.left_out, made_from=row_numbers[sentences]
    )
