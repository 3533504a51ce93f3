"""Tracefiles written for the purpose: their forms and faults, paths, staleness, and the joins."""

import base64
import gzip
import hashlib
import resource
import unittest

from harness import TreeTest
from tampering import run_sql, tamper

PARSER = """\
int fail(int code) { return code; }
int parse(int n)
{
    if (n < 0)
        return fail(1);
    return n;
}
int unused(void)
{
    return
        fail(2);
}
int run(void)
{
    return parse(1) + fail(0);
}
"""
LINES = "DA:1,3\nDA:2,7\nDA:4,7\nDA:5,0\nDA:6,7\nDA:8,0\nDA:10,0\nDA:13,3\nDA:15,3\n"
FUNCTIONS = [("fail", 1, 3), ("parse", 2, 7), ("unused", 8, 0), ("run", 13, 3)]
TRACE = (
    "TN:unit\nSF:/ci/work/src/parser.c\n"
    + "".join(f"FN:{line},{name}\nFNDA:{hits},{name}\n" for name, line, hits in FUNCTIONS)
    + f"BRDA:4,0,0,0\nBRDA:4,0,1,7\n{LINES}LF:9\nLH:6\nend_of_record\n"
)
TOTALS = "lines_hit lines_total functions_hit functions_total branches_hit branches_total"


def record(path, body="DA:1,1\n"):
    return f"SF:{path}\n{body}end_of_record\n"


class CoverageTest(TreeTest):
    FILES = {"src/parser.c": PARSER, "a/util.c": "int a;\n", "b/util.c": "int b;\n", "stdio.h": "\n"}

    def load(self, content, *options, name="t.info", **more):
        self.write({name: content}, self.outside)
        return self.sextant("import", self.outside / name, *options, **more).stderr.decode()

    def assert_is_the_trace(self):
        self.assertEqual(self.fields(TOTALS, "coverage"), [(6, 9, 3, 4, 1, 2)])
        self.assertEqual(self.fields("name line hits", "coverage", "--functions"), FUNCTIONS)


