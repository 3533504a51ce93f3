"""Whichever bit of a stored file flips, a command fails or gives the answer that it gave before."""

import os
import random
import shutil
import sqlite3
import subprocess
import unittest
from contextlib import closing

from harness import SEXTANT, TIMEOUT, environment
from operating import OperatingTest, version
from tampering import flipped

FLIPS = 500
FILES = 6
NAMES = 40


class FlippedBits(OperatingTest):
    def setUp(self):
        super().setUp()
        calls = "".join(f"void f{n}(void) {{ f{n + 1}(); }}\n" for n in range(NAMES))
        self.write(version(1, FILES, NAMES) | {"calls.c": calls, "left.out": "int shared;\n"})
        self.sextant("index", "--exclude", "*.out", "--clang-flags", "-DSOME")

    def answer(self, command):
        result = subprocess.run(
            [SEXTANT, *command.split()],
            cwd=self.tree,
            env=environment(),
            capture_output=True,
            timeout=TIMEOUT,
        )
        return result.returncode, result.stdout, result.stderr

    def flip_bits(self, path, commands, flips=FLIPS):
        """Takes the commands in turn, and all of them where `check` finds nothing."""
        sound = path.read_bytes()
        expected = {command: self.answer(command) for command in commands}
        self.assertEqual({status for status, _, _ in expected.values()}, {0})
        generator = random.Random(1)
        # Most of a small file is empty space.
        used = [at for at, byte in enumerate(sound) if byte]
        failed = 0
        with open(path, "r+b", buffering=0) as file:
            for count, at in enumerate(generator.sample(used, flips)):
                os.pwrite(file.fileno(), flipped(sound[at : at + 1], 0, generator.randrange(8)), at)
                passes = self.answer("check")[0] == 0
                for command in commands if passes else [commands[count % len(commands)]]:
                    status, output, errors = answer = self.answer(command)
                    if answer != expected[command]:
                        where = f"{command}, byte {at}: {errors}"
                        self.assertEqual((status, passes), (2, False), where)
                        self.assertRegex(errors, b"is damaged|not a sextant|has format", where)
                        self.assertTrue(expected[command][1].startswith(output), where)
                        failed += 1
                os.pwrite(file.fileno(), sound[at : at + 1], at)
        self.assertGreater(failed, flips // 10)

    def test_in_an_index(self):
        commands = ["refs shared --json", "grep name3", "complete v", "symbols calls.c --json"]
        self.flip_bits(self.db, commands + ["callers f9 --json", "status --json"])

    def test_in_an_imports_file(self):
        lines = "".join(f"DA:{n + 1},{n * 37}\n" for n in range(NAMES))
        paths = ["calls.c", *version(1, FILES)]
        trace = "".join(f"SF:{path}\n{lines}end_of_record\n" for path in paths)
        stacks = "".join(f"f{n};f{n + 1} {n + 3}\n" for n in range(NAMES - 1))
        for text in (trace, stacks):
            self.sextant("import", "-", input=text.encode())
        commands = ["coverage", "hot", "imports", "symbols calls.c", "refs shared", "callers f9"]
        self.flip_bits(
            self.db.with_name("index.db-imports"), [f"{command} --json" for command in commands]
        )

    def update_into_the_log(self):
        """Gives a plain connection, whose transaction has kept the update out of the index."""
        reader = self.enterContext(closing(sqlite3.connect(self.db, isolation_level=None)))
        reader.executescript("BEGIN; SELECT * FROM meta")
        self.write(version(2, FILES))
        self.sextant("index", "--only", "src")
        reader.execute("COMMIT")
        self.assertGreater(self.db.with_name("index.db-wal").stat().st_size, 0)
        return reader

    def test_in_the_log(self):
        self.update_into_the_log()
        log = self.db.with_name("index.db-wal")
        self.flip_bits(log, ["refs shared --json", "status --json"], flips=60)

    def test_plain_sqlite_can_recover_checkpoint_and_back_up(self):
        reader = self.update_into_the_log()
        backup = self.outside / "backup.db"
        with closing(sqlite3.connect(backup)) as target:
            reader.backup(target)
        recovered = self.outside / "recovered.db"
        for suffix in ("-wal", ""):
            shutil.copy(f"{self.db}{suffix}", f"{recovered}{suffix}")
        reader.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for db in (backup, recovered, self.db):
            self.assertEqual(self.version_shown("--db", db, files=FILES), 2)
            self.assert_sound("--db", db)


if __name__ == "__main__":
    unittest.main()
