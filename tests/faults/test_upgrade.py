"""An index, a snapshot and their imports in format 1, as fixtures/format-1/write made them."""

import gzip
import shutil
import signal
import sqlite3
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from harness import SEXTANT
from operating import OperatingTest, tripwire
from serving import Server
from tampering import flipped, run_sql

STORED = Path(__file__).parent / "fixtures/format-1"
DYNAMIC = SEXTANT.with_name("sextant-dynamic")
TRACE = b"SF:main.c\nDA:5,1\nend_of_record\n"


def format_of(path):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


class Upgrade(OperatingTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(STORED / "tree", self.tree, dirs_exist_ok=True)
        self.snapshot = self.db.with_name("snapshot.db")
        self.imports = self.db.with_name("index.db-imports")
        self.restore()

    def restore(self):
        shutil.rmtree(self.db.parent, ignore_errors=True)
        files = {path.stem: gzip.decompress(path.read_bytes()) for path in STORED.glob("*.gz")}
        self.write(files | {"index.db-wal": b""}, self.db.parent)

    def assert_answers(self, *db, precise=True, **user):
        """A run may analyse the files again, and has the compiler's facts only with libclang."""
        rows = self.fields("path line line_hits precise", "refs", "count", *db, **user)
        self.assertEqual(
            [row[:3] for row in rows],
            [("main.c", 7, None), ("report.py", 2, None), ("shape.c", 6, 7), ("shape.c", 8, 7)]
            + [("shape.h", 2, None), ("shape.h", 6, None)],
        )
        if precise:
            self.assertEqual([row[3] for row in rows], [True, False, True, True, True, True])
        self.assertEqual(
            self.fields("name self total", "hot", *db, **user), [("area", 30, 30), ("main", 10, 40)]
        )
        self.assertEqual(self.fields("path line", "grep", "each side", *db, **user), [("shape.c", 3)])
        self.assertEqual(self.status(*db, **user)["settings"]["exclude"], ["*.secret"])
        self.assert_finds_nothing("grep", "kept_out", *db, **user)
        self.assert_sound(*db, **user)

    def test_both_answer_a_reader_who_may_not_write(self):
        self.make_read_only(self.db.parent)
        for db in (self.db, self.snapshot):
            self.assert_answers("--db", db, **self.unprivileged())
            self.assertEqual(self.status("--db", db, **self.unprivileged())["format"], 1)

    def test_a_run_upgrades_the_index_and_keeps_its_mode(self):
        self.db.chmod(0o640)
        self.sextant("index")
        self.assertEqual((self.status()["format"], self.db.stat().st_mode & 0o777), (2, 0o640))
        self.assert_answers(precise=False)
        stored = self.db.read_bytes()
        self.db.write_bytes(flipped(stored, stored.index(b"*.secret")))
        self.assertIn("fails its checksum", self.refusal("status"))

    def test_a_run_on_one_path_keeps_the_format_and_the_compilers_facts(self):
        self.write({"new.py": "def fresh(): pass\n"})
        self.sextant("index", "--only", "new.py")
        self.assertEqual((self.status()["format"], self.fields("path", "def", "fresh")), (1, ["new.py"]))
        self.assert_answers()

    def test_one_that_leaves_a_file_out_upgrades_since_old_pages_hold_stray_text(self):
        self.db.chmod(0o644)
        self.outside.chmod(0o755)
        (self.tree / "shape.c").chmod(0o600)
        self.sextant("index", "--only", "shape.c")
        self.assertEqual(self.status()["format"], 2)
        self.assert_finds_nothing("grep", "each side")
        self.assert_sound()

    def test_old_texts_are_shared_and_outlive_their_first_file(self):
        text = (self.tree / "shape.c").read_text()
        self.write({"shape.txt": text, "twin.c": "int twin;\n", "twin.java": "int twin;\n"})
        self.sextant("index", "--only", "shape.txt", "--only", "twin.c", "--only", "twin.java")
        self.assert_sound()
        self.sextant("index", "--no-clang", "--exclude", "*.c")
        self.assertEqual(self.fields("path", "grep", "each side|twin"), ["shape.txt", "twin.java"])
        self.assert_sound()

    def test_an_import_upgrades_the_imports(self):
        self.sextant("import", "-", "--name", "more", input=TRACE)
        self.sextant("imports", "--use", "unit")
        self.assertEqual((format_of(self.db), format_of(self.imports)), (1, 2))
        self.assertEqual(self.fields("name", "imports"), ["load", "more", "unit"])
        self.assert_answers()

    def test_old_imports_open_whole_and_are_stale_after_any_edit(self):
        functions = "name line hits stale", "coverage", "--functions"
        self.assertEqual(self.fields("lines_hit lines_total stale", "coverage"), [(2, 3, False)])
        self.assertEqual(self.fields(*functions), [("area", 4, 7, False)])
        self.assertEqual(self.fields("edge_cost", "refs", "area", "--access", "call"), [30])
        self.index({"shape.c": "\n" + (self.tree / "shape.c").read_text()})
        self.assertEqual(self.fields(*functions), [("area", None, 7, True)])
        self.assertEqual(self.fields("name self stale", "hot"), [("area", 30, True), ("main", 10, False)])

    def test_a_snapshot_has_the_new_format_and_keeps_what_the_old_one_was_given(self):
        self.assertEqual(self.said("snapshot", self.snapshot, "--quiet"), "")
        db = ["--db", self.snapshot]
        self.assertEqual((self.status(*db)["format"], format_of(f"{self.snapshot}-imports")), (2, 2))
        self.assertEqual(self.fields("name", "imports", *db), ["load", "nightly", "unit"])
        self.assert_answers(*db)

    def test_a_snapshot_drops_the_old_ones_copy_of_a_removed_import(self):
        self.sextant("imports", "--remove", "load")
        self.sextant("snapshot", self.snapshot)
        self.assertEqual(self.fields("name", "imports", "--db", self.snapshot), ["nightly", "unit"])

    def test_damage_is_not_given_a_good_checksum(self):
        run_sql(self.db, "UPDATE analysis SET data = substr(data, 2) WHERE id = 1")
        for command in (["index"], ["snapshot", "copy.db"]):
            self.assertIn("is damaged", self.refusal(*command))
        self.assertIn("rebuilding", self.said("index", "--force"))
        self.assert_answers(precise=False)

    def test_a_kill_at_any_moment(self):
        log = self.outside / "calls"
        run = ["index", "--no-clang", "-j1"]
        self.sextant(*run, env=tripwire(log=log), program=DYNAMIC)
        calls = log.read_text().splitlines()
        turns = [n + 1 for n in range(1, len(calls)) if calls[n] != calls[n - 1]]
        formats = set()
        for moment in sorted({*range(1, len(calls), len(calls) // 12), *turns}):
            with self.subTest(moment=moment, call=calls[moment - 1]):
                self.restore()
                self.sextant(
                    *run, env=tripwire(kill_at=moment), status=-signal.SIGKILL, program=DYNAMIC
                )
                formats.add(self.status()["format"])
                self.assert_sound()
                self.sextant(*run)
                self.assertEqual(self.status()["format"], 2)
                self.assertEqual(self.fields("path", "def", "area"), ["shape.c"])
                self.assert_sound()
        self.assertEqual(formats, {1, 2})

    def test_a_server_and_a_reader_in_a_transaction_go_on_meanwhile(self):
        def upgrade():
            self.sextant("index")
            self.sextant("import", "-", "--name", "more", input=TRACE)

        reader = self.enterContext(closing(sqlite3.connect(self.db, isolation_level=None)))
        with Server(self.db) as server, ThreadPoolExecutor(1) as pool:
            reader.executescript("BEGIN; SELECT * FROM meta")
            upgrading = pool.submit(upgrade)
            while not upgrading.done():
                self.assertIn(b"each side twice", server.get("/xref/shape.c").body)
                # From here on, the upgraded pages are read from the log.
                if reader.in_transaction and self.status()["format"] == 2:
                    self.assert_sound()
                    self.assertEqual(reader.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
                    reader.execute("COMMIT")
            upgrading.result()
            self.assertIn(b"each side twice", server.get("/xref/shape.c").body)
        self.assert_sound()


if __name__ == "__main__":
    unittest.main()
