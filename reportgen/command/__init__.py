"""The parts of the command line: words in, settings out, and what it prints while it works."""
