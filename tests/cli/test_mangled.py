"""Mangled names find their definitions. The compiler says what each function's symbol is."""

import re
import subprocess
import unittest

from harness import TreeTest

# Each function is on a line of its own, so the debug information gives the line of its name.
SOURCE = """\
namespace llvm { struct Pass { void run(int); int size() const; int size(); }; }
using namespace llvm;
void Pass::run(int) {}
int Pass::size() const { return 1; }
int Pass::size() { return 2; }
void run(int) {}
static int hidden(unsigned long n) { return n; }
namespace { struct Brackets {
  Brackets() {}
  explicit Brackets(const Pass *) {}
  ~Brackets() {}
  bool operator<(const Brackets &) const { return true; }
  int operator()(int a, int b) { return a + b; }
  explicit operator bool() const { return true; }
  template <class T> Brackets &operator<<(T) { return *this; }
}; }
template <class T> struct Box {
  T get(T value) { return value; }
};
template <class T, int N> Box<T> make(const Box<T> &box) { return box; }
int scale(int x) { return x; }
double scale(double x) { return x; }
int scale(int x, /* by, roughly */ unsigned by) { return x * by; }
struct [[gnu::abi_tag("v2")]] Tagged {};
Tagged tagged(void) { return {}; }
int use(void (*callback)(int, int), Box<Box<int>> *) {
  Brackets a, b(nullptr);
  Box<long> box;
  make<long, 3>(box).get(1);
  a << 1;
  return hidden(a < b) + a(1, 2) + bool(a);
}
"""


class MangledNames(TreeTest):
    FILES = {
        "pass.cpp": SOURCE,
        "plain.c": "static int step(int n) { return n; }\nint go(void) { return step(1); }\n",
        "lambda.cpp": "int outer(int n) {\n  return [](int m) { return m; }(n);\n}\n",
        "literal.c": "void *_Znwm(unsigned long size) { return 0; }\n",
    }

    def test_every_symbol_finds_just_its_definition(self):
        program = self.outside / "pass.o"
        subprocess.run(["g++", "-g", "-c", self.tree / "pass.cpp", "-o", program], check=True)
        table = subprocess.check_output(["nm", "-l", "--defined-only", program], text=True)
        symbols = re.findall(r" [TtW] (_Z\S+)\t.*pass\.cpp:(\d+)", table)
        self.assertGreaterEqual(len(symbols), 19)
        for symbol, line in symbols:
            with self.subTest(symbol):
                self.assertEqual(self.fields("path line", "def", symbol), [("pass.cpp", int(line))])

    def test_suffixes_are_dropped(self):
        for symbol in ("step.cold", "step.constprop.0.isra.0", "step@plt", "step.llvm.123"):
            self.assertEqual(self.fields("path line", "def", symbol), [("plain.c", 1)])
        for symbol in ("_ZL6hiddenm.isra.0", "_ZL6hiddenm.part.0.cold", "_ZL6hiddenm@plt"):
            self.assertEqual(self.fields("line", "def", symbol), [7])
        self.assert_finds_nothing("def", "step.colder")

    def test_references(self):
        self.assertEqual(self.fields("line", "refs", "_ZL6hiddenm"), [7, 31])

    def test_a_lambda_is_part_of_its_function(self):
        self.assertEqual(self.fields("name", "def", "_ZZ5outeriENKUliE_clEi"), ["outer"])
        self.assertEqual(self.fields("name", "def", "_ZZ5outeriENK3$_0clEi"), ["outer"])

    def test_a_name_that_the_source_spells_out_is_taken_as_it_is(self):
        self.assertEqual(self.fields("path", "def", "_Znwm"), ["literal.c"])

    def test_other_scopes_and_broken_names_find_nothing(self):
        for symbol in ("_ZN5other3runEi", "_Z5scalef", "_ZN4llvm4Pa", "_Z"):
            self.assert_finds_nothing("def", symbol)


if __name__ == "__main__":
    unittest.main()
