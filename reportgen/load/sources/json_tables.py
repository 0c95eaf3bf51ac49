"""JSON Lines, and JSON as a list of records or in any of the layouts that pandas writes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.json

from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.sources.decoding import as_text, from_start
from reportgen.load.sources.json.keys import has_varying_keys, without_rare_keys
from reportgen.load.sources.json.matrices import matrix_columns
from reportgen.load.sources.options import SURE_HEADER, HeaderClues
from reportgen.load.sources.tables import columns_of_records, table_of

Columns = dict[str, Any]
HEAD_BYTES = 1 << 18


def _records(file: pa.NativeFile, name: str) -> Iterator[dict[str, Any]]:
    with as_text(file, "utf-8-sig") as text:
        for number, line in enumerate(text, 1):
            try:
                record = json.loads(line) if line.strip() else {}
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError(f"{name}, line {number:,} is not one whole JSON object. Is it still being written?")
            yield record


def _blocks(file: pa.NativeFile) -> Iterator[bytes]:
    for start in range(0, file.size(), HEAD_BYTES):
        yield file.read_at(min(HEAD_BYTES, file.size() - start), start)


def _parsed(stream: pa.NativeFile, schema: pa.Schema | None = None) -> pa.Table:
    return pyarrow.json.read_json(
        stream,
        pyarrow.json.ReadOptions(block_size=2 * limits.LINE_LENGTH),
        pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error" if schema else "infer"),
    )


def _read_by_arrow(file: pa.NativeFile) -> pa.Table | None:
    """None where the keys vary. Only a file that brings new keys or types after its first lines is searched whole."""
    head = next(_blocks(file), b"")
    if has_varying_keys([head]):
        return None
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        first_lines = _parsed(pa.BufferReader(head[: head.rfind(b"\n") + 1]))
        if first_lines.num_columns:
            return _parsed(from_start(file), first_lines.schema)
    return None if has_varying_keys(_blocks(file)) else _parsed(from_start(file))


def read_lines(file: pa.NativeFile, name: str, clues: HeaderClues) -> pa.Table:
    # Arrow takes one type for each key. Python takes any, and can name a faulty line.
    with suppress(pa.ArrowInvalid):
        table = _read_by_arrow(file)
        if table is not None:
            return table
    return table_of(_from_records(list(_records(file, name)), clues))


def _from_records(records: list[dict[str, Any]], clues: HeaderClues) -> Columns:
    return columns_of_records(without_rare_keys(records, clues))


def _from_list(items: list[Any], clues: HeaderClues) -> Columns:
    """Records, the rows of a matrix, or one bare column."""
    if all(isinstance(item, dict) for item in items):
        return _from_records(items, clues)
    if all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        return {str(place): column for place, column in enumerate(zip(*items, strict=True))}
    return {"": items}


def _is_keyed_by_row(document: dict[str, dict[str, Any]], clues: HeaderClues) -> bool:
    """Where the names do not tell, a table has more rows than columns."""
    inner_keys = {key for inner in document.values() for key in inner}
    has_names_inside = any(map(clues.is_column_name, inner_keys))
    if has_names_inside != any(map(clues.is_column_name, document)):
        return has_names_inside
    return len(document) > len(inner_keys)


def _from_nested_objects(document: dict[str, dict[str, Any]], clues: HeaderClues) -> Columns:
    """pandas' layouts "index" and "columns"."""
    if len(document) > 1 and all(inner.keys() & document.keys() for inner in document.values()):
        raise ValueError("it is a nested matrix, whose outer keys could be its rows or its columns. Save it as CSV")
    if _is_keyed_by_row(document, clues):
        return {"": list(document)} | _from_records(list(document.values()), clues)
    index = list(dict.fromkeys(row for column in document.values() for row in column))
    return {"": index} | {name: list(map(column.get, index)) for name, column in document.items()}


def _from_split(document: dict[str, Any]) -> Columns:
    """pandas' layout "split". Beside a square, an index that only counts the rows would pass for a matrix's labels."""
    columns = dict(zip(document["columns"], zip(*document["data"], strict=True), strict=True))
    index = document.get("index")
    if not isinstance(index, list) or index == list(range(len(columns))):
        return columns
    return {"": index} | columns


def _from_lists_in_object(document: dict[str, Any], clues: HeaderClues) -> Columns:
    """One list of records among other keys, a list for each column, a single record, or a value for each id."""
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    record_lists = [items for items in lists.values() if items and isinstance(items[0], dict)]
    if len(record_lists) == 1:
        return _from_list(record_lists[0], clues)
    if lists or clues.signs(list(document)) >= SURE_HEADER:
        return lists or columns_of_records([document])
    return {"": list(document), "0": list(document.values())}


def _columns(document: Any, clues: HeaderClues) -> Columns:
    if isinstance(document, list):
        return _from_list(document, clues)
    if not isinstance(document, dict) or not document:
        return {}
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _from_split(document)
    matrix = matrix_columns(document)
    if matrix:
        return matrix
    if all(isinstance(value, dict) for value in document.values()):
        return _from_nested_objects(document, clues)
    return _from_lists_in_object(document, clues)


def read_document(file: pa.NativeFile, name: str, clues: HeaderClues) -> pa.Table:
    if file.size() > limits.JSON_BYTES:
        raise InputError(
            f"{name} is over the limit of {limits.JSON_BYTES >> 30} GiB for JSON. Save it as Parquet, CSV or .jsonl."
        )
    try:
        columns = _columns(json.loads(as_text(file, "utf-8-sig").read()), clues)
        if columns:
            return table_of(columns)
    except (ValueError, TypeError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":  # Spark and Hugging Face name their JSON Lines files .json.
            return read_lines(file, name, clues)
        raise InputError(f"{name} cannot be read as a JSON table: {error}.") from None
    raise InputError(f"{name} holds no table. It needs a list of records, or one list for each column.")
