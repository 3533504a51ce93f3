"""Runs by a user who may start few processes and threads."""

import os
import resource
import shutil
import subprocess
import unittest

from compiled import WORKER
from harness import TIMEOUT, environment
from operating import OperatingTest, version


@unittest.skipUnless(os.geteuid() == 0, "needs root")
class ProcessLimit(OperatingTest):
    def setUp(self):
        super().setUp()
        # The limit counts all of a user's processes, so this user has no others.
        self.user = 1_000_000 + os.getpid()
        self.program = self.unprivileged()["program"]
        self.write(version(1, names=3000))

    def run_limited(self, processes, *arguments):
        subprocess.run(["chown", "-R", str(self.user), self.tree], check=True)

        def limit():
            resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))

        # The leak checker needs a thread of its own.
        env = environment(ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0")
        options = {"user": self.user, "preexec_fn": limit, "cwd": self.tree, "env": env, "timeout": TIMEOUT}
        return subprocess.run([self.program, *arguments], capture_output=True, **options)

    def test_a_run_goes_on_with_the_threads_that_start(self):
        self.assertIn(b"ulimit -u", self.run_limited(1, "index", "-j4").stderr)
        self.assertEqual(self.run_limited(3, "index", "-j4").returncode, 0)
        self.assertEqual(self.version_shown(), 1)
        self.assert_sound()

    def test_a_run_that_cannot_start_git_drops_nothing(self):
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "first")
        self.git("tag", "v1")
        self.write({".gitignore": "00.c\n"})
        outcomes = set()
        for options in [], ["--revisions", "v1"], ["--revisions", "v1", "--no-gitignore"]:
            for processes in range(1, 8):
                with self.subTest(options=options, processes=processes):
                    shutil.rmtree(self.db.parent, ignore_errors=True)
                    run = self.run_limited(processes, "index", "-j1", *options)
                    outcomes.add(run.returncode)
                    if run.returncode:
                        self.assertRegex(run.stderr, b"too few processes|ulimit -u")
                    else:
                        self.assertEqual(self.version_shown(), 1)
                        self.assertEqual(self.version_shown(*["--rev", "v1"] * bool(options)), 1)
        self.assertEqual(outcomes, {0, 2})

    @unittest.skipUnless(WORKER.exists(), "sextant was built without libclang")
    def test_the_next_run_parses_the_units_that_ran_short(self):
        shutil.copy(WORKER, self.program.parent)
        self.write({"compile_flags.txt": "", "sextant.conf": "exclude = [0-9]*\n", "a.c": "int n;\n"})
        for processes in range(1, 8):
            with self.subTest(processes=processes):
                shutil.rmtree(self.db.parent, ignore_errors=True)
                self.assertNotIn(b"not installed", self.run_limited(processes, "index", "-j1").stderr)
                self.run_limited(100, "index")
                self.assertEqual(self.fields("precise", "def", "n"), [True])


if __name__ == "__main__":
    unittest.main()
