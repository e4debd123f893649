"""Which text goes to a shell, and where each run-time value lands in it."""
