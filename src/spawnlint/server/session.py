"""The state of a running server: the open buffers, and keeping their diagnostics current."""

from __future__ import annotations

import asyncio
import gc
import logging
from functools import cached_property

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from spawnlint import __version__
from spawnlint.check.workspace import Workspace
from spawnlint.project.project import Project
from spawnlint.report import printable
from spawnlint.server.buffers import Buffer, Checked, Policy, buffer_for, check_buffer, policy_for
from spawnlint.server.client import Client, client_with
from spawnlint.server.diagnostics import diagnostic_for
from spawnlint.server.protocol import Protocol

_SETTLE_SECONDS = 0.002  # enough to read a change that is already waiting, which makes this one stale
_POLL_SECONDS = 1.0


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self, pages_folder: str) -> None:
        # Whole texts, since pygls misplaces partial changes after a form feed or U+2028.
        super().__init__("spawnlint", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.is_shut_down = False
        self._pages_folder = pages_folder
        self._policies: dict[str, Policy] = {}  # by URI: the one that the editor's diagnostics came from
        self._pending: dict[str, asyncio.TimerHandle] = {}
        self._files = Workspace()  # pygls has taken the name `workspace`
        self._dependencies: dict[str, set[str]] = {}  # by URI
        self._errors: dict[str, str | None] = {}  # by URI: what the user has been told

    @cached_property
    def client(self) -> Client:
        return client_with(self.client_capabilities, self.workspace.position_encoding, self._pages_folder)

    def check(self, uri: str, *, with_fixes: bool = False) -> Checked | None:
        """None for a buffer that is not open, or that spawnlint fails on."""
        if uri not in self._policies:
            return None
        buffer = self._buffer(uri)
        policy = self._policies[uri] = policy_for(buffer, Project())
        # A syntax tree is a cycle whose size Python cannot see, so it would be in no hurry to free it.
        asyncio.get_running_loop().call_soon(gc.collect)
        try:
            self._dependencies.pop(uri, None)
            self._follow_imports()
            self._files.used = frozenset()
            checked = check_buffer(buffer, policy, with_fixes=with_fixes, workspace=self._files)
            self._dependencies[uri] = self._files.dependencies_of(checked.source)
        except Exception as error:
            self._files = Workspace()  # it may be half way through a change
            logging.getLogger(__name__).exception("checking %s failed", uri)
            self._tell_once(uri, f"{buffer.path}: internal error: {error!r}")
            return None
        self._tell_once(uri, policy.error and f"{policy.error} (the defaults apply until this is mended)")
        return checked

    def diagnostics(self, uri: str) -> list[lsp.Diagnostic]:
        checked = self.check(uri)
        return [diagnostic_for(each, checked, self.client) for each in checked.findings] if checked else []

    def note_change(self, uri: str) -> None:
        self._policies.setdefault(uri, Policy(None))
        if not self.client.pulls_diagnostics:
            self._cancel_push(uri)
            self._pending[uri] = asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._push, uri)

    def note_close(self, uri: str) -> None:
        self._cancel_push(uri)
        self._policies.pop(uri, None)
        self._errors.pop(uri, None)
        self._dependencies.pop(uri, None)
        self._follow_imports()  # its unsaved text is gone
        if not self.client.pulls_diagnostics:
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def watch_configuration(self) -> None:
        """By polling: not every editor watches files, and `extend` may lead out of the workspace."""
        if not self.is_shut_down:
            asyncio.get_running_loop().call_later(_POLL_SECONDS, self.watch_configuration)
            self.follow_configuration()

    def follow_configuration(self) -> None:
        project = Project()
        current = {uri: policy_for(self._buffer(uri), project) for uri in self._policies}
        changed = [uri for uri, policy in current.items() if policy != self._policies[uri]]
        self._policies = current
        self._check_again(changed)
        self._follow_imports()

    def _follow_imports(self) -> None:
        """Notices edits, saved or not, to the files that the open ones import."""
        buffers = {each.path: each.data for each in map(self._buffer, self._policies) if each.has_file}
        changed = self._files.refresh(buffers)
        self._check_again([uri for uri, paths in self._dependencies.items() if not paths.isdisjoint(changed)])

    def _check_again(self, changed: list[str]) -> None:
        for uri in changed:
            self.note_change(uri)
        if changed and self.client.pulls_diagnostics and self.client.refreshes_diagnostics:
            self.workspace_diagnostic_refresh(None)

    def open_buffer(self, path: str) -> Buffer | None:
        return next(
            (each for each in map(self._buffer, self._policies) if each.has_file and each.path == path), None
        )

    def tell(self, message: str, kind: lsp.MessageType = lsp.MessageType.Warning) -> None:
        self.window_show_message(lsp.ShowMessageParams(kind, f"spawnlint: {printable(message)}"))

    def _buffer(self, uri: str) -> Buffer:
        workspace = self.workspace
        document = workspace.get_text_document(uri)
        folders = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return buffer_for(uri, document.version, document.language_id or "", document.source, folders)

    def _push(self, uri: str) -> None:
        del self._pending[uri]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(uri, self.diagnostics(uri), version)
        )

    def _cancel_push(self, uri: str) -> None:
        if pending := self._pending.pop(uri, None):
            pending.cancel()

    def _tell_once(self, uri: str, error: str | None) -> None:
        if error and error not in self._errors.values():
            self.tell(error, lsp.MessageType.Error)
        self._errors[uri] = error
