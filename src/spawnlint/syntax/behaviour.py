"""What a library function does to values. Each language's `library` says which function does which."""

from enum import StrEnum, auto


class Behaviour(StrEnum):
    # Passing a value on
    SAME = auto()  # its first argument, or its receiver
    LAST = auto()  # its second argument
    IMPORT = auto()
    SUPER = auto()
    NUMBER = auto()
    NUMBERS = auto()

    # Mappings
    MERGE = auto()  # a new one, from all its arguments
    ASSIGN = auto()  # its first argument, with the fields of the others
    DEFINE = auto()  # (target, key, value)
    DESCRIBE = auto()  # (target, key, descriptor)
    OMIT = auto()
    MEMBER = auto()  # (container, key, default)
    GET = auto()
    POP = auto()
    SET = auto()
    SETDEFAULT = auto()
    UPDATE = auto()
    CLEAR = auto()

    # Lists
    APPEND = auto()
    EXTEND = auto()
    CONCAT = auto()
    SPREAD_ARRAYS = "spread-arrays"
    EACH = auto()  # calls back with each element
    MAP = auto()
    FILTER = auto()

    # Functions
    PARTIAL = auto()
    BIND = auto()
    PROMISIFY = auto()
    THEN = auto()
    CALL = auto()
    APPLY = auto()
    FORWARD = auto()  # calls its first argument with the rest, later
    FORWARD_SECOND = "forward-second"
    THREAD = auto()

    # Text
    PRINTF = auto()
    FORMAT = auto()
    SUBSTITUTE = auto()  # `string.Template`
    PATH = auto()  # joins with slashes
    JOIN_ARGUMENT = auto()  # " ".join(words)
    JOIN_RECEIVER = auto()  # words.join(" ")
    WORDS = auto()
    QUOTE = auto()  # for a POSIX shell
    REGEX = auto()  # compiles a pattern
    REPLACE = auto()  # every occurrence
    REPLACE_FIRST = auto()  # every occurrence only with a global pattern
    REGEX_REPLACE = auto()  # (pattern, replacement, text), or a method of the pattern
