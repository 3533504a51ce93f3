"""What the compiler tells apart, with the real libclang."""

import unittest

from compiled import CompiledTest

SHAPES = """namespace geo {
/// Anything with an area.
struct Shape {
  Shape(int sides);
  virtual ~Shape();
  virtual int area() const;
  int sides;
};
struct Square : Shape {
  Square() : Shape(4) {}
  int area() const override { return helper(); }
  int helper() const;
};
struct Vector { int x; Vector operator+(Vector other) const; };
}
"""
USES = """#include "shapes.h"
using namespace geo;
Shape::Shape(int n) : sides(n) {}
int any(Shape &shape) { return shape.area(); }
int base(Square &square) { return square.Shape::area(); }
Vector sum(Vector a) { return a + a; }
void make() { Shape triangle(3); }
"""


class IdentityTest(CompiledTest):
    def lines_at(self, path, before, name, *options):
        return self.fields("line", "refs", "--at", self.at(path, before, name), *options)

    def test_overloads(self):
        self.build({"a.cc": "void f(int) {}\nvoid f(char *) {}\nvoid g() { f(1);\nf(nullptr); }\n"})
        self.assertEqual(self.lines_at("a.cc", "void ", "f"), [1, 3])
        self.assertEqual(self.fields("line", "refs", "_Z1fPc"), [2, 4])
        self.assertEqual(self.fields("line", "callers", "_Z1fi.cold"), [3])

    def test_instances_belong_to_their_template(self):
        self.build(
            {
                "a.cc": """template <class T> struct Box { T value; T get() { return value; } };
struct Other { int value; int get(); };
int f(Box<int> a) { return a.value + a.get(); }
int g(Box<char> b) { return b.value + b.get(); }
int h(Other c) { return c.value + c.get(); }
template <class T> int unknown(T t) { return t.value; }
"""
            }
        )
        self.assertEqual(
            self.fields("line precise", "refs", "--at", self.at("a.cc", "T ", "value")),
            [(1, True), (1, True), (3, True), (4, True), (6, False)],
        )
        self.assertEqual(self.fields("line", "callers", "Box::get"), [3, 4])

    def test_members_and_statics_of_one_name(self):
        source = "static int n;\nstruct s { int n; };\nint NAME(struct s *p) { return n +\np->n; }\n"
        self.build({"x/a.c": source.replace("NAME", "f"), "y/a.c": source.replace("NAME", "g")})
        for before, lines in ("static int ", [1, 3]), ("{ int ", [2, 4]):
            found = self.fields("path line", "refs", "--at", self.at("y/a.c", before, "n"))
            self.assertEqual(found, [("y/a.c", line) for line in lines])

    def test_what_the_compiler_skipped_is_resolved_by_the_rules(self):
        files = {
            "a.c": """struct a { int n; };
struct b { int n; };
#define N(p) (p)->n
#if 0
int off(struct a *p) { return p->n; }
#endif
int on(struct a *p, int n) { return p->n + n; }
""",
            "unbuilt.c": "int u(struct b *p) { int k = p->n; { int n; } }\n",
        }
        self.build(files, "cc -c a.c")
        self.assertEqual(
            self.fields("path line precise", "refs", "--at", "a.c:1:16"),
            [("a.c", 1, True), ("a.c", 3, False), ("a.c", 5, False), ("a.c", 7, True)],
        )
        self.assertEqual(self.lines_at("a.c", "a { int ", "n", "--precise"), [1, 7])

    def test_macro_arguments_and_what_macros_make(self):
        self.build(
            {
                "a.c": """#define SET(x) x = 1
#define BUMP(x) x++
#define FIELD(type, name) type name;
#define GETTER(name) int get_##name(void) { return 0; }
struct s { FIELD(int, count) };
GETTER(size)
int f(struct s *p) { SET(p->count);
BUMP(p->count); return get_size(); }
"""
            }
        )
        self.assertEqual(
            self.fields("role kind access", "refs", "count"),
            [("def", "member", []), ("ref", "member", ["write"]), ("ref", "member", ["read", "write"])],
        )
        self.assertEqual(self.fields("line", "def", "count"), [5])
        self.assertEqual(self.fields("line column kind", "def", "get_size"), [(6, 1, "function")])
        self.assertEqual(self.lines("complete", "get_s"), ["get_size"])

    def test_a_search_finds_what_only_the_compiler_knows(self):
        source = '#include "m.h"\nGETTER(size)\nFIELD(count)\n'
        macros = "#define GETTER(name) int get_##name(void) { return 0; }\n#define FIELD(name) int name;\n"
        self.build({"m.h": macros, "a.c": source, "unbuilt.c": source}, "cc a.c")
        for query in "defs:get_size", "refs:get_size", "defs:get_s*", "refs:/.et_size/", "defs:GET_size case:no":
            self.assertEqual(self.fields("path line", "search", query), [("a.c", 2)], query)
        self.assertEqual(self.fields("path line", "search", "defs:count"), [("a.c", 3), ("unbuilt.c", 3)])
        self.assertEqual(self.fields("path", "search", "refs:GETTER -defs:get_size"), ["m.h", "unbuilt.c"])

    def test_access(self):
        self.build(
            {
                "a.cc": """int v; void in(const int &); void out(int &);
void f() { in(v); out(v); int *p = &v; v += 2; (v) = 1; *&v = 3; }
"""
            }
        )
        self.assertEqual(
            self.fields("access", "refs", "v")[1:],
            [["read"], ["address"], ["address"], ["read", "write"], ["write"], ["write"]],
        )

    def test_a_header_means_all_that_its_units_make_of_it(self):
        self.build(
            {
                "use.inc": "return p->n;\n",
                "a.c": 'struct a { int n; };\nint f(struct a *p) {\n#include "use.inc"\n}\n',
                "b.c": 'struct b { int n; };\nint g(struct b *p) {\n#include "use.inc"\n}\n',
            }
        )
        self.assertEqual(self.fields("path", "refs", "a::n"), ["a.c", "use.inc"])
        self.assertEqual(self.fields("path", "refs", "--at", "use.inc:1:11"), ["a.c", "b.c", "use.inc"])

    def test_places_hold_after_a_bom_and_crlf(self):
        self.build({"a.c": b"\xef\xbb\xbfint n;\r\n/* \xe9 */\r\nint f(void) { return n; }\r\n"})
        self.assertEqual(self.fields("line column precise", "refs", "n"), [(1, 5, True), (3, 22, True)])

    def test_layout_shows_padding(self):
        self.build({"a.c": "typedef struct { char a; int b : 3; union { long c; }; char d[2]; } t;\n"})
        layout = self.objects("info", "t")[0]["layout"]
        self.assertEqual(
            [(part["bit_offset"], part["bits"], part["text"]) for part in layout["parts"]],
            [(0, 8, "char a"), (8, 3, "int b : 3"), (11, 53, "padding"), (64, 64, "long c"),
             (128, 16, "char d[2]"), (144, 48, "padding")],
        )  # fmt: skip
        self.assertEqual(self.fields("kind", "refs", "t"), ["typedef"])


