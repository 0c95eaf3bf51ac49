"""Bytes or frames in, a table out: one file a format. Knows no column's meaning."""
