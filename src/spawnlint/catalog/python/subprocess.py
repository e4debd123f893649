"""The standard library's `subprocess`."""

from spawnlint.catalog.records import Api, Gives, Input, Library, Shape, Shell, standard

_TEXT = standard("encoding", "errors")

LIBRARY = Library(
    [
        Api("subprocess.run", Shape.ARGV, Gives.RESULT, blocking=True, input=Input.PIPE, can_wrap=True),
        Api(
            "subprocess.check_output",
            Shape.ARGV,
            Gives.OUTPUT,
            blocking=True,
            input=Input.PIPE,
            can_wrap=True,
        ),
        Api("subprocess.call", Shape.ARGV, Gives.STATUS, blocking=True),
        Api("subprocess.check_call", Shape.ARGV, Gives.STATUS, blocking=True),
        Api("subprocess.Popen", Shape.ARGV, Gives.PROCESS, has_timeout=False),
        Api(
            "subprocess.getoutput",
            Shape.LINE,
            blocking=True,
            shell=Shell.ALWAYS,
            has_timeout=False,
            options=_TEXT,
        ),
        Api(
            "subprocess.getstatusoutput",
            Shape.LINE,
            blocking=True,
            shell=Shell.ALWAYS,
            has_timeout=False,
            options=_TEXT,
        ),
    ],
    synonyms={"subprocess.Popen.__init__": "subprocess.Popen", "subprocess32.run": "subprocess.run"},
)
