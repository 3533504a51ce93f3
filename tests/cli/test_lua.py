"""Lua that is cut short or nested past reason."""

import unittest
from pathlib import Path

from harness import TreeTest

SHELF = (Path(__file__).parents[1] / "cases/lua-scopes/shelf.lua").read_text()


class Truncation(TreeTest):
    def test_the_statements_before_a_cut_keep_their_functions(self):
        # A function, and the text with which its statement ends.
        ends = {"weigh": "done\nend\n", "add": "= self\nend\n", "twice": "later(n) end\n"}
        cuts = range(1, len(SHELF), 3)
        self.index({f"{cut}.lua": SHELF[:cut] for cut in cuts})
        for name, end in ends.items():
            whole = {f"{cut}.lua" for cut in cuts if end in SHELF[:cut]}
            self.assertGreater(len(whole), 20)
            self.assertEqual(whole - set(self.fields("path", "def", name, "--kind=function")), set(), name)
        self.sextant("check")


class Depth(TreeTest):
    NESTS = {
        "blocks": ("do\n", "needle()", " end"),
        "functions": ("return function()\n", "needle()", " end"),
        "calls": ("f(\n", "needle()", ")"),
        "tables": ("f{\n", "needle()", "}"),
        "fields": ("", "needle()", "\n.f()"),
    }

    def nested(self, depth, closed=True):
        return {
            f"{name}.lua": "function before() end\n" + opening * depth + core + closing * depth * closed
            for name, (opening, core, closing) in self.NESTS.items()
        }

    def test_deep_code_is_parsed(self):
        files = self.nested(1200)
        self.index(files)
        self.assertEqual(self.fields("path", "def", "before"), sorted(files))
        self.assertEqual(self.fields("path", "callers", "needle"), sorted(files))
        self.assertRegex(self.sextant("status").stdout.decode(), "blocks.lua.*nested too deep")

    def test_what_is_never_closed_keeps_its_names(self):
        files = self.nested(2000, closed=False)
        self.index(files)
        self.assertEqual(self.fields("path", "refs", "needle"), sorted(files))
        self.sextant("check")


if __name__ == "__main__":
    unittest.main()