class Reading(CoverageTest):
    def test_as_people_save_it(self):
        forms = {
            "plain": TRACE,
            "crlf": TRACE.replace("\n", "\r\n"),
            "cr": TRACE.replace("\n", "\r"),
            "bom": "\ufeff" + TRACE,
            "blank lines": "\n" + TRACE.replace("\n", " \n\n"),
            "no last line end": TRACE.rstrip(),
            "unknown records": "# by hand\nXY:1\n" + TRACE.replace("LF:", "VER:2\nMCDC:4,2,t,1\nLF:"),
            "gzip": gzip.compress(TRACE.encode()),
            "gzip in parts": b"".join(gzip.compress(p.encode()) for p in (TRACE[:50], TRACE[50:])),
        }
        for form, content in forms.items():
            with self.subTest(form):
                self.assertIn("1 of 1 file matched; lines 66.7% (6 of 9)", self.load(content))
                self.assert_is_the_trace()

    def test_lcov_2(self):
        branches = "BRDA:4,e0,f(a, b) == True,-\nBRDA:4,0,f(a, b) == False,7\n"
        with_ends = "".join(f"FN:{l},{l + 2},{n}\nFNDA:{h},{n}\n" for n, l, h in FUNCTIONS)
        aliased = "".join(f"FNL:{l},{l},{l + 2}\nFNA:{l},{h},{n}\n" for n, l, h in FUNCTIONS)
        for functions in (with_ends, aliased):
            self.load(record("src/parser.c", functions + branches + LINES))
            self.assert_is_the_trace()
            self.assertEqual(self.fields("line", "def", "parse", "--covered", "partial"), [2])
            self.assertEqual(self.fields("line", "refs", "n", "--covered", "yes"), [2, 4, 6])

    def test_unreachable_branches_count_in_neither_total(self):
        self.load(TRACE.replace("LF:9", "BRDA:6,U0,0,0\nBRDA:6,eU0,1,2"))
        self.assert_is_the_trace()

    def test_tests_and_repeats_are_summed(self):
        other = "TN:more\n" + record("/mac/src/parser.c", "FNDA:2,unused\nDA:5,1\nBRDA:4,0,0,1\n")
        self.load(TRACE * 100 + other)
        self.assertEqual(self.fields(TOTALS, "coverage"), [(7, 9, 4, 4, 2, 2)])
        self.assertEqual(self.fields("hits", "coverage", "--functions"), [300, 700, 2, 300])
        self.assertEqual(self.fields("label", "imports"), ["more, unit"])

    def test_counts_have_64_bits(self):
        body = f"DA:1,{2**62 + 1}\nDA:5,{2**64 - 1}\nDA:5,9\nDA:11,-4\nDA:15,1.5e+10\n"
        self.load(record("src/parser.c", body))
        self.assertEqual(
            self.fields("line_hits", "refs", "fail"), [2**62 + 1, 2**63 - 1, 0, 15_000_000_000]
        )

    def test_names_may_hold_commas(self):
        self.load(record("a/util.c", "FN:1,f<int, char>(int, char)\nDA:1,1\n"))
        self.assertEqual(self.fields("name", "coverage", "--functions"), ["f<int, char>(int, char)"])

    def test_a_bad_file_is_refused_by_line_and_changes_nothing(self):
        self.load(TRACE)
        stored = self.db.with_name("index.db-imports")
        before = stored.read_bytes()
        packed = gzip.compress(TRACE.encode())
        faults = [
            (TRACE.removesuffix("end_of_record\n"), "t.info:23: the file is truncated"),
            (TRACE + "TN:un", "t.info:25: the file is truncated"),
            (TRACE.replace("DA:2,7", "DA:2,x"), "t.info:14: expected DA:LINE,COUNT"),
            (TRACE.replace("DA:2,7", f"DA:2,{2**64}"), "t.info:14: expected DA:"),
            (TRACE.replace("4,0,1,7", "4,0"), "t.info:12: expected BRDA:"),
            (TRACE.replace("LF:9", "SF:b.c"), "t.info:22: the record of /ci/work/src/parser.c has no"),
            (TRACE.replace("LF:9", "FNA:3,1,f"), "t.info:22: FNA names function 3"),
            (TRACE.replace("LF:9", "LF:\0"), "t.info:22: this is not a text file"),
            (TRACE + "DA:1,1\n", "t.info:25: DA: comes with no SF:"),
            ("TN:\n" + "x" * (17 << 20), "t.info:2: the line is longer than 16 MB"),
            (packed[:-4], "the compressed file is truncated"),
            (packed[:-8] + bytes(8), "the compressed file is damaged"),
            (TRACE.encode("utf-16"), "UTF-16"),
            (b"adcg\0", "import the output of 'gcov --json-format"),
            ('{"gcc_version": "12", "files": [{"file": "a.c"}]}', "expected files, lines and"),
            ('{"gcc_version": "12", "files": []}\n{"files": [1,, ]}', "the JSON is malformed"),
            ('{"data": [{"files": [{"summary": {"instantiations": 1}}]}]}', "without -summary-only"),
            ('{"name": "other"}', "this is not an LCOV tracefile"),
            ("hello\n", "t.info:1: this is not an LCOV tracefile"),
            ("", "the file is empty"),
            (record("elsewhere.c"), "no file of the tracefile was matched"),
        ]
        for content, message in faults:
            with self.subTest(message):
                self.assertIn(message, self.load(content, status=2))
        self.assertIn("Is a directory", self.refusal("import", "src"))
        self.assertEqual(stored.read_bytes(), before)


