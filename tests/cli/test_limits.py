"""Extreme files are indexed and queried under a memory cap, and what was cut short is named."""

import os
import resource
import sys
import unittest
from pathlib import Path

from harness import TreeTest

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from extremes import EXTREMES  # noqa: E402

CAP_MB = 256
TOO_DEEP = "code nested more than 256 deep is indexed by name only"
TOO_MANY_IFS = "an #if nested more than 256 deep is not recorded as a condition"
TOO_MANY_ARMS = "too many #if arms split a statement; the last are indexed by name only"


def set_cap():
    """ASan reserves terabytes, and so has a cap of its own."""
    if not os.environ.get("SANITIZED"):
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_MB << 20, CAP_MB << 20))


def text_of(name, repetitions):
    return "".join(EXTREMES[name].pieces(repetitions))


class Limits(TreeTest):
    def sextant(self, *arguments, **options):
        asan = f"{os.environ.get('ASAN_OPTIONS', '')}:hard_rss_limit_mb={4 * CAP_MB}"
        return super().sextant(*arguments, env={"ASAN_OPTIONS": asan}, preexec_fn=set_cap, **options)

    def index(self, files):
        """The reason for each file that has one."""
        self.write(files)
        self.sextant("index", "-j2")
        problems = self.objects("status")[0]["problems"]
        self.assertFalse([problem for problem in problems if problem["skipped"]])
        return {problem["path"]: problem["reason"] for problem in problems}

    def last(self, field, name, repetitions):
        """A field of the last x in an extreme."""
        self.index({"a.cpp": text_of(name, repetitions)})
        return self.fields(field, "refs", "x")[-1]

    def test_every_extreme_is_indexed(self):
        texts = {f"{name}.cpp": text_of(name, e.repetitions(60_000)) for name, e in EXTREMES.items()}
        reasons = self.index(texts)
        for reason in set(reasons.values()) - {TOO_DEEP, TOO_MANY_IFS, TOO_MANY_ARMS}:
            self.assertIn(" is too long", reason)
        for name in "braces", "lambdas", "namespaces", "classes", "statement-expressions", "ifs":
            self.assertEqual(reasons[f"{name}.cpp"], TOO_DEEP)
        for name in "generated-header", "single-line", "else-if-chain", "macro-calls", "locals":
            self.assertNotIn(f"{name}.cpp", reasons)
        self.assertEqual({line.partition(":")[0] for line in self.lines("refs", "x")}, set(texts))

    def test_past_the_nesting_limit_names_are_found_and_the_rest_of_the_file_is_parsed(self):
        reasons = self.index({"a.c": text_of("braces", 100_000) + "int after;\n"})
        self.assertEqual(reasons, {"a.c": TOO_DEEP})
        self.assertEqual(self.fields("kind scope", "refs", "x"), [("argument", "f"), (None, "f")])
        self.assertEqual(self.fields("kind", "def", "after"), ["variable"])

    def test_each_limit_within_a_statement_is_reported(self):
        def listed(pattern, count, joint=", "):
            return joint.join(pattern.format(n) for n in range(count))

        def texts(scale):
            return {
                "angles.cpp": f"T<{listed('a{}', 11 * scale)}> x;",
                "declarator.c": f"int f(void) {listed('A{}', scale, ' ')} {{}}",
                "bases.cpp": f"class C : {listed('B{}', 21 * scale)} {{}};",
                "namespace.cpp": f"namespace {listed('n{}', scale // 3 + 1, '::')} {{}}",
                "lambda.cpp": f"auto f = []() {'noexcept ' * scale}{{}};",
                "old.c": f"int f({listed('a{}', scale)}) {listed('int a{};', scale, ' ')} {{}}",
                "qualifier.cpp": f"int y = {'outer::' * scale}x;",
                "launch.cu": f"void f() {{ k<<<{listed('a{}', scale)}>>>(); }}",
            }

        self.assertEqual(self.index(texts(10)), {})
        reasons = self.index(texts(100))
        self.assertEqual(len(set(reasons.values())), len(texts(100)), reasons)

    def test_below_it_nothing_is_lost(self):
        self.assertEqual(self.index({"a.c": text_of("braces", 250)}), {})
        self.assertEqual(self.fields("kind", "refs", "x"), ["argument", "argument"])

    def test_a_line_and_a_statement_may_be_of_any_length(self):
        texts = {"a.c": text_of("single-line", 30_000), "b.c": text_of("declarators", 30_000)}
        self.assertEqual(self.index(texts), {})
        self.assertEqual(self.fields("path kind", "def", "f029999"), [("a.c", "function")])
        self.assertEqual(self.fields("path kind", "def", "a029999"), [("b.c", "variable")])

    def test_conditions_past_the_nesting_limit_are_left_out(self):
        inner = "#if B\n#else\nint inside;\n#endif\nint beside;\n"
        text = "#if A\n" * 256 + inner + "#endif\n" * 255 + "int after;\n#endif\n"
        self.assertEqual(self.index({"a.c": text}), {"a.c": TOO_MANY_IFS})
        conditions = self.fields("conditions", "symbols", "a.c")
        self.assertEqual(conditions, [["A"] * 256, ["A"] * 256, ["A"]])

    def test_a_long_chain_of_conditions_keeps_the_nearest(self):
        [condition] = self.last("conditions", "elif-chain", 400)
        self.assertTrue(condition.startswith("... && !(B == "), condition)
        self.assertTrue(condition.endswith(" && !(B == 000398) && B == 000399"), condition)
        self.assertLess(len(condition), 4200)

    def test_a_long_condition_is_left_out(self):
        self.assertEqual(self.last("conditions", "long-condition", 1000), ["..."])

    def test_outer_conditions_give_way_to_inner_ones(self):
        self.index({"a.c": f"#if A\n#if {'B' * 3000}\n#if {'C' * 3000}\nint x;\n"})
        self.assertEqual(self.fields("conditions", "def", "x"), [["...", "C" * 3000]])

    def test_long_names_of_scopes_are_cut(self):
        self.assertEqual(self.last("scope", "long-scope", 300), "a" * 1000)
        self.assertEqual(self.last("macro", "long-macro", 300), "A" * 1000)

    def test_a_long_qualified_scope_keeps_the_innermost_parts(self):
        self.index({"a.cpp": f"namespace {'n' * 100} {{" * 50 + "void f() { x; }" + "}" * 50})
        [scope] = self.fields("qualified_scope", "refs", "x")
        self.assertEqual(scope, "::".join(["..."] + ["n" * 100] * 10 + ["f"]))


if __name__ == "__main__":
    unittest.main()
