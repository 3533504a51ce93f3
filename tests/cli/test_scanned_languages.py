"""Assembly, TableGen and the extensions of C, beyond the facts that tests/cases has."""

import unittest
from pathlib import Path

from harness import TreeTest

CASES = Path(__file__).parents[1] / "cases"
FACTS = "name line column role kind scope macro conditions access"


class AcrossLanguages(TreeTest):
    FILES = {
        "trap.c": "void handle(void) { resume(); }\nSAVE(depth);\n",
        "entry.S": (
            "#define SAVE_WORD(name) int name\n"
            ".macro SAVE(name) int saved_##name\n"
            ".endm\n"
            "ENTRY(trap)\n"
            "\tcall handle /* handle */\n"
            ".Lagain: jne .Lagain\n"
            "END(trap)\n"
            "resume: ret\n"
            "\t.quad handle\n"
        ),
        "boot.asm": "extern handle\nboot: jmp handle ; handle\n",
        "View.h": "@interface View\n@end\n",
        "plain.h": "/* @interface View */\nint width;\n",
    }

    def test_a_function_of_c_has_uses_and_callers_in_assembly(self):
        self.assertEqual(
            self.fields("path line", "refs", "handle", "--type", "asm"),
            [("boot.asm", 1), ("boot.asm", 2), ("entry.S", 5), ("entry.S", 9)],
        )
        self.assertEqual(self.fields("scope", "callers", "handle"), ["boot", "trap"])

    def test_c_calls_a_function_of_assembly(self):
        self.assertEqual(self.fields("path kind", "def", "resume"), [("entry.S", "function")])
        self.assertEqual(self.fields("scope", "callers", "resume"), ["handle"])

    def test_a_local_label_is_found_with_its_dot_and_as_a_word(self):
        self.assertEqual(self.fields("column", "refs", ".Lagain"), [1, 14])
        self.assertEqual(self.fields("line", "search", "Lagain"), [6])

    def test_the_outline_has_no_local_labels(self):
        self.assertEqual(
            self.fields("name", "symbols", "entry.S"), ["SAVE_WORD", "SAVE", "trap", "resume"]
        )

    def test_a_macro_of_the_assembler_makes_no_names_in_c(self):
        self.assert_finds_nothing("def", "saved_depth")

    def test_a_header_is_objective_c_by_its_code(self):
        self.assertEqual(self.fields("path", "grep", "View", "--type", "objc"), ["View.h"])


class OddFiles(TreeTest):
    def test_a_file_reads_the_same_however_it_is_saved(self):
        samples = [
            CASES / name
            for name in (
                "assembly-x86/sum.S",
                "assembly-comments/m68k.S",
                "assembly-nasm/copy.asm",
                "assembly-masm/thunk.asm",
                "tablegen/target.td",
                "dynasm/vm.dasc",
                "yacc/menu.y",
                "lex/menu.l",
                "objective-c/Tank.m",
                "objective-c/matlab.m",
            )
        ]
        forms = {
            "plain": lambda text: text,
            "bom": lambda text: b"\xef\xbb\xbf" + text,
            "cr": lambda text: text.replace(b"\n", b"\r"),
            "unended": lambda text: text.rstrip(),
            "latin1": lambda text: text.replace(b"_comment", b"_comm\xe9nt"),
        }
        self.index(
            {f"{form}/{s.name}": save(s.read_bytes()) for form, save in forms.items() for s in samples}
        )
        for sample in samples:
            status = int(sample.name == "matlab.m")
            plain, *others = (
                self.fields(FACTS, "symbols", "--all", f"{form}/{sample.name}", status=status)
                for form in forms
            )
            self.assertEqual(others, [plain] * len(others), sample.name)

    def test_nesting_past_the_limit_keeps_the_names_and_is_reported(self):
        self.index(
            {
                "deep.S": ".macro m\n" * 5000 + "call x\n",
                "deep.td": "class A : B<" + "[" * 50_000 + "x",
                "deep.m": "void f() {" + "^(int a){" * 5000 + "[x y];",
            }
        )
        self.assertEqual(self.fields("path", "refs", "x"), ["deep.S", "deep.m", "deep.td"])
        self.assertEqual("\n".join(self.lines("status")).count("nested more than 256 deep"), 3)


if __name__ == "__main__":
    unittest.main()
