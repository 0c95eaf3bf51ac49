"""Parquet and numpy files in, a Source out. Their columns come with types."""
