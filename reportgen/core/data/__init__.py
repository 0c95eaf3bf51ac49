"""What is counted. Coded cases in; their tallies, confusion table and sorted scores out."""
