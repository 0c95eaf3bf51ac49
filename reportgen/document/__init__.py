"""An Evaluation in, typed sections out: what is shown, in which order, and how much of it. No format is known here."""
