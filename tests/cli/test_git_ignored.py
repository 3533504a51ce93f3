"""What git ignores stays out, also when git will not say."""

import os
import shutil
import subprocess
import unittest

from operating import NOBODY, OperatingTest

KEPT = ["a.c", "lib/keep.log", "nested/n.c"]
IGNORED = ["a.log", "local.c", "out/o.c", "lib/deep/b.log", "lib/own.c", "nested/secret.c"]


class GitIgnored(OperatingTest):
    def setUp(self):
        super().setUp()
        self.outside.chmod(0o755)
        self.write({path: "int here;\n" for path in KEPT + IGNORED})
        self.git("init")
        self.git("init", "--separate-git-dir", self.outside / "module", "nested")
        self.write({".gitignore": "\ufeff*.log\r\nout/\r\n", "lib/.gitignore": "!keep.log\n/own.c"})
        self.write({".git/info/exclude": "local.c\n", "../module/info/exclude": "secret.c\n"})
        self.git("add", "a.c")
        self.no_git = {"PATH": "/nonexistent", "HOME": str(self.outside)}

    def indexed(self, *options, **how):
        self.warnings = self.said("index", "--quiet", *options, **how)
        return self.fields("path", "grep", "int here", cwd=how.get("cwd"))

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_another_user_s_repository_answers_and_runs_nothing(self):
        self.write({"program": f"#!/bin/sh\ntouch {self.outside}/ran\n"}, self.outside)
        (self.outside / "program").chmod(0o755)
        self.git("add", "--force", "a.log")
        for key in ("core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.process"):
            self.git("config", key, self.outside / "program")
        self.git("config", "core.worktree", self.outside / "module")
        self.write({".gitattributes": "* filter=x\n"})
        subprocess.run(["chown", "-R", str(NOBODY), self.tree], check=True)
        self.assertEqual(self.indexed(), sorted([*KEPT, "a.log"]))
        self.assertEqual(self.warnings, "")
        self.assertFalse((self.outside / "ran").exists())

    def test_without_git(self):
        self.assertEqual(self.indexed(env=self.no_git), KEPT)
        self.assertIn("even if they are tracked: git cannot be run", self.warnings)
        self.assertEqual(self.indexed("--only", "a.log", env=self.no_git), KEPT)
        self.assertEqual(self.indexed(".", env=self.no_git, cwd=self.tree / "lib"), ["keep.log"])

    def test_a_linked_worktree_without_git(self):
        self.git("commit", "-m", "start")
        self.git("worktree", "add", "linked")
        self.write({"linked/local.c": "int here;\n"})
        self.assertEqual(self.indexed(env=self.no_git), sorted([*KEPT, "linked/a.c"]))

    def test_a_damaged_repository(self):
        for damage in (".git/index", ".git/HEAD"):
            self.write({damage: "rubbish"})
            self.assertEqual(self.indexed(env={"HOME": str(self.outside)}), KEPT)
            self.assertIn("git ls-files failed", self.warnings)

    def test_a_link_does_not_bring_an_ignored_file_in(self):
        (self.tree / "alias.c").symlink_to("nested/secret.c")
        self.assertEqual(self.indexed(), KEPT)
        self.assertEqual(self.indexed("--only", "alias.c"), KEPT)

    def test_rules_that_only_git_can_find_stop_a_run_without_it(self):
        self.write({"rules": "a.log\n"}, self.outside)
        self.git("config", "core.excludesFile", self.outside / "rules")
        self.assertEqual(self.indexed(), KEPT)
        self.assertRegex(self.refusal("index", env=self.no_git), "only git can.*--no-gitignore")
        self.assertEqual(self.fields("path", "grep", "int here"), KEPT)

    def test_rules_that_cannot_be_read_stop_the_run(self):
        user = self.unprivileged()
        self.tree.chmod(0o777)
        for name in ("lib/.gitignore", ".git/info/exclude", ".git"):
            (self.tree / name).chmod(0)
            for env in ({}, self.no_git):
                self.assertIn("cannot learn what git", self.refusal("index", env=env, **user))
            (self.tree / name).chmod(0o755)

    def test_a_root_deep_in_an_ignored_folder(self):
        shutil.copytree(self.tree / "out", self.tree / "out/x/y")
        for options in (["."], ["--only", "o.c"]):
            self.assertEqual(self.indexed(*options, cwd=self.tree / "out/x/y"), ["o.c"])
            self.assertEqual(self.warnings, "")


if __name__ == "__main__":
    unittest.main()
