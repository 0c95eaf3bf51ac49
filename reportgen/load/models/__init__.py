"""Several models. Files, columns side by side or stacked rows in; each one's answers to the same cases out."""
