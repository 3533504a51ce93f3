"""What `def`, `refs`, `symbols` and `complete` find."""

import unittest

from harness import TreeTest

COUNTER = """\
#include "count.h"
int count;
int bump(int step)
{
    count = count + step; /* count */
    log_text("count");
    return count;
}
int shadow(void)
{
    int count = 1;
    watch(&count);
    return bump(count);
}
"""

SHAPES = """\
namespace geo {
struct Circle {
    int area();
    Circle &operator+=(int by) { return *this; }
    ~Circle() {}
};
struct Square { int area(); };
int Circle::area() { return 3; }
int Square::area() { return 4; }
}
"""


class Lookups(TreeTest):
    FILES = {
        "src/counter.c": COUNTER,
        "include/count.h": "extern int count;\nint bump(int step);\n",
        "src/shapes.cpp": SHAPES,
        "tools/use.c": "void use(void) { bump(2); }\n",
        "notes.txt": "count counterpoint\n",
    }

    def test_def_gives_locals_but_no_declarations(self):
        self.assertEqual(
            self.lines("def", "count"),
            ["src/counter.c:2:int count;", "src/counter.c:11:    int count = 1;"],
        )

    def test_refs_gives_every_occurrence_in_code_and_nothing_else(self):
        self.assertEqual(
            self.fields("line role", "refs", "count"),
            [(1, "decl"), (2, "def"), (5, "ref"), (5, "ref"), (7, "ref")]
            + [(11, "def"), (12, "ref"), (13, "ref")],
        )

    def test_nothing_found_is_silent_and_exits_1(self):
        for name in ("absent", "Count", "coun", "two words", "%", "' OR 1", b"\xff"):
            with self.subTest(name):
                self.assert_finds_nothing("refs", name)
        self.assert_finds_nothing("def", "watch")
        self.assert_finds_nothing("def", "watch", "--json")

    def test_qualified_names(self):
        self.assertEqual(self.fields("line", "def", "area"), [8, 9])
        self.assertEqual(self.fields("line", "def", "Circle::area"), [8])
        self.assertEqual(self.fields("line", "def", "geo::Square::area"), [9])
        self.assertEqual(self.fields("line", "refs", "Circle::area"), [3, 8])
        self.assert_finds_nothing("def", "Triangle::area")
        self.assert_finds_nothing("def", "ircle::area")

    def test_operators_and_destructors(self):
        self.assertEqual(self.fields("line", "def", "operator+="), [4])
        self.assertEqual(self.fields("line", "def", "Circle::~Circle"), [5])

    def test_path_is_a_prefix_from_the_root_or_a_glob(self):
        header, source, tool = "include/count.h", "src/counter.c", "tools/use.c"
        for filters, expected in {
            ("--path", "tools/"): {tool},
            ("--path", "./tools"): {tool},
            ("--path", "src/cou"): {source},
            ("--path", "*.h"): {header},
            ("--path", "[st]*/*.c"): {source, tool},
            ("--path", "include,tools"): {header, tool},
            ("--path", "include", "--path", "src"): {header, source},
        }.items():
            with self.subTest(filters):
                paths = self.fields("path", "refs", "bump", *filters, cwd=self.tree / "src")
                self.assertEqual(set(paths), expected)

    def test_a_path_that_no_file_has_is_named_also_to_a_pipe(self):
        for command in "refs", "callers", "grep", "search":
            for path in "use.c", "./use.c", "../include":
                result = self.sextant(command, "bump", "--path", path, "-c", cwd=self.tree / "src", status=1)
                self.assertIn(b"no indexed file passes --path, which starts at the root", result.stderr)

    def test_a_comma_in_a_real_path_separates_nothing(self):
        self.index({"src,old/x.c": "int bump;\n"})
        self.assertEqual(self.fields("path", "def", "bump", "--path", "src,old"), ["src,old/x.c"])

    def test_kind(self):
        # The references in lines 5 and 7 are of unknown kind, and the name is defined as a local.
        self.assertEqual(
            self.fields("line", "refs", "count", "--kind", "local"), [5, 5, 7, 11, 12, 13]
        )
        self.assertEqual(self.fields("line", "def", "count", "--kind", "variable"), [2])
        self.assertEqual(self.fields("line", "def", "count", "--kind", "variable,local"), [2, 11])
        self.assertEqual(self.fields("line", "def", "count", "--kind=local", "--kind=macro"), [11])

    def test_a_reference_of_unknown_kind_has_the_kinds_of_the_definitions(self):
        in_tools = ("refs", "bump", "--path", "tools")
        self.assertEqual(self.fields("path", *in_tools, "--kind", "function"), ["tools/use.c"])
        self.assert_finds_nothing(*in_tools, "--kind", "macro")

    def test_access(self):
        writes = self.fields("role line column", "refs", "count", "--access", "write")
        self.assertEqual([write for write in writes if write[0] == "ref"], [("ref", 5, 5)])
        self.assertEqual(self.fields("line", "refs", "count", "--access", "address"), [12])
        self.assertEqual(self.fields("line", "refs", "bump", "--access", "call,address"), [13, 1])

    def test_at_a_local_gives_its_own_uses(self):
        for column in (17, 21):
            place = f"src/counter.c:13:{column}"
            self.assertEqual(self.fields("line", "refs", "--at", place), [11, 12, 13])
            self.assertEqual(self.fields("line", "def", "--at", place), [11])

    def test_at_any_other_name_gives_all_but_the_locals(self):
        self.assertEqual(self.fields("line", "refs", "--at", "src/counter.c:7:12"), [1, 2, 5, 5, 7])
        self.assertEqual(self.fields("line", "def", "--at", "include/count.h:1:12"), [2])

    def test_at_where_there_is_no_name(self):
        for place in ("src/counter.c:4:1", "src/counter.c:99:1", "src/counter.c:2:16", "no.c:1:1"):
            with self.subTest(place):
                self.assertIn(place.split(":")[0], self.refusal("refs", "--at", place))

    def test_symbols_gives_the_outline(self):
        self.assertEqual(
            self.fields("name kind", "symbols", "src/counter.c"),
            [("count", "variable"), ("bump", "function"), ("shadow", "function")],
        )
        self.assertEqual(self.fields("role", "symbols", "include/count.h"), ["decl", "decl"])
        self.assert_finds_nothing("symbols", "notes.txt")

    def test_symbols_all_gives_every_occurrence(self):
        self.assertEqual(self.fields("name", "symbols", "--all", "tools/use.c"), ["use", "bump"])

    def test_complete_gives_names_in_code_once_and_in_order(self):
        self.assertEqual(self.lines("complete", "s"), ["shadow", "step"])
        self.assertEqual(self.lines("complete", "count"), ["count"])
        self.assertEqual(self.objects("complete", "wat"), [{"name": "watch"}])
        self.assert_finds_nothing("complete", "zz")


if __name__ == "__main__":
    unittest.main()
