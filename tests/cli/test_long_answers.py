"""A long answer about one file is written as it is made, and is the same as if it were short."""

import os
import resource
import unittest

from harness import TreeTest

LINES = 40_000
# Several ranges of hits, between two short files.
TEXT = "".join(f"int v{n:05} = w + w; /* row {n % 7} */\n" for n in range(LINES))


def cap_memory():
    """Far less than the answer. ASan reserves terabytes."""
    if not os.environ.get("SANITIZED"):
        resource.setrlimit(resource.RLIMIT_DATA, (40 << 20, 40 << 20))


class LongAnswers(TreeTest):
    FILES = {"a.c": "int first = w;\n", "b.c": TEXT, "c.c": "int last = w;\n"}

    def rows(self, *arguments):
        return self.lines(*arguments, preexec_fn=cap_memory)

    def test_every_line_once_and_in_order(self):
        every = [f"b.c:{n}:{line}" for n, line in enumerate(TEXT.splitlines(), 1)]
        self.assertTrue(self.rows("symbols", "b.c") == every)
        for query in "regex:.", "defs:v*", "row OR refs:w", '"w + w"':
            self.assertTrue(self.rows("search", query, "--path", "b.c") == every, query)
        around = ["a.c:1:int first = w;", *every, "c.c:1:int last = w;"]
        self.assertTrue(self.rows("grep", "int") == around)
        self.assertTrue(self.rows("refs", "w") == around)

    def test_every_occurrence_once_and_in_order(self):
        rows = self.rows("symbols", "--all", "--json", "b.c")
        names = [row.split('"')[3] for row in rows]
        self.assertTrue(names == [name for n in range(LINES) for name in (f"v{n:05}", "w", "w")])

    def test_context_goes_on_from_range_to_range(self):
        rows = self.rows("search", 'regex:"(?=.*row 3)."', "-C", "3", "--path", "b.c")
        signs = [":" if n % 7 == 3 else "-" for n in range(LINES - LINES % 7)]
        self.assertTrue(rows == [f"b.c{sign}{n}{sign}{line}"
                                 for n, (sign, line) in enumerate(zip(signs, TEXT.splitlines()), 1)])

    def test_a_terminal_gets_one_heading(self):
        self.assertEqual(self.on_terminal("symbols", "--all", "b.c").count("b.c"), 1)


if __name__ == "__main__":
    unittest.main()
