"""JSON Lines, and JSON as a list of records or in any of the layouts that pandas writes."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.json

from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.sources.views import as_text, from_start
from reportgen.load.vocabulary import role_of


def arrow_column(values: Any) -> pa.Array:
    """Values of mixed types, such as 1 and "1", are all text."""
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array(
            [None if v is None or v is not v or str(v) in ("nan", "<NA>") else str(v) for v in values], pa.string()
        )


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


def table_of(columns: dict[str, Any]) -> pa.Table:
    return pa.table({str(key): arrow_column(values) for key, values in columns.items()})


def read_lines(file: pa.NativeFile, name: str) -> pa.Table:
    try:
        return pyarrow.json.read_json(from_start(file), pyarrow.json.ReadOptions(block_size=2 * limits.LINE_LENGTH))
    except pa.ArrowInvalid:
        # Arrow takes one type for each key. Python takes any, and can name a faulty line.
        return table_of(_columns(list(_records(file, name))) or {})


def _columns(document: Any) -> dict[str, Any] | None:
    if isinstance(document, list) and all(isinstance(record, dict) for record in document):
        keys = dict.fromkeys(key for record in document for key in record)
        return {key: [record.get(key) for record in document] for key in keys}
    if isinstance(document, list):
        is_matrix = all(isinstance(row, list) and len(row) == len(document[0]) for row in document)
        return (
            {str(place): column for place, column in enumerate(zip(*document, strict=True))}
            if is_matrix
            else {"": document}
        )
    if not isinstance(document, dict):
        return None
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return dict(zip(document["columns"], zip(*document["data"], strict=True), strict=True))
    if all(isinstance(value, dict) for value in document.values()):
        if len(document) > 1 and all(row.keys() & document.keys() for row in document.values()):
            raise ValueError("it is a nested matrix, whose outer keys could be its rows or its columns. Save it as CSV")
        if not any(map(role_of, document)) and any(role_of(key) for row in document.values() for key in row):
            return _columns(list(document.values()))
        index = list(dict.fromkeys(key for column in document.values() for key in column))
        return {"": index} | {key: [column.get(row) for row in index] for key, column in document.items()}
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    records = [value for value in lists.values() if value and isinstance(value[0], dict)]
    return _columns(records[0]) if len(records) == 1 else lists or _columns([document])


def read_document(file: pa.NativeFile, name: str) -> pa.Table:
    if file.size() > limits.JSON_BYTES:
        raise InputError(
            f"{name} is over the limit of {limits.JSON_BYTES >> 30} GiB for JSON. Save it as Parquet, CSV or .jsonl."
        )
    try:
        columns = _columns(json.loads(as_text(file, "utf-8-sig").read()))
        if columns:
            return table_of(columns)
    except (ValueError, TypeError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":  # Spark and Hugging Face name their JSON Lines files .json.
            return read_lines(file, name)
        raise InputError(f"{name} cannot be read as a JSON table: {error}.") from None
    raise InputError(f"{name} holds no table. It needs a list of records, or one list for each column.")
