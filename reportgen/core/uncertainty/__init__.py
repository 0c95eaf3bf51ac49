"""How sure a figure is. Cases and metrics in; intervals, paired tests and group tests out. See interface.py."""
