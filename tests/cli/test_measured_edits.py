"""Coverage and profiles when the text changes: after the import, before it, or before `index`."""

import os
import random
import time
import unittest

from harness import TreeTest

TEXT = """\
static int half(int n)
{
    return n / 2;
}
int burn(int n)
{
    int sum = 0;
    while (n--)
        sum += n;
    return sum;
}
int main(void)
{
    return burn(9) + half(4);
}
"""
HITS = {1: 5, 3: 5, 5: 2, 7: 2, 8: 20, 9: 18, 10: 2, 12: 1, 14: 1}
TRACE = (
    "SF:/ci/a.c\nFN:1,half\nFN:5,burn\nFN:12,main\nFNDA:5,half\nFNDA:2,burn\nFNDA:1,main\n"
    + "".join(f"DA:{line},{hits}\n" for line, hits in HITS.items())
    + "end_of_record\n"
)
PROFILE = "".join(
    f"app 1 1.0: {cost} cycles:\n\t1 {name} (/app)\n  /ci/a.c:{line}\n\t2 main (/app)\n  /ci/a.c:14\n\n"
    for cost, name, line in [(60, "burn", 9), (30, "burn", 8), (10, "half", 3)]
)
FUNCTIONS = "name line hits stale", "coverage", "--functions"
HOT = "name line self stale", "hot"


class EditTest(TreeTest):
    FILES = {"a.c": TEXT}

    def load(self, content, age=0):
        self.write({"data": content}, self.outside)
        if age:
            os.utime(self.outside / "data", (time.time() - age,) * 2)
        name = "cover" if content.startswith("SF:") else "perf"
        return self.sextant("import", self.outside / "data", "--name", name).stderr.decode()

    def assert_is_current(self, shift):
        self.assertEqual(
            self.fields(*FUNCTIONS),
            [("half", 1 + shift, 5, False), ("burn", 5 + shift, 2, False), ("main", 12 + shift, 1, False)],
        )
        self.assertEqual(
            self.fields(*HOT),
            [("burn", 5 + shift, 90, False), ("half", 1 + shift, 10, False), ("main", 12 + shift, 0, False)],
        )


class AfterTheImport(EditTest):
    def setUp(self):
        super().setUp()
        self.load(TRACE)
        self.load(PROFILE)

    def test_comments_blank_lines_and_line_ends_make_nothing_stale(self):
        text = "/* a\n b */\n" + TEXT.replace("sum += n;", "sum += n; // all") + "\n// end\n"
        self.index({"a.c": text.replace("\n", "\r\n")})
        self.assert_is_current(shift=2)
        self.assertEqual(self.fields("stale lines_hit", "coverage"), [(False, 9)])
        self.assertEqual(self.fields("line line_hits", "refs", "sum"), [(9, 2), (11, 18), (12, 2)])
        self.assertEqual(self.objects("refs", "burn")[-1]["edge_cost"], 90)
        self.assertEqual(
            self.fields("hottest_lines", "hot")[0],
            [{"line": 11, "self": 60, "total": 60}, {"line": 10, "self": 30, "total": 30}],
        )

    def test_only_a_changed_function_is_stale_and_its_other_lines_keep_their_counts(self):
        text = TEXT.replace("int sum = 0", "long sum = 0;\n    n++").replace("n sum", "n -sum")
        self.index({"a.c": "int added(int n)\n{\n    return n / 2;\n}\n" + text})
        self.assertEqual(
            self.fields(*FUNCTIONS),
            [("half", 5, 5, False), ("burn", None, 2, True), ("main", 17, 1, False)],
        )
        self.assertEqual(self.fields("line stale", "hot"), [(None, True), (5, False), (17, False)])
        self.assertEqual(
            self.fields("line line_hits function_hits", "refs", "sum"),
            [(11, None, None), (14, 18, None), (15, None, None)],
        )
        self.assertEqual(self.fields("line line_hits", "refs", "n")[:4], [(1, None), (3, None), (5, 5), (7, 5)])
        self.assertEqual(self.fields("name", "symbols", "a.c", "--covered", "yes"), ["half", "main"])
        self.assertEqual(self.fields("line", "grep", "sum", "--covered", "yes"), [14])
        self.assertEqual(self.fields("stale lines_hit", "coverage"), [(True, 9)])
        self.index({"a.c": TEXT})
        self.assert_is_current(shift=0)

    def test_an_edit_that_is_not_indexed_yet(self):
        self.write({"a.c": "\n" + TEXT})
        self.assertEqual(self.fields("line line_hits", "refs", "sum"), [(8, 2), (10, 18), (11, 2)])

    def test_functions_that_are_gone(self):
        self.index({"a.c": TEXT[TEXT.index("int burn") :]})
        self.assertEqual(self.fields("line stale", "hot"), [(1, False), (None, True), (8, False)])
        (self.tree / "a.c").unlink()
        self.index({"b.c": "int b;\n"})
        self.assertEqual(set(self.fields("line stale", "hot")), {(None, True)})


