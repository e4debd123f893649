"""One file for each Python library."""
