"""The requests that get an error in place of an answer."""

from __future__ import annotations

from typing import Any

from lsprotocol import types as lsp
from pygls.protocol import LanguageServerProtocol


class Protocol(LanguageServerProtocol):
    cancelled: set[int | str]  # kept by the `Inbox`

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        is_request = method and hasattr(message, "id")
        if method == lsp.CANCEL_REQUEST:
            self.cancelled.discard(message.params.id)  # its request came before it, and has had its answer
        elif is_request and self._shutdown:
            self._refuse(message.id, lsp.ErrorCodes.InvalidRequest, "the server has shut down")
        elif is_request and message.id in self.cancelled:
            self._refuse(message.id, lsp.LSPErrorCodes.RequestCancelled, "the request was cancelled")
        else:
            super().handle_message(message)

    def _refuse(self, request: int | str, code: int, reason: str) -> None:
        self._send_response(request, error=lsp.ResponseError(int(code), reason))
