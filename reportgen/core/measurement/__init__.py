"""One release described. Its cases in; its figures, groups, costs, curves and mistakes out."""
