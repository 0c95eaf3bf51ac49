"""Where it is weaker. The result in; blocks on groups, training, folds and example mistakes out."""
