"""The report as a Word file. Its markup is in templates/word/, and document.py puts it together."""