class AtTheImport(EditTest):
    def test_a_profile_of_an_older_text_is_stale_and_goes_by_names(self):
        longer = TEXT.replace("{\n", "{\n" + "    n++;\n" * 8, 1)
        for text in (longer, "// why\n" * 9 + TEXT):
            for age in (0, 60):
                self.index({"a.c": text})
                self.assertIn("stale: a.c: ", self.load(PROFILE, age))
                self.assertEqual(
                    self.fields(*HOT),
                    [("burn", None, 90, True), ("half", None, 10, True), ("main", None, 0, True)],
                )

    def test_a_newer_file_is_named_where_nothing_shows_an_edit(self):
        for content in (TRACE, PROFILE):
            self.assertNotIn("saved since", self.load(content))
            self.assertIn("saved since it was measured: a.c; ", self.load(content, age=60))

    def test_code_that_could_be_inlined_is_no_sign_of_an_edit(self):
        inlined = "app 1 1.0: 7 cycles: 1 main (/app)\n  /ci/a.c:3\n"
        self.assertNotIn("stale", self.load(inlined, age=60))
        self.assertEqual(self.fields("name self", "hot"), [("half", 7), ("main", 0)])

    def test_what_was_measured_on_a_text_that_is_not_indexed_yet(self):
        for age in (0, 60):
            self.index({"a.c": "// old\n" * 9 + TEXT})
            self.write({"a.c": TEXT})
            self.assertNotIn("stale", self.load(TRACE, age) + self.load(PROFILE, age))
            self.sextant("index")
            self.assert_is_current(shift=0)

    def test_what_was_measured_on_the_indexed_text_and_imported_after_an_edit(self):
        for age in (0, 60):
            self.index({"a.c": TEXT})
            self.write({"a.c": "// new\n" * 9 + TEXT})
            self.assertNotIn("stale", self.load(TRACE, age) + self.load(PROFILE, age))
            self.sextant("index")
            self.assert_is_current(shift=9)

    def test_a_file_that_is_not_indexed_yet(self):
        self.write({"new.c": "int fresh;\n"})
        self.load("SF:new.c\nDA:1,3\nend_of_record\n")
        self.sextant("index")
        self.assertEqual(self.fields("line_hits", "def", "fresh"), [3])


