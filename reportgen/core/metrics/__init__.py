"""What each metric is. Totals or scores in, values out, with nothing about how sure they are."""
