"""The things in one file that rules judge."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.discovery import candidate_calls
from spawnlint.dataflow.values import External
from spawnlint.facts.kill_guard import KillGuard, kill_guards
from spawnlint.facts.spawn import SpawnCall
from spawnlint.syntax.damage import note_damage_in

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.dataflow.solver import Flow


class FileFacts:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    @cached_property
    def calls(self) -> list[SpawnCall]:
        """One for each API that a call can run."""
        flow, calls = self._flow, []
        for node in candidate_calls(flow):
            by_api: dict[tuple[Api, bool], list[Invocation]] = defaultdict(list)
            doubts = set(flow.tree.damage)
            for invocation in flow.invocations(node):
                if type(target := invocation.target) is External:
                    if api := flow.names.api(target.path):
                        by_api[api, False].append(invocation)
                    elif api := flow.names.configured(target.path):
                        by_api[api, True].append(invocation)
            if by_api:
                note_damage_in(node)
            else:
                flow.tree.damage = doubts  # what an innocent call needed does not matter
            calls += [SpawnCall(flow, node, *kind, invocations) for kind, invocations in by_api.items()]
        return calls

    @cached_property
    def kill_guards(self) -> list[KillGuard]:
        return kill_guards(self._flow)
