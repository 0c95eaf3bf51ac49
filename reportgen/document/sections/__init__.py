"""One builder for each section: a Context in, a Section of blocks out."""
