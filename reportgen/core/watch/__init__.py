"""A model in use. Its output by period in, with whatever truths have come; moves and declines out. See watching.py."""