class Paths(CoverageTest):
    def test_the_longest_suffix_wins_and_the_rest_is_listed(self):
        paths = ["C:\\ci\\a\\util.c", "/tmp/util.c", "/usr/include/stdio.h", "../obj/../parser.c"]
        summary = self.load("".join(map(record, paths)))
        self.assertEqual(self.fields("path", "coverage"), ["a/util.c", "src/parser.c"])
        self.assertIn("/tmp/util.c could be a/util.c or b/util.c", summary)
        self.assertIn("/usr/include/stdio.h is not in the index", summary)
        self.assertIn("2 of 4 files matched", summary)

    def test_a_namesake_from_elsewhere_is_not_added_in(self):
        summary = self.load(TRACE + record("/opt/lib/parser.c", "DA:5,1\n"))
        self.assertIn("/opt/lib/parser.c ends like src/parser.c", summary)
        self.assert_is_the_trace()

    def test_a_dependency_with_our_paths_is_not_added_in(self):
        ours = TRACE + record("/ci/work/a/util.c")
        zlib = "".join(record(f"/opt/z/src/{name}.c", "DA:5,1\n") for name in ("parser", "crc", "zip"))
        for other in (record("/ci/work/build/_deps/z/src/parser.c", "DA:5,1\n"), zlib):
            self.assertIn("is not where the other files are", self.load(ours + other))
            self.assertEqual(self.fields("lines_hit", "coverage"), [1, 6])
        self.load(ours + record("/opt/z/stdio.h"))
        self.assertEqual(self.fields("path", "coverage"), ["a/util.c", "src/parser.c"])

    def test_map(self):
        trace = record("/x/util.c") + record("/x/y/util.c", "DA:1,0\n")
        self.load(trace, "--map", "/x=b", "--map", f"/x/y/={self.tree}/a")
        self.assertEqual(self.fields("path lines_hit", "coverage"), [("a/util.c", 0), ("b/util.c", 1)])
        self.assertIn("FROM=TO", self.load(trace, "--map", "/x", status=2))

    def test_a_report_without_functions_finds_none(self):
        self.load("SF:src/parser.c\nDA:1,1\nend_of_record\n")
        self.assert_finds_nothing("coverage", "--functions")

    def test_the_operand_narrows_the_report(self):
        self.load(TRACE + record("a/util.c"))
        for operand in ("src", "src/", "./src/parser.c", self.tree / "src"):
            self.assertEqual(self.fields("path", "coverage", operand), ["src/parser.c"])
        self.assertEqual(self.fields("path", "coverage", ".", cwd=self.tree / "a"), ["a/util.c"])
        self.assertEqual(self.lines("coverage", ".")[-1].split()[:2], ["7/10", "70.0%"])
        self.assert_finds_nothing("coverage", "b")
        self.assertIn("not in the index", self.refusal("coverage", "c"))


class Staleness(CoverageTest):
    def test_evidence_of_another_text_at_import(self):
        digest = base64.b64encode(hashlib.md5(b"    return n;").digest()).decode().rstrip("=")
        self.assertNotIn("stale", self.load(record("parser.c", f"DA:6,1,{digest}\n")))
        for body, reason in [
            (f"DA:5,1,{digest}\n", "line 5 does not have the checksum"),
            (f"DA:6,1,{digest}\nDA:6,1,other\n", "different checksums for line 6"),
            ("DA:17,1\n", "the file ends at line 16"),
            ("FN:9,parse\nDA:9,1\n", "parse was measured at line 9, but is defined at line 2"),
            ("FN:4,parse\nDA:4,1\n", "parse was measured at line 4"),
        ]:
            with self.subTest(reason):
                self.assertIn(reason, self.load(record("parser.c", body)))
                self.assertEqual(self.fields("stale", "coverage"), [True])


class Joins(CoverageTest):
    def test_hits_tell_a_function_never_entered_from_a_line_never_reached(self):
        self.load(TRACE)
        self.assertEqual(
            self.fields("line line_hits function_hits", "refs", "fail"),
            [(1, 3, 3), (5, 0, 7), (11, None, 0), (15, 3, 3)],
        )
        self.assertIn("in parse(); never run]", self.on_terminal("refs", "fail"))

    def test_covered(self):
        self.assertIn("no coverage has been imported", self.refusal("refs", "n", "--covered", "no"))
        self.load(TRACE)
        self.assertEqual(self.fields("line", "refs", "fail", "--covered", "no"), [5, 11])
        self.assertEqual(self.fields("line", "refs", "n", "--covered", "partial"), [4])
        for state, names in {"yes": ["fail", "run"], "no": ["unused"], "partial": ["parse"]}.items():
            self.assertEqual(self.fields("name", "symbols", "src/parser.c", "--covered", state), names)
        self.assertIn("did you mean 'partial'", self.refusal("refs", "n", "--covered", "partal"))

    def test_callers_are_joined_too(self):
        self.load(TRACE)
        self.assertEqual(self.fields("line", "callers", "fail", "--covered", "no"), [5, 11])
        self.assertEqual(len(self.lines("callers", "fail", "--covered", "no")), 2)
        self.assertEqual(self.fields("line", "callers", "fail", "--sort", "hot"), [15, 5, 11])
        self.assert_finds_nothing("callers", "parse", "--covered", "no", "--json")
        self.assertIn("for lists", self.refusal("callers", "fail", "--tree", "--covered", "no"))

    def test_search_and_grep_are_joined_too(self):
        self.load(TRACE)
        for command in ("search", "grep"):
            self.assertEqual(self.fields("line", command, "fail", "--covered", "no"), [5, 11])
            self.assertEqual(self.fields("line", command, "fail", "--sort", "hot"), [1, 15, 5, 11])

    def test_without_a_profile_hot_means_often_run(self):
        self.load(TRACE)
        self.assertEqual(self.fields("line", "refs", "fail", "--sort", "hot"), [1, 15, 5, 11])

    def test_every_thread_of_a_long_listing_uses_the_import_asked_for(self):
        self.index({f"many/{n}.c": "int shared;\n" for n in range(200)})
        self.load("".join(record(f"many/{n}.c", f"DA:1,{n}\n") for n in range(200)), name="old")
        self.load(TRACE)
        hits = self.fields("line_hits", "def", "shared", "--import", "old", "--sort", "hot")
        self.assertEqual(hits, list(reversed(range(200))))


