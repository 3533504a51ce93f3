"""Source files that repeat or nest one construct without end. All of them use the name `x`."""

from collections.abc import Iterator
from typing import NamedTuple


class Extreme(NamedTuple):
    """The text is head, `opening` many times, middle, `closing` as often, and tail.

    An @ in a repeated part stands for the number of the repetition.
    """

    head: str
    opening: str
    middle: str = ""
    closing: str = ""
    tail: str = "\n"

    def repetitions(self, size: int) -> int:
        """How many make about `size` bytes."""
        return size // len((self.opening + self.closing).replace("@", "000000"))

    def pieces(self, repetitions: int) -> Iterator[str]:
        yield self.head
        yield from (self.opening.replace("@", f"{n:06}") for n in range(repetitions))
        yield self.middle
        yield from (self.closing.replace("@", f"{n:06}") for n in range(repetitions))
        yield self.tail


BODY = "void f(int x) { "

EXTREMES = {
    "generated-header": Extreme(
        "int x;\n",
        "#define REGISTER_@__FIELD_MASK 0x00@L\nextern const struct entry table_@[4]; /* @ */\n",
    ),
    "single-line": Extreme("int x; ", "static int f@(int a) { return a + @; } "),
    "braces": Extreme(BODY, "{", "x;", "}", "}\n"),
    # Nesting
    "braces-with-locals": Extreme(BODY, "{ int x = x;\n", "", "}", "}\n"),
    "initialiser-braces": Extreme("int a[] = ", "{x,", "", "}", ";\n"),
    "parentheses": Extreme("int a = ", "(", "x", ")", ";\n"),
    "calls": Extreme(BODY, "x(", "", ")", "; }\n"),
    "casts": Extreme(BODY, "(x)", "x = 1; }"),
    "stores": Extreme(BODY, "(*", "x", "=1)", "; }\n"),
    "brackets": Extreme("int a = ", "x[", "0", "]", ";\n"),
    "angles": Extreme("", "x<", "int", ">", " a;\n"),
    "template-heads": Extreme("", "template <", "class x", "> class", " a;\n"),
    "declarator-parentheses": Extreme("int ", "(*", "x", ")(int)", ";\n"),
    "parameter-lists": Extreme("", "int x(", "", ")", ";\n"),
    "lambdas": Extreme(BODY, "[x](int a) {\n", "", "}();", "}\n"),
    "lambda-captures": Extreme(BODY, "[x = ", "1", "]{}", "; }\n"),
    "statement-expressions": Extreme(BODY, "({ x;", "", "});", "}\n"),
    "namespaces": Extreme("", "namespace n { void f() { x; }\n", "", "}"),
    "classes": Extreme("", "struct s { int x;\n", "", "};"),
    "linkage-blocks": Extreme("", 'extern "C" { int x;\n', "", "}"),
    "ifs": Extreme(BODY, "if (x) ", "; }"),
    "macro-loops": Extreme(BODY, "for_each(x) ", "{} }"),
    "conditionals": Extreme("", "#if A@\nint x;\n", "", "#endif\n"),
    "after-conditionals": Extreme("", "#if A\n", "", "#endif\nint x;\n"),
    "conditional-braces": Extreme(BODY, "\n#if A\n{x;\n#else\n{{x;\n", "", "\n#endif\n}"),
    # Left open, or never opened
    "open-braces": Extreme("", "x {\n"),
    "open-parentheses": Extreme("", "x (\n"),
    "open-brackets": Extreme("", "x [\n"),
    "open-angles": Extreme("", "x <\n"),
    "open-templates": Extreme("", "template <x\n"),
    "mismatched": Extreme("", "x (", "", "]"),
    "closers": Extreme("x", "})]\n"),
    "open-comments": Extreme("x", "/* "),
    "open-strings": Extreme("x", ' "a\n'),
    "open-raw-strings": Extreme("x", ' R"a@( )"\n'),
    "apostrophes": Extreme("x", " ' a"),
    # Long runs
    "elif-chain": Extreme("#if A\n", "#elif B == @\nint x;\n", "#endif"),
    "else-chain": Extreme("#if A\n", "#else\nint x;\n", "#endif"),
    "elif-heads": Extreme("#if A\n", "#elif B@\nint f(int x) {\n", "#endif\n}"),
    "long-condition": Extreme("#if ", "A@ || ", "0\n", "int x;\n", "#endif\n"),
    "else-if-chain": Extreme(BODY, "if (x) x++; else\n", "; }"),
    "macro-calls": Extreme("", "ENTRY(x, @)\n"),
    "macro-calls-in-body": Extreme(BODY, "ENTRY(x)\n", "}"),
    "macro-calls-in-class": Extreme("struct s { ", "ENTRY(x)\n", "};"),
    "macro-parameters": Extreme("#define M(", "a@,", "x) ", "a@ x "),
    "macros": Extreme("", "#define M@(x) x\n"),
    "names": Extreme("", "x "),
    "specifiers": Extreme("", "const ", "int x;"),
    "attributes": Extreme("", "[[x]] __attribute__((x)) ", "int a;"),
    "pointers": Extreme("int ", "*", "x;"),
    "subscripts": Extreme(BODY + "x", "[x]", " = 1; }"),
    "members": Extreme(BODY + "x", "->x", " = 1; }"),
    "assignments": Extreme(BODY, "x = ", "1; }"),
    "ternaries": Extreme(BODY, "x ? x : ", "1; }"),
    "declarators": Extreme("int x", ", *a@ = x", ";"),
    "locals": Extreme(BODY, "int a@ = x;\n", "}"),
    "parameters": Extreme("void f(int x", ", int a@", ") {}"),
    "old-parameters": Extreme("int f(x", ", a@", ") ", "int a@;\n", "{}\n"),
    "old-heads": Extreme("", "f(x) int x;\n"),
    "template-parameters": Extreme("template <class x", ", class a@", "> struct s {};"),
    "bases": Extreme("struct s : x", ", x", " {};"),
    "constructor-initialisers": Extreme("s::s() : x(1)", ", x{1}", " {}"),
    "enumerators": Extreme("enum e { x", ", a@ = x", "};"),
    "labels": Extreme(BODY, "a@: goto x;\n", "x: ; }"),
    "cases": Extreme(BODY + "switch (x) {", "case x:\n", "; } }"),
    "tags": Extreme("", "struct x "),
    "operators": Extreme("x ", "operator "),
    "conversion-operator": Extreme("s::operator ", "x ", "() {", "x;", "}\n"),
    "qualified-name": Extreme("int ", "x::", "f() {}"),
    "qualified-templates": Extreme("int ", "x<a>::", "f() {}"),
    "qualified-namespace": Extreme("namespace ", "a::", "b { ", "void f() { x; }\n", "}\n"),
    "long-name": Extreme("void ", "a", "(int x) {}"),
    "long-scope": Extreme("void ", "aaaa", "() {\n", "x;\n", "}\n"),
    "long-macro": Extreme("#define ", "AAAA", " ", "x "),
    "distinct-shapes": Extreme("", "x<A@> *a@(B, c d[], E<f> &g) const;\n"),
    "comments": Extreme("int x", "/* a */", ";"),
    "long-comment": Extreme("int x; /*", " a@", "*/"),
    "strings": Extreme("char *x =", ' "a"', ";"),
    "splices": Extreme("int x", "\\\n", ";"),
    "spliced-names": Extreme("int x, ", "a\\\n", ";"),
    "digits": Extreme("int x = ", "1'", "1;"),
    "lone-crs": Extreme("", "int x;\r"),
    "blank-lines": Extreme("int x", "\r\n", ";"),
}
