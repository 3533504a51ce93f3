"""DynASM, Yacc, Lex and the dialects of C, beyond the facts that tests/cases has."""

import unittest
from pathlib import Path

from harness import TreeTest

CASES = Path(__file__).parents[1] / "cases"
VM = (CASES / "dynasm/vm.dasc").read_text()


class Truncation(TreeTest):
    # A sample's definitions, each with the text after which it is complete.
    SAMPLES = {
        "dynasm/vm.dasc": {"TOP": "TOP, rbx", "enter": "->enter:  //", "builtin_floor": "builtin floor"},
        "yacc/menu.y": {"courses": "courses;", "NUMBER": "NUMBER", "menu": "menu:"},
        "lex/menu.l": {"depth": "depth;", "NOTE": "NOTE", "menu_lex": "%%"},
        "placed-variables/ports.c": {"status": "0x20;", "latch": "0x80;", "timer": "timer;"},
        "cxx-cli/Shelf.cpp": {"Shelf": "public:", "label": "label;", "Count": "} }"},
        "cxx-modules/shelf.cppm": {"index": "index;", "hidden": "hidden;"},
    }

    def test_the_definitions_before_any_cut_are_kept(self):
        cuts = {}
        for sample in self.SAMPLES:
            text = (CASES / sample).read_text()
            cuts[sample] = {f"{n}-{Path(sample).name}": text[:n] for n in range(1, len(text) + 1)}
            self.write(cuts[sample])
        self.sextant("index")
        for sample, ends in self.SAMPLES.items():
            for name, end in ends.items():
                whole = {path for path, text in cuts[sample].items() if end in text}
                self.assertTrue(whole, name)
                self.assertEqual(whole - set(self.fields("path", "def", name)), set(), name)
        self.sextant("check")


class Depth(TreeTest):
    def test_nesting_past_every_limit_keeps_the_names(self):
        deep = 20_000
        files = {
            "conditions.dasc": "|.if A\n" * deep + "| call extern needle\n",
            "operand.dasc": "| mov rax, " + "(" * deep + "needle\n",
            "blocks.dasc": "void f() " + "{\n|=>op:\nswitch (op) " * deep + "needle",
            "action.y": "%%\nrule: " + "{" * deep + "needle",
            "tag.y": "%type " + "<" * deep + "\n%%\nrule: { needle(); }",
            "action.l": "%%\na " + "{" * deep + "needle",
            "groups.l": "%%\n" + "(?x:" * deep + "{needle}",
            "scopes.l": "%%\n" + "<A>{\n" * deep + "a needle();\n",
            "placed.c": "char port @ " + "(" * deep + "needle",
            "handles.cpp": "ref class A { property int B {" * deep + "needle",
            "module.cppm": "export module " + "a." * deep + "b;\nint needle;",
        }
        self.index(files)
        self.assertEqual(self.fields("path", "refs", "needle"), sorted(files))
        self.assertRegex("\n".join(self.lines("status")), "conditions.dasc.*more than 256 deep")
        self.sextant("check")

    def test_a_macro_that_uses_itself_is_reported(self):
        self.index({"loop.dasc": "|.macro m, a\n| m a\n| m a\n|.endmacro\n| m x\n|->after:\n"})
        self.assertEqual(self.fields("line", "def", "after"), [6])
        self.assertRegex("\n".join(self.lines("status")), "loop.dasc.*macros expand too far")


class Impostors(TreeTest):
    def test_other_languages_with_these_suffixes_are_text(self):
        files = {
            "ir.ll": "; ModuleID = 'a'\ndefine void @needle() {\n}\n",
            "lisp.l": "(defun needle ())\n",
            "go.y": "%{\npackage main\n%}\n%%\nneedle: ;\n",
        }
        self.index(files)
        self.assertEqual(self.fields("path", "grep", "needle", "--type", "text"), sorted(files))


class PrefixedLabels(TreeTest):
    FILES = {
        "vm_x64.dasc": VM + "|->vm_call:\n| ret\n",
        "mix.S": "".join(f"ENTRY({name})\n\tret\nEND({name})\n" for name in ("blend", "exit", "pack")),
        "own.c": "void my_pack(void) {}\n",
    }

    def paths(self, profile):
        self.sextant("import", "-", input=profile.encode())
        return dict(self.fields("name path", "hot"))

    def test_a_symbol_leads_to_a_label_or_a_case_but_not_to_c(self):
        self.assertEqual(
            self.paths("lj_enter;_lj_vm_call;lj_OP_ADD;lj_builtin_floor;lj_emit_op 1\n"),
            dict.fromkeys(["enter", "vm_call", "OP_ADD", "builtin_floor"], "vm_x64.dasc")
            | {"lj_emit_op": None},
        )

    def test_a_prefix_needs_several_labels_of_assembly(self):
        self.assertEqual(self.paths("do_exit;do_enter 1\n"), {"do_exit": None, "do_enter": None})
        self.assertEqual(
            self.paths("av_blend;av_exit;av_pack;my_pack 1\n"),
            dict.fromkeys(["blend", "exit", "pack"], "mix.S") | {"my_pack": "own.c"},
        )

    def test_a_label_whose_debug_information_names_a_generated_file(self):
        sample = "vm 41 7.000100: 5 cycles:\n\t4010 lj_vm_call+0x1f (/opt/vm)\n  /ci/buildvm_x86.dasc:857\n"
        self.assertEqual(self.paths(sample), {"vm_call": "vm_x64.dasc"})

    def test_the_recorded_processor_chooses_among_ports(self):
        self.index(dict.fromkeys(["vm_arm.dasc", "vm_arm64.dasc", "vm_x86.dasc"], "|->vm_call:\n| ret\n"))
        sample = "vm 41 7.000100: 5 cycles: 4010 lj_vm_call+0x1f (/opt/vm)\n"
        for machine, port in ("x86_64", "x64"), ("aarch64", "arm64"), ("armv7l", "arm"), ("i686", "x86"):
            self.assertEqual(self.paths(f"# arch : {machine}\n{sample}"), {"vm_call": f"vm_{port}.dasc"})
        for header in "", "# arch : s390x\n":
            self.assertEqual(self.paths(header + sample), {"lj_vm_call": None})
            self.assertEqual(self.fields("candidates", "hot"), [4])


class Edges(TreeTest):
    def test_a_tag_at_the_very_start_and_a_nul_far_into_a_makefile(self):
        self.index({"tag.y": "<value> item\n%%\nitem: ;\n", "Makefile": "# note\n" * 1200 + "\0 a\nlast:\n"})
        self.assertEqual(self.fields("line", "def", "item"), [3])
        self.assertEqual(self.fields("line", "def", "last"), [1202])


if __name__ == "__main__":
    unittest.main()
