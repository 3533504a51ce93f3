"""`export`."""

import json
import os
import resource
import signal
import sqlite3
import unittest
from contextlib import closing

from harness import TreeTest

METER = """\
#define READ() (level)
namespace tank {
#ifdef FAST
void fill(int by) { level += by; }
#endif
}
"""


class Export(TreeTest):
    FILES = {"src/meter.cc": METER, "a.c": "int level;\n", "notes.txt": "one\ntwo\n"}

    def setUp(self):
        super().setUp()
        self.target = self.outside / "names.db"

    def select(self, sql):
        with closing(sqlite3.connect(self.target)) as database:
            database.row_factory = lambda *row: dict(sqlite3.Row(*row))
            return database.execute(sql).fetchall()

    def test_the_count_is_that_of_the_rows_also_for_a_file_that_is_read_in_parts(self):
        self.index({"many.c": "".join(f"int v{number};\n" for number in range(40_000))})
        message = self.sextant("export", self.target).stderr.decode()
        rows = self.select("SELECT count(*) AS rows FROM occurrences")[0]["rows"]
        self.assertGreater(rows, 40_000)
        self.assertIn(f" {rows} occurrences", message)

    def assert_no_leftovers(self):
        self.assertEqual(sorted(os.listdir(self.outside)), ["names.db", "tree"])

    def test_files(self):
        result = self.sextant("export", self.target)
        self.assertEqual(result.stdout, b"")
        self.assertIn(b"exported 3 files", result.stderr)
        self.assertEqual(
            self.select("SELECT * FROM files"),
            [
                {"id": 1, "path": "a.c", "language": "c", "size": 11, "lines": 1},
                {"id": 2, "path": "notes.txt", "language": "text", "size": 8, "lines": 2},
                {"id": 3, "path": "src/meter.cc", "language": "c++", "size": len(METER), "lines": 6},
            ],
        )
        self.assert_no_leftovers()

    def test_occurrences_agree_with_the_json_output(self):
        self.sextant("export", self.target)
        rows = self.select("SELECT path, o.* FROM occurrences o JOIN files ON id = file")
        for row in rows:
            del row["file"]
            row.update(conditions=json.loads(row["conditions"]), access=json.loads(row["access"]))
        printed = [o for f in ("a.c", "src/meter.cc") for o in self.objects("symbols", "--all", f)]
        for occurrence in printed:
            del occurrence["text"]
        for occurrence in printed:
            del occurrence["line_hits"], occurrence["function_hits"]  # of imports, not the index
            del occurrence["resolved"], occurrence["qualified_name"]  # worked out on demand
            occurrence.pop("end_line", None)  # likewise
        self.assertEqual(rows, printed)
        self.assertIn(["defined(FAST)"], [row["conditions"] for row in rows])

    def test_a_path_that_is_not_utf8_is_a_blob(self):
        self.index({b"\xff.c": "int x;\n"})
        self.sextant("export", self.target)
        self.assertEqual(self.select("SELECT path FROM files")[-1], {"path": b"\xff.c"})

    def test_an_earlier_export_is_replaced(self):
        self.sextant("export", self.target)
        self.index({"b.c": "int more;\n"})
        self.sextant("export", self.target)
        self.assertEqual(len(self.select("SELECT * FROM files")), 4)
        self.assert_no_leftovers()

    def test_nothing_else_is_replaced(self):
        self.select("CREATE TABLE files (precious)")
        for path in (self.target, self.db, self.tree / "a.c"):
            with self.subTest(path):
                before = path.read_bytes()
                self.assertIn("not an earlier export", self.refusal("export", path))
                self.assertEqual(path.read_bytes(), before)
        os.mkfifo(self.tree / "fifo")
        (self.tree / "link").symlink_to("nowhere")
        for name in ("src", "fifo", "link"):
            self.assertIn("not an earlier export", self.refusal("export", name))

    def test_a_name_is_never_a_uri(self):
        self.target = self.tree / "file:x?mode=memory"
        self.sextant("export", self.target.name)
        self.assertEqual(len(self.select("SELECT * FROM files")), 3)

    def test_a_missing_folder_is_named(self):
        self.assertIn("cannot write no/x.db: No such file", self.refusal("export", "no/x.db"))

    def test_a_failed_write_keeps_the_earlier_export(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (65536, 65536))

        self.sextant("export", self.target)
        before = self.target.read_bytes()
        self.index({"big.c": "int again;\n" * 5000})
        message = self.refusal("export", self.target, preexec_fn=limit_file_size)
        self.assertIn(f"cannot write {self.target}", message)
        self.assertEqual(self.target.read_bytes(), before)
        self.assert_no_leftovers()


if __name__ == "__main__":
    unittest.main()
