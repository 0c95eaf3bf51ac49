"""Release criteria. Rules and figures in; which are met, and the verdict, out. See verdict.py."""
