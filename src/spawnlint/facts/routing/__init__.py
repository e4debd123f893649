"""From a call to the spawns that it runs, through the project's wrappers."""
