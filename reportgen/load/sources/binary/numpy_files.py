"""numpy's .npy and .npz files. Nothing is unpickled, since that would run the file's code."""

import io
import tokenize
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import InputError, listed, quoted
from reportgen.load import cells, limits
from reportgen.load.sources.options import HeaderClues
from reportgen.load.sources.source import SCORES, Source, numbered_names
from reportgen.load.sources.tables import TableSource, arrow_column

Array = np.typing.NDArray[Any]
Columns = dict[str, pa.Array]
CLASS_LISTS = {"classes", "classes_", "class_names", "label_names", "target_names", "labels", "names"}
_DAMAGE = (ValueError, EOFError, RuntimeError, SyntaxError, zipfile.BadZipFile, zlib.error, tokenize.TokenError)


def _unpacked(archive: Any, name: str, size: int) -> dict[str, Array]:
    most = limits.expanded_bytes(size)
    if sum(member.file_size for member in archive.zip.infolist()) > most:
        raise InputError(f"{name} unpacks to more than the limit of {most >> 20:,} MiB. Save it with numpy.savez.")
    return {key: np.asarray(archive[key]) for key in archive}


def _load(file: pa.NativeFile, name: str) -> dict[str, Array]:
    """The array of a .npy file has no name."""
    try:
        loaded = np.load(io.BytesIO(file.read_at(file.size(), 0)), allow_pickle=False)
        return {"": loaded} if isinstance(loaded, np.ndarray) else _unpacked(loaded, name, file.size())
    except _DAMAGE as error:
        if "pickle" in str(error):
            raise InputError(
                f"{name} is a pickle or holds Python objects, and loading those could run code. "
                "Save arrays of numbers or text with numpy.save, converting labels with .astype(str)."
            ) from None
        raise InputError(f"{name} cannot be read as a numpy file: {error}.") from None


def _column(values: Array) -> pa.Array:
    """A row of a 2-D array becomes a list."""
    flat = values.ravel().astype(np.float32 if values.dtype == np.float16 else values.dtype.newbyteorder("="))
    items = arrow_column(flat)
    return items if values.size == len(values) else pa.FixedSizeListArray.from_arrays(items, values.shape[1])


def _is_whole(values: Array) -> bool:
    return values.dtype.kind in "biu" or (values.dtype.kind == "f" and bool(np.all(values == np.round(values))))


def _is_square_of_counts(values: Array) -> bool:
    return values.ndim == 2 and values.shape[0] == values.shape[1] > 1 and _is_whole(values) and values.min() >= 0


def _side_by_side(names: list[str], values: Array) -> Columns:
    return dict(zip(names, map(_column, values.T), strict=True))


def _of_lone_array(key: str, values: Array) -> Columns:
    if values.dtype.names:
        return {field: _column(values[field]) for field in values.dtype.names if values[field].ndim <= 2}
    if values.size == len(values):
        return {key: _column(values)}
    if _is_square_of_counts(values):
        return _side_by_side([str(place) for place in range(len(values))], values)
    if values.dtype.kind == "f" and not _is_whole(values):
        return {key or SCORES: _column(values)}
    if _is_whole(values) and np.isin(values, (0, 1)).all():
        return {key: _column(values.astype(np.int8))}
    return _side_by_side(numbered_names(values.shape[1]), values)


def _class_list(arrays: dict[str, Array]) -> str | None:
    """The array that names the columns of a matrix."""
    widths = {values.shape[1] for values in arrays.values() if _is_matrix_by_class(values)}
    for key, values in arrays.items():
        if key.casefold() in CLASS_LISTS and values.ndim == 1 and len(np.unique(values)) == len(values) in widths:
            return key
    return None


def _is_matrix_by_class(values: Array) -> bool:
    """A square of scores leaves it open whether a list beside it has one label for each class or for each case."""
    return values.ndim == 2 and (values.shape[0] != values.shape[1] or _is_square_of_counts(values))


def _one_for_each_case(arrays: dict[str, Array], name: str, clues: HeaderClues) -> dict[str, Array]:
    """Arrays of other lengths, such as a curve of losses, are left out unless they are named like answers."""
    told = [key for key in arrays if clues.is_told(key)]
    named = [key for key in arrays if clues.is_column_name(key)]
    lengths = {key: len(arrays[key]) for key in told or named or arrays}
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{quoted(key)} has {length:,}" for key, length in lengths.items())
        raise InputError(
            f"The arrays in {name} differ in length: {sizes}. Name two of one length with --truth and --prediction."
        )
    return {key: values for key, values in arrays.items() if len(values) in lengths.values()}


def _of_named_arrays(arrays: dict[str, Array], name: str, clues: HeaderClues) -> Columns:
    class_list = _class_list(arrays)
    classes = cells.sample_texts(_column(arrays[class_list])) if class_list else []
    others = {key: values for key, values in arrays.items() if key != class_list}
    first = next(iter(others.values()))
    if len(others) == 1 and _is_square_of_counts(first):
        return {"": pa.array(classes)} | _side_by_side(classes, first)
    columns: Columns = {}
    for key, values in _one_for_each_case(others, name, clues).items():
        if values.shape[1:] == (len(classes),) and not clues.is_told(key) and not _is_whole(values):
            columns |= _side_by_side([f"{key}_{label}" for label in classes], values)
        else:
            columns[key] = _column(values)
    return columns


def open_arrays(file: pa.NativeFile, name: str, clues: HeaderClues) -> Source:
    stored = _load(file, name)
    arrays = {key: values for key, values in stored.items() if values.ndim in (1, 2) and values.size}
    if not arrays:
        shapes = listed([str(values.shape) for values in stored.values()])
        raise InputError(f"{name} holds no array with a value or a row for each case. Its shapes are {shapes}.")
    if len(arrays) > 1:
        return TableSource.of(name, pa.table(_of_named_arrays(arrays, name, clues)))
    [(key, values)] = arrays.items()
    table = pa.table(_of_lone_array(key if clues.is_column_name(key) else "", values))
    return replace(TableSource.of(name, table), has_header=not _is_square_of_counts(values))
