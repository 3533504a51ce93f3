"""Which files a run takes, what it says of the others, and when it will not drop them."""

import os
import resource
import shutil
import socket
import subprocess
import unittest
from contextlib import chdir

from harness import SEXTANT, environment
from operating import OperatingTest


class WalkTest(OperatingTest):
    def define(self, *paths):
        self.write({path: "int here;\n" for path in paths})

    def indexed(self, *options):
        self.sextant("index", *options)
        return self.fields("path", "def", "here")


class Rules(WalkTest):
    def test_exclude_takes_gitignore_patterns(self):
        paths = ["a.c", "a.gen.c", "build/b.c", "lib/a.c", "lib/build/c.c", "lib/x/y/t.c"]
        self.define(*paths)
        for patterns, gone in {
            "*.gen.c": ["a.gen.c"],
            "/a.c": ["a.c"],
            "a.c": ["a.c", "lib/a.c"],
            "build/": ["build/b.c", "lib/build/c.c"],
            "a.c/": [],
            "/build": ["build/b.c"],
            "lib/*.c": ["lib/a.c"],
            "lib/**/t.c": ["lib/x/y/t.c"],
            "**/build/*.c": ["build/b.c", "lib/build/c.c"],
            "lib/** !lib/a.c": ["lib/build/c.c", "lib/x/y/t.c"],
        }.items():
            options = [f"--exclude={pattern}" for pattern in patterns.split()]
            self.assertEqual(self.indexed(*options), [p for p in paths if p not in gone])

    def test_gitignore_counts_only_in_a_work_tree_and_never_for_tracked_files(self):
        self.define("loose.c", "tracked.c", "odd \"é\n.c", "out/made.c")
        self.write({".gitignore": "*\n"})
        self.assertEqual(len(self.indexed()), 4)
        self.git("init")
        self.git("add", "--force", "tracked.c")
        self.assertEqual(self.indexed(), ["tracked.c"])
        self.assertEqual(len(self.indexed("--no-gitignore")), 4)

    def test_each_project_may_be_a_work_tree(self):
        self.define("one/a.c", "one/made.c", "two/made.c")
        self.write({"one/.gitignore": "made.c\n", "two/.gitignore": "made.c\n"})
        self.git("init", "one")
        self.assertEqual(self.indexed(), ["one/a.c", "two/made.c"])

    def test_version_control_folders_never_count(self):
        self.define("a.c", ".hg/a.c", "sub/.svn/a.c", "CVS/a.c", ".hidden/a.c")
        self.assertEqual(self.indexed("--exclude", "!.hg"), [".hidden/a.c", "a.c"])

    def test_a_run_that_finds_no_files_says_why(self):
        self.assertRegex(self.said("index", "--quiet"), "no files to index in .*: it is empty")
        self.assertEqual(self.said("index", "--quiet"), "")
        self.define("src/a.c")
        self.assertIn("pattern '*.c' leaves out src/a.c", self.said("index", "--exclude", "*.c"))
        said = self.said("index", "--forget", "exclude", "--max-file-size", "1")
        self.assertIn("all are skipped, such as src/a.c (larger than", said)
        self.write({".gitignore": "# all\n*\n"})
        self.git("init")
        self.assertIn("rule .gitignore:2:* leaves out", self.said("index", "--forget", "all"))

    def test_a_root_that_git_ignores_is_still_indexed(self):
        self.define("vendor/lib/a.c")
        self.write({".gitignore": "vendor/\n"})
        self.git("init")
        self.sextant("index", "vendor/lib")
        self.assertEqual(self.fields("path", "def", "here", cwd=self.tree / "vendor/lib"), ["a.c"])


