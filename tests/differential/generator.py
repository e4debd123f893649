"""Composes the forms of one language into programs with many independent spawn calls.

A form is a template: its last line is an expression, and any lines before it are statements to run first.
Its holes are filled once each:

    $options $other   options, built by further forms      $function  the callee, named by further forms
    $key $value       one option and a value for it        $entry     any way to write such a pair
    $a $b $c          fresh names                          $api       the name of the function under test
"""

import itertools
import random
import re
import textwrap
from typing import NamedTuple

SPAWN_MARK = "the spawn"  # a comment on the line where a finding belongs


class Case(NamedTuple):
    record: str  # the file in which the child records its input
    api: str
    source: str
    lines: frozenset[tuple[str, int]]  # where its finding may stand, by file


class Program(NamedTuple):
    files: dict[str, str]  # the one to run comes first
    cases: list[Case]


def generate(language, name, seed, size):
    chance = random.Random(f"{name} {seed}")
    source = language.HEADERS[name]
    cases = []
    for number in range(size):
        writer = CaseWriter(language, chance, number)
        text = writer.write()
        spawn_line = (source + text[: text.index(SPAWN_MARK)]).count("\n") + 1
        cases.append(Case(writer.record, writer.api, text, frozenset({(name, spawn_line)})))
        source += text + "\n"
    return Program({name: source}, cases)


def generate_split(language, name, seed, size):
    """Each case's callee, options and wrapper are defined in a second file, and imported."""
    chance, other = random.Random(f"split {name} {seed}"), name.replace("program", "parts")
    files = dict.fromkeys((name, other), language.HEADERS[name])
    cases = []
    for number in range(size):
        writer = CaseWriter(language, chance, number)
        defined, used = writer.write_split()
        if re.search(r"\.chosen\.\w+ = ", defined):
            continue  # a change to a member of a member is only followed within its file
        names = sorted({*re.findall(r"\bv\d+_\d+\b(?!=)", used)} & {*re.findall(r"\w+", defined)})
        exported, imported = (line.format(", ".join(names)) * bool(names) for line in language.LINKS[name])
        lines = set()
        for file, text in ((other, f"{defined}\n{exported}"), (name, f"{imported}\n{used}")):
            first = files[file].count("\n") + 1
            lines |= {(file, first + index) for index in range(text.count("\n") + 1)}
            files[file] += text + "\n"
        cases.append(Case(writer.record, writer.api, f"{defined}\n---\n{used}", frozenset(lines)))
    return Program(files, cases)


class CaseWriter:
    def __init__(self, language, chance, number):
        self.language = language
        self.chance = chance
        self.record = f"received-{number}"
        self.api = chance.choice(language.APIS)
        self.names = (f"v{number}_{count}" for count in itertools.count())
        self.statements = []

    def write_call(self):
        callee = self.function(self.chance.randint(0, 2))
        options = self.options(self.chance.randint(0, 4))
        return self.call(callee, options, self.chance.choice([0, 0, 1, 1, 2]))

    def write_split(self):
        call = self.write_call()
        *wrapper, last = call.split("\n")
        # A default is for callers that are not in view, so it is judged in the function's own file.
        # A spawn function that is passed in is not followed on into a second wrapper.
        if re.match(r"(?:def|function) [^=\n]*\n", call) and (len(wrapper) <= 3 or "," not in wrapper[0]):
            return "\n".join([*self.statements, *wrapper]), last
        return "\n".join(self.statements), call

    def write(self):
        call = self.write_call()
        body = "\n".join([*self.statements, call])
        return self.fill(self.chance.choice(self.language.SCOPES), {"body": body})

    def function(self, depth):
        if depth:
            return self.expression(self.language.CALLEE_STEPS, depth)
        is_real = self.chance.random() < 0.88
        return self.expression(self.language.CALLEES if is_real else self.language.LOOK_ALIKES, 0)

    def options(self, depth):
        return self.expression(self.language.OPTION_STEPS if depth else self.language.OPTIONS, depth)

    def call(self, callee, options, depth):
        holes = {"function": callee, "options": options}
        if not depth:
            holes["command"] = self.language.command(self.api, self.record)
            call = self.fill(self.chance.choice(self.language.CALLS), holes)
            return f"{self.language.statement(self.api, call)} {SPAWN_MARK}"
        wrapper, *inner = self.chance.choice(self.language.WRAPPERS)
        inner_callee, inner_options = (self.fill(form, holes) for form in inner)
        holes["body"] = self.call(inner_callee, inner_options, depth - 1)
        return self.fill(wrapper, holes)

    def expression(self, forms, depth):
        *statements, expression = self.fill(self.chance.choice(forms), {}, depth).split("\n")
        self.statements += statements
        return expression

    def fill(self, form, holes, depth=0):
        def hole(match):
            indent, name = match.groups()
            if name not in holes:
                holes.update(self.make(name, depth))
            return textwrap.indent(holes[name], indent or "")

        return re.sub(r"(^ +)?\$([a-z]+)", hole, form, flags=re.MULTILINE)

    def make(self, hole, depth):
        match hole:
            case "options":
                return {hole: self.options(max(depth - 1, 0))}
            case "other":
                return {hole: self.options(self.chance.randrange(max(depth, 1)))}
            case "function":
                return {hole: self.function(depth - 1)}
            case "entry":
                return {hole: self.expression(self.language.ENTRIES, 0)}
            case "key" | "value" | "escaped":
                key, values = self.chance.choice(self.language.settings(self.api))
                escaped = f"\\u{ord(key[0]):04x}{key[1:]}"
                return {"key": key, "value": self.chance.choice(values), "escaped": escaped}
            case "api":
                return {hole: self.api}
        return {hole: next(self.names)}
