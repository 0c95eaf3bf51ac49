"""Score columns in, Scores out: whose score each is, on what scale, and the predictions that follow from them."""
