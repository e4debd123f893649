"""A script that sets resource limits on itself and then becomes the requested program.

`preexec_fn` can deadlock in a process with threads, and `prlimit` after the start races the program.
The request comes over a socket: arguments show in `ps`, and Python's start-up edits its own environment.
"""

import _signal  # type: ignore[import-not-found]  # `signal` imports enum, which slows every start
import errno
import marshal
import os
import resource
import sys
import warnings  # noqa: F401  # execvpe imports it late, when the limits may forbid opening a file

assert sys.platform != "win32"


def main(channel: int) -> None:
    os.set_inheritable(channel, False)  # so a successful exec reaches the parent as end of file
    with open(channel, "rb", closefd=False) as request:
        argv, env, limits = marshal.loads(request.read())
    # Python ignores these two, and an ignored signal stays ignored across exec.
    _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
    try:
        for subject, value in limits.items():
            lower_limit(getattr(resource, subject), value)
        subject = os.fsdecode(argv[0])
        os.execvpe(argv[0], argv, env)
    except (OSError, ValueError, MemoryError) as error:
        fallback = errno.ENOMEM if isinstance(error, MemoryError) else errno.EINVAL
        os.write(channel, marshal.dumps((getattr(error, "errno", fallback), subject)))
        os._exit(127)


def lower_limit(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))


if __name__ == "__main__":
    main(int(sys.argv[1]))
