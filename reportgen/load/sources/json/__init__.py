"""Parsed JSON in; out, the parts of it that a table is made of."""
