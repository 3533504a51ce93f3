"""What a person sees."""

import json
import unittest

from harness import TreeTest


class Terminal(TreeTest):
    FILES = {
        "a.c": "int limit(int by)\n{\n\treturn limit(by) + limit(0);\n}\n",
        "b.h": "int limit(int by);\n#define CAP limit(9)\n",
        "c.cc": "TEST(Suite, Case) { probe(); }\n",
    }

    def test_lines_are_grouped_by_file_with_kind_and_function(self):
        self.assertEqual(
            self.on_terminal("refs", "limit"),
            "a.c\n"
            "     1  int limit(int by)  [function]\n"
            "     3  return limit(by) + limit(0);  [in limit()]\n"
            "\n"
            "b.h\n"
            "     1  int limit(int by);  [function declaration]\n"
            "     2  #define CAP limit(9)  [in macro CAP]\n",
        )
        self.assertIn("[argument in limit()]\n", self.on_terminal("def", "by"))
        self.assertIn("[in TEST(Suite,Case)]\n", self.on_terminal("refs", "probe"))

    def test_each_match_is_coloured(self):
        marked = "\x1b[1;31mlimit\x1b[0m"
        shown = self.on_terminal("refs", "limit", colour=True)
        self.assertIn(f"return {marked}(by) + {marked}(0);", shown)

    def test_colour_can_be_turned_off(self):
        for env in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
            self.assertNotIn("\x1b", self.on_terminal("refs", "limit", colour=True, env=env))
        self.assertIn("\x1b", self.on_terminal("refs", "limit", colour=True, env={"NO_COLOR": ""}))

    def test_no_match_suggests_close_names(self):
        self.assertIn("did you mean limit?", self.on_terminal("def", "limti", status=1))
        self.assertEqual(
            self.on_terminal("refs", "nothing_like_it", status=1),
            "sextant: no name 'nothing_like_it' in the index\n",
        )

    def test_a_name_that_only_lacks_a_definition_is_not_called_misspelt(self):
        self.assertIn("'sextant refs probe'", self.on_terminal("def", "probe", status=1))

    def test_control_bytes_in_text_and_names_are_shown_not_sent(self):
        comment = b"\x1b]0;title\x07 \xc2\x9b \xff \xe2\x80\xae \xc3\xa9"
        self.index({b"e\x1b[2J\n.c": b"int odd; /* " + comment + b" */\n"})
        self.assertEqual(
            self.on_terminal("def", "odd").splitlines(),
            [
                r"e\x1b[2J\x0a.c",
                r"     1  int odd; /* \x1b]0;title\x07 \xc2\x9b \xff \xe2\x80\xae é */  [variable]",
            ],
        )
        as_json = self.on_terminal("def", "odd", "--json")
        self.assertTrue(as_json.isascii())
        self.assertIn("\x9b", json.loads(as_json)["text"])

    def test_a_long_line_is_cut_around_the_match(self):
        filler = "/*" + "-" * 5000 + "*/"
        self.index({"long.c": f"{filler} int needle; {filler}\n"})
        row = self.on_terminal("def", "needle").splitlines()[1]
        self.assertRegex(row, r"^ +1  \.\.\.-+\*/ int needle; /\*-+\.\.\.  \[variable\]$")
        self.assertLess(len(row), 250)

    def test_a_name_split_over_two_lines_is_shown_on_the_first(self):
        self.index({"split.c": "int spl\\\nit;\n"})
        self.assertEqual(self.on_terminal("def", "split"), "split.c\n     1  int spl\\  [variable]\n")


if __name__ == "__main__":
    unittest.main()
