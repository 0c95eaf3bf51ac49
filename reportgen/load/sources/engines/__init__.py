"""A lazy Polars, DuckDB, Dask or Spark frame in, a Source out that hands over tallies."""
