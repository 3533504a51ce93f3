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

    def test_a_near_miss_stops_the_run(self):
        for pattern in (
            "Keys/",
            "build/, keys/",
            "build/ keys/",
            '"build", "keys"',
            "keys/ ; why",
            "keys/ // why",
            "keys/#why",
            "k.{c,h}",
            "tree/lib/keys",
            "^k\\.c$",
        ):
            with self.subTest(pattern):
                self.write({"sextant.conf": f"exclude = {pattern}\n"})
                self.assertIn("matches nothing, but seems meant for lib/keys", self.refusal("index"))

    def test_any_other_miss_is_mailed_once(self):
        self.write({"sextant.conf": "exclude = kyes/\nexclude = *.c\nexclude = a.c\nexclude = !a.c"})
        warning = "sextant: the exclude pattern 'kyes/' matches nothing\n"
        self.assertEqual(self.said("index", "--quiet"), warning)
        self.assertEqual(self.said("index", "--quiet"), "")
        self.assertIn(warning, self.said("index"))


if __name__ == "__main__":
    unittest.main()
