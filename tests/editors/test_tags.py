"""`sextant tags`, as readtags and Vim take it."""

import os
import subprocess
import unittest

from scripted import EditorTest

AWKWARD = {
    "a b/slashes.c": 'char *slashes = "a/b\\\\c"; /* ^.*[ */\nint\ttabbed; // $\n',
    "long.c": f"int long_line; /*{'x' * 78}$$$$$ and more */\nint cut; /*{'x' * 84}é */\n",
    "crlf.c": b"\r\nint crlf;\r\n",
    "bom.c": b"\xef\xbb\xbfint bom;\n",
    "latin.c": b"\nint latin; /* caf\xe9 */\n\x0cint after_feed;\n",
    "twice.c": "struct first {\n  int same;\n};\nstruct second {\n  int same;\n};\n",
    "ops.cc": "struct Box {\n  operator bool() { return 1; }\n  ~Box();\n};\nBox::~Box() {}\n",
    "other.py": "class Tank:\n    def fill(self): pass\n",
    "other.rs": "trait Flow {}\n",
    "order.c": "int Zed, _under, a, a1, a_b, $dollar;\n",
}


class Tags(EditorTest):
    def readtags(self, *arguments, file="tags"):
        found = subprocess.run(["readtags", "-t", file, *arguments], cwd=self.tree, capture_output=True, check=True)
        return found.stdout.decode().splitlines()

    def test_definitions_with_their_kinds_and_scopes(self):
        self.index({"a.cc": "#define M 1\nnamespace n {\nstruct S { int m; void f(); };\n"
                            "void S::f() { int local; }\n}\nint proto(int);\n"})
        self.assertEqual(self.lines("tags"), [])
        self.assertEqual(self.readtags("-e", "-n", "-l"), [
            'M\ta.cc\t/^#define M 1$/;"\tkind:d\tline:1',
            'S\ta.cc\t/^struct S { int m; void f(); };$/;"\tkind:s\tline:3\tnamespace:n',
            'f\ta.cc\t/^void S::f() { int local; }$/;"\tkind:f\tline:4\tclass:n::S',
            'm\ta.cc\t/^struct S { int m; void f(); };$/;"\tkind:m\tline:3\tstruct:n::S',
            'n\ta.cc\t/^namespace n {$/;"\tkind:n\tline:2',
        ])

    def test_both_readers_find_every_tag_by_binary_search(self):
        self.index(AWKWARD)
        self.sextant("tags", env={"LC_ALL": "C.UTF-8"})
        places = {}
        for path in AWKWARD:
            for name, line, role in self.fields("name line role", "symbols", path):
                if role == "def":
                    places.setdefault(name, []).append(f"{path}:{line}")
        self.assertEqual(len(places), 23)
        for name, expected in places.items():
            self.assertEqual(len(self.readtags("-", name)), len(expected), name)
        # A pattern that does not match makes Vim guess, and say so.
        jumps = "".join(
            f"let v:statusmsg = ''\n{number + 1}tag {name}\ncall Note(Here() . matchstr(v:statusmsg, 'E4.*'))\n"
            for name, expected in places.items() for number in range(len(expected))
        )
        self.assertEqual(self.edit(jumps), sum(places.values(), []))

    def test_paths_start_at_the_file_and_patterns_outlast_edits(self):
        self.index({"src/a.c": "int a;\nint b;\n", "meta/x": ""})
        self.sextant("tags", "../meta/tags", cwd=self.tree / "src")
        self.assertEqual(self.lines("tags", "-", cwd=self.tree / "src")[-1].split("\t")[:2], ["b", "a.c"])
        self.write({"src/a.c": "\n\n\nint a;\nint b;\n"})
        self.assertEqual(self.edit("set tags=meta/tags\ntag b\ncall Note(Here())"), ["src/a.c:5"])

    def test_it_replaces_only_a_tags_file_and_only_with_a_whole_one(self):
        self.index({"a.c": "int a;\n", "tab\t.c": "int b;\n", "bin/sort": "#!/bin/sh\nexit 2\n"})
        self.assertIn(b"left out tab", self.sextant("tags").stderr)
        self.assertEqual(len(self.readtags("-l")), 1)
        before = (self.tree / "tags").read_bytes(), sorted(os.listdir(self.tree))
        (self.tree / "bin/sort").chmod(0o755)
        self.assertIn("sort failed", self.refusal("tags", env={"PATH": str(self.tree / "bin")}))
        self.assertIn("a.c is not a tags file", self.refusal("tags", "a.c"))
        self.assertIn("bin is not a tags file", self.refusal("tags", "bin"))
        self.assertIn("cannot write none/tags", self.refusal("tags", "none/tags"))
        self.assertEqual(((self.tree / "tags").read_bytes(), sorted(os.listdir(self.tree))), before)


if __name__ == "__main__":
    unittest.main()
