"""Callers, callees and writes by name: no build, and no libclang."""

import unittest

from harness import TreeTest


class CallsTest(TreeTest):
    FILES = {
        "a.c": """int total;
/* Adds one.
 * Never fails. */
void leaf(void) { total++; }
void middle(int n) { leaf(); if (n) middle(n - 1); }
#define TWICE() leaf(), leaf()
void top(void) { middle(2); TWICE(); }
int *escape(void) { void (*f)(void) = leaf; return &total; }
""",
        "b.c": "int main(void) {\n  top();\n  return total;\n}\n",
    }

    def test_an_attribute_is_no_call(self):
        self.index({"at.cc": """#define EXPORT __attribute__((used, visibility("default"), aligned(size_of(1))))
__attribute__((visibility("default"))) void f() { [[gnu::aligned(8)]] __declspec(align(8)) int a = g(); }
"""})
        self.assertEqual(self.fields("name", "callees", "f", "--path", "at.cc"), ["g"])
        self.assertEqual(self.fields("name", "callees", "EXPORT"), ["size_of"])

    def test_a_declaration_with_arguments_calls_a_constructor(self):
        self.index({"g.cc": "struct Guard { Guard(int) {} void own() { Guard *self = this; } };\n"
                            "Guard hold(Guard &other) { Guard held(1); return other; }\n"})
        self.assertEqual(self.fields("column found", "callers", "Guard::Guard"), [(28, "hold")])
        self.assertEqual(self.fields("column found", "callees", "hold"), [(28, "Guard::Guard")])
        self.assert_finds_nothing("callees", "own")

    def test_braces_call_a_constructor_and_a_mere_name_after_new_does_not(self):
        self.index({"g.cc": "struct Guard { Guard(int) {} struct Rep {}; };\n"
                            "void hold() { Guard held{1}; }\n"
                            "void make() { new Guard::Rep; new Guard *[2]; }\n"})
        self.assertEqual(self.fields("found", "callers", "Guard::Guard"), ["hold"])
        self.assert_finds_nothing("callees", "make")

    def test_a_cast_to_a_type_from_outside_is_no_call(self):
        self.index({"c.c": "void cast(int n) { use((size_t)(n), ( u_int ) (n), (*hook)(n)); }\n"})
        self.assertEqual(self.fields("name", "callees", "cast"), ["use", "hook"])

    def test_callers_are_calls_and_not_other_uses(self):
        self.assertEqual(self.fields("line column", "callers", "leaf"), [(5, 22), (6, 17), (6, 25)])
        self.assertEqual([row[:6] for row in self.lines("callers", "leaf")], ["a.c:5:", "a.c:6:"])
        self.assert_finds_nothing("callers", "main")

    def test_depth_follows_functions_and_macros_once_each(self):
        self.assertEqual(
            self.fields("name depth", "callers", "leaf", "--depth", "9"),
            [("leaf", 1), ("middle", 2), ("leaf", 1), ("leaf", 1), ("middle", 2), ("TWICE", 2), ("top", 3)],
        )

    def test_callees_as_a_tree(self):
        self.assertEqual(
            self.lines("callees", "top", "--depth", "2", "--tree"),
            [
                "top",
                "  middle  a.c:7",
                "    leaf  a.c:5",
                "    middle  a.c:5  [shown elsewhere]",
                "  TWICE  a.c:7  [macro]",
                "    leaf  a.c:6",
                "    leaf  a.c:6",
            ],
        )

    def test_edges_point_from_caller_to_callee(self):
        graph = "\n".join(self.lines("callers", "top", "--dot"))
        self.assertIn('n0 [label="top", style=bold];\n  n1 [label="main"];\n  n1 -> n0;', graph)

    def test_bad_options_are_refused(self):
        self.assertIn("from 1 to 100", self.refusal("callers", "leaf", "--depth", "0"))
        self.assertIn("only one of", self.refusal("callees", "top", "--tree", "--dot"))

    def test_writes_mention_the_uses_that_take_the_address(self):
        result = self.sextant("refs", "total", "--access", "write")
        self.assertEqual(result.stdout, b"a.c:4:void leaf(void) { total++; }\n")
        self.assertIn(b"1 more use takes the address", result.stderr)

    def test_info_gives_the_place_and_the_comment(self):
        self.assertEqual(
            self.fields("name entity comment", "info", "leaf"), [("leaf", None, "Adds one.\nNever fails.")]
        )


