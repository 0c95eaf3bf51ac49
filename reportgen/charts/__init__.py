"""Settled inputs in, SVG or PNG out. In a report, users' labels stay in the page; an exported chart holds its own."""
