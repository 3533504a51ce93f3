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

    def test_a_macro_may_paste_the_name_of_the_function_that_it_heads(self):
        self.index({"lib.c": "#define LIBRARY(name) static int lib_##name(void)\nLIBRARY(print)\n{\n    return 0;\n}\n"})
        self.load("main;lib_print 3\nother_print 1\n")
        self.assertEqual(self.fields("path line self", "hot")[:2], [("lib.c", 2, 3), (None, None, 1)])

    def test_where_two_functions_fit_it_does_not_guess(self):
        summary = self.load("helper 4\nscale 3\n_Z5scaled 2\nscale(int) 1\nother::fib 1\n")
        self.assertIn("2 definitions fit helper", summary)
        self.assertEqual(
            self.fields("line self candidates", "hot"),
            [(None, 4, 2), (None, 3, 2), (12, 2, 1), (None, 1, 0), (11, 1, 1)],
        )
        self.assertIn("helper  [2 definitions fit]", self.lines("hot")[1])

    def test_offsets_and_clones_are_the_function(self):
        self.load("main+24;fib+0x1f 1\nmain;fib.avx2 2\nmain;fib._omp_fn.0 4\napp`main;app`fib 8\n")
        self.assertEqual(self.costs("src"), {"fib": [15, 15], "main": [0, 15]})

    def test_fractions_are_counted_in_thousandths(self):
        self.assertIn("3251 millisamples", self.load("main 3\nmain;fib 0.25\nmain;fib 0.0006\n"))
        self.assertEqual(self.costs(), {"main": [3000, 3251], "fib": [251, 251]})

    def test_two_columns_are_before_and_after(self):
        text = "main;fib 3 50\nmain;thread 2 7 0\n"
        self.assertIn("left out: the costs of before", self.load(text))
        self.assertEqual(self.costs(), {"fib": [50, 50], "main": [0, 50]})
        self.load(text, "--event", "before")
        self.assertEqual(self.costs(), {"thread 2": [7, 7], "fib": [3, 3], "main": [0, 10]})
        self.load("main;thread 2 7\nmain 1\n")
        self.assertEqual(self.costs()["thread 2"], [7, 7])

    def test_the_name_of_a_process_is_no_function(self):
        for start in ("_start;__libc_start_main;", "[unknown];", ""):
            self.load(f"fib;{start}main;mix 90\nfib;{start}main;fib 10\nfib;mix 1\n")
            self.assertEqual(self.costs("src")["fib"], [10, 10])
        self.load("_start;main;mix 90\nfib;mix 10\n")
        self.assertEqual(self.costs("src")["fib"], [0, 10])

    def test_the_kernel_is_known_by_its_mark_or_its_entry(self):
        self.load("main;fib 1\nmain;fib_[k] 2\nmain;entry_SYSCALL_64;do_syscall_64;fib 4\n")
        self.assertEqual(self.costs("src")["fib"], [1, 1])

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

    def test_the_cores_of_a_hybrid_processor_count_one_event(self):
        text = "".join(
            sample(period, frame(1, "fib"), event=f"cpu_{core}/cycles/P")
            for period, core in [(100, "atom"), (2000, "core")]
        )
        self.assertIn("2100 cycles:P", self.load(text))
        self.assertIn("2100 cycles:P", self.load(text, "--event", "cycles"))
        self.assertIn("2000 cpu_core", self.load(text, "--event", "cpu_core/cycles/P"))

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

    def test_a_cut_anywhere_within_a_frame_is_refused(self):
        last = frame(2, "main")
        for length in range(1, len(last) - 1, 3):
            cut = sample(1, frame(1, "fib"))[:-1] + last[:length]
            self.assertIn("truncated", self.load(cut, status=2))


