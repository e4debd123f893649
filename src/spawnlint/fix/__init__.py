"""Fixes: `edits` builds them for the rules, and `apply` splices, verifies and writes them."""
