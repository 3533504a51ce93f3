"""An index that is updated answers as a fresh one does."""

import os
import random
import shutil
import sqlite3
import time
import unittest
from contextlib import closing

from operating import OperatingTest, version

SEEDS = [int(seed) for seed in os.environ.get("SEXTANT_SEEDS", "1 2").split()]
STEPS = 14
WORDS = ["alpha", "beta", "gamma", "delta", "Alpha"]
FOLDERS = ["", "a/", "a/b/", "a.c/", "a-b/", "z/"]
NAMES = ["a", "a.c", "x.c", "x.h", "y.cc", "notes.txt"]
QUESTIONS = [("refs", "alpha"), ("def", "delta"), ("grep", "gamma|a_[0-4]")]
TOTALS = "files lines source_bytes definitions occurrences skipped contents problems"


class Editor:
    """Changes a tree at random."""

    def __init__(self, tree, seed):
        self.tree = tree
        self.random = random.Random(seed)
        self.history = []

    def text(self):
        forms = ["int {0};", "int {0}(int {1}) {{ return {1} + {2}; }}", "#define {0} {1}"]
        forms += ["struct {0} {{ int {1}; }};", "/* {0} */", "int {0}_{3};"]
        lines = [
            form.format(*self.random.sample(WORDS, 3), self.random.randrange(99)) + "\n"
            for form in self.random.choices(forms, k=self.random.randrange(6))
        ]
        self.history.append("".join(lines).encode())
        return self.history[-1]

    def files(self):
        paths = (path for path in self.tree.rglob("*") if path.is_file() and not path.is_symlink())
        return sorted(path for path in paths if path.name != "keep.c")

    def free_path(self):
        """It may displace a file where it needs a folder, and the other way round."""
        path = self.tree / (self.random.choice(FOLDERS) + self.random.choice(NAMES))
        for folder in reversed(path.parents):
            if folder.is_relative_to(self.tree) and not folder.is_dir():
                folder.unlink(missing_ok=True)
                folder.mkdir()
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        return path

    def change(self):
        action = self.random.choice(
            ["add"] * 4 + "edit delete rename copy revert disguise binary link touch".split()
        )
        target = self.free_path() if action in ("add", "rename", "copy", "link") else None
        files = self.files()
        if action == "add" or not files:
            (target or self.free_path()).write_bytes(self.text())
            return
        file = self.random.choice(files)
        before = file.stat()
        {
            "edit": lambda: file.write_bytes(file.read_bytes() + self.text()),
            "delete": file.unlink,
            "rename": lambda: file.rename(target),
            "copy": lambda: shutil.copy2(file, target),
            "revert": lambda: file.write_bytes(self.random.choice(self.history)),
            "disguise": lambda: file.write_bytes(file.read_bytes().replace(b"gamma", b"delta")),
            "binary": lambda: file.write_bytes(b"\0" + self.text()),
            "link": lambda: target.symlink_to(file),
            "touch": file.touch,
        }[action]()
        if action == "disguise":
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


class Property(OperatingTest):
    def answers(self, db):
        export = self.outside / "export.db"
        self.sextant("export", export, "--db", db)
        with closing(sqlite3.connect(export)) as tables:
            answers = [list(tables.iterdump())]
        answers += [self.names("--db", db), self.fields(TOTALS, "status", "--db", db)]
        answers += [self.objects(kind, word, "--db", db) for kind, word in QUESTIONS]
        return answers

    def test_any_sequence_of_changes(self):
        for seed in SEEDS:
            shutil.rmtree(self.tree)
            self.write({"keep.c": "".join(f"int {word};\n" for word in WORDS)})
            editor = Editor(self.tree, seed)
            kept = self.outside / f"kept{seed}.db"
            for step in range(STEPS):
                for _ in range(editor.random.randrange(1, 9)):
                    editor.change()
                self.sextant("index", ".", "--db", kept)
                if step % 2:
                    fresh = self.outside / f"fresh{seed}-{step}.db"
                    self.sextant("index", ".", "--db", fresh)
                    self.assertEqual(self.answers(kept), self.answers(fresh), (seed, step))
                    self.assert_sound("--db", kept)
            self.sextant("snapshot", "../copy.db", "--db", kept)
            self.assertEqual(self.answers("../copy.db"), self.answers(fresh), seed)


