"""Real data from gcov, lcov, llvm-cov, valgrind and Node.js, against those tools' own totals."""

import gzip
import json
import re
import subprocess
import unittest

from harness import TIMEOUT, TreeTest

SHAPES = """\
#include "lib/mix.h"
#define CASE(name) int case_##name(int n)
namespace {
struct Counter {
    Counter(int start)
        : value{start},
          spare(0)
    {
    }
    int operator()(int by) { return value += by; }
    int value, spare;
};
}
template <class T> T twice(T x) { return x + x; }
static int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
int never(int n)
{
    return fib(n);
}
CASE(one)
{
    return n ? 1 : 2;
}
int main(int argc, char **)
{
    Counter counter(argc);
    auto add = [&](int n) { return counter(n); };
    for (int i = 0; i < 50; i++)
        add(mix(i));
    if (argc > 5)
        return never(argc);
    return twice(0) + twice(0L) + (fib(10) < 0) + !case_one(1);
}
"""
MIX = "static inline __attribute__((always_inline)) int mix(int n)\n{\n    return n * n % 7;\n}\n"
SCRIPT = """\
class Clock {
  tick(n) {
    for (let i = 0; i < n; i++) this.sum = (this.sum ^ i) % 7;
  }
}
[1e6, 2e6].forEach((n) => new Clock().tick(n));
"""
LOOP = """\
#define STEP(n) do { if (n > 9 && n < 20) n++; } while (0)
int main(int n, char **arguments)
{
    while (1) {
        STEP(n);
        if (n++ > 3)
            return 0;
        if (n > 99)
            STEP(n);
    }
}
"""
KINDS = ("lines", "functions", "branches")
BRANCHES = ("--rc", "lcov_branch_coverage=1")


