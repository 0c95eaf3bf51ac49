"""What the figures mean for a release: comparison, gates, findings, weaknesses and the trend."""
