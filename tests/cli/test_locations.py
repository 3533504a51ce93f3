"""Which index is meant, what FILE means, and how paths are printed."""

import shutil
import sqlite3
import unittest
from contextlib import closing

from harness import TreeTest


class FindingTheIndex(TreeTest):
    FILES = {"src/a.c": "int outer;\n"}

    def other_index(self, name):
        self.write({f"{name}/x.c": f"int {name};\n"}, self.outside)
        db = self.outside / f"{name}.db"
        self.sextant("index", self.outside / name, "--db", db)
        return db

    def test_option_beats_variable_beats_search(self):
        named, env = self.other_index("named"), {"SEXTANT_DB": str(self.other_index("variable"))}
        self.assertEqual(self.lines("complete", "", "--db", named, env=env), ["named"])
        self.assertEqual(self.lines("complete", "", env=env), ["variable"])
        self.assertEqual(self.lines("complete", "", env={"SEXTANT_DB": ""}), ["outer"])

    def test_a_link_to_an_index_that_is_yet_to_be_made_is_followed(self):
        (self.outside / "disk").mkdir()
        links = {"link.db": "disk/next.db", "disk/next.db": "../disk/i.db", "disk/i.db-imports": "kept"}
        for name, target in links.items():
            (self.outside / name).symlink_to(target)
        self.write({"a.info": "SF:src/a.c\nDA:1,1\nend_of_record\n"}, self.outside)
        self.sextant("index", ".", "--db", "../link.db")
        self.sextant("import", "../a.info", "--db", "../link.db")
        self.assertEqual({name: str((self.outside / name).readlink()) for name in links}, links)
        self.assertEqual(self.fields("line_hits", "def", "outer", "--db", "../disk/i.db"), [1])

    def test_the_nearest_index_wins(self):
        self.write({"src/deep/er/b.c": "int inner;\n"})
        self.sextant("index", "src/deep")
        self.assertEqual(self.lines("complete", "", cwd=self.tree / "src/deep/er"), ["inner"])
        self.assertEqual(self.lines("complete", "", cwd=self.tree / "src"), ["outer"])

    def test_no_index_says_what_to_do(self):
        for command in (["def", "x"], ["symbols", "a.c"], ["status"], ["export", "x.db"]):
            self.assertIn("run 'sextant index'", self.refusal(*command, cwd=self.outside))

    def test_a_named_index_that_is_missing_is_not_made_or_replaced_by_the_nearest(self):
        self.assertIn("missing.db", self.refusal("def", "outer", "--db", "missing.db"))
        self.assertFalse((self.tree / "missing.db").exists())

    def test_a_file_that_is_no_index_is_refused_and_left_alone(self):
        self.write({"notes.db": "my notes\n" * 100})
        with closing(sqlite3.connect(self.tree / "other.db")) as other:
            other.execute("CREATE TABLE precious (x)")
        for name in ("notes.db", "other.db"):
            before = (self.tree / name).read_bytes()
            self.assertIn(name, self.refusal("def", "outer", "--db", name))
            self.assertIn(name, self.refusal("index", ".", "--db", name, "--force"))
            self.assertEqual((self.tree / name).read_bytes(), before)


class Paths(TreeTest):
    FILES = {
        "a.c": "int top;\n",
        "src/a.c": "int inner;\n",
        "src/b.c": "int *pointer = &top;\n",
        "src2/c.c": "int *other = &top;\n",
    }

    def shown_paths(self, *arguments, **options):
        return [line.split(":")[0] for line in self.lines("refs", "top", *arguments, **options)]

    def test_printed_paths_start_at_the_working_directory(self):
        self.assertEqual(self.shown_paths(), ["a.c", "src/b.c", "src2/c.c"])
        self.assertEqual(self.shown_paths(cwd=self.tree / "src"), ["../a.c", "b.c", "../src2/c.c"])
        self.assertEqual(self.shown_paths("--db", self.db, cwd=self.outside)[0], "tree/a.c")
        self.assertEqual(self.shown_paths("--db", self.db, cwd="/")[0], f"{self.tree}/a.c"[1:])

    def test_json_paths_start_at_the_root(self):
        paths = self.fields("path", "refs", "top", cwd=self.tree / "src")
        self.assertEqual(paths, ["a.c", "src/b.c", "src2/c.c"])

    def test_without_the_tree_paths_start_at_the_root(self):
        db = self.outside / "kept.db"
        self.sextant("index", ".", "--db", db)
        shutil.rmtree(self.tree)
        self.assertEqual(self.shown_paths("--db", db, cwd="/"), ["a.c", "src/b.c", "src2/c.c"])
        self.assertEqual(self.lines("symbols", "src/a.c", "--db", db, cwd="/"), ["src/a.c:1:int inner;"])

    def test_without_a_working_directory_paths_start_at_the_root(self):
        gone = self.tree / "gone"
        gone.mkdir()
        paths = self.shown_paths("--db", self.db, cwd=gone, preexec_fn=gone.rmdir)
        self.assertEqual(paths, ["a.c", "src/b.c", "src2/c.c"])

    def test_file_is_relative_to_the_working_directory_else_to_the_root(self):
        (self.outside / "link").symlink_to(self.tree)
        for typed, name in {
            "a.c": "inner",
            "./a.c": "inner",
            "../a.c": "top",
            "src2/c.c": "other",
            self.tree / "a.c": "top",
            self.outside / "link/src/a.c": "inner",
        }.items():
            with self.subTest(typed):
                names = self.fields("name", "symbols", typed, cwd=self.tree / "src")
                self.assertEqual(names, [name])

    def test_at_finds_its_file_likewise(self):
        for place, name in (("a.c:1:5", "inner"), ("src2/c.c:1:6", "other")):
            self.assertEqual(self.fields("name", "def", "--at", place, cwd=self.tree / "src"), [name])

    def test_a_file_that_is_not_indexed_is_an_error(self):
        self.write({"new.c": "int fresh;\n", "../a.c": "int top;\n"})
        self.assertIn("there is no such file", self.refusal("symbols", "nothing.c"))
        self.assertIn("run 'sextant index'", self.refusal("symbols", "new.c", "--as-indexed"))
        self.assertIn("it is a folder", self.refusal("symbols", "src"))
        self.assertIn("'../a.c' is not in the index", self.refusal("symbols", "../a.c"))


if __name__ == "__main__":
    unittest.main()
