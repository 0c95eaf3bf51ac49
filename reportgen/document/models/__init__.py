"""The report on several models. Its result in; page one, and sections that set the models side by side, out."""
