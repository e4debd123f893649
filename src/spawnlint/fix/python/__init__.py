"""The fix in Python."""
