"""The kinds of question that a classifier answers."""
