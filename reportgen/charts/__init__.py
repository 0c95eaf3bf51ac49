"""Settled inputs in, SVG or PNG out. Charts carry numbers and our own words; users' labels stay in the page."""
