"""A view of syntax that is the same for every language, and is parsed only where it is looked at."""
