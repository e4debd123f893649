"""From a file's name and bytes to a `Source`."""