class Oddities(WalkTest):
    def test_each_is_skipped_with_its_reason_and_mailed_once(self):
        self.define("a.c", "sub/b.c")
        self.write({"big.c": " " * 2000, "image": b"\0\1"})
        self.write({"away/c.c": "int here;\n"}, self.outside)
        links = {"loop": "loop", "sub/up": "..", "broken": "nowhere", "alias.c": "a.c"}
        for name, target in (links | {"out": "../away", "out.c": "../away/c.c"}).items():
            (self.tree / name).symlink_to(target)
        os.mkfifo(self.tree / "fifo.c")
        with socket.socket(socket.AF_UNIX) as plug, chdir(self.tree):
            plug.bind("socket")
        reasons = {
            "big.c": "larger than the size limit of 1.0",
            "broken": "a broken link",
            "fifo.c": "a FIFO",
            "loop": "Too many levels",
            "out": "a link that leaves the root",
            "out.c": "a link that leaves the root",
            "socket": "a socket",
            "sub/up": "a link to a folder of the tree",
        }
        said = self.said("index", "--max-file-size", "1K", "--quiet")
        problems = self.problems()
        self.assertEqual(problems.pop("image"), "binary file")
        self.assertEqual((list(problems), len(said.splitlines())), (list(reasons), len(reasons)))
        for path, reason in reasons.items():
            self.assertIn(f"skipped {path}: {reason}", said)
            self.assertIn(reason, problems[path])
        self.assertEqual(self.said("index", "--quiet"), "")
        self.assertIn("skipped fifo.c", self.said("index"))
        self.assertEqual(self.indexed(), ["a.c", "alias.c", "sub/b.c"])

        (self.outside / "away/again").symlink_to(".")
        (self.outside / "away/above").symlink_to("..")
        followed = ["a.c", "alias.c", "out.c", "out/c.c", "sub/b.c"]
        self.assertEqual(self.indexed("--follow-links"), followed)

    def test_a_wide_tree_is_the_same_on_any_threads_and_from_a_list_however_it_is_spelt(self):
        plain = [f"d{number % 7}/s{number % 3}/f{number}.c" for number in range(1300)]
        self.define(*plain, "d0/s0/private.c")
        self.write({"d3/s1/big.c": " " * 2000})
        self.outside.chmod(0o755)
        (self.tree / "d0/s0/private.c").chmod(0o600)
        (self.tree / "d5/s2/link.c").symlink_to("../../" + plain[0])
        os.mkfifo(self.tree / "d6/s0/fifo.c")
        taken = sorted([*plain, "d5/s2/link.c"])
        skipped = ["d0/s0/private.c", "d3/s1/big.c", "d6/s0/fifo.c"]
        spellings = ["{}", "./{}", f"{self.tree}/{{}}", "d1/../{}", ".//{}"]
        listed = [spellings[place // 9 % 5].format(path) for place, path in enumerate(sorted(taken + skipped))]
        self.write({"list": "\n".join(listed)}, self.outside)
        for options in ["-j1"], ["-j4"], ["-j4"], ["--files-from", self.outside / "list"], ["--force"]:
            self.assertEqual(self.indexed("--max-file-size", "1K", *options), taken)
            self.assertEqual(sorted(self.problems()), skipped)

    def test_a_want_of_descriptors_drops_no_file(self):
        paths = sorted(f"{'d/' * depth}f.c" for depth in range(8))
        listed = self.outside / "list"
        listed.write_text("\n".join(paths))
        self.define(*paths)
        for options in [], ["--files-from", listed]:
            self.sextant("index", *options)
            failures = []
            for limit in range(6, 22):

                def lower(limit=limit):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))

                self.write({path: f"int here; /* {limit} {options} */\n" for path in paths})
                run = subprocess.run([SEXTANT, "index"], cwd=self.tree, env=environment(), capture_output=True, preexec_fn=lower)
                failures += [run.stderr.decode()] * (run.returncode != 0)
                self.assertEqual(self.fields("path", "def", "here"), paths, run.stderr)
            self.assertRegex("".join(failures), r"cannot read \S*(/d|f\.c): Too many open files")
            self.assertEqual(run.returncode, 0)

    def test_a_listed_folder_is_no_neighbour_of_the_files_in_it(self):
        self.define("sub/deep/a.c")
        self.sextant("index", "--files-from", "-", input=b"sub/deep/a.c\nsub/deep/..\nsub/deep/gone.c\n")
        self.assertEqual(self.problems(), {"sub": "a folder, not a regular file", "sub/deep/gone.c": "No such file or directory"})

    def test_a_list_does_not_lead_out_of_the_root(self):
        self.define("a.c")
        self.write({"away/c.c": "int here;\n"}, self.outside)
        (self.tree / "out").symlink_to("../away")
        self.sextant("index", "--files-from", "-", input=b"a.c\nout/c.c\n../away/c.c\n")
        self.assertEqual(sorted(self.problems()), ["../away/c.c", "out/c.c"])

    def test_a_file_past_a_limit_is_mailed_once_though_it_changes(self):
        for depth, is_mailed in ((5000, True), (5001, False)):
            self.write({"deep.c": "void f(void) " + "{" * depth + "}" * depth})
            self.assertEqual("only part of deep.c" in self.said("index", "--quiet"), is_mailed)

    def test_unreadable_files_and_folders_until_they_can_be_read(self):
        self.define("a.c", "locked.c", "shut/b.c")
        user = self.unprivileged()
        self.tree.chmod(0o777)
        for mode, skipped in ((0, ["locked.c", "shut"]), (0o755, [])):
            (self.tree / "locked.c").chmod(mode)
            (self.tree / "shut").chmod(mode)
            said = self.said("index", "--quiet", **user).splitlines()
            self.assertEqual(said, [f"sextant: skipped {p}: Permission denied" for p in skipped])
        self.assertEqual(self.status()["files"], 3)

    def test_awkward_names_come_and_go(self):
        names = [b" a b .c", b"#.c", b"%41.c", b"-r.c", b"a+b.c", b"new\nline/x.c", b"\xff\xfe.c"]
        self.define(*names)
        self.sextant("index")
        lines = b"".join(name + b":1:int here;\n" for name in names)
        self.assertEqual(self.sextant("def", "here").stdout, lines)
        self.assertIn("0 added, 0 changed, 0 removed", self.said("index"))
        for name in names[1:]:
            (self.tree / os.fsdecode(name)).unlink()
        os.mkfifo(self.tree / "bad\x1b[2J\n")
        self.assertIn("skipped bad\\x1b[2J\\x0a: ", self.said("index"))
        self.assertEqual(self.indexed(), [" a b .c"])
        self.assert_sound()


