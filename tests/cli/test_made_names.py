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

    def test_a_macro_makes_a_label_in_assembly(self):
        self.index({
            "stubs.h": "#define STUB(name) .globl stub_##name; stub_##name:\n",
            "stubs.S": '#include "stubs.h"\nSTUB(open)\n    ret\n',
            "stubs.py": "STUB(close)\n",
        })
        self.assertEqual(self.fields("path line inferred_from", "def", "stub_open"), [("stubs.S", 2, "STUB")])
        self.assert_finds_nothing("def", "stub_close")

    def test_an_unnamed_namespace_is_no_part_of_a_name(self):
        self.index({"hidden.cc": "namespace vm { namespace {\nMAKE_LOCK(quiet_lock);\n} }\n"})
        self.assertEqual(self.fields("path line", "def", "vm::quiet_lock"), [("hidden.cc", 2)])

    def test_a_macro_that_only_uses_a_name_defines_nothing(self):
        self.assert_finds_nothing("def", "elsewhere")

    def test_a_made_definition_stands_beside_a_written_one(self):
        found = self.objects("def", "written")
        self.assertEqual([(o["path"] == "written.c", o.get("inferred")) for o in found], [(False, True), (True, None)])

    def test_macros_that_call_each_other_end(self):
        self.assert_finds_nothing("def", "ball")

    def test_an_answer_that_a_limit_left_empty_says_so(self):
        chain = "".join(f"#define STEP{i}(x) STEP{i + 1}(x)\n" for i in range(60))
        self.index({
            "deep.c": chain + "#define STEP60(x) int x;\nSTEP0(too_deep)\nSTEP20(in_reach)\n",
            "often.c": "PUBLISH(late);\n" * 64 + "MAKE_LOCK(late);\n",
        })
        self.assertEqual(self.fields("line", "def", "in_reach"), [63])
        for name in "too_deep", "late":
            self.assertRegex(self.sextant("def", name, status=1).stderr, rb"stopped at its limit, in \w+\.c\n")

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


