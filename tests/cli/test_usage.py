"""Help, the version, the order of arguments, and command lines that make no sense."""

import shutil
import unittest

from harness import SEXTANT, TreeTest

COMMANDS = ("index", "def", "refs", "symbols", "complete", "serve", "status", "export")


class Help(TreeTest):
    def test_overview_lists_every_command(self):
        for arguments in ([], ["--help"], ["-h"], ["help"]):
            with self.subTest(arguments):
                text = "\n".join(self.lines(*arguments))
                self.assertIn("Examples:", text)
                for command in COMMANDS:
                    self.assertIn(f"\n  {command} ", text)

    def test_each_command_has_help_with_examples_and_needs_no_index_for_it(self):
        for command in COMMANDS:
            with self.subTest(command):
                lines = self.lines(command, "--help")
                self.assertIn(f"sextant {command}", "\n".join(lines[lines.index("Examples:") :]))
                self.assertEqual(self.lines("help", command), lines)
                self.assertEqual(self.lines("--help", command), lines)

    def test_a_long_option_stands_apart_from_its_text(self):
        for command, option in ("refs", "--at FILE:LINE[:COLUMN]"), ("serve", "--reply-memory MEGABYTES"):
            lines = self.lines(command, "--help")
            self.assertRegex(lines[lines.index("  " + option) + 1], r"^ {25}\w")

    def test_help_lists_only_the_options_of_its_command(self):
        text = "\n".join(self.lines("symbols", "--help"))
        self.assertIn("--all", text)
        self.assertNotIn("--kind", text)

    def test_version(self):
        for arguments in (["--version"], ["refs", "--version"], ["index", "--version"]):
            self.assertRegex(self.sextant(*arguments).stdout, rb"\Asextant \d+\.\d+\.\d+\n\Z")


class Arguments(TreeTest):
    FILES = {"a.c": "int total;\n", "--json": "text\n", "-b.c": "int dashed;\n"}

    def test_options_go_anywhere(self):
        expected = self.lines("def", "--json", "--kind", "variable", "total")
        self.assertIn('"name":"total"', expected[0])
        self.assertEqual(self.lines("def", "total", "--kind=variable", "--json"), expected)
        self.assertEqual(self.lines("--kind", "variable", "def", "total", "--json"), expected)
        strict = {"POSIXLY_CORRECT": "1"}
        self.assertEqual(self.lines("def", "total", "--json", env=strict), expected)

    def test_two_dashes_end_the_options(self):
        self.assertEqual(self.lines("symbols", "--", "-b.c"), ["-b.c:1:int dashed;"])
        self.assert_finds_nothing("symbols", "--", "--json")
        self.assert_finds_nothing("refs", "--", "--help")

    def test_mistakes_are_named(self):
        for arguments, message in {
            ("rfes", "x"): "unknown command 'rfes'; did you mean 'refs'?",
            ("definition", "x"): "did you mean 'def'?",
            ("help", "stats"): "did you mean 'status'?",
            ("frobnicate",): "unknown command 'frobnicate'\nSee 'sextant --help'.",
            ("def", "x", "--jsno"): "unknown option '--jsno'; did you mean '--json'?",
            ("def", "x", "-json"): "did you mean '--json'?",
            ("def", "-Z", "x"): "unknown option '-Z'\nSee 'sextant def --help'.",
            ("--wrong", "def", "x"): "unknown option '--wrong'",
            ("index", "--wrong"): "unknown option '--wrong'\nSee 'sextant index --help'.",
            ("status", "--kind", "macro"): "'status' has no option --kind",
            ("def", "x", "--json=yes"): "--json takes no value",
            ("def", "x", "--kind"): "--kind needs a value",
            ("def", "x", "--db="): "--db needs a value",
            ("def", "x", "--kind", "fucntion"): "unknown kind 'fucntion'; did you mean 'function'?",
            ("def", "x", "--kind", "macro,widget"): "unknown kind 'widget'; choose from function, ",
            ("refs", "x", "--access", "poke"): "choose from read, write, call, address",
            ("refs", "x", "--path", "a,"): "empty path",
            ("def",): "'def' needs a NAME",
            ("symbols",): "'symbols' needs a FILE",
            ("def", "x", "y"): "'def' takes one NAME, but got 'x' and 'y'",
            ("status", "x"): "'status' takes no operand",
            ("refs", "x", "--at", "a.c:1:5"): "either NAME or --at",
            ("refs", "--at", "a.c"): "--at needs FILE:LINE[:COLUMN]",
            ("refs", "--at", "a.c:0:5"): "numbers from 1",
            ("refs", "--at", "a.c:1:99999999999"): "--at needs FILE:LINE[:COLUMN]",
            ("index", "-j0"): "-j needs a number from 1",
            ("index", "-j", "many"): "but got 'many'",
        }.items():
            with self.subTest(arguments):
                self.assertIn(message, self.refusal(*arguments))

    def test_a_message_shows_control_bytes_instead_of_sending_them(self):
        self.assertIn(r"'\x1b[2J\xff'", self.refusal(b"\x1b[2J\xff"))


class OtherPrograms(TreeTest):
    def setUp(self):
        super().setUp()
        (self.outside / "bin").mkdir()
        self.installed = shutil.copy(SEXTANT, self.outside / "bin")

    def put_echo(self, path):
        self.write({path: '#!/bin/sh\nprintf "%s\\n" "$@"\n'}, self.outside)
        (self.outside / path).chmod(0o755)

    def test_serve_hands_over_its_arguments_unchanged(self):
        self.put_echo("bin/sextant-serve")
        arguments = ["--listen", "two words", "--", "-x"]
        self.assertEqual(
            self.lines("--db", "x.db", "serve", *arguments, program=self.installed),
            ["--db", "x.db", *arguments],
        )

    def test_libexec_is_searched_also_through_a_link(self):
        self.put_echo("libexec/sextant/sextant-index")
        link = self.tree / "link"
        link.symlink_to(self.installed)
        self.assertEqual(self.lines("index", "here", program=link), ["here"])

    def test_a_missing_program_is_named(self):
        self.assertIn("cannot find sextant-index", self.refusal("index", program=self.installed))


if __name__ == "__main__":
    unittest.main()
