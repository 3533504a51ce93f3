"""A first run publishes the syntax, and then the compiler's facts. A header that is a named pipe
holds libclang between the two for as long as a test likes."""

import os
import shutil
import subprocess
import urllib.request
from pathlib import Path

from background import OrphansTest, eventually
from compiled import CompiledTest
from harness import SEXTANT, TIMEOUT, environment

FILES = {
    "good.c": "int n;\nint f(void) { return n; }\n",
    "held.c": '#include "../held.h"\nint n;\n',
    "compile_flags.txt": "",
}


class HeldTest(CompiledTest, OrphansTest):
    def setUp(self):
        super().setUp()
        self.header = self.outside / "held.h"
        os.mkfifo(self.header)
        self.write(FILES)

    def start(self, *command, **changes):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = self.enterContext(subprocess.Popen(command, cwd=self.tree, env=environment(**changes), **pipes))
        self.addCleanup(process.kill)
        return process

    def start_index(self, *options):
        """Returns once the run has published the syntax."""
        run = self.start(SEXTANT, "index", *options)
        self.assertIn(b"can be read now, while the compiler parses 2 units", run.stderr.readline())
        return run

    def kill_first_run(self):
        run = self.start_index()
        run.kill()
        run.wait()
        self.await_orphans()  # a worker that is just starting shares the run's lock

    def free_header(self):
        self.write({"plain.h": ""}, self.outside)
        (self.outside / "plain.h").replace(self.header)

    def let_go(self):
        """Opening the pipe waits for libclang to come to it."""
        with self.header.open("w"):
            self.free_header()

    def assert_syntax_alone(self):
        self.assertEqual(self.fields("precise", "def", "n"), [False, False])
        clang = self.clang_status()
        self.assertEqual([clang[key] for key in ("version", "units", "parsed", "files", "tokens")], [None, 0, 0, 0, 0])
        self.assertIn("yet to parse 2 units", clang["missing"])
        self.assertIn(f"precise:     nothing: {clang['missing']}", self.lines("status"))
        self.sextant("check")

    def assert_complete(self):
        self.assertEqual(self.fields("precise", "def", "n"), [True, True])
        clang = self.clang_status()
        self.assertEqual([clang[key] for key in ("missing", "units", "files")], [None, 2, 2])
        self.sextant("check")


class FirstRunTest(HeldTest):
    def test_the_syntax_is_read_while_libclang_works(self):
        run = self.start_index()
        self.assert_syntax_alone()
        self.assertEqual(self.fields("generation files", "status"), [(1, 3)])
        self.let_go()
        self.assertIn(b"(3 added, ", run.stderr.read())
        self.assertEqual(run.wait(), 0)
        self.assert_complete()
        self.assertEqual(self.fields("generation files", "status"), [(2, 3)])

    def test_the_next_run_finishes_one_that_was_killed(self):
        self.kill_first_run()
        self.assert_syntax_alone()
        self.write({"notes.txt": "more\n"})
        self.sextant("index", "--only", "notes.txt")
        self.assert_syntax_alone()
        self.free_header()
        self.sextant("index")
        self.assert_complete()

    def test_a_run_without_libclang_leaves_nothing_to_wait_for(self):
        self.kill_first_run()
        self.sextant("index", "--no-clang")
        self.assertIsNone(self.clang_status()["missing"])

    def test_revisions_are_published_with_the_syntax_and_only_once(self):
        for command in "init -q", "add .", "-c user.name=a -c user.email=a@a commit -qm first", "tag v1":
            subprocess.run(["git", *command.split()], cwd=self.tree, check=True)
        run = self.start_index("--revisions", "v*")
        self.assertEqual(self.fields("path", "def", "f", "--rev", "v1"), ["good.c"])
        self.let_go()
        self.assertEqual(run.wait(), 0)
        self.assert_complete()
        self.assertEqual(self.fields("revision", "revisions"), ["v1"])

    def test_a_later_run_publishes_once(self):
        self.sextant("index", "--no-clang")
        self.free_header()
        self.write({"notes.txt": "more\n"})
        self.sextant("index", "--forget", "clang")
        self.assert_complete()
        self.assertEqual(self.fields("generation", "status"), [2])


class RunScriptTest(HeldTest):
    """The script runs in a checkout that is built already, and has nothing to install."""

    def start_script(self):
        checkout = self.outside / "checkout"
        (checkout / "scripts").mkdir(parents=True)
        shutil.copy(Path(__file__).parents[2] / "scripts/run", checkout / "scripts")
        (checkout / "build").symlink_to(SEXTANT.parent)
        for name in "install-packages", "cmake":
            (checkout / "scripts" / name).symlink_to(shutil.which("true"))
        path = f"{checkout}/scripts:{os.environ['PATH']}"
        return self.start(checkout / "scripts/run", self.tree, "--listen", "127.0.0.1:0", PATH=path)

    def page(self, address):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=TIMEOUT) as reply:
            return reply.read().decode()

    def test_it_serves_this_tree_while_libclang_works(self):
        self.sextant("index", self.outside, "--no-clang")
        address = self.start_script().stdout.readline().split()[-1].decode()
        self.assertIn("good.c", self.page(address + "xref/"))
        self.assert_syntax_alone()
        self.let_go()
        eventually(lambda: not self.clang_status()["missing"])
        self.assert_complete()

    def test_the_run_ends_with_the_server(self):
        script = self.start_script()
        script.stdout.readline()
        script.terminate()
        script.communicate(timeout=TIMEOUT)  # the run has the same pipes
        self.assertEqual(script.returncode, 0)
        self.assert_syntax_alone()

    def test_a_run_that_fails_starts_no_server(self):
        self.write({"sextant.conf": "compile-commands = absent.json\n"})
        script = self.start_script()
        output, complaint = script.communicate(timeout=TIMEOUT)
        self.assertEqual((script.returncode, output), (2, b""))
        self.assertIn(b"absent.json", complaint)


class OrphanTest(HeldTest):
    def test_a_worker_whose_run_has_died_parses_nothing(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        command = [SEXTANT.with_name("sextant-clang"), self.tree, self.tree / "held.c"]
        self.assertGreater(subprocess.run(command, stdout=writer, timeout=TIMEOUT, check=False).returncode, 0)