class Guards(WalkTest):
    def setUp(self):
        super().setUp()
        self.define("one/a.c", "two/a.c", "two/b.c")
        self.db = ["--db", self.outside / "index.db"]
        self.sextant("index", ".", "--projects", *self.db)

    def assert_refused(self, reason, *options):
        self.assertRegex(self.refusal("index", *self.db, *options, cwd=self.outside), reason)
        self.assertEqual(self.status(*self.db, cwd=self.outside)["files"], 3)

    def test_a_missing_root(self):
        shutil.rmtree(self.tree)
        self.assert_refused("cannot read the source root")
        self.assertFalse(self.tree.exists())

    def test_a_root_that_is_suddenly_empty(self):
        self.assert_refused(r"pattern '\*' leaves out one.*--force", "--exclude", "*")
        self.assertEqual(self.status(*self.db)["settings"]["exclude"], [])
        shutil.rmtree(self.tree)
        self.tree.mkdir()
        self.assert_refused("it is empty.*--force")
        self.sextant("index", *self.db, "--force")
        self.assertEqual(self.status(*self.db)["files"], 0)

    def test_a_project_that_is_suddenly_empty(self):
        shutil.rmtree(self.tree / "two")
        (self.tree / "two").mkdir()
        self.assert_refused("project two suddenly has no files.*--force")
        self.sextant("index", *self.db, "--force")
        self.assertEqual(self.status(*self.db)["projects"], ["one"])

    def test_a_project_may_be_rewritten_deleted_or_excluded(self):
        self.write({"two/a.c": "int a;\n", "two/b.c": "int b;\n", "three/c.c": "int c;\n"})
        self.sextant("index", *self.db)
        shutil.rmtree(self.tree / "one")
        self.sextant("index", *self.db, "--exclude", "two/*.c")
        self.assertEqual(self.status(*self.db)["projects"], ["three"])


if __name__ == "__main__":
    unittest.main()
