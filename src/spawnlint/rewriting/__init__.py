"""Applying fixes: splice, parse again, and write or show a patch."""
