"""An index where SQLite cannot have its side files or its shared memory."""

import unittest

from harness import SEXTANT
from operating import OperatingTest, tripwire, version

DYNAMIC = SEXTANT.with_name("sextant-dynamic")


class FileSystems(OperatingTest):
    FILES = version(1)

    def test_a_reader_who_may_not_write_is_told_which_side_file_it_lacks(self):
        for suffix in ("-shm", "-wal"):
            self.db.parent.chmod(0o755)
            self.db.with_name(f"index.db{suffix}").unlink()
            self.make_read_only(self.db.parent)
            message = self.refusal("def", "shared", **self.unprivileged())
            self.assertRegex(message, f"index.db{suffix} is missing.*sextant snapshot")

    def test_a_changed_file_is_left_out_and_named_when_descriptors_run_out(self):
        self.write({"src/00.c": "int shared = 2;\n"})
        options = {"env": tripwire(no_descriptor="00.c"), "program": DYNAMIC}
        answer = self.sextant("show", "shared", **options)
        self.assertNotIn(b"00.c", answer.stdout)
        self.assertIn(b"01.c", answer.stdout)
        self.assertRegex(answer.stderr, rb"changed files are left out.*00\.c: Too many open files")

    def test_a_side_file_that_may_not_be_read(self):
        self.make_read_only(self.db.parent)
        self.db.with_name("index.db-shm").chmod(0)
        message = self.refusal("def", "shared", **self.unprivileged())
        self.assertIn("index.db-shm may not be read", message)

    def test_a_network_file_system_is_named_and_a_snapshot_works_there(self):
        self.sextant("snapshot", "../copy.db")
        for wires, finding in (({"nfs": 1}, r"a network file system \(NFS\)"), ({}, "network file")):
            options = {"env": tripwire(no_shared_memory=1, **wires), "program": DYNAMIC}
            for command in (["def", "shared"], ["index"]):
                self.assertRegex(self.refusal(*command, **options), f"{finding}.*sextant snapshot")
            self.assertEqual(self.version_shown("--db", "../copy.db", **options), 1)

    def test_a_first_run_on_a_network_file_system_says_so_even_if_it_works(self):
        command = ["index", ".", "--quiet", "--db", "../remote.db"]
        options = {"env": tripwire(nfs=1), "program": DYNAMIC}
        self.assertIn("network file system (NFS)", self.said(*command, **options))
        self.assertEqual(self.said(*command, **options), "")


if __name__ == "__main__":
    unittest.main()
