"""How far the analysis goes. Past one of these limits a value is unknown, and never absent."""


class Effort:
    """What one question may spend. No question pays for another, so unrelated code changes no answer.

    It follows a value through `free_calls` functions, and through up to `most_calls` while its `steps` last.
    """

    def __init__(self, free_calls: int, most_calls: int, steps: int, mentions: int) -> None:
        self.free_calls, self.most_calls, self.steps = free_calls, most_calls, steps
        # Past the first function, the callers of one that is named more often than this are not searched for.
        self.mentions = mentions


THOROUGH = Effort(free_calls=2, most_calls=12, steps=1000, mentions=1000)  # for callees and options
BRIEF = Effort(free_calls=1, most_calls=4, steps=100, mentions=30)  # for commands
LOCAL = Effort(free_calls=0, most_calls=0, steps=0, mentions=0)

# Wrappers in a row, between a call and its spawn. A file with more gets SPW001.
MOST_WRAPPERS = 40
# Calls nested deeper than this share one result for all their callers.
MOST_FRAME_DEPTH = 4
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
