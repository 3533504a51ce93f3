"""Imports, snapshots and exports, which replace their file whole or not at all."""

import resource
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import SEXTANT
from operating import OperatingTest, tripwire, version

DYNAMIC = SEXTANT.with_name("sextant-dynamic")


def trace(hits):
    return f"SF:src/00.c\nDA:1,{hits}\nend_of_record\n".encode()


class Replacing(OperatingTest):
    FILES = version(1, names=200)

    def setUp(self):
        super().setUp()
        self.folder = self.outside / "copies"
        self.folder.mkdir()
        self.copy = self.folder / "copy.db"

    def load(self, name, hits, *db):
        self.sextant("import", "-", "--name", name, *db, input=trace(hits))

    def hits(self, *arguments, **options):
        return self.fields("line_hits", "def", "shared", *arguments, **options)[0]

    def left(self):
        return sorted(path.name for path in self.folder.iterdir())

    def count_calls(self, *arguments, **options):
        log = self.outside / "calls"
        log.unlink(missing_ok=True)
        self.sextant(*arguments, env=tripwire(log=log), program=DYNAMIC, **options)
        return len(log.read_text().splitlines())

    def kill_at(self, call, *arguments, **options):
        wires = tripwire(kill_at=call)
        self.sextant(*arguments, env=wires, status=-signal.SIGKILL, program=DYNAMIC, **options)

    def test_a_killed_import_leaves_the_old_ones_to_a_reader_who_may_not_write(self):
        self.load("unit", 1)
        command = ["import", "-", "--name", "unit"]
        calls = self.count_calls(*command, input=trace(1))
        seen = []
        for moment in range(1, calls + 1):
            self.load("unit", 1)
            self.kill_at(moment, *command, input=trace(2))
            seen.append(self.hits(**self.unprivileged()))
        self.assertEqual(seen, [1] * (calls - 1) + [2])
        self.assertFalse(list(self.db.parent.glob("*-imports-*")))

    def test_imports_at_the_same_time_are_all_kept(self):
        names = [f"run{number}" for number in range(8)]
        with ThreadPoolExecutor(len(names)) as pool:
            list(pool.map(lambda name: self.load(name, 1), names))
        self.assertEqual(self.fields("name", "imports"), names)

    def test_an_import_keeps_the_mode_and_the_link_of_its_file(self):
        self.load("unit", 1)
        link = self.db.with_name("index.db-imports")
        link.symlink_to(link.rename(self.copy))
        self.copy.chmod(0o640)
        self.load("unit", 2, "--db", self.db)
        self.assertEqual((link.is_symlink(), self.copy.stat().st_mode & 0o777), (True, 0o640))
        self.assertEqual(self.hits("--db", self.db), 2)

    def test_a_failure_or_a_kill_leaves_no_partial_file(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

        for command in ("export", "snapshot"):
            with self.subTest(command):
                calls = self.count_calls(command, self.copy)
                self.copy.unlink()
                message = self.refusal(command, self.copy, preexec_fn=limit_size)
                self.assertRegex(message, "cannot write .*copy.db: .*File too large")
                for moment in (1, calls // 2, calls - 2):
                    self.kill_at(moment, command, self.copy)
                self.assertEqual(self.left(), [])
                # Just before the rename the file is whole, and has a name for the next run to find.
                self.kill_at(calls - 1, command, self.copy)
                self.sextant(command, self.copy)
                self.assertEqual(self.left(), ["copy.db"])
                self.copy.unlink()

    def test_what_was_imported_into_a_snapshot_outlives_it(self):
        db = ["--db", self.copy]
        self.load("unit", 1)
        self.load("dropped", 2)
        self.sextant("snapshot", self.copy)
        self.load("nightly", 3, *db)
        self.sextant("imports", "--remove", "dropped")
        for source in (db, [], []):
            self.assertEqual(self.said("snapshot", self.copy, "--quiet", *source), "")
        self.assertEqual(self.fields("name", "imports", *db), ["nightly", "unit"])
        self.assertEqual((self.hits(*db), self.hits(*db, "--import", "unit")), (3, 1))
        self.assert_sound(*db)

        self.load("nightly", 4)
        self.assertRegex(self.said("snapshot", self.copy, "--quiet"), "'nightly' .* is replaced")
        self.assertEqual(self.hits(*db), 4)


if __name__ == "__main__":
    unittest.main()
