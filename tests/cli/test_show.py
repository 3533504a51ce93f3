"""`show`, and the last line of a definition."""

import unittest

from harness import TreeTest

# Each is the whole of one definition, with the name that finds it.
C = {
    "fill": "/*\n * Fills it.\n */\nstatic int\nfill(int level)\n{\n\tint table = level;\n\n\treturn table; /* } */\n}\n",
    "tank": "// One.\n// Two.\nstruct tank {\n\tint level;\n};\n",
    "valve_t": "/* A valve. */\ntypedef struct {\n\tint open; /* } */\n} valve_t;\n",
    "pump_t": "typedef struct pump\n{\n\tint rate;\n} pump_t;\n",
    "table": "/* Signs. */\nstatic const char\ntable[] = {\n\t'{', ';',\n\t/* }; */\n\t0,\n};\n",
    "TWICE": "/* Doubles. */\n#define TWICE(x) \\\n\t((x) + \\\n\t (x))\n",
    "EMPTY": "#define EMPTY\n",
    "handler": "typedef void (*handler)(int signal,\n\t\t\tvoid *data);\n",
    "usage": 'const char *usage = "a;"\n\t"b";\n',
}
OTHERS = {
    "a.cc": {
        "largest": "/// The larger.\ntemplate <typename T>\nT largest(T a, T b)\n{\n  return a < b ? b : a;\n}\n",
        "Box": "template <class T>\nclass Box {\n  T item;\n};\n",
        "ages": "std::map<int, int> ages = std::map<int, int>{\n  {1, 2},\n};\n",
    },
    "a.py": {
        "cached": '# Remembers.\n@memo\ndef cached(x):\n    """Doc."""\n    return x\n',
        "routed": '# Serves.\n@route(\n    "/a)",\n)\n@memo\ndef routed():\n    pass\n',
        "SIZES": "SIZES = {\n    1: 2,\n}\n",
        "LONE": "LONE = 1\n",
    },
    "a.rs": {"Point": "/// A point.\n#[derive(Debug)]\nstruct Point {\n    x: i32,\n}\n"},
    "a.js": {"routes": "const routes = list\n  .map((x) => x)\n  .sort();\n"},
}
SOURCES = {"a.c": C} | OTHERS


class Show(TreeTest):
    FILES = {path: "\n".join(parts.values()) for path, parts in SOURCES.items()}

    def test_definitions_are_whole(self):
        for path, parts in SOURCES.items():
            first = 1
            for name, text in parts.items():
                last = first + text.count("\n") - 1
                with self.subTest(name):
                    self.assertEqual(self.fields("path body_line end_line body", "show", name),
                                     [(path, first, last, text)])
                    place, body = self.sextant("show", name).stdout.decode().split("\n", 1)
                    self.assertEqual((place.split()[0], body), (f"{path}:{first}-{last}", text))
                first = last + 2

    def test_symbols_have_their_last_line(self):
        self.index({"b.c": "enum e {\n A = 1 +\n  2,\n B\n};\nint f(int a,\n int b);\nint x,\n y;\n"})
        self.assertEqual(self.fields("name line end_line", "symbols", "b.c"),
                         [("e", 1, 5), ("A", 2, 3), ("B", 4, 4), ("f", 6, 7), ("x", 8, 8), ("y", 9, 9)])

    def test_what_a_macro_makes(self):
        call = "HANDLER(reset)\n{\n\treturn 0;\n}\n"
        self.index({"b.c": "#define HANDLER(n) int on_##n(void)\n#define LOCK(n, v) int n##_lock = v;\n\n"
                           f"{call}\nLOCK(big,\n     1)\nint after;\n"})
        self.assertEqual(self.fields("body", "show", "on_reset"), [call])
        self.assertEqual(self.fields("body", "show", "big_lock"), ["LOCK(big,\n     1)\n"])

    def test_locals_show_only_when_nothing_else_does(self):
        self.assertEqual(self.fields("kind", "show", "table"), ["variable"])
        self.assertEqual(self.fields("body", "show", "table", "--kind", "local"), ["\tint table = level;\n"])
        self.assertEqual(self.fields("kind", "show", "--at", "a.c:9:9"), ["local"])

    def test_line_ends_and_a_byte_order_mark(self):
        self.index({"b.c": b"\xef\xbb\xbf/* Dos. */\r\nint dos(void)\r\n{\r\n}\r\n", "c.c": "int end[] = {\n1}"})
        self.assertEqual(self.lines("show", "dos"), ["b.c:1-4  [function]", "/* Dos. */", "int dos(void)", "{", "}"])
        self.assertEqual(self.fields("end_line", "show", "end"), [2])

    def test_an_edit_shows_at_once(self):
        self.write({"a.c": "int fill(void)\n{\n\treturn 7;\n}\n"})
        self.assertEqual(self.fields("body", "show", "fill"), ["int fill(void)\n{\n\treturn 7;\n}\n"])
        self.assert_finds_nothing("show", "tank")


if __name__ == "__main__":
    unittest.main()
