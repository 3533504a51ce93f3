"""What a profile adds to the call graph."""

import unittest

from harness import TreeTest


class MeasuredCalls(TreeTest):
    FILES = {
        "a.c": "int leaf(void) { return 1; }\nint often(void) { return leaf(); }\n",
        "b.c": "int seldom(void) { return leaf(); }\nint never(void) { return leaf(); }\n",
    }

    def setUp(self):
        super().setUp()
        self.sextant("import", "-", input=b"often;leaf 3\nseldom;leaf 1\n")

    def test_the_tree_has_the_share_of_each_edge(self):
        self.assertEqual(
            self.lines("callers", "leaf", "--tree")[1:],
            [
                "  often  a.c:2  [75.0% of its cost]",
                "  seldom  b.c:1  [25.0% of its cost]",
                "  never  b.c:2",
            ],
        )

    def test_the_graph_has_it_too(self):
        self.assertEqual(
            [line for line in self.lines("callers", "leaf", "--dot") if "->" in line],
            ['  n1 -> n0 [label="75.0%"];', '  n2 -> n0 [label="25.0%"];', "  n3 -> n0;"],
        )

    def test_info_refuses_the_filter_that_it_would_ignore(self):
        self.assertIn("--sort", self.refusal("info", "leaf", "--sort", "hot"))


if __name__ == "__main__":
    unittest.main()
