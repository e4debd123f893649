"""`spawnlint --lsp`: the language server."""

from __future__ import annotations

import gc
import io
from tempfile import TemporaryDirectory


def serve() -> int:
    """Serve one editor on standard input and output. The status is 0 only after its `shutdown`."""
    from spawnlint.server.handlers import create_server
    from spawnlint.server.inbox import Inbox

    with TemporaryDirectory(prefix="spawnlint-rules-") as pages_folder:
        server = create_server(pages_folder)
        # Not `sys.stdin`, which Python cannot close at exit while a thread is reading it.
        inbox = Inbox(open(0, "rb", closefd=False))  # noqa: SIM115 - lives as long as the process
        server.protocol.cancelled = inbox.cancelled
        gc.freeze()  # keeps the collection after each check short
        server.start_io(io.BufferedReader(inbox))
    return 0 if server.is_shut_down else 1
