"""The things in one file that rules judge."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.discovery import Discovery, ModuleMentions
from spawnlint.facts.routing.exported import summarise
from spawnlint.facts.routing.routes import Routes

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.children.kill_guard import KillGuard
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.modules.summary import Summary
    from spawnlint.syntax.forms import Node


class FileFacts:
    def __init__(self, flow: Flow, module_mentions: ModuleMentions, skips_plain_calls: bool) -> None:
        self._skips_plain_calls = skips_plain_calls
        self.flow, self._module_mentions = flow, module_mentions

    @cached_property
    def _discovery(self) -> Discovery:
        return Discovery(self.flow, self._module_mentions)

    @cached_property
    def routes(self) -> Routes:
        candidates = [call for call in self._discovery.calls if not self._is_in_helper(call)]
        return Routes(self.flow, candidates, self._skips_plain_calls)

    @cached_property
    def calls(self) -> list[SpawnCall]:
        return self.routes.judged

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.flow, self._discovery, self.routes)

    @cached_property
    def kill_guards(self) -> list[KillGuard]:
        if not self.flow.tree.has("killed"):
            return []
        from spawnlint.facts.children.kill_guard import kill_guards

        return kill_guards(self.flow)

    def _is_in_helper(self, node: Node) -> bool:
        """A private copy of the helper passes `input` on wherever it must not act."""
        while (node := node.owner).depth:
            name = getattr(node.form, "name", None)
            if name and name.text.lstrip("_").startswith(self.flow.names.helper_wrapper):
                return True
        return False
