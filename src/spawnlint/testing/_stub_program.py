"""The script behind every stub: record the call, then answer as the test asked."""

import os
import pickle
import sys
import time


def main(records: str, args: list[str]) -> int:
    # One file for each call, renamed when complete, so that parallel calls and readers never collide.
    record = os.path.join(records, f"{time.monotonic_ns():020}-{os.getpid()}")
    with open(os.path.join(records, "behaviour"), "rb") as file:
        stdout, stderr, returncode, read_input = pickle.load(file)
    data = sys.stdin.buffer.read() if read_input and sys.stdin else b""
    with open(record, "wb") as file:
        pickle.dump((args, data, os.getcwd(), dict(os.environ)), file)
    os.replace(record, f"{record}.call")
    sys.stdout.buffer.write(stdout)
    sys.stderr.buffer.write(stderr)
    return int(returncode)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
