"""Rules that are off unless a user selects them."""
