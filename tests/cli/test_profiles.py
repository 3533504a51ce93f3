"""Profiles written for the purpose, in the shapes that perf and callgrind give them."""

import unittest

from harness import TreeTest

ENGINE = """\
#include "mix.h"
namespace vm { struct Engine { long spin(long); }; }
long vm::Engine::spin(long n)
{
    return mix(n);
}
long fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
int scale(int x) { return x; }
double scale(double x) { return x; }
int main()
{
    fib(3);
    return vm::Engine().spin(9) + scale(1);
}
"""


def sample(period, *frames, event="cycles:u"):
    return f"my app: 1 41/42 [003]  7.000100: {period} {event}: \n" + "".join(frames) + "\n"


def frame(address, symbol, where="/bin/app", line=None):
    return f"\t {address:12x} {symbol}+0x1f ({where})\n" + (f"  {line}\n" if line else "")


class ProfileTest(TreeTest):
    FILES = {
        "src/engine.cpp": ENGINE,
        "src/mix.h": "inline long mix(long n)\n{\n    return n * 31;\n}\n",
        "a/one.c": "static int helper(void)\n{ return 1; }\n",
        "b/two.c": "static int helper(void)\n{ return fib(2); }\n",
    }

    def load(self, content, *options, status=0):
        return self.sextant("import", "-", *options, input=content.encode(), status=status).stderr.decode()

    def costs(self, *options):
        return {name: rest for name, *rest in self.fields("name self total", "hot", *options)}


class Folded(ProfileTest):
    def test_recursion_counts_once_and_strangers_keep_their_names(self):
        stacks = "main;fib;fib;fib 5\r\nmain;fib.cold 2\n\nmain;RegExp: fib;[unknown] 3\nfib_[j] 4"
        self.assertIn("14 samples; 2 of 5 functions found", self.load("\ufeff" + stacks))
        self.assertEqual(
            self.fields("name path line self total", "hot"),
            [
                ("fib", "src/engine.cpp", 7, 7, 7),
                ("fib", None, None, 4, 4),
                ("[unknown]", None, None, 3, 3),
                ("main", "src/engine.cpp", 13, 0, 10),
                ("RegExp: fib", None, None, 0, 3),
            ],
        )
        self.assertEqual(self.fields("name", "hot", "src", "--sort", "total"), ["main", "fib"])

    def test_where_two_functions_fit_it_does_not_guess(self):
        summary = self.load("helper 4\nscale 3\n_Z5scaled 2\nscale(int) 1\nother::fib 1\n")
        self.assertIn("2 definitions fit helper", summary)
        self.assertEqual(
            self.fields("line self candidates", "hot"),
            [(None, 4, 2), (None, 3, 2), (12, 2, 1), (None, 1, 0), (11, 1, 1)],
        )
        self.assertIn("helper  [2 definitions fit]", self.lines("hot")[1])

    def test_a_deep_stack(self):
        self.load("main;" + "fib;" * 200_000 + f"mix {2**40}\n")
        self.assertEqual(self.costs(), {"mix": [2**40] * 2, "fib": [0, 2**40], "main": [0, 2**40]})

    def test_refusals(self):
        self.assertIn("stdin:2: expected a folded stack", self.load("main 1\nmain;fi", status=2))
        self.assertIn("holds no samples", self.load("main 0\n", status=2))
        self.assertIn("no profile has been imported", self.refusal("hot"))


class Perf(ProfileTest):
    def test_without_stacks(self):
        self.load(
            "# captured on: today\n"
            "             app 41  7.1:     250 cpu-clock:      55f1 vm::Engine::spin+0x32 (/a (deleted))\n"
            "  fourteen-chars 41  7.2:     100 cpu-clock:      55f2 sp<long, int>+0x2 (/bin/app)\n"
            "             app 41  7.3:      50 cpu-clock:      7f00 fib+0x2 (/tmp/perf-41.map)\n"
        )
        self.assertEqual(
            self.fields("name line self", "hot"),
            [("vm::Engine::spin", 3, 250), ("sp<long, int>", None, 100), ("fib", None, 50)],
        )

    def test_a_line_is_charged_to_the_function_that_holds_it(self):
        main = frame(9, "main", line="engine.cpp:16")
        self.load(
            sample(30, frame(1, "_ZN2vm6Engine4spinEl", line="/ci/src/mix.h:3"), main)
            + sample(10, frame(2, "vm::Engine::spin", line="engine.cpp:5"), main)
            + sample(4, frame(3, "helper", line="two.c:2 (discriminator 1)"))
            + sample(2, frame(4, "fib", "/lib/libm.so", line="./math/fib.c:9"))
            + sample(1, frame(5, "main", line="??:0"))
        )
        self.assertEqual(
            self.fields("name path self total inlined_into", "hot"),
            [
                ("mix", "src/mix.h", 30, 30, ["vm::Engine::spin"]),
                ("vm::Engine::spin", "src/engine.cpp", 10, 40, []),
                ("helper", "b/two.c", 4, 4, []),
                ("fib", None, 2, 2, []),
                ("main", "src/engine.cpp", 1, 41, []),
            ],
        )

    def test_inlined_frames(self):
        expected = {"mix": [5, 5], "vm::Engine::spin": [0, 5]}
        self.load(sample(5, frame(1, "mix", "inlined"), frame(1, "vm::Engine::spin")))
        self.assertEqual(self.costs(), expected)
        # With source lines, perf may give the host's symbol to the inner frame.
        outer = "\t 1 spin+0x32\n  engine.cpp:5 (inlined)\n"
        self.load(sample(5, frame(1, "vm::Engine::spin", line="mix.h:3"), outer))
        self.assertEqual(self.costs(), expected)
        self.assertEqual(self.fields("inlined_into", "hot"), [["vm::Engine::spin"], []])

    def test_events_are_not_mixed(self):
        text = sample(5, frame(1, "fib")) + sample(7, frame(1, "main"), event="faults:u") + sample(1)
        self.assertIn("left out: the costs of faults:u", self.load(text))
        self.assertEqual(self.costs(), {"fib": [5, 5], "[unknown]": [1, 1]})
        self.load(text, "--event", "faults")
        self.assertEqual(self.costs(), {"main": [7, 7]})
        self.assertIn("only cycles:u, faults:u", self.load(text, "--event", "x", status=2))

    def test_refusals(self):
        text = sample(5, frame(1, "fib"), frame(2, "main"))
        self.assertIn("stdin:3: the file is truncated", self.load(text[:-8], status=2))
        self.assertIn("stdin:5: expected a sample", self.load(text + "my app: 1 4", status=2))


