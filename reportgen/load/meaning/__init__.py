"""Rows in, Cases out: what the labels, scores and groups mean."""
