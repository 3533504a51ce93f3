"""A run that cannot write."""

import os
import resource
import subprocess
import sys
import unittest

from operating import OperatingTest, version

NAMES = 1500
UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def size_limit(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class SizeLimit(OperatingTest):
    FILES = version(1)

    def test_an_update(self):
        self.write(version(2, names=NAMES))
        for size in (40_000, 150_000, 300_000):
            message = self.refusal("index", "--memory", "1M", **size_limit(size))
            self.assertIn(f"{self.db}: File too large", message)
            self.assertEqual(self.version_shown(), 1)
            self.assert_sound()
        self.sextant("index")
        self.assertEqual(self.version_shown(), 2)
        self.assert_sound()

    def test_a_snapshot(self):
        self.assertIn("cannot write", self.refusal("snapshot", "../copy.db", **size_limit(40_000)))
        self.assertEqual([path.name for path in self.outside.iterdir()], ["tree"])


class SmallDisk(OperatingTest):
    def test_an_update(self):
        if "IN_OWN_MOUNTS" not in os.environ:
            if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
                self.skipTest("this user may not mount a file system")
            again = [*UNSHARE, sys.executable, __file__, "SmallDisk"]
            self.assertEqual(subprocess.call(again, env=os.environ | {"IN_OWN_MOUNTS": "1"}), 0)
            return
        disk = self.db.parent
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "none", disk], check=True)
        self.addCleanup(subprocess.run, ["umount", disk], check=True)
        self.index(version(1))
        self.write(version(2, names=NAMES))
        filler = disk / "filler"
        for room in (0, 60_000, 200_000):
            filler.unlink(missing_ok=True)
            free = os.statvfs(disk)
            filler.write_bytes(bytes(max(0, free.f_bavail * free.f_frsize - room)))
            self.assertRegex(self.refusal("index", "--memory", "1M"), "disk is full|No space left")
            self.assertEqual(self.version_shown(), 1)
            self.assert_sound()
        filler.unlink()
        self.sextant("index")
        self.assertEqual(self.version_shown(), 2)
        self.assert_sound()


if __name__ == "__main__":
    unittest.main()
