"""Makes and merges shards, and compares the result with a single run's index."""

import sqlite3
from contextlib import closing

from harness import TreeTest


class ShardedTest(TreeTest):
    def setUp(self):
        super().setUp()
        self.folder = self.outside / "shards"
        self.merged = self.outside / "merged.db"

    def shard(self, number, count, *options, tree=None, **keywords):
        path = self.folder / f"{number}-of-{count}.db"
        self.sextant("index", tree or self.tree, "--shard", f"{number}/{count}", "--db", path, *options, **keywords)
        return path

    def shards(self, count, *options):
        return [self.shard(number, count, *options) for number in range(1, count + 1)]

    def merge(self, shards, *options):
        return self.sextant("merge", *shards, "--db", self.merged, *options)

    def rows(self, path, sql):
        with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            return database.execute(sql).fetchall()

    def meta(self, path, key):
        return self.rows(path, f"SELECT value FROM meta WHERE key = '{key}'")[0][0]

    def total(self, paths, key):
        return sum(self.meta(path, key) for path in paths)

    def export(self, index):
        path = self.outside / "export.db"
        self.sextant("export", path, "--db", index)
        return self.rows(path, "SELECT * FROM files"), self.rows(path, "SELECT * FROM occurrences")

    def answers(self, index, questions):
        results = [self.sextant(*question, "--json", "--db", index, status=None) for question in questions]
        return self.export(index), [(result.returncode, result.stdout.decode()) for result in results]

    def assert_like_single_run(self, *options, questions=()):
        single = self.outside / "single.db"
        self.sextant("index", self.tree, "--db", single, *options)
        self.assertEqual(self.answers(self.merged, questions), self.answers(single, questions))
        for key in "files", "lines", "skipped", "contents", "definitions":
            self.assertEqual(self.meta(self.merged, key), self.meta(single, key), key)
        self.sextant("check", "--db", self.merged)

    def assert_carries_on(self):
        """A plain run has nothing to analyse or parse, and changes no answer."""
        before = self.export(self.merged)
        self.sextant("index", "--db", self.merged)
        self.assertEqual([self.meta(self.merged, key) for key in ("analysed", "units_parsed")], [0, 0])
        self.assertEqual(self.export(self.merged), before)

    def refused_merge(self, shards, *options):
        """The message. The index must be as it was, to the byte."""
        before = self.merged.read_bytes() if self.merged.exists() else None
        message = self.refusal("merge", *shards, "--db", self.merged, *options)
        self.assertEqual(self.merged.read_bytes() if self.merged.exists() else None, before)
        return message
