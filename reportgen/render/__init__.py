"""An Evaluation in, documents out: one file for each format. No statistics, and the sentences are in templates/."""
