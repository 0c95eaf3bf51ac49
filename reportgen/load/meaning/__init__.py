"""Rows and their ReadPlan in, Cases out: what the labels, scores and groups mean."""
