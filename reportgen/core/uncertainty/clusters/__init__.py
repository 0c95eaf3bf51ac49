"""Intervals and tests where rows come in clusters, such as the images of one patient. See clustered.py."""
