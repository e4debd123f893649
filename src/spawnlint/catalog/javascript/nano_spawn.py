"""nano-spawn. It takes input as `stdin: { string }`, and overwrites an `input` option."""

from spawnlint.catalog.records import Api, Input, Library, Shape, standard

_OPTIONS = standard("shell", "timeout", "input")
_ADVICE = "pass it as `stdin: { string: input }`"

LIBRARY = Library(
    [
        Api(
            "nano-spawn.spawn",
            Shape.PROGRAM_THEN_LIST,
            input=Input.DROPPED,
            input_advice=_ADVICE,
            options=_OPTIONS,
        )
    ],
    synonyms={"nano-spawn": "nano-spawn.spawn"},
)
