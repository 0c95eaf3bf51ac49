"""What a reader should know before deciding. Evidence in; findings, gravest first, out. See checks.py."""