class Objects(ProfileTest):
    """Which programs and libraries are the tree's."""

    NAMES = ["schedule", "nanosleep", "parse", "emit", "main"]
    FILES = {"jobs.c": "".join(f"void {name}(void) {{ }}\n" for name in NAMES)}

    def resolved(self, objects):
        """Each object's samples weigh a power of ten of their own."""
        self.load(
            "".join(
                sample(10**place, frame(1, name, where))
                for place, (where, names) in enumerate(objects.items())
                for name in names.split()
            )
        )
        return {name: own for name, path, own in self.fields("name path self", "hot") if path}

    def test_the_kernel_libc_and_a_dependency_keep_their_own_functions(self):
        found = self.resolved(
            {
                "/opt/jobs": "main schedule parse",
                "[kernel.kallsyms]": "schedule",
                "/lib64/libc.so.6": "nanosleep sleep",
                "/opt/libyaml.so": "parse scan",
                "/opt/libjobs.so": "emit",
                "/opt/other": "main serve accept",
            }
        )
        self.assertEqual(found, {"main": 1, "schedule": 1, "parse": 1, "emit": 10000})

    def test_a_tree_that_is_the_kernel_or_libc_or_installed(self):
        for ours in ("[kernel.kallsyms]", "/usr/lib/libc.so.6", "/usr/bin/jobs"):
            found = self.resolved({ours: "schedule parse emit made", "/opt/load": "main run stop"})
            self.assertEqual([found.get(name) for name in ("schedule", "parse", "emit")], [1] * 3)
            self.assertEqual(self.resolved({ours: "schedule"}), {"schedule": 1})
        both = {"[kernel.kallsyms]": "schedule parse emit", "/lib/libc.so.6": "nanosleep"}
        self.assertNotIn("nanosleep", self.resolved(both))

    def test_a_program_may_be_mostly_another_project(self):
        found = self.resolved({"/opt/jobs": "main a b c d", "/opt/libjobs.so": "parse emit"})
        self.assertEqual(found, {"main": 1, "parse": 10, "emit": 10})


