"""Spark ML's vectors, stored as structs or printed as text. A sparse one gives only its positions that are not 0."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.load import limits

_SPARSE = re.compile(r"\((\d{1,9}), ?\[([\d, ]*)\], ?\[([^\]]*)\]\)", re.ASCII)
"""The size, the positions and their values, as in (3,[0,2],[0.4,0.6])."""


def is_vector(kind: pa.DataType) -> bool:
    """JSON leaves out the size and the positions where all vectors are dense."""
    fields = {field.name for field in kind} if pa.types.is_struct(kind) else set()
    return fields in ({"type", "values"}, {"type", "size", "indices", "values"})


def _dense(vector: dict[str, Any] | None) -> list[float] | None:
    if vector is None:
        return None
    if vector["size"] is None or vector["indices"] is None:
        return list(vector["values"] or [])
    by_position = dict(zip(vector["indices"], vector["values"] or [], strict=False))
    return [by_position.get(position, 0.0) for position in range(min(vector["size"], limits.CLASSES))]


def as_lists(vectors: pa.Array) -> pa.Array:
    has_sparse = vectors.type.num_fields > 2 and pc.struct_field(vectors, "size").null_count < len(vectors)
    if not has_sparse:
        return pc.struct_field(vectors, "values")
    return pa.array(map(_dense, vectors.to_pylist()), pa.list_(pa.float64()))


def _as_text(vector: dict[str, Any] | None) -> str:
    if vector is None:
        return ""
    if vector.get("size") is None:
        return str(vector["values"])
    return f"({vector['size']},{vector['indices']},{vector['values']})"


def as_texts(vectors: pa.Array) -> list[str]:
    return list(map(_as_text, vectors.to_pylist()))


def _dense_text(text: str, longest: int) -> str:
    sparse = _SPARSE.fullmatch(text.strip())
    if sparse is None or int(sparse[1]) > longest:
        return text
    positions, values = (sparse[group].replace(",", " ").split() for group in (2, 3))
    by_position = dict(zip(map(int, positions), values, strict=False))
    return "[" + ", ".join(by_position.get(position, "0.0") for position in range(int(sparse[1]))) + "]"


def dense_texts(texts: list[str]) -> list[str]:
    """For a sample, in which a long vector of features is not worth writing out."""
    return [_dense_text(text, limits.SPARK_VECTOR) if text.startswith("(") else text for text in texts]


def without_sparse_texts(texts: pa.Array) -> pa.Array:
    if not pc.any(pc.ends_with(texts, "])")).as_py() or not pc.any(pc.match_substring(texts, "],")).as_py():
        return texts
    return pa.array([text and _dense_text(text, limits.CLASSES) for text in texts.to_pylist()], pa.string())