class SharedNames(TreeTest):
    FILES = {
        "engines.h": (
            "namespace vm {\n"
            "struct Fast { static void Build(); void Again(); };\n"
            "struct Slow { void Build(); };\n"
            "}\n"
        ),
        "fast.cc": '#include "engines.h"\nnamespace vm {\nvoid Fast::Build() { emit(); }\n}\n',
        "slow.cc": '#include "engines.h"\nnamespace vm {\nvoid Slow::Build() { walk(); }\n}\n',
        "again.cc": '#include "engines.h"\nnamespace vm {\nvoid Fast::Again() { Build(); }\n}\n',
        "hidden.h": "struct Hidden { void Build() {} };\n",
        "tool.cc": '#include "hidden.h"\nvoid tool(Hidden *h) { h->Build(); }\n',
        "user.cc": (
            '#include "engines.h"\n'
            "namespace v = vm; void named() { v::Fast::Build(); }\n"
            "void other() { vm::Slow::Build(); }\n"
            "void vague(T *t) { t->Build(); }\n"
            "void top() { named(); vague(0); }\n"
        ),
        "one.c": "static void step(void) { tick(); }\nvoid one(void) { step(); }\n",
        "two.c": "static void step(void) { tock(); }\nvoid two(void) { step(); }\n",
        "table.c": "void through(struct ops *ops) { ops->one(); }\n",
    }

    def test_qualifiers_and_includes_rule_calls_out_and_the_rest_are_marked_and_not_followed(self):
        self.assertEqual(
            self.lines("callers", "emit", "--depth", "3", "--tree"),
            [
                "emit",
                "  vm::Fast::Build  fast.cc:3",
                "    vm::Fast::Again  again.cc:3  [never named]",
                "    named  user.cc:2",
                "      top  user.cc:5",
                "    vague  user.cc:4  [1 of 2]",
            ],
        )
        self.assertEqual(
            [(o["found"], o.get("one_of")) for o in self.objects("callers", "Slow::Build", "--depth", "2")],
            [("other", None), ("vague", 2)],
        )
        self.assertIn("1 unsure: it may mean another symbol", self.on_terminal("callers", "Slow::Build"))

    def test_a_bare_name_stands_for_all_its_functions(self):
        self.assertEqual([o.get("one_of") for o in self.objects("callers", "Build")], [None] * 5)

    def test_a_static_function_is_its_own_files(self):
        self.assertEqual(self.fields("found", "callers", "tick", "--depth", "3"), ["step", "one"])
        self.assertEqual(self.fields("name", "callees", "two", "--depth", "3"), ["tock", "step"])
        self.assertEqual(self.fields("found", "callers", "--at", "two.c:1:13"), ["two"])
        self.assertEqual(self.fields("found", "callees", "--at", "two.c:1:13"), ["tock"])

    def test_a_function_in_an_unnamed_namespace_is_its_own_files(self):
        self.index({
            f"{side}.cc": "namespace vm { namespace { namespace in {\n"
            f"void turn() {{ {side}_leaf(); }}\n"
            f"}} }}\nvoid {side}() {{ in::turn(); }} }}\n"
            for side in ("left", "right")
        })
        self.assertEqual(self.fields("found", "callers", "left_leaf", "--depth", "3"), ["vm::in::turn", "vm::left"])
        self.assertEqual(self.fields("name", "callees", "right", "--depth", "3"), ["right_leaf", "turn"])

    def test_only_calls_that_may_mean_the_function_count_as_left_out(self):
        self.index({"old.cc": "#include <engines.h>\n#if OLD\nvoid old() { vm::Slow::Build(); vm::Fast::Build(); }\n#endif\n"})
        result = self.sextant("callers", "Fast::Build", "--assume", "!OLD", "--resolved")
        self.assertEqual(result.stderr, b"sextant: 1 left out by --assume\n")

    def test_a_python_function_is_not_its_namesake_in_c_or_another_module(self):
        self.index({f"{name}.py": f"def one():\n    {name}_leaf()\ndef {name}():\n    one()\n" for name in ("a", "b")})
        self.assertEqual(self.fields("found", "callers", "a_leaf", "--depth", "2"), ["one", "a"])
        self.assertEqual(self.fields("found", "callers", "tick", "--depth", "3"), ["step", "one"])

    def test_an_uncertain_callee_is_not_followed(self):
        self.assertEqual(
            self.lines("callees", "top", "--depth", "3", "--tree"),
            [
                "top",
                "  named  user.cc:5",
                "    vm::Fast::Build  user.cc:2",
                "      emit  fast.cc:3",
                "  vague  user.cc:5",
                "    Build  user.cc:4  [1 of 2]",
            ],
        )


