"""The frozen values that a document is made of. The builders make them, and each format writes them."""
