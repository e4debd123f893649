"""How far the analysis goes. Past one of these limits a value is unknown, and never absent."""

# In a bundle everything calls everything. A question always follows a value through a few functions, and
# through more while its own steps last, so that no question pays for another.
FREE_CALL_DEPTH = 2
MOST_CALL_DEPTH = 12
STEPS_PER_QUESTION = 1000

# Calls nested deeper than this share one result for all their callers.
MOST_FRAME_DEPTH = 4
# Past the first function, the callers of one that is named more often than this are not searched for.
MOST_MENTIONS = 1000
# Layers of `partial` and `bind`.
MOST_PARTIALS = 20
# Uncertain changes to one key of one object.
MOST_MUTATIONS = 64
# Alternatives for one list. More are widened to a single list of unknown length.
MOST_LISTS = 64
# Spawns that one call is followed to, through wrappers. More are judged for all their callers at once.
MOST_ROUTES = 64


def steps_for_file(size: int) -> int:
    """A file that needs more than this gets SPW001."""
    return 200_000 + 3 * size
