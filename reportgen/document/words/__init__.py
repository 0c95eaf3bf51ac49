"""Facts in, Text out: numbers and names as readers see them, and the sentences of templates/ around them."""
