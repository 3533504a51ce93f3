"""Runs the real program, which $SEXTANT names, on a tree that each test makes for itself."""

import json
import os
import pty
import subprocess
import tempfile
import tty
import unittest
from contextlib import suppress
from pathlib import Path

SEXTANT = Path(os.environ.get("SEXTANT", Path(__file__).parents[2] / "build/sextant")).resolve()
TIMEOUT = 120


def environment(**changes):
    inherited = {k: v for k, v in os.environ.items() if k not in ("SEXTANT_DB", "NO_COLOR")}
    return inherited | {"TERM": "xterm"} | changes


class TreeTest(unittest.TestCase):
    """Each test starts with FILES written under self.tree and, if there are any, indexed."""

    FILES = {}
    maxDiff = None

    def setUp(self):
        self.outside = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.tree = self.outside / "tree"
        self.tree.mkdir()
        self.db = self.tree / ".sextant/index.db"
        if self.FILES:
            self.index(self.FILES)

    def write(self, files, root=None):
        for name, content in files.items():
            path = (root or self.tree) / os.fsdecode(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def index(self, files):
        self.write(files)
        return self.sextant("index")

    def sextant(self, *arguments, status=0, cwd=None, env=None, program=SEXTANT, **options):
        """Runs it, and checks its exit status; None takes both an answer and no answer."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": b""}
        result = subprocess.run(
            [program, *arguments],
            cwd=cwd or self.tree,
            env=environment(**env or {}),
            timeout=TIMEOUT,
            **defaults | options,
        )
        self.assertIn(result.returncode, (0, 1) if status is None else (status,), f"{arguments}: {result.stderr}")
        return result

    def lines(self, *arguments, **options):
        result = self.sextant(*arguments, **options)
        self.assertEqual(result.stderr, b"")
        return [os.fsdecode(line) for line in result.stdout.split(b"\n")[:-1]]

    def objects(self, *arguments, **options):
        output = self.sextant("--json", *arguments, **options).stdout
        return [json.loads(line.decode("utf-8")) for line in output.splitlines()]

    def fields(self, names, *arguments, **options):
        """The blank-separated fields of each object: a tuple, or the value of a lone field."""
        rows = [tuple(o[name] for name in names.split()) for o in self.objects(*arguments, **options)]
        return rows if " " in names else [value for value, in rows]

    def assert_finds_nothing(self, *arguments, **options):
        result = self.sextant(*arguments, status=1, **options)
        self.assertEqual((result.stdout, result.stderr), (b"", b""))

    def refusal(self, *arguments, **options):
        """The message of a run that must fail."""
        result = self.sextant(*arguments, status=2, **options)
        self.assertFalse(result.stdout)
        self.assertTrue(result.stderr.startswith(b"sextant: "), result.stderr)
        return result.stderr.decode()

    def on_terminal(self, *arguments, status=0, colour=False, env=None):
        """All that a terminal gets, from stdout and stderr."""
        screen, device = pty.openpty()
        tty.setraw(device)
        env = environment(**({} if colour else {"NO_COLOR": "1"}) | (env or {}))
        with subprocess.Popen(
            [SEXTANT, *arguments], cwd=self.tree, env=env, stdout=device, stderr=device
        ) as process:
            os.close(device)
            shown = b""
            with suppress(OSError):  # how Linux says that the other side has closed
                while piece := os.read(screen, 65536):
                    shown += piece
        os.close(screen)
        self.assertEqual(process.returncode, status, shown)
        return shown.decode()
