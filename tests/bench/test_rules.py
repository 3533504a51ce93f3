#!/usr/bin/env python3
"""Checks the judge itself: what it makes of clang's view. Needs clang-dump to be built."""

import tempfile
import unittest
from pathlib import Path

from truth.rules import Judge
from truth.units import Unit, dump

DUMPER = Path(__file__).resolve().parents[2] / "build/bench/clang-dump"

# A file name, its text, and the tokens of its last line as `name:role:kind@function`.
CASES = [
    ("tentative.c", "int x; extern int y;", "x:def:variable y:decl:variable"),
    ("tag.c", "struct a; struct b *p;", "a:decl:struct b p:def:variable"),
    ("old.c", "f(a) char *a; {}", "f:def:function@f a@f a:def:argument@f"),
    ("pointer.c", "void f(int (*g)(int n));", "f:decl:function g:decl:argument n:decl:argument"),
    ("macro.c", "#define M(a) a + b", "M:def:macro a:def:argument a b"),
    ("undef.c", "#undef A", "A"),
    ("made.c", "#define D(t, n) t n\nD(int, x);", "D"),
    ("whole.c", "#define W(d) d\nW(int x);", "W x:def:variable"),
    ("test.c", "#define T(n) void n(void)\nT(f) { int x; }", "T@* x:def:local@*"),
    (
        "static.cpp",
        "struct S { static int a; static const int b = 1; };",
        "S:def:struct a:decl:member b:def:member",
    ),
    (
        "special.cpp",
        "struct S { ~S() = default; void operator()(); };",
        "S:def:struct ~S:def:function@~S operator():decl:function",
    ),
    (
        "lambda.cpp",
        "void f() { [c = 1](int a) {}; }",
        "f:def:function@f c:def:local@f a:def:argument@f",
    ),
    ("binding.cpp", "int p[1];\nauto [a] = p;", "a:def:local p"),
    ("auto.cpp", "void f(auto a) {}", "f:def:function@f a:def:argument@f"),
    ("instance.cpp", "template <class T> struct A {};\ntemplate struct A<int>;", "A"),
    (
        "head.cpp",
        "template <class T> struct A { template <int> T f(); };\n"
        "template <class T> template <int N> T A<T>::f() {}",
        "T:def:typedef@f N:def:argument@f T@f A@f T@f f:def:function@f",
    ),
]


def judge_last_line(name: str, source: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        (root / name).write_text(source)
        standard = "-std=gnu89" if name.endswith(".c") else "-std=c++20"
        records, rejected = dump(DUMPER, root, [Unit(scratch, ("clang", standard, name))])
    assert not rejected, rejected
    words = []
    for (line, _), fact in Judge(source.encode(), records[name]).truth().facts.items():
        if line == source.count("\n") + 1:
            meaning = f":{fact.role}:{fact.kind}" if fact.kind else ""
            words.append(fact.name + meaning + (f"@{fact.scope}" if fact.scope else ""))
    return " ".join(words)


class RulesTest(unittest.TestCase):
    def test_cases(self) -> None:
        for name, source, expected in CASES:
            with self.subTest(name):
                self.assertEqual(judge_last_line(name, source), expected)


if __name__ == "__main__":
    unittest.main()
