"""A Study in, one frozen Evaluation out. Statistics only: no files, no wording, no drawing.

Each part imports only those after it: evaluation, review, measurement, uncertainty, metrics, data, tasks, result.
"""
