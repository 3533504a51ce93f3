"""Damage to the files beside an index, and what a killed command leaves."""

import os
import struct
import sys
import unittest

from harness import SEXTANT
from operating import NOBODY, OperatingTest

# Exits without closing, so that the log stays as the run left it.
READER = """
import os, sqlite3, subprocess, sys
reader = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True, isolation_level=None)
reader.execute("BEGIN")
reader.execute("SELECT * FROM meta").fetchall()
os._exit(subprocess.run(sys.argv[2:]).returncode)
"""


def flip(path, offset, bit=1):
    data = bytearray(path.read_bytes())
    data[offset] ^= bit
    path.write_bytes(data)


class SideFiles(OperatingTest):
    FILES = {"a.c": "int kept;\n", "k.c": "int secret;\n"}

    def test_a_run_that_the_log_has_lost_is_damage(self):
        run = ("-c", READER, self.db, SEXTANT, "index", "--exclude", "k.c")
        self.assertIn("stays in its files", self.said(*run, program=sys.executable))
        self.assertEqual(self.names(), ["kept"])
        flip(self.db.with_name("index.db-wal"), 500)
        for command in (("def", "secret"), ("check",), ("index",), ("index", "--force")):
            self.assertIn("damaged", self.refusal(*command))
        self.sextant("index", ".", "--force", "--exclude", "k.c")
        self.assertEqual(self.names(), ["kept"])

    def test_an_empty_imports_file_is_damage(self):
        self.db.with_name("index.db-imports").touch()
        self.assertIn("is damaged (it is empty)", self.refusal("check"))

    def test_no_output_takes_the_name_of_a_side_file(self):
        (self.outside / "link").symlink_to(self.db.parent)
        for command in "export", "snapshot", "tags":
            for suffix in "imports", "queue", "journal", "being-filled":
                with self.subTest(command=command, suffix=suffix):
                    self.assertIn("the index's own files", self.refusal(command, f"../link/index.db-{suffix}"))
        self.assert_sound()

    def test_a_flipped_format_number_is_not_just_called_newer(self):
        for offset in range(60, 64):
            for bit in (1, 2, 4, 128):
                flip(self.db, offset, bit)
                self.assertIn("damaged", self.refusal("def", "kept"))
                flip(self.db, offset, bit)
        flip(self.db, 60)
        self.sextant("index", "--force")
        self.assert_sound()

    def test_killed_tags_leave_nothing(self):
        self.write({"sort": '#!/bin/sh\nkill -KILL "$PPID"\n'}, self.outside)
        (self.outside / "sort").chmod(0o755)
        self.sextant("tags", status=-9, env={"PATH": str(self.outside)})
        self.assertEqual(list(self.tree.glob("tags*")), [])

    def deny_by_acl(self, name):
        entries = [(1, 6, -1), (2, 0, NOBODY), (4, 4, -1), (16, 4, -1), (32, 4, -1)]
        acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
        try:
            os.setxattr(self.tree / name, "system.posix_acl_access", acl)
        except OSError:
            self.skipTest("the file system has no ACLs")

    def test_an_acl_counts_when_the_file_or_the_index_changes(self):
        self.outside.chmod(0o755)
        self.deny_by_acl("k.c")
        for mode, names in ((0o644, ["kept"]), (0o600, ["kept", "secret"]), (0o644, ["kept"])):
            self.db.chmod(mode)
            self.sextant("index")
            self.sextant("index")
            self.assertEqual(self.names(), names)

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_a_user_with_no_name_gets_no_warning(self):
        self.git("init")
        options = self.unprivileged() | {"user": 54321}
        (self.outside / "own").mkdir()
        os.chown(self.outside / "own", 54321, -1)
        self.assertEqual(self.said("index", ".", "--quiet", "--db", "../own/i.db", **options), "")
        bare = {"program": "env"}
        self.assertEqual(self.said("-u", "HOME", options["program"], "index", "-q", "--db", "../own/i.db", **options | bare), "")


if __name__ == "__main__":
    unittest.main()
