"""`gtags`, `global -u`, the files that plugins look for, and where we differ from Global on purpose."""

import os
import unittest

from drop_ins import LINKS, GlobalTest

MARKERS = ("GPATH", "GRTAGS", "GTAGS")
SOURCES = {"a.c": "int first(void) { return second(); }\n", "lib/b.c": "int second(void) { return 2; }\n"}


class Tags(GlobalTest):
    def setUp(self):
        super().setUp()
        self.write(SOURCES)

    def test_gtags_is_silent_and_makes_the_index_that_sextant_uses(self):
        result = self.sextant("gtags")
        self.assertEqual((result.stdout, result.stderr), (b"", b""))
        self.assertEqual(sorted(os.listdir(self.tree)), [".sextant", *MARKERS, "a.c", "lib"])
        self.assertGreater((self.tree / "GRTAGS").stat().st_size, 32 << 10)
        self.assertEqual(self.lines("global", "-r", "second"), ["a.c"])
        self.assertEqual(self.fields("path", "def", "second"), ["lib/b.c"])
        moved = self.tree.rename(self.outside / "moved")
        self.assertEqual(self.found("-a", "first", cwd=moved / "lib"), [f"{moved}/a.c"])

    def test_an_index_serves_without_gtags(self):
        self.assertEqual(self.complaint("first", status=3), "global: GTAGS not found.\n")
        self.sextant("index", ".", "--db", self.outside / "i.db")
        self.assertEqual(self.lines("--db", self.outside / "i.db", "global", "first"), ["a.c"])
        self.sextant("index")
        self.assertEqual(self.found("-u"), [])
        self.assertEqual(self.found("first"), ["a.c"])
        self.assertFalse((self.tree / "GTAGS").exists())

    def test_the_files_of_real_global_are_never_changed(self):
        self.write({"GTAGS": b"b1\x05\0", "sextant.conf": "db = elsewhere.db\n"})
        self.assertIn("run 'sextant gtags'", self.complaint("first", status=1))
        self.assertIn(b"left as they were", self.gtags().stderr)
        self.found("-u")
        self.assertEqual((self.tree / "GTAGS").read_bytes(), b"b1\x05\0")
        self.assertFalse((self.tree / "GPATH").exists())
        self.assertEqual(self.found("first"), ["a.c"])

    def test_updates_from_a_subfolder(self):
        self.gtags()
        os.utime(self.tree / "GTAGS", (0, 0))
        self.write({"a.c": "int changed() {}\n", "lib/new.c": "int added() {}\n"})
        (self.tree / "lib/b.c").unlink()
        for arguments, names in (
            (["--single-update", "new.c"], ["added", "first", "second"]),
            (["-u", "--single-update=b.c"], ["added", "first"]),
            (["-u"], ["added", "changed"]),
        ):
            self.assertEqual(self.found(*arguments, cwd=self.tree / "lib"), [])
            self.assertEqual(self.found("-c"), names)
        self.assertGreater((self.tree / "GTAGS").stat().st_mtime, 0)

    def test_gtags_never_looks_upward(self):
        self.gtags()
        self.gtags("--single-update", "b.c", cwd=self.tree / "lib")
        self.assertEqual(self.found("-c", cwd=self.tree / "lib"), ["second"])

    def test_as_gutentags_runs_it(self):
        cache = self.outside / "cache"
        cache.mkdir()
        env = {"GTAGSROOT": str(self.tree), "GTAGSDBPATH": str(cache)}
        self.gtags("-f-", "--incremental", cache, input=b"./lib/b.c\n", env=env)
        self.assertEqual(sorted(os.listdir(self.tree)), ["a.c", "lib"])
        self.assertEqual(self.found("-c", env=env), ["second"])
        self.assertEqual(self.found("-p", env=env) + self.found("-pr", env=env), [str(cache), str(self.tree)])
        self.gtags("--incremental", cache, env=env)
        self.assertEqual(self.found("first", env=env), ["a.c"])

    def test_tags_elsewhere_follow_a_moved_tree(self):
        cache = self.outside / "cache"
        cache.mkdir()
        self.gtags(cache)
        self.tree = self.tree.rename(self.outside / "moved")
        self.write({"a.c": "int changed() {}\n"})
        env = {"GTAGSROOT": str(self.tree), "GTAGSDBPATH": str(cache)}
        self.assertEqual(self.found("-tf", "a.c", env=env), ["changed\ta.c\t1"])
        for files in [], ["a.c"]:
            self.assertEqual(self.found("-g", "changed", *files, env=env), ["a.c"])
        self.gtags("-i", cache)
        self.found("-u", env=env)
        self.assertEqual(self.found("-c", env=env), ["changed", "second"])

    def test_object_folders(self):
        prefix = {"GTAGSOBJDIRPREFIX": str(self.outside / "objects")}
        self.assertIn("-O needs", self.complaint("-O", program="gtags", status=1, env=prefix))
        for made, folder in ("objects", f"objects{self.tree}"), ("tree/obj", "tree/obj"):
            (self.outside / made).mkdir()
            self.gtags("-O", env=prefix)
            self.assertEqual(self.found("-p", env=prefix), [f"{self.outside}/{folder}"])
            self.assertEqual(self.found("first", cwd=self.tree / "lib", env=prefix), ["../a.c"])

    def test_which_files(self):
        self.write({".dot.c": "\n"})
        (self.tree / "link.c").symlink_to("a.c")
        for arguments, env, paths in (
            ([], {}, "a.c lib/b.c link.c"),
            (["--accept-dotfiles", "--skip-symlink"], {}, ".dot.c a.c lib/b.c"),
            (["--skip-symlink=d"], {}, "a.c lib/b.c link.c"),
            (["-i"], {"GTAGS_OPTIONS": "--skip-symlink=f"}, "a.c lib/b.c"),
        ):
            self.gtags(*arguments, env=env)
            self.assertEqual(self.found("-Po"), paths.split())
        self.write({"gtags.files": b"\xef\xbb\xbf. a comment\r\n\r\nlib/b.c\r\n"})
        self.gtags()
        self.assertEqual(self.found("-P"), ["lib/b.c"])

    def test_gtags_mends_a_damaged_index(self):
        self.gtags()
        with open(self.db, "r+b") as index:
            index.seek(8192)
            index.write(b"\xff" * 40000)
        self.assertIn("damaged", self.complaint("first", status=1))
        self.gtags()
        self.assertEqual(self.found("first"), ["a.c"])

    def test_what_is_unsupported_is_refused_by_name(self):
        for program, options in {
            "global": ["-I", "--gtagsconf=x", "--gtagslabel=ctags", "--print=conf", "--frob"],
            "gtags": ["-I", "--gtagsconf=x", "--gtagslabel=ctags", "--explain", "--config", "--dump=x"],
        }.items():
            for option in options:
                self.assertIn(option.split("=")[0], self.complaint(option, "--help", program=program, status=2))
        for probe in ["--path-style", "shorter"], ["--color"], ["--nearness=."]:
            self.assertIn("Usage:", self.found(*probe, "--help")[0])
        self.assertRegex(self.found("--version")[0], r"^global \(Sextant .*\) 6\.6\.9$")
        self.assertEqual(sorted(os.listdir(LINKS)), ["cscope", "global", "gtags", "gtags-cscope"])


