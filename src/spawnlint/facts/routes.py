"""From a call to the real spawns that it runs, through the project's wrappers, for each caller apart.

With `def sh(text): run(text, shell=True)`, the call of `run` depends on a parameter, so `sh` is a wrapper.
Each call of `sh` is then followed down to `run` with its own arguments, and judged by itself.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, classes, feasibility
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.values import Closure, External, Frame, Instance
from spawnlint.facts.forwarding import forwarding_functions, functions_returning
from spawnlint.facts.spawn import SpawnCall
from spawnlint.syntax import forms
from spawnlint.syntax.damage import note_damage_in

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node


class Routes:
    def __init__(self, flow: Flow, candidates: list[Node]) -> None:
        self._flow = flow
        self.forwards: dict[Node, list[Node]] = defaultdict(list)  # each wrapper's calls that lead to a spawn
        self.spawns: dict[Node, list[SpawnCall]] = {}  # by the call in this file that they start from
        self._covered: set[Node] = set()  # calls whose function's callers are all in view
        pending = dict.fromkeys(reversed(candidates))
        while pending:
            pending |= dict.fromkeys(self._follow(pending.popitem()[0]))

    @property
    def judged(self) -> list[SpawnCall]:
        """Each spawn once for each caller, and once more for unseen callers where there may be any."""
        spawns = [each for call, found in self.spawns.items() if call not in self._covered for each in found]
        reached = {call for each in spawns for call in (each.node, *each.callers)}
        # Code that no caller gets to is still checked.
        spawns += (
            each
            for call in sorted(self._covered - reached, key=lambda call: call.span)
            for each in self._spawns_from(call, None)
        )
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
        spawns = self._spawns_from(call, frame)
        if probes and not spawns:
            spawns = self._spawns_from(call, None)  # the function to call may be an argument
        if not spawns:
            flow.tree.damage = damage  # what an innocent call needed does not matter
            return []
        note_damage_in(call)
        self.spawns[call] = spawns
        forwarding = {each for spawn in spawns if probes for each in forwarding_functions(spawn)}
        wrappers = [each.function for each in probes if each.function in forwarding]
        if probes and not wrappers:
            wrappers = [each for spawn in spawns for each in functions_returning(spawn, call)][:1]
        if probes and not forwarding:
            self.spawns[call] = self._spawns_from(
                call, None
            )  # whatever else it takes, from all callers at once
        further: list[Node] = []
        for wrapper in wrappers:
            (callers,) = flow.ask(callers_of, wrapper)
            if call not in self.forwards[wrapper]:
                self.forwards[wrapper].append(call)
                further += (each for each, _ in callers.calls)
            if callers.are_all and len(spawns) < budget.MOST_ROUTES:
                self._covered.add(call)
            if callers.calls:
                break  # their frames bring the arguments of the functions around
        return further

    def _spawns_from(self, call: Node, frame: Frame | None) -> list[SpawnCall]:
        return list(islice(self._descend(call, frame, (), ()), budget.MOST_ROUTES))

    def _descend(
        self, call: Node, frame: Frame | None, callers: tuple[Node, ...], entered: tuple[Node, ...]
    ) -> Iterator[SpawnCall]:
        flow = self._flow
        flow.spend(1)
        by_api: dict[tuple[Api, bool], list[Invocation]] = defaultdict(list)
        wrappers: list[tuple[Closure, Invocation]] = []
        for invocation in flow.invocations(call, frame):
            target = invocation.target
            if type(target) is External and not invocation.binds_options:
                if api := flow.names.api(target.path) or flow.names.configured(target.path):
                    by_api[api, not flow.names.api(target.path)].append(invocation)
            elif type(target) is Closure:
                wrappers.append((target, invocation))
            elif type(target) is Instance and target.is_class:
                constructors = classes.methods(flow, Instance(target.node), flow.language.constructor)
                wrappers += ((constructor, invocation) for constructor in constructors)
        for kind, invocations in by_api.items():
            yield SpawnCall(flow, call, *kind, invocations, frame, callers)
        # A call that may itself be a spawn is judged as one, and not again inside a stand-in for it.
        for wrapper, invocation in wrappers if not by_api and len(callers) < budget.MOST_WRAPPERS else ():
            function = wrapper.node
            # Recursion is followed once, since its next round may take another branch.
            for inner in self._forwarded_by(function) if entered.count(function) < 2 else ():
                inside = _frame_at(inner, Frame(wrapper, invocation.arguments, None))
                if feasibility.can_run(flow, inner, inside):
                    yield from self._descend(inner, inside, (call, *callers), (*entered, function))

    def _forwarded_by(self, function: Node) -> Iterable[Node]:
        tree = function.tree
        if tree is self._flow.tree:
            return tuple(self.forwards.get(function, ()))
        spans = dict(self._flow.imports.summary(tree.source.path).forwards).get(function.start, ())
        return [
            node
            for span in spans
            for node in tree.at(span[1] - 1).ancestry()
            if node.span == span and isinstance(node.form, forms.Call)
        ]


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