class KindsOfMaking(TreeTest):
    FILES = {
        "make.h": (
            "#define ONE(m, t, a) m(t, a)\n"
            "#define TWO(m, t, a, ...) m(t, a), ONE(m, __VA_ARGS__)\n"
            "#define DECLARED(t, a) t a\n"
            "#define PASSED(t, a) a\n"
            "#define CALL(n, name, ...) void wrap_##name(n(DECLARED, __VA_ARGS__)) \\\n"
            "    { do_##name(n(PASSED, __VA_ARGS__)); } int do_##name(n(DECLARED, __VA_ARGS__))\n"
            "#define QUEUE(name) struct queue name = { &name }\n"
            "#define SWAP(a, b) do { int spare = a; a = b; b = spare; } while (0)\n"
            "#define HEAP(prefix) static void prefix##insert(void) {}\n"
            "#define SLOT(name) static int *name##p_get(void) { return 0; }\n"
        ),
        "user.c": (
            "CALL(TWO, copy, int, size, char *, data)\n"
            "{\n"
            "    static QUEUE(pending);\n"
            "    SWAP(size, other);\n"
            "    return send(data, size, &pending, job->size);\n"
            "}\n"
            "void later(void) { use(pending); }\n"
            "HEAP(job_heap_)\n"
            "SLOT(cache)\n"
        ),
        "written.c": "struct job { int size; };\nvoid f(void) { int data, pending; }\n",
    }

    def at(self, place):
        return self.fields("path line column kind", "def", "--at", place)

    def test_a_place_means_the_argument_or_local_that_a_macro_makes_for_its_function(self):
        self.assertEqual(self.at("user.c:5:17"), [("user.c", 1, 36, "argument")])
        self.assertEqual(self.at("user.c:5:23"), [("user.c", 1, 22, "argument")])
        self.assertEqual(self.at("user.c:5:30"), [("user.c", 3, 18, "local")])
        self.assertEqual(self.at("user.c:5:44"), [("written.c", 1, 18, "member")])
        self.assert_finds_nothing("def", "--at", "user.c:7:24")

    def test_a_local_in_a_macros_body_is_defined_once(self):
        self.assertEqual(self.fields("line column", "def", "spare"), [(8, 29)])

    def test_a_part_may_end_in_an_underscore_or_before_a_pasted_letter(self):
        self.assertEqual(self.fields("line", "def", "job_heap_insert"), [8])
        self.assertEqual(self.fields("line", "def", "cachep_get"), [9])

    def test_a_list_that_is_included_twice_makes_a_name_in_each_container(self):
        self.index({
            "ops.def": "OP(Add)\n",
            "a.hh": 'enum class Token {\n#define OP(x) x,\n#include "ops.def"\n};\n',
            "b.hh": 'struct Table {\n#define OP(x) int x;\n#include "ops.def"\n};\n',
        })
        self.assertEqual(self.fields("kind", "def", "Token::Add"), ["enumerator"])
        self.assertEqual(self.fields("kind", "def", "Table::Add"), ["member"])

    def test_the_variant_in_an_included_header_is_tried_before_many_others(self):
        stages = {
            f"events/stage{i}.h": "#define EVENT(name) STEP(name) STEP(name) STEP(name)\n#define STEP(x) x,\n"
            for i in range(12)
        }
        self.index(stages | {
            "zone/event.h": "#define EVENT(name) static void fire_##name(void) {}\n",
            "events/disk.h": '#include "zone/event.h"\nEVENT(flush)\n',
        })
        self.assertEqual(self.fields("path", "def", "fire_flush"), ["events/disk.h"])

    def test_a_lists_macro_may_be_defined_after_it_again_and_again(self):
        self.index({"slots.h": (
            "#define SLOTS O(depth) O(width)\n"
            "#define O(n) int get_##n(void) { return 0; }\nSLOTS\n#undef O\n"
            "#define O(n) void set_##n(int value) {}\nSLOTS\n#undef O\n"
        )})
        self.assertEqual(self.fields("column inferred_from", "def", "set_width"), [(26, "SLOTS > O")])

    def test_a_static_member_is_defined_with_an_argument(self):
        self.index({"ops.cc": "#define OP(x) Op Op::x##_op(Op::x);\nOP(Add)\n"})
        self.assertEqual(self.fields("kind", "def", "Op::Add_op"), ["member"])

    def test_a_definition_is_at_the_argument_and_not_at_the_text_pasted_to_it(self):
        self.index({"count.c": "#define COUNTER(name) int name##_count\nCOUNTER(hit);\nint *p = &hit_count;\n"})
        self.assertEqual(self.fields("line", "def", "hit_count"), [2])

    def test_a_name_made_for_each_head_is_found_at_its_own_head(self):
        self.index({"entry.c": (
            "#define STUB(abi, name) long abi##_##name(void) { return 0; }\n"
            "#define ENTRY(name) STUB(native, name) long do_##name(void)\n"
            "ENTRY(open) { return 1; }\nENTRY(shut) { return 2; }\n"
        )})
        self.assertEqual(self.fields("line column", "def", "native_shut"), [(4, 7)])

    def test_a_head_is_found_however_common_its_argument_and_beside_a_copy_in_a_header(self):
        self.index({
            "include/calls.h": "#define CALL(name) long sys_##name(void)\n#define NOTE(x) int noted\nlong sys_put(void);\n",
            "tools/libc.h": "static long sys_put(void) { return 0; }\n",
            "tools/user.c": "void f(void) { sys_put(); }\n",
            "zz/put.c": "CALL(put) { return 1; }\n",
            **{f"drivers/{n}.c": "NOTE(put);\n" for n in range(320)},
        })
        self.assertEqual(self.fields("path", "def", "sys_put"), ["tools/libc.h", "zz/put.c"])

    def test_a_use_may_be_long(self):
        self.index({"long.h": "#define NOTE(n, ...) int note_##n;\nNOTE(big,\n" + "  filler,\n" * 500 + "0)\n"})
        self.assertEqual(self.fields("line", "def", "note_big"), [2])

    def test_other_languages_have_no_macros(self):
        self.index({"calls.py": "HEAP(python_heap_)\n"})
        self.assert_finds_nothing("def", "python_heap_insert")

    def test_a_variant_for_the_assembler_makes_no_variable_of_a_function(self):
        self.index({"entry.h": (
            "#ifndef ASM\n#define ENTRY(name) void name(void)\n"
            "#else\n#define ENTRY(name) stub name\n#endif\n"
            "ENTRY(on_timer);\n"
        )})
        self.assert_finds_nothing("def", "on_timer")
