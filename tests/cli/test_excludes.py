"""An exclude line leaves out what it was meant to, or the run says that it does not."""

import unittest

from operating import OperatingTest


class Excludes(OperatingTest):
    def setUp(self):
        super().setUp()
        self.write({"a.c": "int kept;\n", "lib/keys/k.c": "int secret;\n"})

    def test_as_people_type_it(self):
        for line in (
            "exclude = keys/  # not for the team",
            "exclude = keys/\t#why",
            'exclude = "keys/" # why, "really"',
            "exclude = 'keys/'",
            "exclude = “keys/”",
            "exclude =\u00a0keys/\u00a0",
            "\u00a0exclude\u00a0= \u200bkeys/\u3000# why",
            "EXCLUDE = keys",
            "Exclude = ./lib/keys/",
            "exclude = lib//./keys/.",
            "exclude = lib\\keys\\",
            "exclude = .\\lib\\keys\\*.c",
            'exclude = "lib\\keys"',
            'exclude = "lib\\\\keys"',
            f"exclude = {self.tree}/lib/keys",
        ):
            with self.subTest(line):
                self.write({"sextant.conf": line})
                self.assertEqual(self.said("index", "--quiet"), "")
                self.assertEqual(self.names(), ["kept"])

    def test_an_option_is_read_alike(self):
        for pattern in ("./lib/keys", "keys/\r", "lib\\keys"):
            self.sextant("index", "--exclude", pattern)
            self.assertEqual(self.names(), ["kept"])

    def test_odd_names_can_still_be_excluded(self):
        self.write({name: "int odd;\n" for name in ("#a.c", "b #c.c", "d #e.c", "f g.c", "[h].c", "\u00e9.c")})
        lines = ["#a.c", '"b #c.c"', "d\\ \\#e.c", "f g.c", "\\[h\\].c", "e\u0301.c", "*,v", "keys"]
        self.index({"sextant.conf": "".join(f"exclude = {line}\n" for line in lines)})
        self.assertEqual(self.names(), ["kept"])

    def test_a_miss_is_named_once_and_stays_in_status(self):
        for pattern in ("Keys/", "build/, keys/", "k.{c,h}", "tree/lib/keys", ".c", "*/lib/keys", "*.C"):
            with self.subTest(pattern):
                warning = f"the exclude pattern '{pattern}' matches nothing"
                self.assertEqual(self.said("index", "--quiet", "--exclude", pattern), f"sextant: {warning}\n")
                self.assertEqual(self.said("index", "--quiet", "--only", "a.c"), "")
                self.assertEqual(self.said("index", "--quiet"), "")
                self.assertEqual(self.status()["warnings"], [warning])
                self.assertIn(f"warning:     {warning}", self.lines("status"))
        self.sextant("index", "--exclude", "keys")
        self.assertEqual(self.status()["warnings"], [])

    def test_a_similar_file_stops_nothing(self):
        self.sextant("index", "--exclude", "*.S")
        self.write({"x.s": "nop\n"})
        self.assertEqual(self.said("index", "--quiet"), "")

    def test_patterns_for_a_larger_tree_are_not_dropped_silently(self):
        self.write({"sextant.conf": "exclude = lib/keys\n"})
        self.assertIn("sextant.conf do not count", self.said("index", "--quiet", "lib"))

    def test_text_that_is_now_excluded_is_overwritten(self):
        self.index({"key": "SEKRIT\n"})
        self.assertIn(b"SEKRIT", self.db.read_bytes())
        self.sextant("index", "--exclude", "key")
        for path in self.db.parent.iterdir():
            self.assertNotIn(b"SEKRIT", path.read_bytes())

    def test_any_other_miss_is_mailed_once(self):
        self.write({"sextant.conf": "exclude = kyes/\nexclude = *.c\nexclude = a.c\nexclude = !a.c"})
        warning = "sextant: the exclude pattern 'kyes/' matches nothing\n"
        self.assertEqual(self.said("index", "--quiet"), warning)
        self.assertEqual(self.said("index", "--quiet"), "")
        self.assertIn(warning, self.said("index"))


if __name__ == "__main__":
    unittest.main()
