"""Files that outlast a run: writing them safely, and opening stored results."""
