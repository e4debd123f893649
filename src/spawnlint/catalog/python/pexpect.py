"""pexpect, which splits a command line itself and uses no shell."""

from functools import partial

from spawnlint.catalog.records import Api, Library, Shape, Shell, standard

_api = partial(Api, shell=Shell.NEVER, has_timeout=False, options=standard("env", "cwd"))

LIBRARY = Library(
    [
        _api("pexpect.spawn", Shape.PROGRAM_THEN_LIST),
        _api("pexpect.run", Shape.LINE),
        _api("pexpect.popen_spawn.PopenSpawn", Shape.ARGV),
    ],
    synonyms={
        "pexpect.spawnu": "pexpect.spawn",
        "pexpect.runu": "pexpect.run",
        "pexpect.pty_spawn.spawn": "pexpect.spawn",
    },
)
