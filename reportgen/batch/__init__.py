"""Many reports for a scheduler: jobs go in, and their reports, an index and a state for the next run come out."""
