"""An engine's frame as a Source, under column names that every engine takes."""

from typing import Any

import narwhals as nw

from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.sources.engines.tallies import Engine, collected
from reportgen.load.sources.source import sample_rows, unique_names
from reportgen.load.sources.tables import sample_of


def _alias(place: int) -> str:
    """Spark and DuckDB read a dot in a name as a path, and ignore letter case."""
    return f"column_{place}"


def _with_arrays_for_vectors(frame: Any) -> Any:
    """Spark ML's vectors are a type of its own, which Arrow does not have. Long ones are features, and are left out."""
    vectors = [field.name for field in frame.schema if type(field.dataType).__name__ == "VectorUDT"]
    if not vectors:
        return frame
    from pyspark.ml.functions import vector_to_array

    first = frame.select(vectors).first()
    for name, vector in zip(vectors, first or (), strict=False):
        is_short = vector is not None and len(vector) <= limits.SPARK_VECTOR
        frame = frame.withColumn(name, vector_to_array(frame[name])) if is_short else frame.drop(name)
    return frame


def _aliased(native: Any) -> tuple[nw.LazyFrame[Any], list[str]]:
    """The frame under aliases, and its own names."""
    if type(native).__module__.startswith("pyspark.sql"):
        aliased = native.toDF(*map(_alias, range(len(native.columns))))
        return nw.from_native(_with_arrays_for_vectors(aliased)), native.columns
    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.LazyFrame | nw.DataFrame):
        raise InputError(
            f"A {type(native).__name__} cannot be read. Pass a path, a data frame, or y_true= with y_pred= or y_score=."
        )
    names = frame.lazy().collect_schema().names()
    return frame.lazy().rename({name: _alias(place) for place, name in enumerate(names)}), names


def open_engine(native: Any, name: str, digits: int | None) -> Engine:
    frame, names = _aliased(native)
    schema = frame.collect_schema()
    aliases = {column: _alias(place) for place, column in enumerate(unique_names(names)) if _alias(place) in schema}
    # Dask may send its index along.
    head = collected(frame, sample_rows(len(schema))).select(schema.names()).rename_columns(list(aliases))
    return Engine(
        name=name, sample=sample_of(head), has_rows=False, frame=frame, aliases=aliases, head=head, digits=digits
    )
