"""The tables of page one. A Context in, a Table out, or None where the input does not allow it."""
