"""`sextant index --only`, which must leave what a whole run would, for its paths alone."""

import sqlite3
import unittest
from contextlib import closing
from hashlib import md5

from compiled import CompiledTest
from operating import OperatingTest


def only(*paths):
    return ["index", *(f"--only={path}" for path in paths)]


class SinglePaths(OperatingTest):
    FILES = {"a.c": "int a;\n", "lib/b.c": "int b;\n", "lib/b.c.c": "int c;\n", "lib.c": "int d;\n"}

    def totals(self):
        status = self.status()
        keys = "files lines source_bytes definitions occurrences skipped contents".split()
        return {key: status[key] for key in keys}

    def assert_like_a_whole_run(self):
        names, totals = self.names(), self.totals()
        self.assert_sound()
        self.assertIn("(0 added, 0 changed, 0 removed", self.said("index"))
        self.write({"zz.c": "\n"})
        self.sextant("index")
        (self.tree / "zz.c").unlink()
        self.sextant("index")
        self.assertEqual((self.names(), self.totals()), (names, totals))

    def test_adds_changes_and_deletes_nothing_but_its_paths(self):
        self.write({"a.c": "int a2;\n", "new/n.c": "int n;\n", "lib.c": "int d2;\n", "x.c": "int x;\n"})
        (self.tree / "lib/b.c").unlink()
        self.assertEqual(self.lines(*only("../a.c", "b.c", self.tree / "new/n.c"), cwd=self.tree / "lib"), [])
        self.assertEqual(self.names(), ["a2", "c", "d", "n"])
        self.sextant(*only("lib.c", "x.c", "never.c"))
        self.assert_like_a_whole_run()

    def test_folders_copies_and_binaries(self):
        (self.tree / "lib").rename(self.tree / "moved")
        self.write({"copy.c": "int a;\n", "lib.c": b"\0"})
        self.sextant(*only("lib", "lib/b.c", "moved", "copy.c", "lib.c"))
        self.assertEqual(self.fields("path", "def", "b"), ["moved/b.c"])
        self.assert_like_a_whole_run()

    def test_ignore_rules_hold(self):
        self.write({".gitignore": "build/\n*.gen.c\n", "build/kept.c": "int kept;\n"})
        self.git("init")
        self.git("add", "--force", "build/kept.c")
        self.git("init", "inner")
        self.git("init", "build/clone")
        self.sextant("index", "--exclude", "vendor/")
        new = ["build/x.c", "build/clone/x.c", "[a].gen.c", "vendor/x.c", "inner/own.c", ".git/x.c"]
        self.write(dict.fromkeys(new, "int ignored;\n") | {"inner/.gitignore": "own.c\n"})
        self.write({"build/kept.c": "int tracked;\n", "inner/i.gen.c": "int inner;\n"})
        (self.tree / "link.c").symlink_to("build/x.c")
        for path in *new, "link.c", "build/kept.c", "inner/i.gen.c", "inner/.gitignore":
            self.sextant(*only(path))
        self.assertEqual(self.names(), ["a", "b", "c", "d", "inner", "tracked"])
        self.assert_like_a_whole_run()

    def test_a_path_through_links(self):
        (self.outside / "way").symlink_to(self.tree)
        (self.tree / "alias").symlink_to("lib")
        self.write({"lib/b.c": "int linked;\n"})
        self.sextant(*only(self.outside / "way/alias/b.c"))
        self.assertEqual(self.fields("path", "def", "linked"), ["lib/b.c"])

    def test_a_list_in_a_file_decides_and_a_piped_one_grows(self):
        self.write({"list": "a.c\n", "new.c": "int n;\n"})
        self.sextant("index", "--files-from", "list")
        self.write({"a.c": "int a2;\n"})
        self.sextant(*only("a.c", "new.c"))
        self.assertEqual(self.names(), ["a2"])
        self.sextant("index", "--files-from", "-", input=b"a.c\nlib.c\n")
        (self.tree / "a.c").unlink()
        self.sextant(*only("a.c", "new.c"))
        self.assertEqual((self.names(), self.problems()), (["d", "n"], {}))

    def large_segments(self):
        with closing(sqlite3.connect(self.db)) as index:
            return index.execute("SELECT id FROM segment WHERE bytes > 600000").fetchall()

    def test_many_saves_leave_few_segments_and_rewrite_no_large_one(self):
        names = (md5(b"%d" % number).hexdigest() for number in range(25000))
        self.index({"a.c": "".join(f"int n{name};\n" for name in names)})
        [large] = self.large_segments()
        for number in range(20):
            self.write({"a.c": f"int a{number};\n"})
            self.sextant(*only("a.c"))
        self.assertLessEqual(self.status()["segments"], 5)
        self.assertEqual(self.large_segments(), [large])
        self.assert_like_a_whole_run()
        self.assertEqual(self.large_segments(), [])

    def test_refusals(self):
        self.assertIn("is not below the source root", self.refusal(*only("../a.c")))
        self.assertIn("does not go with --exclude", self.refusal(*only("a.c"), "--exclude=x"))
        self.assertIn("takes no DIR", self.refusal(*only("a.c"), "lib.c"))
        self.assertIn("cannot open the index", self.refusal(*only("a.c"), "--db=none.db"))
        self.assertFalse(list(self.tree.glob("none*")))


class WithTheCompiler(CompiledTest):
    def test_a_saved_file_loses_its_facts_until_the_next_whole_run(self):
        self.build({"a.c": '#include "h.h"\nint f(void) { return n; }\n', "h.h": "int n;\n", "b.c": "int b;\n"})
        self.write({"h.h": "\nlong n;\n"})
        self.sextant(*only("h.h"))
        self.assertEqual(self.fields("path line precise", "refs", "n"), [("a.c", 2, True), ("h.h", 2, False)])
        self.sextant("check")
        self.sextant("index")
        self.assertEqual(self.fields("precise", "refs", "n"), [True, True])
        self.assertEqual(self.clang_status()["parsed"], 1)

    def test_a_new_header_that_hides_another_is_noticed_then(self):
        files = {"a.c": '#include "h.h"\n#if NEAR\nint near;\n#endif\n', "inc/h.h": "\n"}
        self.build(files, "cc -Iinc -c a.c")
        self.write({"h.h": "#define NEAR 1\n"})
        self.sextant(*only("h.h"))
        self.sextant("index")
        self.assertEqual(self.fields("precise", "def", "near"), [True])


if __name__ == "__main__":
    unittest.main()