class Tools(TreeTest):
    FILES = {"shapes.cpp": SHAPES, "lib/mix.h": MIX}

    def tool(self, *command):
        result = subprocess.run(
            command, cwd=self.outside, capture_output=True, text=True, timeout=TIMEOUT
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def load(self, name):
        summary = self.sextant("import", self.outside / name).stderr.decode()
        self.assertNotIn("stale", summary)

    def totals(self, kind):
        files = self.objects("coverage")
        return tuple(sum(file[f"{kind}_{part}"] for file in files) for part in ("hit", "total"))

    def assert_agrees_with_lcov(self, name, runs):
        self.load(name)
        summary = self.tool("lcov", *BRANCHES, "--summary", name)
        for kind in KINDS:
            hit, total = re.search(rf"(\d+) of (\d+) {kind}", summary).groups()
            self.assertEqual(self.totals(kind), (int(hit), int(total)), kind)

        functions = self.objects("coverage", "--functions")
        demangled = self.tool("c++filt", *(function["mangled"] for function in functions))
        self.assertEqual([function["name"] for function in functions], demangled.splitlines())
        entered = dict(self.fields("name function_hits", "symbols", "shapes.cpp"))
        expected = {"fib": 177, "never": 0, "twice": 2, "operator()": 50, "main": 1}
        for name, hits in expected.items():
            self.assertEqual(entered[name], hits * runs, name)
        self.assertEqual(self.fields("function_hits", "refs", "--at", "shapes.cpp:25:12")[-1], runs)
        self.assertEqual(self.fields("line", "refs", "fib", "--covered", "no"), [21])

    def all_coverage(self):
        functions = self.objects("coverage", "--functions")
        lines = self.fields("path line line_hits", "refs", "n")
        return self.objects("coverage"), functions, lines

    def assert_cuts_are_refused(self, content):
        before = self.objects("imports")
        for form in (content, gzip.compress(content)):
            for length in (len(form) // 3, len(form) - 3):
                self.refusal("import", "-", input=form[:length])
        self.assertEqual(self.objects("imports"), before)

    def test_gcc_and_lcov(self):
        self.tool("g++", "--coverage", self.tree / "shapes.cpp", "-o", "app")
        self.tool("./app")
        self.tool("lcov", *BRANCHES, "--checksum", "-c", "-d", ".", "-t", "unit", "-o", "once.info")
        once = (self.outside / "once.info").read_text()
        self.write({"both.info": once + once.replace("TN:unit", "TN:again")}, self.outside)
        self.assert_agrees_with_lcov("both.info", runs=2)

        through_lcov = self.all_coverage()
        self.tool("gcov", "-b", "--json-format", "app-shapes.gcda")
        packed = (self.outside / "app-shapes.gcov.json.gz").read_bytes()
        self.sextant("import", "-", input=packed * 2)
        self.assertEqual(self.all_coverage(), through_lcov)
        rate, total = re.findall(r"executed:(.*)% of (\d+)", self.tool("gcov", "-n", "app-shapes.gcda"))[-1]
        self.assertEqual(self.totals("lines"), (round(float(rate) * int(total) / 100), int(total)))
        self.assert_cuts_are_refused(gzip.decompress(packed))

    def test_clang_and_llvm_cov(self):
        flags = ("-fprofile-instr-generate", "-fcoverage-mapping")
        self.tool("clang++", *flags, self.tree / "shapes.cpp", "-o", "app")
        self.tool("./app")
        self.tool("llvm-profdata", "merge", "default.profraw", "-o", "app.profdata")
        export = ("llvm-cov", "export", "-instr-profile", "app.profdata", "app")
        self.write({"app.info": self.tool(*export, "-format=lcov")}, self.outside)
        self.assert_agrees_with_lcov("app.info", runs=1)
        own = json.loads(self.tool(*export, "-summary-only"))["data"][0]["totals"]["branches"]
        self.assertEqual(self.totals("branches"), (own["covered"], own["count"]))

        through_lcov = self.all_coverage()
        self.write({"app.json": self.tool(*export)}, self.outside)
        self.load("app.json")
        self.assertEqual(self.all_coverage(), through_lcov)
        self.assert_cuts_are_refused((self.outside / "app.json").read_bytes())

    def test_llvm_cov_counts_no_branch_on_a_constant(self):
        self.index({"loop.c": LOOP})
        self.tool("clang", "-fprofile-instr-generate", "-fcoverage-mapping", "tree/loop.c", "-o", "app")
        self.tool("./app")
        self.tool("llvm-profdata", "merge", "default.profraw", "-o", "app.profdata")
        exported = self.tool("llvm-cov", "export", "-instr-profile", "app.profdata", "app")
        self.sextant("import", "-", input=exported.encode())
        own = json.loads(exported)["data"][0]["totals"]["branches"]
        self.assertEqual(self.totals("branches"), (own["covered"], own["count"]))

    def test_node(self):
        self.index({"app.js": SCRIPT})
        self.tool("node", "--cpu-prof", "--cpu-prof-name=out", "--no-opt", "tree/app.js")
        self.load("out")
        profile = json.loads((self.outside / "out").read_text())
        ticks = {node["id"] for node in profile["nodes"] if node["callFrame"]["functionName"] == "tick"}
        self.assertEqual(sum(self.fields("self", "hot")), len(profile["samples"]))
        self.assertIn(
            ("Clock::tick", 2, sum(sample in ticks for sample in profile["samples"])),
            self.fields("name line self", "hot", "app.js"),
        )
        self.assert_cuts_are_refused((self.outside / "out").read_bytes())

    def annotated(self, *options):
        """callgrind_annotate's cost for each file:function."""
        text = self.tool("callgrind_annotate", "--auto=no", "--threshold=100", *options, "out")
        rows = re.findall(r"^ *([\d,]+) \(.*?\)  (.*?)(?: \[.*\])?$", text, re.MULTILINE)
        return {name.removeprefix("tree/"): int(cost.replace(",", "")) for cost, name in rows}

    def test_valgrind(self):
        self.tool("g++", "-g", "tree/shapes.cpp", "-o", "app")
        self.tool("valgrind", "--tool=callgrind", "--callgrind-out-file=out", "./app")
        self.load("out")
        own, inclusive = self.annotated(), self.annotated("--inclusive=yes")
        self.assertEqual(sum(self.fields("self", "hot")), own["PROGRAM TOTALS"])
        ours = {function["name"]: function for function in self.objects("hot") if function["path"]}
        fib = "shapes.cpp:fib(int)"
        self.assertEqual(ours["fib"]["self"], own[fib] + own[fib + "'2"])
        self.assertEqual(ours["fib"]["total"], inclusive[fib])
        self.assertEqual(ours["mix"]["self"], own["lib/mix.h:main"])
        self.assertEqual(ours["mix"]["inlined_into"], ["main"])
        self.assertEqual(ours["main"]["total"], inclusive["shapes.cpp:main"] + own["lib/mix.h:main"])

        cut = (self.outside / "out").read_text().rpartition("totals:")[0]
        self.assertIn("truncated", self.refusal("import", "-", input=cut.encode()))


if __name__ == "__main__":
    unittest.main()