class Languages(ProfileTest):
    """Frames as each language's tools spell them, beside others of the same name."""

    FILES = {
        "go.mod": "module example.com/shop\n",
        "cmd/main.go": "package main\nfunc main() {}\n",
        "store/store.go": "package store\nfunc (t *Table) Grow() {}\nfunc Sum[T any]() {}\n",
        "java/shop/Cart.java": "package shop;\nclass Cart {\n  class Item { Item() {} }\n"
        "  int total(int n) { return n; }\n}\n",
        "Cargo.toml": '[package]\nname = "my-calc"\n',
        "src/main.rs": "fn main() {}\n",
        "src/lexer/mod.rs": "fn scan() {}\nimpl<'a> Iterator for Lexer<'a> { fn next() {} }\n",
        "app.py": "def parse(text):\n    return text\n\n\nparse(1)\n",
        "app.js": "class Clock {\n  tick() {}\n}\nrun(function () {});\n",
        "bench.lua": "local n = 0\nfor i = 1, 9 do n = n + i end\n",
        "pkg/__init__.py": "def run(): pass\nclass Job:\n    @retry(\n        3)\n    def run(): pass\n",
        "cart.cpp": "struct Cart { int total(int n) { return n; } };\n",
    }
    HASH = "h0123456789abcdef"
    FRAMES = {
        "main.main": "cmd/main.go:2",
        "store.(*Table).Grow": "store/store.go:2",
        "example.com/shop/store.(*Table).Grow.func1.2": "store/store.go:2",
        "example.com/shop/store.Sum[go.shape.int]": "store/store.go:3",
        "example.com/other/store.Sum": None,
        "shop/Cart.total_[j]": "java/shop/Cart.java:4 JIT",
        "shop.Cart.lambda$total$0_[0]": "java/shop/Cart.java:4",
        "int shop.Cart.total(int)": "java/shop/Cart.java:4",
        "shop/Cart$Item.<init>": "java/shop/Cart.java:3",
        "shop/Cart.total([Ljava/lang/String|I)[J": "java/shop/Cart.java:4",
        "shop/Cart$Item.<init>()V": "java/shop/Cart.java:3",
        "other/Cart.total": None,
        "_RNvNtCs1_7my_calc5lexer4scan.llvm.42": "src/lexer/mod.rs:1",
        "_RNCNvCs1_7my_calc4main0B3_": "src/main.rs:1",
        f"my_calc::main::{HASH}": "src/main.rs:1",
        "my_calc::lexer::scan::{{closure}}": "src/lexer/mod.rs:1",
        "<my_calc::lexer::Lexer<'a> as core::iter::Iterator>::next": "src/lexer/mod.rs:2",
        f"_ZN62_$LT$my_calc..lexer..Lexer$u20$as$u20$core..iter..Iterator$GT$4next17{HASH}E": (
            "src/lexer/mod.rs:2"
        ),
        "serde::lexer::scan": None,
        "my_calc::parser::scan": None,
        "parse (app.py:2)": "app.py:1",
        "py::parse:/srv/app.py": "app.py:1",
        "<module> (app.py:5)": "app.py:5",
        "parse (email/header.py:2)": None,
        "run (pkg/__init__.py:3)": "pkg/__init__.py:5",
        "run (/app/__init__.py:1)": "pkg/__init__.py:1",
        "run (pkg/__init__.py)": None,
        "run (json/__init__.py:1)": None,
        "run (/opt/conda/lib/python3.12/json/__init__.py:1)": None,
        "JS:*tick /srv/app.js:2:7": "app.js:2 JIT",
        "LazyCompile:~Clock.tick app.js:2": "app.js:2 JIT",
        "JS:^ file:///srv/app.js:4:14": "app.js:4 JIT",
        "JS:*tick node:internal/timers:2:7": None,
        "TRACE_4::bench.lua:2": "bench.lua:2 JIT",
    }

    def test_each_frame_leads_to_its_place(self):
        for label, expected in self.FRAMES.items():
            with self.subTest(label):
                self.load(f"{label} 1\n")
                [(path, line, jit)] = self.fields("path line jit", "hot")
                self.assertEqual(path and f"{path}:{line}" + " JIT" * jit, expected)

    def test_a_method_is_one_function_whether_compiled_or_not(self):
        self.load("java/io/File.read_[j] 1\njava/io/File.read_[0] 2\n")
        self.assertEqual(self.costs(), {"java/io/File.read": [3, 3]})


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

    def test_paths_as_a_distribution_builds_them(self):
        self.load("events: Ir\nfl=./a/./a/one.c\nfn=helper\n2 5\nfl=./a/../b/two.c\nfn=helper\n2 1\n")
        self.assertEqual(self.fields("path self", "hot"), [("a/one.c", 5), ("b/two.c", 1)])

    def test_a_dependency_that_shares_several_file_names(self):
        places = {"a/one.c": 8, "b/two.c": 4, "deps/z/one.c": 2, "deps/z/two.c": 1}
        self.load("events: Ir\n" + "".join(f"fl=/ci/{path}\nfn=helper\n2 {n}\n" for path, n in places.items()))
        self.assertEqual(self.fields("path self", "hot"), [("a/one.c", 8), ("b/two.c", 4), (None, 3)])

    def test_a_function_inlined_at_two_levels_counts_once(self):
        self.load(
            "events: Ir\nfl=/ci/src/engine.cpp\nfn=start\n0 100\ncfn=main\ncalls=1 13\n0 60\n"
            "fn=main\n15 10\nfi=/ci/src/mix.h\ncfi=/ci/src/engine.cpp\ncfn=fib(int)\ncalls=1 7\n3 50\n"
            "fn=fib(int)\n9 10\nfi=/ci/src/mix.h\n3 40\n"
        )
        self.assertEqual(self.costs("src"), {"mix": [40, 50], "main": [10, 60], "fib": [10, 50]})

    def test_only_a_mark_of_recursion_or_of_a_caller_is_cut_off(self):
        names = ["<R<'a> as S>::fill", "f(&'a u8)", "g()::'lambda'()::operator()", "operator<(A, A)"]
        marks = ["", "'2", "'main", "'2'(below main)"]
        self.load("events: Ir\n" + "".join(f"fn={n}{m}\n0 1\n" for n in names for m in marks))
        self.assertEqual({n: cost for n, (cost, _) in self.costs().items()}, dict.fromkeys(names, 4))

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


if __name__ == "__main__":
    unittest.main()
