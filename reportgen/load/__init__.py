"""Files and frames in, integer-coded Cases out. Knows formats and column names, and no metric."""
