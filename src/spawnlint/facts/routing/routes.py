"""From a call to the real spawns that it runs, through the project's wrappers, for each caller apart.

With `def sh(text): run(text, shell=True)`, the call of `run` depends on a parameter, so `sh` is a wrapper.
Each call of `sh` is then followed down to `run` with its own arguments, and judged by itself.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, classes, feasibility
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.solver import TooComplex
from spawnlint.dataflow.values import Closure, External, Frame, Instance, Record, unedited
from spawnlint.facts.routing.forwarding import (
    Passed,
    function_of,
    passed_as_command,
    passed_as_options,
    passed_in_command,
    returned_from,
    role_of_command,
)
from spawnlint.facts.routing.injected import wrapper_by_injection
from spawnlint.facts.routing.wrappers import Wrapper, is_ordinary_command
from spawnlint.facts.spawn import SpawnCall
from spawnlint.modules.summary import Role
from spawnlint.syntax.damage import note_damage_in

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.syntax.forms import Node


class Routes:
    def __init__(self, flow: Flow, candidates: list[Node], skips_plain_calls: bool) -> None:
        self._flow, self._skips_plain_calls = flow, skips_plain_calls
        self.wrappers: dict[Node, Wrapper] = {}  # those of this file, by their functions
        self.spawns: dict[Node, list[SpawnCall]] = {}  # by the call in this file that they start from
        self._imported: dict[Node, Wrapper | None] = {}
        self._covered: set[Node] = set()  # calls whose function's callers are all in view
        self._first_of_kind: dict[object, Node] = {}
        # In rounds, so that a wrapper's callers are followed once all its own calls are known.
        while candidates:
            candidates = list(dict.fromkeys(each for call in candidates for each in self._follow(call)))

    @property
    def judged(self) -> list[SpawnCall]:
        """Each spawn once for each caller, and once more for unseen callers where there may be any."""
        spawns = [each for call, found in self.spawns.items() if call not in self._covered for each in found]
        reached = {call for each in spawns for call in (each.node, *each.callers)}
        # Code that no caller gets to is still checked.
        for call in sorted(self._covered - reached, key=lambda call: call.span):
            spawns += self._spawns_from(call, None) if self.spawns[call] else []
        by_node: dict[Node, list[SpawnCall]] = defaultdict(list)
        for spawn in spawns:
            spawn.siblings = by_node[spawn.node]
            spawn.siblings.append(spawn)
        return sorted(spawns, key=lambda each: [call.span for call in (each.node, *each.callers)][::-1])

    def _follow(self, call: Node) -> list[Node]:
        """Finds a call's spawns. If that shows its function to be a wrapper, gives the calls of that."""
        flow, damage = self._flow, set(call.tree.damage)
        probes = _probes_around(call)
        frame = probes[0] if probes else None
        if (passed := self._passed_on_if_plain(call, frame)) is not None:
            self.spawns[call] = []
            return self._note_wrappers(call, probes, passed, [])
        # With no spawn yet, the function to call may be an argument.
        spawns = self._spawns_from(call, frame) or (self._spawns_from(call, None) if probes else [])
        if not spawns:
            flow.tree.damage = damage  # what an innocent call needed does not matter
            return []
        note_damage_in(call)
        self.spawns[call] = spawns
        if not probes:
            return []
        passed = [each for spawn in spawns for each in passed_as_options(spawn)]
        passed += self._passed_as_command(call, probes[0], spawns)
        returned = [each for spawn in spawns for each in returned_from(spawn, call)]
        if not passed:
            self.spawns[call] = self._spawns_from(call, None)  # what else it takes, from all callers at once
        return self._note_wrappers(call, probes, passed, returned)

    def _note_wrappers(
        self, call: Node, probes: list[Frame], passed: list[Passed], returned: list[Passed]
    ) -> list[Node]:
        further: list[Node] = []
        for function in (probe.function for probe in probes):
            own = [each for each in passed if function_of(each[0]) is function]
            result = Role(sum({role for returning, role in returned if returning is function}))
            if not (own or result):
                continue
            (callers,) = self._flow.ask(callers_of, function)
            if self.wrappers.setdefault(function, Wrapper(function)).add(call, own, result):
                further += (each for each, _ in callers.calls)
            if callers.are_all and len(self.spawns[call]) < budget.MOST_ROUTES:
                self._covered.add(call)
            if callers.calls:
                break  # their frames bring the arguments of the functions around
        return further

    def _passed_on_if_plain(self, call: Node, frame: Frame | None) -> list[Passed] | None:
        """Most calls of a wrapper only name a program and its arguments, and need not be followed."""
        flow = self._flow
        if not self._skips_plain_calls:
            return None
        by_api, entered = self._targets_of(call, frame)
        if by_api or not entered or not all(wrapper.is_plain(flow, inside) for wrapper, inside in entered):
            return None
        # A finding in this file's own wrapper may need some caller to show. Those alike show the same.
        own = [(wrapper, inside) for wrapper, inside in entered if wrapper.function.tree is flow.tree]
        kind = tuple(wrapper.kind_of_call(flow, inside) for wrapper, inside in own)
        if own and self._first_of_kind.setdefault(kind, call) is call:
            return None
        commands = (
            command for wrapper, inside in entered if frame for command in wrapper.commands(flow, inside)
        )
        return [each for command, role in commands for each in passed_in_command(flow.brief, command, role)]

    def _passed_as_command(self, call: Node, frame: Frame, spawns: list[SpawnCall]) -> list[Passed]:
        """From the call's own arguments where that will do: a wrapper may blur which of them comes first."""
        flow = self._flow
        by_api, entered = self._targets_of(call, frame)
        commands = [command for wrapper, inside in entered for command in wrapper.commands(flow, inside)]
        is_in_object = any(type(unedited(command)) is Record for command, _ in commands)
        if by_api or is_in_object or not all(is_ordinary_command(flow, command) for command, _ in commands):
            return [each for spawn in spawns for each in passed_as_command(spawn)]
        role = max(map(role_of_command, spawns))
        return [
            each
            for command, given in commands
            for each in passed_in_command(flow.brief, command, max(role, given & Role.SHELL_TEXT))
        ]

    def _spawns_from(self, call: Node, frame: Frame | None) -> list[SpawnCall]:
        return list(islice(self._descend(call, frame, (), ()), budget.MOST_ROUTES))

    def _descend(
        self, call: Node, frame: Frame | None, callers: tuple[Node, ...], open_calls: tuple[Wrapper, ...]
    ) -> Iterator[SpawnCall]:
        by_api, entered = self._targets_of(call, frame)
        for kind, invocations in by_api.items():
            yield SpawnCall(self._flow, call, *kind, invocations, frame, callers)
        if len(set(open_calls)) > budget.MOST_WRAPPERS:
            raise TooComplex
        has_recursed = len(set(open_calls)) < len(open_calls)
        # A call that may itself be a spawn is judged as one, and not again inside a stand-in for it.
        for wrapper, entry in entered if not by_api else ():
            # A route may recurse once, since the next round may take another branch. With more,
            # functions that call one another would multiply the routes.
            if has_recursed and wrapper in open_calls:
                continue
            for inner in tuple(wrapper.calls):
                inside = _frame_at(inner, entry)
                if feasibility.can_run(self._flow, inner, inside):
                    yield from self._descend(inner, inside, (call, *callers), (*open_calls, wrapper))

    def _targets_of(
        self, call: Node, frame: Frame | None
    ) -> tuple[dict[tuple[Api, bool], list[Invocation]], list[tuple[Wrapper, Frame]]]:
        """The spawn functions that a call can run, with whether each is configured, and the wrappers."""
        flow = self._flow
        flow.spend(1)
        by_api: dict[tuple[Api, bool], list[Invocation]] = defaultdict(list)
        entered = []
        for invocation in flow.invocations(call, frame):
            target, functions = invocation.target, []
            if type(target) is External and not invocation.binds_options:
                if api := flow.names.api(target.path) or flow.names.configured(target.path):
                    by_api[api, not flow.names.api(target.path)].append(invocation)
            elif type(target) is Closure:
                functions = [target]
            elif type(target) is Instance and target.is_class:
                functions = classes.methods(flow, Instance(target.node), flow.language.constructor)
            for function in functions:
                inside = Frame(function, invocation.arguments, None)
                if wrapper := self._wrapper(function.node) or wrapper_by_injection(flow, inside):
                    entered.append((wrapper, inside))
        return by_api, entered

    def _wrapper(self, function: Node) -> Wrapper | None:
        if function.tree is self._flow.tree:
            return self.wrappers.get(function)
        if function not in self._imported:
            described = self._flow.imports.summary(function.tree.source.path).forwards
            found = (Wrapper.described_by(function, each) for each in described if each[0] == function.start)
            self._imported[function] = next(found, None)
        return self._imported[function]


def _functions_around(node: Node, outermost: Node | None = None) -> list[Node]:
    """Outermost first, from inside `outermost` on."""
    functions = []
    while (node := node.owner) is not outermost and node.depth:
        functions.append(node)
    return functions[::-1]


def _frame_at(node: Node, frame: Frame) -> Frame:
    """`frame`, extended to the inner function in which a node stands."""
    for function in _functions_around(node, frame.function):
        frame = Frame(Closure(function, frame), None, None)
    return frame


def _probes_around(call: Node) -> list[Frame]:
    """A frame for each function that a call is in, innermost first."""
    probes: list[Frame] = []
    for function in _functions_around(call):
        probes.insert(0, Frame(Closure(function, probes[0] if probes else None), None, None))
        probes[0].is_probe = True
    return probes
