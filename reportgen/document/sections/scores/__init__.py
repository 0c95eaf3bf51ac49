"""Scores and thresholds. The result in; curves, cuts, costs and what can be automated out."""
