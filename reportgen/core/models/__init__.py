"""Several models on one test. Their cases in; each one's evaluation, the ranking and the choice out. See contest.py."""
