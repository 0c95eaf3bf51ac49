"""The methods for cases that are independent of each other, with or without weights. See independent.py."""
