"""Files and frames in, integer-coded Cases out. Knows formats and column names, and no metric.

A source passes through sources/, plan/, scan/ and meaning/, in that order. reader.py takes one source through them, and
study.py does so for all that the settings name.
"""
