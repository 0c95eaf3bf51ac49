"""What the figures mean for a release. Figures in; the comparison, gates, findings, weaknesses and trend out."""
