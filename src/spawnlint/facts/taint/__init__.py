"""Where a run-time value comes from, and which checks it has passed on the way."""
