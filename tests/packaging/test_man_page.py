"""The man page, as man shows it, says all that --help says."""

import os
import re
import subprocess
import unittest

from shipped import SEXTANT, commands, run


class ManPage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.shown = subprocess.run(
            ["man", "--warnings=w", "--local-file", os.environ["MAN_PAGE"]],
            env=os.environ | {"MANWIDTH": "300", "LC_ALL": "C.UTF-8"},
            capture_output=True, text=True, check=True,
        )
        body = cls.shown.stdout.split("\nCOMMANDS\n")[1].split("\nEXIT STATUS\n")[0]
        _, *parts = re.split(r"^   (\S+)\n", body, flags=re.MULTILINE)
        cls.sections = dict(zip(parts[::2], parts[1::2]))

    def test_groff_has_no_warnings(self):
        self.assertEqual(self.shown.stderr, "")

    def test_it_has_the_version(self):
        self.assertIn(run(SEXTANT, "--version").strip(), self.shown.stdout)

    def test_each_command_has_a_section(self):
        self.assertEqual(list(self.sections), commands())
        self.assertLessEqual({"index", "def", "serve"}, set(self.sections))

    def test_each_line_of_help_is_there_to_the_letter(self):
        left_out = re.compile(r".*[Oo]ptions:$|  (-., )?--(help|version) ")
        for command, section in self.sections.items():
            for line in run(SEXTANT, command, "--help").splitlines():
                if not left_out.match(line):
                    words = " ".join(line.removeprefix("Usage:").split())
                    self.assertIn(words, " ".join(section.split()), command)

    def test_an_option_stands_apart_from_its_description(self):
        self.assertRegex(self.sections["index"], r"\n +-j, --jobs N\n +use N threads")
        self.assertRegex(self.sections["serve"], r"\n +--listen[ =]HOST:PORT\n +[Ww]here")


if __name__ == "__main__":
    unittest.main()
