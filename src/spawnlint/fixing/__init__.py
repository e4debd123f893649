"""Working out fixes, and applying them."""