class ThroughMacros(TreeTest):
    FILES = {
        "count.h": (
            '#define count_add() probe("add")\n'
            '#define count_var() probe("var")\n'
            '#define COUNT_EXIT probe("exit")\n'
            "#ifndef count_var\n"
            "#endif\n"
        ),
        "emit.c": (
            "void add(void) { if (OPT_trace || OPT_count || OPT_trace) count_add(); }\n"
            "#ifdef WIDE\n"
            "void leave(void) { COUNT_EXIT; log(OPT_wide, other); }\n"
            "#endif\n"
            "void run(void) { add(); leave(); }\n"
            '#include "count.h"\n'
        ),
    }

    def test_a_tree_shows_unused_macros_and_what_each_function_uses(self):
        self.assertEqual(
            self.lines("callers", "probe", "--depth", "2", "--uses", "OPT_*"),
            [
                "probe",
                "  count_add  count.h:1  [macro]",
                "    add  emit.c:1",
                "      uses OPT_count, OPT_trace",
                "  count_var  count.h:2  [macro]  [never used]",
                "  COUNT_EXIT  count.h:3  [macro]",
                "    leave  emit.c:3",
                "      uses OPT_wide",
            ],
        )
        found = self.objects("callers", "probe", "--depth", "2", "--uses", "OPT_w*,oth?r")
        self.assertEqual([o["found"] for o in found if o.get("unused")], ["count_var"])
        self.assertEqual([o["uses"] for o in found if "uses" in o], [["OPT_wide", "other"]])
        self.assertIn("never used: count_var\n", self.on_terminal("callers", "probe", "--depth", "2"))

    def test_a_macro_without_arguments_has_callers_and_is_a_callee(self):
        self.index({"size.c": "#define SIZE 4\nint size(void) { return SIZE; }\n"})
        self.assertEqual(self.fields("found", "callers", "COUNT_EXIT"), ["leave"])
        self.assertEqual(self.fields("found", "callees", "leave", "--depth", "2"), ["probe", "COUNT_EXIT", "log"])
        self.assert_finds_nothing("callees", "size")

    def test_what_a_macro_may_paste_is_not_called_unused(self):
        self.index({"table.c": "#define TALLY(kind) count_##kind()\nvoid f(void) { TALLY(var); }\n"})
        self.assertEqual([o for o in self.objects("callers", "probe", "--depth", "2") if o.get("unused")], [])

    def test_assumptions_apply_at_every_step(self):
        self.index({"main.c": "int main(void) {\n#if WIDE\nleave();\n#endif\nrun();\n}\n"})
        for command, name in ("callers", "probe"), ("callees", "main"):
            result = self.sextant(command, name, "--depth", "4", "--assume", "!WIDE")
            self.assertNotIn(b"emit.c:3", result.stdout)
            self.assertIn(b"emit.c:1", result.stdout)
            self.assertEqual(result.stderr, b"sextant: 1 left out by --assume\n")

    def test_a_huge_tree_is_cut_and_says_where(self):
        self.index({
            f"many{part}.c": "".join(f"void f{part}_{i}(void) {{ hub(); }}\n" for i in range(23))
            for part in range(10, 97)
        })
        result = self.sextant("callers", "hub", "--depth", "2", "--json")
        self.assertEqual(result.stdout.count(b'"cut":true'), 2)
        self.assertEqual(result.stderr, b"sextant: the tree reached its limit, and was cut at: f96_21, f96_22\n")


if __name__ == "__main__":
    unittest.main()
