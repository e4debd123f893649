"""What becomes of a child's exit status."""
