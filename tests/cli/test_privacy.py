"""The index shows nobody a file that they could not read."""

import os
import shutil
import socket
import stat
import struct
import subprocess
import sys
import unittest

from operating import NOBODY, OperatingTest

PRIVATE = "it is private, and the index is not"
needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


class PrivacyTest(OperatingTest):
    def setUp(self):
        self.addCleanup(os.umask, os.umask(0o022))
        super().setUp()
        self.outside.chmod(0o755)
        self.write({"a.c": "int plain;\n", "lib/key.c": "int secret;\n"})
        self.key = self.tree / "lib/key.c"

    def modes(self):
        return {mode(path) for path in self.db.parent.glob("index.db*")}

    def set_acl(self, path, user_bits, name="access"):
        """Mode 0644, and other bits for NOBODY."""
        entries = [(1, 6, -1), (2, user_bits, NOBODY), (4, 4, -1), (0x10, 4, -1), (0x20, 4, -1)]
        value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
        try:
            os.setxattr(path, f"system.posix_acl_{name}", value)
        except OSError:
            self.skipTest("needs a file system with ACLs")


class ReadableTree(PrivacyTest):
    def test_a_private_file_or_folder_is_left_out_and_named(self):
        for name, closed in (("lib/key.c", (0o600, 0o640, 0o604)), ("lib", (0o700, 0o750, 0o711))):
            for bits in closed:
                for options in ([], ["--only", "lib/key.c"]):
                    (self.tree / name).chmod(0o755)
                    self.sextant("index")
                    self.assertEqual(self.names(), ["plain", "secret"])
                    (self.tree / name).chmod(bits)
                    self.sextant("index", *options)
                    self.assertEqual(self.names(), ["plain"])
                self.assertIn(f"skipped {name}: {PRIVATE}", self.said("index"))
                self.assertEqual(self.problems(), {name: PRIVATE})
            (self.tree / name).chmod(0o755)
        self.assertEqual(self.modes(), {0o644})

    def test_its_text_does_not_stay_in_the_file(self):
        self.index({"lib/key.c": "int Zq7Xv9Kw;\n"})
        self.assertIn(b"Zq7Xv9Kw", self.db.read_bytes())
        self.key.chmod(0o600)
        self.sextant("index", "--only", self.key)
        for path in self.db.parent.iterdir():
            self.assertNotIn(b"q7Xv9Kw", path.read_bytes())
        self.assert_sound()

    def test_nor_does_a_text_that_several_languages_had(self):
        text = "int Zq7Xv9Kw;\n"
        self.index({"a.c": text, "a.java": text})
        self.index({"a.py": text})
        for name in "a.java", "a.c":
            (self.tree / name).chmod(0o600)
            self.sextant("index")
            self.assertIn(("a.py", text.strip()), self.fields("path text", "grep", "Zq7Xv9Kw"))
        (self.tree / "a.py").chmod(0o600)
        self.sextant("index")
        for path in self.db.parent.iterdir():
            self.assertNotIn(b"q7Xv9Kw", path.read_bytes())
        self.assert_sound()

    def test_an_acl_that_shuts_one_user_out(self):
        self.set_acl(self.key, 0)
        self.sextant("index")
        self.assertEqual(self.names(), ["plain"])

    def test_neither_a_link_nor_a_list_brings_it_in(self):
        self.write({"shut/open/b.c": "int away;\n"}, self.outside)
        for name, target in {"b.c": "lib/key.c", "c": "../shut/open", "d.c": "c/b.c"}.items():
            (self.tree / name).symlink_to(target)
        for folder in (self.key.parent, self.outside / "shut"):
            folder.chmod(0o700)
        self.sextant("index", "--follow-links")
        self.assertEqual(self.problems(), dict.fromkeys(["b.c", "c", "d.c", "lib"], PRIVATE))
        self.sextant("index", "--files-from", "-", input=b"a.c\nlib/key.c\nc/b.c\n")
        self.assertEqual(self.problems(), dict.fromkeys(["c/b.c", "lib"], PRIVATE))

    def test_a_private_index_takes_it_and_stays_private_when_rebuilt(self):
        self.key.chmod(0o600)
        self.sextant("index")
        self.db.chmod(0o600)
        self.sextant("index")
        self.assertEqual((self.names(), self.modes()), (["plain", "secret"], {0o600}))
        self.db.chmod(0o660)
        os.truncate(self.db, 5000)
        self.sextant("index", ".", "--force")
        self.assertEqual((self.names(), mode(self.db)), (["plain"], 0o660))


