"""Callers, callees and writes by name: no build, and no libclang."""

import unittest

from harness import TreeTest


class CallsTest(TreeTest):
    FILES = {
        "a.c": """int total;
/* Adds one.
 * Never fails. */
void leaf(void) { total++; }
void middle(int n) { leaf(); if (n) middle(n - 1); }
#define TWICE() leaf(), leaf()
void top(void) { middle(2); TWICE(); }
int *escape(void) { void (*f)(void) = leaf; return &total; }
""",
        "b.c": "int main(void) {\n  top();\n  return total;\n}\n",
    }

    def test_callers_are_calls_and_not_other_uses(self):
        self.assertEqual(self.fields("line column", "callers", "leaf"), [(5, 22), (6, 17), (6, 25)])
        self.assertEqual([row[:6] for row in self.lines("callers", "leaf")], ["a.c:5:", "a.c:6:"])
        self.assert_finds_nothing("callers", "main")

    def test_depth_follows_functions_and_macros_once_each(self):
        self.assertEqual(
            self.fields("name depth", "callers", "leaf", "--depth", "9"),
            [("leaf", 1), ("middle", 2), ("leaf", 1), ("leaf", 1), ("middle", 2), ("TWICE", 2), ("top", 3)],
        )

    def test_callees_as_a_tree(self):
        self.assertEqual(
            self.lines("callees", "top", "--depth", "2", "--tree"),
            [
                "top",
                "  middle  a.c:7",
                "    leaf  a.c:5",
                "    middle  a.c:5  [shown elsewhere]",
                "  TWICE  a.c:7",
                "    leaf  a.c:6",
                "    leaf  a.c:6",
            ],
        )

    def test_edges_point_from_caller_to_callee(self):
        graph = "\n".join(self.lines("callers", "top", "--dot"))
        self.assertIn('n0 [label="top", style=bold];\n  n1 [label="main"];\n  n1 -> n0;', graph)

    def test_bad_options_are_refused(self):
        self.assertIn("from 1 to 100", self.refusal("callers", "leaf", "--depth", "0"))
        self.assertIn("only one of", self.refusal("callees", "top", "--tree", "--dot"))

    def test_writes_mention_the_uses_that_take_the_address(self):
        result = self.sextant("refs", "total", "--access", "write")
        self.assertEqual(result.stdout, b"a.c:4:void leaf(void) { total++; }\n")
        self.assertIn(b"1 more use takes the address", result.stderr)

    def test_info_gives_the_place_and_the_comment(self):
        self.assertEqual(
            self.fields("name entity comment", "info", "leaf"), [("leaf", None, "Adds one.\nNever fails.")]
        )


if __name__ == "__main__":
    unittest.main()
