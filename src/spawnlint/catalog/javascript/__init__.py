"""One file for each JavaScript library."""
