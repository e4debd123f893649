"""A child that is hard to stop: `unruly.py FOLDER BEHAVIOUR`.

It creates FOLDER/ready once it is at its worst. Every process keeps FOLDER in its command line, which is
how a test finds survivors without the code under test. None lives longer than a minute.
"""

import os
import signal
import sys
import time

folder, behaviour = sys.argv[1:]
END = time.monotonic() + 60


def ready():
    os.close(os.open(os.path.join(folder, "ready"), os.O_CREAT))


def linger():
    time.sleep(max(0, END - time.monotonic()))
    os._exit(0)


def ignore_term():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def close_output():
    os.close(1)
    os.close(2)


def clear_environment(then):
    os.execve(sys.executable, [sys.executable, "-I", "-S", __file__, folder, then], {})


def become_orphan():
    """Returns in a grandchild whose parent has been reaped."""
    if middle := os.fork():
        os.waitpid(middle, 0)
        linger()
    middle = os.getpid()
    if os.fork():
        os._exit(0)
    while os.getppid() == middle:
        time.sleep(0.001)


def settle():
    ignore_term()
    ready()
    linger()


def ignores_term():
    ignore_term()
    linger() if os.fork() else settle()


def own_session():
    if os.fork():
        linger()
    os.setsid()
    settle()


def own_session_without_environment():
    if os.fork():
        linger()
    os.setsid()
    clear_environment(then="settle")


def orphan():
    become_orphan()
    settle()


def orphan_without_environment():
    become_orphan()
    os.setpgid(0, 0)
    clear_environment(then="settle")


def orphan_in_own_session():
    become_orphan()
    os.setsid()
    close_output()
    settle()


def keeps_forking():
    ignore_term()
    ready()
    for _ in range(100):
        if not os.fork():
            os.setsid()
            linger()
        time.sleep(0.01)
    linger()


def daemonizes_on_term():
    def leave_a_daemon(*_):
        if os.fork():
            os._exit(0)
        os.setsid()
        ignore_term()
        linger()

    signal.signal(signal.SIGTERM, leave_a_daemon)
    ready()
    linger()


def keeps_changing_pid():
    ignore_term()
    become_orphan()
    ready()
    while time.monotonic() < END and not os.fork():
        time.sleep(0.002)
    os._exit(0)


def holds_the_pipe():
    os.write(1, b"done\n")
    if os.fork():
        os._exit(0)
    os.setsid()
    settle()


def cleans_up_on_term():
    def clean_up(*_):
        sys.stdout.buffer.write(b"x" * 500_000)  # more than a pipe holds
        sys.exit(7)

    signal.signal(signal.SIGTERM, clean_up)
    ready()
    linger()


globals()[behaviour]()
