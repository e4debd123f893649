"""A linter for unsafe process spawning in Python and JavaScript/TypeScript."""

__version__ = "0.2.0"
