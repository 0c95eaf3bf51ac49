"""The distinct texts of the truth and the prediction in, classes out."""
