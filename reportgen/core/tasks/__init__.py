"""The kinds of question that a classifier answers. A task in; its metrics, headline and kind of matrix out."""
