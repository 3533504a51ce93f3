"""What fixtures/recorded/write got from real tools, against their own reports."""

import gzip
import re
import shutil
import unittest
from pathlib import Path

from harness import TreeTest

RECORDED = Path(__file__).parent / "fixtures/recorded"


class Recorded(TreeTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RECORDED / "tree", self.tree, dirs_exist_ok=True)
        self.sextant("index")

    def load(self, name, *options):
        """Gives the tool's report."""
        self.assertNotIn(b"stale", self.sextant("import", RECORDED / name, *options).stderr)
        return (RECORDED / name).with_suffix(".report").read_text()

    def test_pprof(self):
        rows = re.findall(r"^ *(\d+)\w* +\S+ +\S+ +(\d+)\w* +\S+ +(\S+)", self.load("go.pprof"), re.MULTILINE)
        theirs = {name: (int(own), int(total)) for own, total, name in rows}
        ours = {name: (own, total) for name, own, total in self.fields("name self total", "hot")}
        store = "example.com/shop/store."
        fill, closure = theirs.pop(store + "Fill"), theirs.pop(store + "Fill.func1")
        theirs["Fill"] = (fill[0] + closure[0], fill[1])
        for spelt, name in {store + "Sum[go.shape.int]": "Sum", store + "(*Table).Grow": "Table::Grow", "main.main": "main"}.items():
            theirs[name] = theirs.pop(spelt)
        self.assertEqual(ours, theirs)
        self.assertEqual(self.fields("name inlined_into", "hot", "store", "--sort", "path")[1], ("Sum", ["Fill"]))

        self.load("go.pprof", "--event", "samples")
        self.assertEqual(sum(self.fields("self", "hot")) * 10**7, sum(own for own, _ in ours.values()))

    def test_a_cut_pprof_is_refused(self):
        packed = (RECORDED / "go.pprof").read_bytes()
        plain = gzip.decompress(packed)
        for content in [packed[:-1], packed[:200], *(plain[:n] for n in range(20, plain.index(b"main.main"), 149))]:
            self.assertIn("truncated", self.refusal("import", "-", input=content))
        self.assert_finds_nothing("imports")

    def test_py_spy(self):
        report = self.load("py-spy.folded")
        self.assertEqual(f"Samples: {sum(self.fields('self', 'hot'))}\n", report)
        stacks = (RECORDED / "py-spy.folded").read_text()
        ours = sum(map(int, re.findall(r";decode \(app.py:\d+\) (\d+)", stacks)))
        self.assertIn(("decode", 5, ours), self.fields("name line total", "hot", "app.py"))
        self.assertIn("decode (json/decoder.py)", self.fields("name", "hot"))

    def test_bpftrace(self):
        stacks = re.findall(r"@\[\s+(\w+).*?\]: (\d+)", self.load("bpftrace.folded"), re.DOTALL)
        in_spin = sum(int(count) for leaf, count in stacks if leaf == "spin")
        self.assertEqual(self.fields("name path self", "hot")[0], ("spin", "spin.c", in_spin))
        self.assertEqual(sum(self.fields("self", "hot")), sum(int(count) for _, count in stacks))

    def test_rust(self):
        report = self.load("rust.perf")
        ours = dict(self.fields("name self", "hot", "calc.rs"))
        for name, spelt in {"Squares::next": "4next", "mix": "3mix"}.items():
            self.assertEqual(ours[name], int(re.search(rf"(\d+) .* _R\w*{spelt}", report)[1]))

    def test_async_profiler(self):
        self.sextant("import", RECORDED / "java.folded")
        stacks = (RECORDED / "java.folded").read_text()
        whole, in_price = (sum(map(int, re.findall(rf"{name}.* (\d+)", stacks))) for name in ("main", "price"))
        self.assertEqual(
            self.fields("name line total", "hot", "shop"), [("Cart::price", 4, in_price), ("Cart::main", 11, whole)]
        )

    def test_lcov_2(self):
        report = self.load("lcov-2.info")
        [file] = self.objects("coverage")
        for kind in ("lines", "functions", "branches"):
            self.assertIn(f"({file[f'{kind}_hit']} of {file[f'{kind}_total']} {kind})", report)


if __name__ == "__main__":
    unittest.main()
