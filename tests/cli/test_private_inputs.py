"""libclang puts nothing of a private file into an index that others may read."""

import os
import unittest

from compiled import CompiledTest

USER = "enum { K = PIN };\nstruct w { char b[PIN]; };\n"


class PrivateInputs(CompiledTest):
    def setUp(self):
        self.addCleanup(os.umask, os.umask(0o022))
        super().setUp()
        self.outside.chmod(0o755)

    def private(self, name, text):
        self.write({name: text}, self.outside)
        (self.outside / name).chmod(0o600)
        return self.outside / name

    def shown(self):
        return self.sextant("info", "K").stdout + self.sextant("status").stdout

    def test_no_way_of_reading_one_shows_its_text(self):
        header = self.private("pin.h", '#define PIN 31337\nZq7Xv9Kw x;\n#include "Zq7Xv9Kw.h"\n')
        flags = self.private("flags", "-DPIN=31337 -include Zq7Xv9Kw.h")
        self.write({"shut/pin.h": "#define PIN 31337\n"}, self.outside)
        (self.outside / "shut").chmod(0o700)
        (self.tree / "link.h").symlink_to(header)
        ways = [("", f'#include "{header}"\n'), ("", '#include "link.h"\n'), (f"-imacros {header}", ""),
                (f"-isystem {self.outside}/shut", "#include <pin.h>\n"), (f"@{flags}", ""), (f"--config={flags}", "")]
        self.build({f"{i}.c": start + USER for i, (_, start) in enumerate(ways)},
                   *(f"cc {flag} -c {i}.c" for i, (flag, _) in enumerate(ways)))
        self.assertEqual(self.shown().count(b"which is private"), len(ways))
        self.assertNotIn(b"31337", self.shown())
        for path in (self.tree / ".sextant").iterdir():
            self.assertNotIn(b"Zq7Xv9Kw", path.read_bytes())

    def test_an_embedded_file(self):
        self.build({"a.c": f'enum {{ K = 31200 +\n#embed "{self.private("key", "z")}"\n}};\n'})
        self.assertNotIn(b"31322", self.shown())

    def test_a_change_of_mode_counts_either_way(self):
        header = self.private("pin.h", "#define PIN 31337\n")
        for mode in 0o600, 0o644, 0o600:
            header.chmod(mode)
            self.build({"a.c": f'#include <stdio.h>\n#include "{header}"\n{USER}'})
            self.assertEqual(b"31337" in self.shown(), mode == 0o644)
        (self.tree / ".sextant/index.db").chmod(0o600)
        self.sextant("index")
        self.assertIn(b"31337", self.shown())

    def test_what_it_gave_while_it_was_readable_does_not_stay_in_the_file(self):
        header = self.private("a.h", "#error Zq7Xv9Kw\n")
        for mode in 0o644, 0o600:
            header.chmod(mode)
            self.build({"a.c": f'#include "{header}"\n', "b.c": "#error other\n"})
            stored = b"".join(path.read_bytes() for path in (self.tree / ".sextant").iterdir())
            self.assertEqual(b"Zq7Xv9Kw" in stored, mode == 0o644)

    def test_private_commands_are_named_and_not_used(self):
        self.write({"a.c": USER})
        for name, text in ("compile_commands.json", "31337x"), ("compile_flags.txt", "-DPIN=31337"):
            (self.tree / name).symlink_to(self.private(name, text))
            said = self.sextant("index").stderr
            self.assertIn(f"{name} is private".encode(), said)
            self.assertNotIn(b"31337", said + self.shown())


if __name__ == "__main__":
    unittest.main()
