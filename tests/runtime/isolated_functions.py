"""Functions for `call_isolated`, which finds this module only through the caller's `sys.path`."""

import gzip
import os
import threading
import time

calls = []
left_open = []


class NeedsTwoArguments(Exception):
    """Pickles, but does not unpickle."""

    def __init__(self, first, second):
        super().__init__(first)


def count_calls():
    calls.append(None)
    return len(calls)


def chatter():
    print("printed")
    os.write(1, b"written\n")
    return "value"


def raise_unpicklable():
    raise RuntimeError("no luck", threading.Lock())


def return_unloadable():
    return NeedsTwoArguments(1, 2)


def leave_a_thread():
    threading.Thread(target=time.sleep, args=[60]).start()
    return "left"


def leave_files_open(*paths):
    for path in paths:
        file = (gzip.open if path.endswith(".gz") else open)(path, "wt")
        file.write("buffered")
        left_open.append(file)


def loop():
    while True:
        pass