CALLGRIND = """\
events: Ir Dr
positions: instr line
fl=(1) /ci/src/engine.cpp
fn=(1) main
0x10 15 2 1
cfn=(2) fib(int)
calls=1 0x80 7
+4 * 30 3
fn=(2)
0x80 9 10 1
cfn=(3) fib(int)'2
calls=2 * -2
* * 20 2
fn=(3)
0x80 9 20 2
totals: 32 4
"""


class Callgrind(ProfileTest):
    def test_calls_and_events(self):
        self.load(CALLGRIND)
        self.assertEqual(self.costs(), {"fib": [30, 30], "main": [2, 32]})
        self.load(CALLGRIND, "--event", "Dr")
        self.assertEqual(self.costs(), {"fib": [3, 3], "main": [1, 4]})

    def test_refusals(self):
        for text, message in [
            (CALLGRIND.replace("32 4", "33 4"), "stdin:16: the total is 33"),
            (CALLGRIND.replace("fn=(3)\n", "fn=(4)\n"), "stdin:14: the id (4) has not been defined"),
            (CALLGRIND.replace("+4 * 30 3\n", ""), "stdin:8: calls= is not followed by its cost"),
            (CALLGRIND.replace("9 10 1", "9 ten"), "stdin:10: this line is not in callgrind's"),
        ]:
            self.assertIn(message, self.load(text, status=2))


class Joins(ProfileTest):
    def setUp(self):
        super().setUp()
        self.load(
            sample(30, frame(1, "fib"), frame(2, "helper", line="two.c:2"))
            + sample(10, frame(1, "fib"), frame(3, "main"))
            + sample(5, frame(4, "vm::Engine::spin"), frame(3, "main"))
        )

    def test_check_reads_the_profile(self):
        self.assertIn(b"is sound", self.sextant("check").stderr)

    def test_calls_have_their_share_and_sort_by_it(self):
        calls = self.objects("refs", "fib", "--access", "call", "--sort", "hot")
        self.assertEqual(
            [(call["scope"], call.get("edge_cost"), call.get("edge_share")) for call in calls],
            [("helper", 30, 0.75), ("main", 10, 0.25), ("fib", None, None), ("fib", None, None)],
        )
        places = [line.split(":")[:2] for line in self.lines("refs", "fib", "--sort", "hot")]
        self.assertEqual([int(line) for _, line in places], [7, 2, 15, 9])
        shown = self.on_terminal("refs", "fib", "--sort", "hot")
        self.assertRegex(shown, r"b/two.c\n +2 .*75.0% of its cost\]\n\nsrc/engine.cpp\n")

    def test_hot_functions_with_branches_never_taken(self):
        self.load("SF:src/engine.cpp\nDA:5,1\nDA:9,4\nBRDA:9,0,0,4\nBRDA:9,0,1,0\nend_of_record\n")
        self.assertEqual(list(self.costs("--covered", "partial")), ["fib"])
        self.assertEqual(list(self.costs("--covered", "yes", "--sort", "hot")), ["vm::Engine::spin"])

    def test_an_edit_keeps_the_costs_but_not_the_lines(self):
        self.index({"src/engine.cpp": "\n" + ENGINE})
        self.assertEqual(self.fields("name line self stale", "hot")[0], ("fib", None, 40, True))
        calls = self.objects("refs", "fib", "--path", "src/")
        self.assertFalse([call for call in calls if "edge_cost" in call])


if __name__ == "__main__":
    unittest.main()
