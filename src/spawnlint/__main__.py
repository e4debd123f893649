import os
import sys

if __name__ == "__main__":
    # `python -m` puts the working directory first, where a checked file could stand in for a module of ours.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
    from spawnlint.cli import main

    sys.exit(main())
