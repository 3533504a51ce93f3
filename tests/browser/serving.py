"""Indexes a tree in a temporary folder, and serves it on loopback. $SEXTANT is the program."""

import contextlib
import http.client
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn
from urllib.parse import urlsplit

import dom
import sample_tree

SEXTANT = os.environ["SEXTANT"]
HANG_SECONDS = 120


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes


class Tree:
    def __init__(self, folder: str) -> None:
        self.root = Path(folder, "sample")
        self.db = Path(folder, "db", "index.db")

    def write(self, files: dict[bytes, bytes]) -> None:
        for name, content in files.items():
            path = self.root / os.fsdecode(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def index(self) -> None:
        subprocess.run([SEXTANT, "index", self.root, "--db", self.db], check=True)


@contextlib.contextmanager
def indexed_tree(files: dict[bytes, bytes]) -> Iterator[Tree]:
    with tempfile.TemporaryDirectory() as folder:
        tree = Tree(folder)
        tree.write(files)
        tree.index()
        yield tree


class Server:
    """Leaving its `with` block checks that it ends cleanly, which is when a sanitizer reports."""

    def __init__(
        self, db: Path, *options: str, listen: str = "127.0.0.1:0", program: str = SEXTANT
    ) -> None:
        command = [program, "serve", "--db", str(db), "--listen", listen, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        with self.process.stdout as output:
            greeting = output.readline()
        assert greeting.startswith("Serving at "), f"the server said {greeting!r}"
        self.url = greeting.split()[-1]
        self.address = urlsplit(self.url)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: object) -> None:
        status = self.stop()
        assert status == 0, f"the server ended with status {status}"

    def stop(self, ending: int = signal.SIGTERM) -> int:
        self.process.send_signal(ending)
        try:
            return self.process.wait(HANG_SECONDS)
        finally:
            self.process.kill()

    def connect(self) -> contextlib.closing[http.client.HTTPConnection]:
        return contextlib.closing(
            http.client.HTTPConnection(self.address.netloc, timeout=HANG_SECONDS)
        )

    def get(self, target: str, method: str = "GET", **headers: str) -> Reply:
        with self.connect() as connection:
            connection.request(method, target.partition("#")[0], headers=headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def page(self, target: str, status: int = 200) -> dom.Element:
        """For a search, that is the page of results, even if there is only one."""
        reply = self.get(target.replace("/search?", "/search?xrd=1&"))
        assert reply.status == status, f"{target} gave {reply.status}: {reply.body[-400:]!r}"
        assert reply.headers["Content-Type"] == "text/html; charset=utf-8"
        return dom.parse(reply.body)

    def redirect(self, target: str) -> str:
        reply = self.get(target)
        assert reply.status == 302, f"{target} gave {reply.status}"
        return str(reply.headers["Location"])


def run_while_serving(tree: Tree, **variables: str) -> NoReturn:
    """Runs the script's arguments as a command, with the tree at $SEXTANT_URL, and exits as it did."""
    with Server(tree.db) as server:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "SEXTANT_URL": server.url, **variables})
    sys.exit(status)


class SampleTestCase(unittest.TestCase):
    """Tests that share one server of the sample tree, and change neither."""

    tree: Tree
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        cls.tree = cls.enterClassContext(indexed_tree(sample_tree.FILES))
        cls.server = cls.enterClassContext(Server(cls.tree.db))
