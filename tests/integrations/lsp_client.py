"""An editor's side of the protocol, talking to a real `spawnlint --lsp` in plain JSON."""

import json
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path

CREATES_FILES = {"workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]}}}
_ACTION_LITERALS = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}
_RESULTS = {"window/showDocument": {"success": True}, "workspace/applyEdit": {"applied": True}}
_PATIENCE_SECONDS = 60


class Editor:
    def __init__(self, root, capabilities=None, *, takes_action_literals=True):
        self.root, self.unread, self.versions = Path(root), [], {}
        self._last_id, self._incoming = 0, queue.SimpleQueue()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "spawnlint", "--lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        capabilities = dict(capabilities or {})
        if takes_action_literals:
            capabilities["textDocument"] = {**_ACTION_LITERALS, **capabilities.get("textDocument", {})}
        start = {"processId": None, "rootUri": self.root.as_uri(), "capabilities": capabilities}
        self.server_capabilities = self.request("initialize", start)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(_PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self.process.wait()
            self._reader.join()
            self.process.stdout.close()

    def uri(self, name):
        return name if name.startswith("untitled:") else (self.root / name).as_uri()

    def notify(self, method, params=None):
        self._send({"method": method, "params": params})

    def ask(self, method, params=None):
        """Send a request, and give its id."""
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def response(self, request_id):
        return self._take(lambda message: "method" not in message and message["id"] == request_id)

    def request(self, method, params=None):
        response = self.response(self.ask(method, params))
        if "error" in response:
            raise RuntimeError(response["error"]["message"])
        return response.get("result")

    def receive(self, method):
        return self._take(lambda message: message.get("method") == method).get("params")

    def type(self, name, text, language_id=""):
        """Open a buffer with this text, or change an open one."""
        self.versions[name] = version = self.versions.get(name, 0) + 1
        document = {"uri": self.uri(name), "version": version}
        if version == 1:
            opened = {**document, "languageId": language_id, "text": text}
            self.notify("textDocument/didOpen", {"textDocument": opened})
        else:
            self.notify(
                "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
            )

    def close(self, name):
        del self.versions[name]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def pushed(self, name):
        """The next diagnostics for the buffer's latest version."""
        while True:
            params = self.receive("textDocument/publishDiagnostics")
            if (params["uri"], params.get("version")) == (self.uri(name), self.versions.get(name)):
                return params["diagnostics"]

    def pulled(self, name):
        return self.request("textDocument/diagnostic", {"textDocument": {"uri": self.uri(name)}})["items"]

    def diagnose(self, name, text, language_id=""):
        self.type(name, text, language_id)
        return self.pushed(name)

    def actions(self, name, line, only=None, diagnostics=()):
        cursor = {"line": line, "character": 0}
        params = {
            "textDocument": {"uri": self.uri(name)},
            "range": {"start": cursor, "end": cursor},
            "context": {"diagnostics": list(diagnostics), **({"only": only} if only else {})},
        }
        return self.request("textDocument/codeAction", params)

    def run(self, command):
        self.request("workspace/executeCommand", {key: command[key] for key in ("command", "arguments")})

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        length = 0
        for line in self.process.stdout:
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
            elif line == b"\r\n":
                self._incoming.put(json.loads(self.process.stdout.read(length)))
        self._incoming.put(None)

    def _take(self, is_wanted):
        while not (message := next(filter(is_wanted, self.unread), None)):
            if (message := self._incoming.get(timeout=_PATIENCE_SECONDS)) is None:
                raise EOFError("the server has ended")
            self.unread.append(message)
            if "method" in message and "id" in message:
                self._send({"id": message["id"], "result": _RESULTS.get(message["method"])})
        self.unread.remove(message)
        return message


def offset_of(text, position):
    """The index into `text` of a position in UTF-16 units."""
    start = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))][position["line"]]
    units = text[start:].encode("utf-16-le")[: 2 * position["character"]]
    return start + len(units.decode("utf-16-le"))


def edited(text, edits):
    spans = [
        (offset_of(text, edit["range"]["start"]), offset_of(text, edit["range"]["end"])) for edit in edits
    ]
    for (start, end), _, edit in sorted(zip(spans, range(len(edits)), edits, strict=True), reverse=True):
        text = text[:start] + edit["newText"] + text[end:]
    return text
