"""CSV and its kin in, a Source out: the separator, where the table starts and ends, and its rows as text."""
