"""What is judged, where that is not each row by itself in unordered classes: clusters, entities and grades."""