class PrivateTree(PrivacyTest):
    def assert_whole_and_private(self):
        self.sextant("index", ".", "--db", self.db)
        self.sextant("index", "--only", "a.c", "--db", self.db)
        self.assertEqual((self.names("--db", self.db), self.modes()), (["plain", "secret"], {0o600}))

    def test_by_its_root(self):
        self.tree.chmod(0o700)
        self.assert_whole_and_private()

    def test_by_all_that_it_holds(self):
        (self.tree / "a.c").chmod(0o600)
        self.key.parent.chmod(0o700)
        self.assert_whole_and_private()

    def test_by_a_folder_above_it_and_the_index(self):
        self.outside.chmod(0o700)
        self.key.chmod(0o600)
        self.assert_whole_and_private()

    def test_by_a_folder_above_it_alone(self):
        (self.outside / "shut").mkdir(0o700)
        self.tree = shutil.move(self.tree, self.outside / "shut/tree")
        self.db = self.outside / "index.db"
        self.assert_whole_and_private()

    def test_since_the_last_run(self):
        self.sextant("index")
        self.tree.chmod(0o700)
        self.assertIn("the index is now as private", self.said("index", "--quiet"))
        self.assert_whole_and_private()

    @needs_root
    def test_to_a_group(self):
        os.chown(self.tree, -1, NOBODY)
        self.tree.chmod(0o750)
        self.key.chmod(0o640)
        self.sextant("index")
        self.assertEqual(self.names(**self.unprivileged()), ["plain"])
        self.assertEqual(self.modes(), {0o640})
        os.chown(self.key, -1, NOBODY)
        self.sextant("index")
        self.assertEqual(self.names(**self.unprivileged()), ["plain", "secret"])

    @needs_root
    def test_an_acl_of_the_index_s_folder_lets_nobody_in(self):
        self.tree.chmod(0o750)
        self.db = self.outside / "index.db"
        self.set_acl(self.outside, 4, "default")
        self.sextant("index", ".", "--db", self.db)
        self.assertEqual(self.modes(), {0o640})
        self.assertEqual(os.listxattr(self.db), [])

    def test_an_index_of_a_public_tree_has_the_acl_that_its_folder_gives(self):
        self.db = self.outside / "index.db"
        self.set_acl(self.outside, 4, "default")
        self.sextant("index", ".", "--db", self.db)
        for suffix in "", "-wal", "-shm":
            self.assertEqual(os.listxattr(f"{self.db}{suffix}"), ["system.posix_acl_access"])


class Copies(PrivacyTest):
    def copy_modes(self):
        """Of a snapshot, its imports, an export and a tags file."""
        for command in ("snapshot", "export", "tags"):
            self.sextant(command, self.outside / command)
        return [mode(self.outside / name) for name in ("snapshot", "snapshot-imports", "export", "tags")]

    def index_and_import(self):
        self.sextant("index")
        self.sextant("import", "-", "--name", "run", input=b"SF:a.c\nDA:1,1\nend_of_record\n")

    def test_they_are_as_private_as_the_index(self):
        self.tree.chmod(0o700)
        self.index_and_import()
        self.assertEqual((self.modes(), self.copy_modes()), ({0o600}, [0o600] * 4))

    def test_a_replacement_keeps_its_mode_unless_the_index_is_more_private(self):
        self.index_and_import()
        self.assertEqual(self.copy_modes(), [0o644] * 4)
        for name, bits in {"snapshot": 0o600, "export": 0o664, "tags": 0o640}.items():
            (self.outside / name).chmod(bits)
        self.assertEqual(self.copy_modes(), [0o600, 0o600, 0o664, 0o640])
        self.tree.chmod(0o700)
        self.assertEqual(self.copy_modes(), [0o600] * 4)


class Server(PrivacyTest):
    def answers(self, server):
        """The status that this user gets, and another."""
        url = server.stdout.readline().split()[-1]
        ask = "import http.client as h,sys; c=h.HTTPConnection(sys.argv[1]); c.request('GET','/raw/a.c')"
        command = [sys.executable, "-c", ask + "; print(c.getresponse().status)", url.split("/")[2]]
        return lambda: [int(subprocess.check_output(command, user=u, cwd="/")) for u in (0, NOBODY)]

    @needs_root
    def test_on_the_default_address_a_private_index_is_for_its_own_user(self):
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind(("127.0.0.1", 8080))
            except OSError:
                self.skipTest("needs port 8080")
        self.sextant("index")
        default = self.answers(self.start("serve"))
        chosen = self.answers(self.start("serve", "--listen", "127.0.0.1:0"))
        self.assertEqual(default(), [200, 200])
        for path, bits in ((self.db, 0o640), (self.tree, 0o700)):
            self.db.chmod(0o644)
            path.chmod(bits)
            self.assertEqual((default(), chosen()), ([200, 403], [200, 200]))


if __name__ == "__main__":
    unittest.main()
