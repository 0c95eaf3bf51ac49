"""JSON Lines, and JSON as a list of records or in any of the layouts that pandas writes."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.json

from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.sources.decoding import as_text, from_start
from reportgen.load.sources.options import HeaderClues
from reportgen.load.sources.tables import columns_of_records, table_of

Columns = dict[str, Any]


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


def read_lines(file: pa.NativeFile, name: str) -> pa.Table:
    try:
        return pyarrow.json.read_json(from_start(file), pyarrow.json.ReadOptions(block_size=2 * limits.LINE_LENGTH))
    except pa.ArrowInvalid:
        # Arrow takes one type for each key. Python takes any, and can name a faulty line.
        return table_of(columns_of_records(list(_records(file, name))))


def _from_list(items: list[Any]) -> Columns:
    """Records, the rows of a matrix, or one bare column."""
    if all(isinstance(item, dict) for item in items):
        return columns_of_records(items)
    if all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        return {str(place): column for place, column in enumerate(zip(*items, strict=True))}
    return {"": items}


def _is_keyed_by_row(document: dict[str, dict[str, Any]], clues: HeaderClues) -> bool:
    inner_keys = (key for inner in document.values() for key in inner)
    return not any(map(clues.is_column_name, document)) and any(map(clues.is_column_name, inner_keys))


def _from_nested_objects(document: dict[str, dict[str, Any]], clues: HeaderClues) -> Columns:
    """pandas' layouts "index" and "columns"."""
    if len(document) > 1 and all(inner.keys() & document.keys() for inner in document.values()):
        raise ValueError("it is a nested matrix, whose outer keys could be its rows or its columns. Save it as CSV")
    if _is_keyed_by_row(document, clues):
        return columns_of_records(list(document.values()))
    index = list(dict.fromkeys(row for column in document.values() for row in column))
    return {"": index} | {name: list(map(column.get, index)) for name, column in document.items()}


def _from_lists_in_object(document: dict[str, Any]) -> Columns:
    """One list of records among other keys, or a list for each column, or else a single record."""
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    record_lists = [items for items in lists.values() if items and isinstance(items[0], dict)]
    if len(record_lists) == 1:
        return _from_list(record_lists[0])
    return lists or columns_of_records([document])


def _columns(document: Any, clues: HeaderClues) -> Columns:
    if isinstance(document, list):
        return _from_list(document)
    if not isinstance(document, dict):
        return {}
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):  # pandas' "split"
        return dict(zip(document["columns"], zip(*document["data"], strict=True), strict=True))
    if all(isinstance(value, dict) for value in document.values()):
        return _from_nested_objects(document, clues)
    return _from_lists_in_object(document)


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
            return read_lines(file, name)
        raise InputError(f"{name} cannot be read as a JSON table: {error}.") from None
    raise InputError(f"{name} holds no table. It needs a list of records, or one list for each column.")
