"""Runs Sextant's links to `global` and `gtags`, and the real programs."""

import os
import shutil
import subprocess

from harness import SEXTANT, TIMEOUT, TreeTest, environment

LINKS = SEXTANT.with_name("compat")
# The folder of links may be on the tester's own PATH.
REAL = {name: shutil.which(name, path=os.defpath) for name in ("global", "gtags")}

for variable in [name for name in os.environ if name.startswith(("GTAGS", "GREP_COLOR"))]:
    del os.environ[variable]


class GlobalTest(TreeTest):
    def run_program(self, program, *arguments, cwd=None, env=None, input=b""):
        return subprocess.run(
            [program, *arguments],
            cwd=cwd or self.tree,
            env=environment(**env or {}),
            input=input,
            capture_output=True,
            timeout=TIMEOUT,
        )

    def gtags(self, *arguments, **options):
        return self.sextant(*arguments, program=LINKS / "gtags", **options)

    def found(self, *arguments, **options):
        return self.lines(*arguments, program=LINKS / "global", **options)

    def complaint(self, *arguments, status, program="global", **options):
        result = self.sextant(*arguments, program=LINKS / program, status=status, **options)
        self.assertEqual(result.stdout, b"")
        return result.stderr.decode()
