"""What surrounds a file: configuration, the walk, git and the baseline."""