class HierarchyTest(CompiledTest):
    def setUp(self):
        super().setUp()
        self.build({"shapes.h": SHAPES, "a.cc": USES})

    def test_a_virtual_call_may_reach_an_override(self):
        self.assertEqual(self.fields("scope", "callers", "Square::area"), ["any"])
        self.assertEqual(
            self.lines("callees", "any", "--tree", "--depth", "2"),
            ["any", "  geo::Shape::area  a.cc:4", "  geo::Square::area  a.cc:4  [virtual]  [via geo::Shape::area]",
             "    geo::Square::helper  shapes.h:11"],
        )  # fmt: skip
        self.assertEqual(self.lines("callees", "base", "--tree")[1:], ["  geo::Shape::area  a.cc:5"])

    def test_constructors_and_operators_are_called(self):
        for variant in "_ZN3geo5ShapeC1Ei", "_ZN3geo5ShapeC2Ei":
            self.assertEqual(self.fields("path line", "def", variant), [("a.cc", 3)])
        self.assertEqual(self.fields("scope", "callers", "Shape::Shape"), ["make", "Square"])
        self.assertEqual(self.fields("line column", "callers", "operator+"), [(6, 33)])

    def test_info(self):
        self.assertEqual(
            self.fields("comment derived", "info", "Shape", "--kind", "struct"),
            [("Anything with an area.", ["geo::Square"])],
        )
        self.assertEqual(
            self.fields("signature overrides mangled", "info", "Square::area"),
            [("virtual int area() const", ["geo::Shape::area"], ["_ZNK3geo6Square4areaEv"])],
        )
        self.assertEqual(
            sorted(self.objects("info", "~Shape")[0]["mangled"]),
            [f"_ZN3geo5ShapeD{variant}Ev" for variant in range(3)],
        )
        self.assertRegex("\n".join(self.lines("info", "geo::Shape")), r"8 +4  int sides\n +12 +4  \(padding")


if __name__ == "__main__":
    unittest.main()
