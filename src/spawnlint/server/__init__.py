"""`spawnlint --lsp`: the language server."""

from __future__ import annotations

from tempfile import TemporaryDirectory


def serve() -> int:
    """Serve one editor on standard input and output. The status is 0 only after its `shutdown`."""
    from spawnlint.server.handlers import create_server

    with TemporaryDirectory(prefix="spawnlint-rules-") as pages_folder:
        server = create_server(pages_folder)
        server.start_io()
    return 0 if server.is_shut_down else 1