class Keeping(CoverageTest):
    def test_listing_choosing_replacing_and_removing(self):
        self.assert_finds_nothing("imports")
        self.load(gzip.compress(TRACE.encode()), name="first.gz")
        self.load(record("a/util.c"), "--name", "second")
        self.assertEqual(self.fields("name chosen", "imports"), [("first", False), ("second", True)])
        self.assertEqual(self.fields("path", "coverage", "--import", "first"), ["src/parser.c"])
        self.sextant("imports", "--use", "first")
        self.assert_is_the_trace()
        self.assertIn("replaced", self.load(record("b/util.c"), "--name", "second"))
        self.assertEqual(self.fields("path", "coverage"), ["b/util.c"])
        self.sextant("imports", "--remove", "second")
        self.assert_is_the_trace()
        self.assertIn("choose from first", self.refusal("imports", "--remove", "second"))

    def test_imports_outlive_the_index_and_are_no_source(self):
        db = ("--db", self.tree / "inside.db")
        self.sextant("index", ".", *db)
        self.load(TRACE, *db)
        for path in self.tree.glob("inside.db*"):
            if path.name != "inside.db-imports":
                path.unlink()
        self.assertIn(b"4 files", self.sextant("index", ".", "--force", *db).stderr)
        self.assertNotIn("imports", "".join(self.lines("status", *db)))
        self.assertEqual(self.fields("stale lines_hit", "coverage", *db), [(False, 6)])

    def test_a_snapshot_has_them(self):
        self.load(TRACE)
        copy = self.outside / "copy.db"
        for _ in range(2):
            self.sextant("snapshot", copy)
            self.assertEqual(self.fields("stale lines_hit", "coverage", "--db", copy), [(False, 6)])

    def test_check_reads_them_and_a_rebuild_leaves_them(self):
        self.load(TRACE)
        self.sextant("check")
        stored = self.db.with_name("index.db-imports")
        tamper(stored, "UPDATE file SET data = substr(data, 1, 5)")
        self.assertRegex(self.refusal("check"), "imports file .* is damaged .*import again")
        self.assertNotIn(b"damaged", self.sextant("index", "--force").stderr)
        self.load(TRACE)
        self.sextant("check")

    def test_a_newer_or_foreign_file_is_left_alone(self):
        self.load(TRACE)
        stored = self.db.with_name("index.db-imports")
        for pragma, message in [("user_version", "newer sextant"), ("application_id", "not a sextant")]:
            run_sql(stored, f"PRAGMA {pragma} = 99")
            before = stored.read_bytes()
            self.assertIn(message, self.load(TRACE, status=2))
            self.assertIn(message, self.refusal("coverage"))
            self.assertEqual(stored.read_bytes(), before)
        self.assertEqual(len(self.lines("def", "parse")), 1)

    def test_a_write_that_fails_changes_nothing(self):
        self.index({"big.c": "\n" * 50_000})
        self.load(TRACE)
        big = record("big.c", "".join(f"DA:{n},{n}\n" for n in range(1, 50_000)))
        limit = (100_000, 100_000)
        message = self.load(
            big, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        )
        self.assertIn("imports file", message)
        self.assert_is_the_trace()


if __name__ == "__main__":
    unittest.main()
