"""How each figure is computed from what was counted."""
