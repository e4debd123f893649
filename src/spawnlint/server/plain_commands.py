"""Code actions for an editor that takes only commands."""

from __future__ import annotations

from itertools import count

from lsprotocol import types as lsp

APPLY_EDIT = "spawnlint.applyEdit"


class PlainCommands:
    def __init__(self) -> None:
        self.edits: dict[int, lsp.WorkspaceEdit] = {}  # of the latest offer, by their commands' argument
        self._numbers = count()

    def offer(self, actions: list[lsp.CodeAction], can_apply_edits: bool) -> list[lsp.Command]:
        self.edits, commands = {}, []
        for action in actions:
            if action.edit and can_apply_edits and not action.command:
                self.edits[number := next(self._numbers)] = action.edit
                commands.append(lsp.Command(action.title, APPLY_EDIT, arguments=[number]))
            elif action.command and not action.edit:
                commands.append(action.command)
        return commands