class Answers(GlobalTest):
    FILES = {
        "a.cc": "int total;\nstruct box { int size; };\n"
        "#define COUNTER(name) int n_##name\nCOUNTER(hits);\n"
        "int box::grow(int by) { return total + size + by + n_hits; }\n"
        "void *operator new(size_t) { /* \x1b[2J */ }\n",
    }

    def test_variables_and_members_have_definitions_and_locals_have_none(self):
        for name, line in ("total", 1), ("size", 2), ("n_hits", 4):
            self.assertEqual(self.found("-t", name), [f"{name}\ta.cc\t{line}"])
            self.assertEqual(self.found("-rt", name), [f"{name}\ta.cc\t5"])
        self.assertEqual(self.found("-s", "total") + self.found("by"), [])
        self.assertEqual(self.found("-st", "by"), ["by\ta.cc\t5"])

    def test_names_of_cxx(self):
        self.assertEqual(self.found("-t", "box::grow"), ["grow\ta.cc\t5"])
        self.assertEqual(self.found("-t", "^operator n"), ["operator%20new\ta.cc\t6"])

    def test_a_terminal_gets_no_control_codes_from_the_text(self):
        self.assertIn("\\x1b[2J", self.on_terminal("global", "-gx", "new"))
        self.assertIn("\x1b[01;31mtotal\x1b[m", self.on_terminal("global", "-x", "total", colour=True))


if __name__ == "__main__":
    unittest.main()