class Baseline(EditTest):
    """Between the two runs, `half` goes, `twice` comes, and `burn` gains a line."""

    LATER = "int twice(int n)\n{\n    return 2 * n;\n}\n\n" + TEXT[TEXT.index("int burn") :].replace(
        "    return sum;", "    if (sum < 0)\n        sum = 0;\n    return sum;"
    )

    def give(self, name, content):
        self.sextant("import", "-", "--name", name, input=content.encode())

    def test_profiles(self):
        self.give("before", "main;burn 90\nmain;half 10\nmain;read 5\n")
        self.index({"a.c": self.LATER})
        self.give("after", "main;burn 40\nmain;twice 70\nmain;read 5\n")
        self.assertEqual(
            self.fields("name line self_before self total_before total", "hot", "--baseline", "before"),
            [
                ("twice", 1, 0, 70, 0, 70),
                ("burn", 6, 90, 40, 90, 40),
                ("half", None, 10, 0, 10, 0),
                ("main", 15, 0, 0, 105, 115),
                ("read", None, 5, 5, 5, 5),
            ],
        )
        heading, _, burn, half = self.lines("hot", "--baseline", "before")[:4]
        self.assertIn("before to after: samples, +9.5% in all", heading)
        self.assertEqual((burn.split()[:3], half.split()[2]), (["90", "40", "-55.6%"], "gone"))
        self.assertNotIn("self_before", self.objects("hot")[0])

    def test_overloads_stay_apart_and_a_function_is_followed_to_another_file(self):
        self.index({"b.cpp": "void f(int) {}\nvoid f(char) {}\nvoid g() {}\n"})
        self.give("before", "f(int) 1\ng 20\n")
        self.index({"b.cpp": "\nvoid f(int) {}\nvoid f(char) {}\n", "c.cpp": "void g() {}\n"})
        self.give("after", "f(char) 4\ng 30\n")
        self.assertEqual(
            self.fields("path line self_before self", "hot", "--baseline", "before"),
            [("c.cpp", 1, 20, 30), ("b.cpp", 3, 0, 4), ("b.cpp", 2, 1, 0)],
        )

    def test_coverage(self):
        self.give("before", TRACE.replace("DA:7,2", "DA:7,0"))
        self.index({"a.c": self.LATER})
        hits = {1: 0, 3: 0, 6: 1, 8: 1, 9: 1, 10: 0, 11: 1, 12: 0, 13: 1, 15: 1, 17: 1}
        self.give("after", "SF:a.c\n" + "".join(f"DA:{n},{h}\n" for n, h in hits.items()) + "end_of_record\n")
        changes = "lines_gained lines_lost lines_new_unrun", "coverage", "--baseline", "before"
        self.assertEqual(self.fields(*changes), [([8, 11], [10], [1, 3, 12])])
        self.assertEqual(
            self.lines(*changes[1:]),
            ["a.c", "  Gained: 8 11", "  Lost: 10", "  New, never run: 1 3 12"]
            + ["Lines: 2 gained, 1 lost, 3 new and never run"],
        )
        self.index({"a.c": "// today\n" + self.LATER})
        self.assertEqual(self.fields(*changes), [([9, 12], [11], [2, 4, 13])])
        self.give("before", "SF:a.c\nDA:99,1\nend_of_record\n")
        self.assertEqual(self.fields(*changes, "--import", "after"), [(None, None, None)])

    def test_what_cannot_be_compared_is_refused(self):
        self.load(TRACE)
        self.load(PROFILE)
        self.give("folded", "main 1\n")
        self.assertIn("counts cycles, but 'folded' counts samples", self.refusal("hot", "--baseline", "perf"))
        self.assertIn("is a coverage import", self.refusal("hot", "--baseline", "cover"))
        self.assertIn("choose from", self.refusal("coverage", "--baseline", "none"))
        self.assertIn("--functions", self.refusal("coverage", "--baseline", "cover", "--functions"))


class AtRandom(EditTest):
    def test_a_count_stays_with_its_line(self):
        """Each line names the count that it was given. Functions are shuffled and edited."""
        chance = random.Random(1)
        bodies = {f"f{n}": [f"    use({10 * n + k});" for k in range(1, 7)] for n in range(12)}

        def text_of(bodies):
            return [line for name, body in bodies.items() for line in (f"void {name}(void)", "{", *body, "}")]

        lines = text_of(bodies)
        self.index({"a.c": "\n".join(lines)})
        counts = [f"DA:{n},{line[8:-2]}\n" for n, line in enumerate(lines, 1) if "use" in line]
        functions = [f"FN:{n},{line[5:-6]}\n" for n, line in enumerate(lines, 1) if "void" in line]
        self.load("SF:a.c\n" + "".join(counts + functions) + "end_of_record\n")
        for _ in range(10):
            edited = {name: list(body) for name, body in bodies.items()}
            changed = set(chance.sample(sorted(edited), 4))
            for name in sorted(changed):
                edited[name].pop(chance.randrange(6))
                edited[name].insert(chance.randrange(6), "    use(0);")
            for body in edited.values():
                body.insert(chance.randrange(7), chance.choice(["", "    /* why */"]))
            moved = chance.choice(sorted(set(edited) - changed))
            edited[moved] = edited.pop(moved)
            lines = text_of(edited)
            self.index({"a.c": "\n".join(lines)})
            for line, hits in self.fields("line line_hits", "refs", "use"):
                self.assertEqual(hits, int(lines[line - 1][8:-2]) or None)
            stale = {name for name, _, _, is_stale in self.fields(*FUNCTIONS) if is_stale}
            self.assertEqual(stale, changed)


if __name__ == "__main__":
    unittest.main()
