"""A table and its ReadPlan in, Rows out: cells, joins and tallies."""