class Changes(OperatingTest):
    FILES = {"a.c": "int aaaa;\n", "b.c": "int bbbb;\n"}

    def last_run(self, names):
        run = self.status()["last_run"]
        return [run[name] for name in names.split()]

    def test_an_edit_that_keeps_size_and_mtime(self):
        time.sleep(0.05)  # so that the next run trusts the file's stamp
        self.sextant("index")
        before = (self.tree / "a.c").stat()
        self.write({"a.c": "int cccc;\n"})
        os.utime(self.tree / "a.c", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.sextant("index")
        self.assertEqual(self.names(), ["bbbb", "cccc"])

    def test_a_rename_analyses_nothing(self):
        (self.tree / "a.c").rename(self.tree / "c.c")
        self.sextant("index")
        self.assertEqual(self.last_run("added removed analysed"), [1, 1, 0])
        self.assertEqual(self.fields("path", "def", "aaaa"), ["c.c"])

    def test_a_branch_switch_and_back(self):
        self.git("init", "--initial-branch=one")
        self.git("add", ".")
        self.git("commit", "--message=one")
        self.git("switch", "--create", "two")
        self.git("mv", "b.c", "c.c")
        self.write({"a.c": "int zzzz;\n"})
        self.git("commit", "--all", "--message=two")
        self.sextant("index")
        self.assertEqual(self.names(), ["bbbb", "zzzz"])
        self.git("switch", "one")
        self.sextant("index")
        self.assertEqual(self.names(), ["aaaa", "bbbb"])
        self.assertEqual(self.last_run("added changed removed analysed"), [1, 1, 1, 0])


class Space(OperatingTest):
    def test_it_is_reclaimed(self):
        files, generator = 40, random.Random(3)
        self.index(version(0, files, names=600))
        for run in range(1, 31):
            texts = version(run, files, names=600)
            self.index({path: texts[path] for path in generator.sample(sorted(texts), files // 20)})
        self.sextant("index", ".", "--db", "../fresh.db")
        self.assertLess(self.db.stat().st_size, (self.outside / "fresh.db").stat().st_size * 1.3)
        self.assertLessEqual(self.status()["segments"], 4)
        self.assertEqual(self.db.with_name("index.db-wal").stat().st_size, 0)

    def test_postings_are_written_to_make_room_for_a_large_file(self):
        self.write({"a.c": "".join(f"int name{number};\n" for number in range(70_000))})
        for size, segments in ((1 << 20) - 1, 1), (1 << 20, 2):
            self.write({"z.txt": "\n" * size})
            where = ["--db", self.outside / f"{segments}.db"]
            self.sextant("index", ".", "-j1", "--memory", "5M", *where)
            self.assertEqual(self.status(*where)["segments"], segments)
            self.assertEqual(self.fields("line", "def", "name69999", *where), [70_000])
            self.assert_sound(*where)

    def test_a_snapshot_has_only_the_current_generation(self):
        self.index(version(1, names=600) | {"secret.txt": "hunter2secret\n"})
        (self.tree / "secret.txt").unlink()
        self.index(version(2, names=600))
        copy = self.outside / "copy.db"
        self.assertEqual(self.said("snapshot", copy, "--quiet"), "")
        self.assertIn(b"hunter2secret", self.db.read_bytes())
        self.assertNotIn(b"hunter2secret", copy.read_bytes())
        self.assertLess(copy.stat().st_size, self.db.stat().st_size * 0.7)
        status = self.status("--db", copy)
        self.assertEqual((status["root"], status["segments"]), (str(self.tree), 1))
        self.assertEqual(sorted(path.name for path in self.outside.iterdir()), ["copy.db", "tree"])
        self.assertIn("updated in place", self.refusal("snapshot", self.db))

        self.write(version(3))
        self.sextant("index", "--db", copy)
        self.assertEqual(self.version_shown("--db", copy), 3)
        self.assert_sound("--db", copy)


if __name__ == "__main__":
    unittest.main()
