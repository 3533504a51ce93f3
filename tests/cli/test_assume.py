"""--assume: the tree as one target's compiler would see it."""

import itertools
import random
import subprocess

from harness import TreeTest


class Targets(TreeTest):
    FILES = {
        "main.c": '#include "cpu/select.h"\n',
        "cpu/select.h": (
            "#if defined(IA32)\n"
            '#include "ia32.h"\n'
            "#elif defined(X64)\n"
            '#include "../cpu/x64.h"\n'
            "#endif\n"
        ),
        "cpu/ia32.h": '#include "fpu.h"\n#define prologue() 32\n',
        "cpu/fpu.h": '#include "fpu.h"\n#define prologue() 87\n',
        "cpu/x64.h": "#if LEVEL > 1\n#define prologue() 65\n#else\n#define prologue() 64\n#endif\n",
        "alone.h": "#define prologue() 0\n",
    }

    def values(self, assumed):
        result = self.sextant("def", "prologue", "--assume", assumed)
        return [int(line.split()[-1]) for line in result.stdout.splitlines()], result.stderr.decode()

    def test_false_arms_and_what_only_they_include_are_left_out_and_counted(self):
        self.assertEqual(self.values("X64,!IA32,LEVEL=2"), ([0, 65], "sextant: 3 left out by --assume\n"))
        self.assertEqual(self.values("IA32")[0], [0, 87, 32])

    def test_a_definition_says_when_its_header_is_included(self):
        found = {o["path"]: o.get("included_if") for o in self.objects("def", "prologue")}
        self.assertEqual(found, {"alone.h": None, "cpu/fpu.h": None, "cpu/ia32.h": "defined(IA32)",
                                 "cpu/x64.h": "!defined(IA32) && defined(X64)"})
        self.index({"other.c": '#ifdef OLD\n#include "ia32.h"\n#endif\n#include "x64.h"\n'})
        shown = self.on_terminal("def", "prologue")
        self.assertIn("32  [macro; included if defined(IA32) || defined(OLD)]", shown)
        self.assertIn("65  [macro #if LEVEL > 1]", shown)

    def test_what_is_unknown_stays(self):
        self.assertEqual(self.values("OTHER"), ([0, 87, 32, 65, 64], ""))
        self.assertEqual(self.values("!IA32")[0], [0, 65, 64])

    def test_headers_that_include_each_other_are_left_out_together(self):
        self.index({"cpu/fpu.h": '#include "ia32.h"\n#define prologue() 87\n'})
        self.assertEqual(self.values("!IA32")[0], [0, 65, 64])

    def test_a_chain_of_includes_past_the_limit_stays_and_says_so(self):
        self.index({f"deep{i}.h": f'#include "deep{i + 1}.h"\n' for i in range(40)}
                   | {"deep40.h": "#define prologue() 40\n", "top.c": '#if A\n#include "deep0.h"\n#endif\n'})
        values, message = self.values("!A")
        self.assertIn(40, values)
        self.assertIn("stopped at its limit", message)

    def test_named_sets_come_from_the_configuration(self):
        self.assertIn("add 'assume = x64:", self.refusal("def", "prologue", "--assume", "@x64"))
        self.index({"sextant.conf": "assume = x64: X64, !IA32\r\nassume = old : IA32\r\n"})
        self.assertEqual(self.values("@x64,LEVEL=2")[0], [0, 65])
        self.assertEqual(self.values("@old")[0], [0, 87, 32])
        self.assertIn("choose from @x64, @old", self.refusal("def", "prologue", "--assume", "@arm"))
        self.write({"sextant.conf": "assume = X64\n"})
        self.assertIn("sextant.conf:1: assume needs a name and a colon", self.refusal("index"))

    def test_a_search_takes_assumptions_too(self):
        result = self.sextant("search", "defs:prologue", "--assume", "X64,!IA32,LEVEL=2")
        self.assertEqual([line.split()[-1] for line in result.stdout.splitlines()], [b"0", b"65"])
        self.assertEqual(result.stderr, b"sextant: 3 left out by --assume\n")

    def test_a_malformed_assumption_is_named(self):
        for item in "!A=1", "A=yes", "2A", "A=0b", "A=99999999999999999999999":
            self.assertIn(f"cannot assume '{item}'", self.refusal("def", "prologue", "--assume", item))

    def test_a_terminal_shows_when_each_line_applies(self):
        shown = self.on_terminal("def", "prologue")
        self.assertIn("65  [macro #if LEVEL > 1; included if !defined(IA32) && defined(X64)]", shown)
        self.assertIn("64  [macro #if !(LEVEL > 1);", shown)


class AgainstThePreprocessor(TreeTest):
    BINARY = "|| && == != <= >= < > | ^ & + - *".split()

    def expression(self, generator, depth):
        choice = generator.random()
        if depth == 0 or choice < 0.15:
            name = generator.choice("ABC")
            numbers = ["0", "1", "2", "7u", "0x10", "010", "'a'", "0xffffffffffffffff"]
            return generator.choice([name, f"defined({name})", f"defined {name}", generator.choice(numbers)])
        a, b, c = (self.expression(generator, depth - 1) for _ in range(3))
        if choice < 0.3:
            return f"{generator.choice('!~-')}({a})"
        if choice < 0.4:
            return f"({a} ? {b} : {c})"
        if choice < 0.5:
            return f"(({a}) {generator.choice(['/ 3', '% 5', '<< 2', '>> 1', '/ -1'])})"
        return generator.choice(["{} {} {}", "({} {} {})"]).format(a, generator.choice(self.BINARY), b)

    def compiled(self, values):
        flags = [f"-D{name}={value}" for name, value in values.items() if value is not None]
        output = subprocess.run(["cc", "-E", "-P", "-w", *flags, "arms.c"], cwd=self.tree, capture_output=True, check=True)
        return {int(line.split(b"=")[1].rstrip(b";")) for line in output.stdout.splitlines() if line.strip()}

    def kept(self, values):
        assumed = ",".join(f"!{name}" if value is None else f"{name}={value}" for name, value in values.items())
        return {int(o["text"].split("=")[1].rstrip(";")) for o in self.objects("def", "arm", "--assume", assumed)}

    def test_what_is_kept_is_what_is_compiled_and_the_unknown_hides_nothing(self):
        generator = random.Random(11)
        self.index({"arms.c": "".join(
            f"#if {self.expression(generator, 3)}\nint arm={3 * i};\n"
            f"#elif {self.expression(generator, 2)}\nint arm={3 * i + 1};\n#else\nint arm={3 * i + 2};\n#endif\n"
            for i in range(300)
        )})
        choices = [None, 0, 3, -1]
        for a, b in itertools.product(choices, [None, 2]):
            partly = self.kept({"A": a, "B": b})
            self.assertLess(len(partly), 900)
            for c in choices:
                values = {"A": a, "B": b, "C": c}
                compiled = self.compiled(values)
                self.assertEqual(self.kept(values), compiled, values)
                self.assertLessEqual(compiled, partly, values)
