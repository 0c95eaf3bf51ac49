"""What credit validators ask of a lone score: KS, Gini and the table by tenths."""
