"""Definitions that only a macro's expansion holds."""

from harness import TreeTest

FIELDS = "path line kind inferred_from"


class MadeNames(TreeTest):
    FILES = {
        "options.h": (
            "#define OPTION OPTION_FULL\n"
            "#if defined(DECLARE)\n"
            "#define OPTION_FULL(type, name, value) extern type OPT_##name;\n"
            "#else\n"
            "#define OPTION_FULL(type, name, value) type OPT_##name = value;\n"
            "#endif\n"
            "#define SWITCH(name, value) OPTION(bool, name, value)\n"
            "SWITCH(fast_path, /* off */ false)\n"
        ),
        "steps.h": (
            "#define EARLY_STEPS(V) \\\n"
            "    V(Parse, 1) \\\n"
            "    V(Fold, 2)\n"
            "#define ALL_STEPS(V) EARLY_STEPS(V) V(Emit, 3)\n"
            "class Steps {\n"
            "    enum Id {\n"
            "#define V(name, rank) k##name,\n"
            "        ALL_STEPS(V)\n"
            "#undef V\n"
            "    };\n"
            "};\n"
        ),
        "lock.h": "#define MAKE_LOCK(name) struct lock name = LOCK_INIT(name)\n#define PUBLISH(x) void *p = &x\n",
        "user.c": (
            "static MAKE_LOCK(table_lock);\n"
            "PUBLISH(elsewhere);\n"
            "void f(void) { MAKE_LOCK(own_lock); take(&table_lock, &own_lock); }\n"
            "MAKE_LOCK(written);\n"
            "CALL3(read, int, fd) { return fd; }\n"
            "CHECK(Suite, Case) { }\n"
        ),
        "written.c": "int written;\n",
        "codes.def": 'CODE(OPEN, "open")\nCODE(SAVE, "save")\n',
        "codes.c": 'enum code {\n#define CODE(id, text) CODE_##id,\n#include "codes.def"\n};\n',
        "loops.c": "#define PING(x) PONG(x)\n#define PONG(x) PING(x) PONG(x)\nPING(ball)\n",
    }

    def test_a_paste_several_macros_down_is_found_where_its_part_is_written(self):
        (found,) = self.objects("def", "OPT_fast_path")
        self.assertEqual(
            [found[key] for key in "name path line column role kind inferred inferred_from".split()],
            ["OPT_fast_path", "options.h", 8, 8, "def", "variable", True, "SWITCH > OPTION > OPTION_FULL"],
        )

    def test_an_item_of_a_list_macro_is_found_by_its_qualified_name(self):
        expected = [("steps.h", 3, "enumerator", "ALL_STEPS > EARLY_STEPS > V")]
        for name in "kFold", "Steps::kFold", "Steps::Id::kFold":
            self.assertEqual(self.fields(FIELDS, "def", name), expected)
        self.assert_finds_nothing("def", "Other::kFold")

    def test_an_included_list_is_read_where_it_is_included(self):
        self.assertEqual(self.fields(FIELDS, "def", "CODE_SAVE"), [("codes.def", 2, "enumerator", "CODE")])

    def test_a_name_declared_outright_has_the_kind_of_its_place(self):
        self.assertEqual(self.fields(FIELDS, "def", "table_lock"), [("user.c", 1, "variable", "MAKE_LOCK")])
        self.assertEqual(self.fields(FIELDS, "def", "own_lock"), [("user.c", 3, "local", "MAKE_LOCK")])
        self.assert_finds_nothing("def", "table_lock", "--kind", "function")

    def test_a_macro_that_only_uses_a_name_defines_nothing(self):
        self.assert_finds_nothing("def", "elsewhere")

    def test_a_written_definition_is_offered_alone(self):
        (found,) = self.objects("def", "written")
        self.assertEqual((found["path"], found.get("inferred")), ("written.c", None))

    def test_macros_that_call_each_other_end(self):
        self.assert_finds_nothing("def", "ball")

    def test_a_function_that_a_macro_heads_is_found_and_in_the_outline(self):
        self.assertEqual(self.fields(FIELDS, "def", "read"), [("user.c", 5, "function", "CALL3(read,int,fd)")])
        self.assertEqual(self.fields("name", "symbols", "user.c"), ["f", "read", "Case"])
        self.assertEqual(self.fields("role", "refs", "read"), ["ref"])
        self.sextant("check")

    def test_a_caller_tree_goes_on_through_macros_and_the_functions_that_they_head(self):
        self.index({"tree.c": (
            "#define COUNT() profile()\n"
            "HANDLER(on_key, int, key) { COUNT(); }\n"
            "void loop(void) { on_key(1); }\n"
        )})
        self.assertEqual(
            self.fields("depth name line", "callers", "profile", "--depth", "3"),
            [(1, "profile", 1), (2, "COUNT", 2), (3, "on_key", 3)],
        )

    def test_a_terminal_says_what_a_definition_is_inferred_from(self):
        self.assertIn("[variable inferred from MAKE_LOCK]", self.on_terminal("def", "table_lock"))
