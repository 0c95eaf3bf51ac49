"""This release against the last. Both in; the changes, the outcome and what was traded out. See compare.py."""
