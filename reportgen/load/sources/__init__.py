"""Bytes or frames in, a Source out: one file a format. Knows no column's meaning."""
