"""Speaks the Language Server Protocol to `sextant lsp`, a message at a time."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote_to_bytes

from harness import SEXTANT, TIMEOUT, environment

CAPABILITIES = {
    "textDocument": {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, "symbolKind": {"valueSet": [*range(1, 27)]}},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
    }
}


def position_of(text, marked):
    """The position of the | in `marked`, which without it is a part of `text`."""
    before, after = marked.split("|")
    lines = re.split("\r\n|\r|\n", text[: text.index(before + after) + len(before)])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class Client:
    def __init__(self, folder, *arguments):
        self.folder = folder
        self.texts = {}
        self.warnings = []
        self.sent = 0
        self.process = subprocess.Popen(
            [SEXTANT, "lsp", *arguments],
            cwd="/", env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        )

    def start(self, capabilities=CAPABILITIES):
        self.result("initialize", rootUri=self.folder.as_uri(), capabilities=capabilities)
        self.notify("initialized")
        return self

    def stop(self):
        with self.process:
            assert self.result("shutdown") is None
            self.notify("exit")
            assert self.process.wait(TIMEOUT) == 0

    def send(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        """The next reply."""
        while True:
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
            assert self.process.stdout.readline() == b"\r\n"
            message = json.loads(self.process.stdout.read(length).decode())
            if "id" in message:
                return message
            self.warnings.append(message["params"]["message"])

    def notify(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def request(self, method, **params):
        self.sent += 1
        message = {"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params}
        self.send(json.dumps(message).encode())
        reply = self.receive()
        assert reply["id"] == self.sent, reply
        return reply

    def result(self, method, **params):
        reply = self.request(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def document(self, path):
        return {"uri": (self.folder / path).as_uri()}

    def text(self, path):
        """As an editor has it."""
        if path in self.texts:
            return self.texts[path]
        saved = (self.folder / path).read_bytes()
        try:
            return saved.decode("utf-8-sig")
        except UnicodeDecodeError:
            return saved.decode("latin-1")

    def open(self, path, text=None, language="c"):
        self.texts[path] = self.text(path) if text is None else text
        item = self.document(path) | {"languageId": language, "version": 1, "text": self.texts[path]}
        self.notify("textDocument/didOpen", textDocument=item)

    def replace(self, path, old, new):
        text = self.texts[path]
        span = {"start": position_of(text, "|" + old), "end": position_of(text, old + "|")}
        self.texts[path] = text.replace(old, new, 1)
        self.notify("textDocument/didChange", textDocument=self.document(path),
                    contentChanges=[{"range": span, "text": new}])

    def save(self, path):
        (self.folder / path).write_bytes(self.texts[path].encode())
        self.notify("textDocument/didSave", textDocument=self.document(path))

    def close(self, path):
        del self.texts[path]
        self.notify("textDocument/didClose", textDocument=self.document(path))

    def ask(self, method, path, marked, **params):
        return self.result(f"textDocument/{method}", textDocument=self.document(path),
                           position=position_of(self.text(path), marked), **params)

    def show(self, uri, span):
        """PATH:LINE:TEXT, with brackets around the range, as an editor would find it."""
        file = Path(os.fsdecode(unquote_to_bytes(uri.removeprefix("file://"))))
        path = os.path.relpath(file, self.folder)
        start, end = span["start"], span["end"]
        assert start["line"] == end["line"]
        units = re.split("\r\n|\r|\n", self.text(path))[start["line"]].encode("utf-16-le")
        first, last = 2 * start["character"], 2 * end["character"]
        parts = [part.decode("utf-16-le") for part in (units[:first], units[first:last], units[last:])]
        return "{}:{}:{}[{}]{}".format(path, start["line"] + 1, *parts)

    def places(self, method, path, marked, **params):
        return [self.show(p["uri"], p["range"]) for p in self.ask(method, path, marked, **params)]

    def definitions(self, path, marked):
        return self.places("definition", path, marked)

    def references(self, path, marked, declarations=False):
        return self.places("references", path, marked, context={"includeDeclaration": declarations})

    def symbols(self, query):
        found = self.result("workspace/symbol", query=query)
        return [self.show(s["location"]["uri"], s["location"]["range"]) for s in found]

    def calls(self, direction, item):
        """The name at the other end of each call, and the lines of its sites."""
        other = "from" if direction == "incoming" else "to"
        return [
            (call[other]["name"], [r["start"]["line"] + 1 for r in call["fromRanges"]])
            for call in self.result(f"callHierarchy/{direction}Calls", item=item)
        ]
