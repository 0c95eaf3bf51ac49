"""What is counted: coded cases, their tallies, the confusion table and sorted scores."""
