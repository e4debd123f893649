"""The `spawnlint` command."""

from __future__ import annotations

import gc
import os
import sys

from spawnlint import __version__


def main() -> int:
    gc.disable()  # `scan` collects at the moments when that is cheap
    try:
        return _run()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        gc.freeze()  # nothing is worth collecting on the way out


def _run() -> int:
    from spawnlint.cli.arguments import parse_arguments
    from spawnlint.cli.console import complain
    from spawnlint.model import SpawnlintError

    try:
        arguments = parse_arguments(sys.argv[1:])
        if arguments.version:
            print(f"spawnlint {__version__}", flush=True)
            return 0
        if arguments.help:
            from spawnlint.cli.usage import help_text

            print(help_text(), end="", flush=True)
            return 0
        if arguments.lsp:
            from spawnlint.server import serve

            gc.enable()
            return serve()
        if arguments.explain:
            from spawnlint.cli.explain import explain

            return explain(arguments.explain)
        if arguments.write_helper:
            from spawnlint.cli.write_helper import write_helper

            return write_helper(arguments.write_helper)
        from spawnlint.cli.check import check

        return check(arguments)
    except SpawnlintError as error:
        complain(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:  # status 1 would read as findings
        complain(f"internal error: {error!r}")
    return 2
