"""--limit, --count, context, --vimgrep, and grep's -l, -c and -m."""

import subprocess
import unittest

from harness import TreeTest

BODY = "int {0}(void)\n{{\n\tping(); ping();\n\tint gap;\n\tgap = 1;\n\tgap = 2;\n\treturn ping();\n}}\n"
FILES = {f"{folder}/f{n:02}.c": BODY.format(f"{folder}{n}") for folder in ("core", "drivers") for n in range(40)}
FILES |= {"ping.h": "int ping(void) { return 0; }\n", "NOTES": "BUILD_FLAGS = ping\n", "!odd.c": "int odd;\n"}
QUESTIONS = [("refs", "ping"), ("def", "gap"), ("grep", "ping"), ("search", "ping"), ("callers", "ping"),
             ("symbols", "core/f00.c", "--all"), ("complete", "core")]


class Bounds(TreeTest):
    FILES = FILES

    def test_a_limit_gives_the_first_rows_and_counts_the_rest(self):
        for question in QUESTIONS:
            for form in [(), ("--json",)] + [("--vimgrep",)] * (question[0] != "complete"):
                rows = self.lines(*question, *form)
                for limit in (1, 3, len(rows) - 1):
                    with self.subTest(question=question, form=form, limit=limit):
                        result = self.sextant(*question, *form, "--limit", str(limit))
                        self.assertEqual(result.stdout.decode().splitlines(), rows[:limit])
                        self.assertIn(f"{len(rows) - limit} more left out", result.stderr.decode())
                self.assertEqual(self.lines(*question, *form, "--limit", str(len(rows))), rows)

    def test_count(self):
        for question in QUESTIONS:
            if question[0] != "grep":
                self.assertEqual(self.lines(*question, "--count"), [str(len(self.lines(*question)))])
                self.assertEqual(self.objects(*question, "--count"), [{"count": len(self.objects(*question))}])
        self.assertEqual(self.lines("refs", "absent", "--count", status=1), ["0"])

    def test_a_terminal_gets_no_heading_without_a_row(self):
        self.assertEqual(self.on_terminal("refs", "ping", "--limit", "2").splitlines(), [
            "core/f00.c", "     3  ping(); ping();  [in core0()]", "     7  return ping();  [in core0()]",
            "sextant: 159 more left out by --limit, of 161"])

    def test_as_grep(self):
        paths = sorted(path for path, text in FILES.items() if "ping" in text)
        for options in ("-l", "-c", "-m1", "-m1 -A1", "-c -m1", "-A1", "-B1", "-A1 -B2", "-l -c", "-C0", "-A0 -m1",
                        "--after-context=1", "--max-count=1 --before-context=2"):
            with self.subTest(options):
                grep = subprocess.run(["grep", "-Hn", *options.split(), "ping", *paths], cwd=self.tree,
                                      capture_output=True, check=True)
                self.assertEqual(self.sextant("grep", *options.split(), "ping").stdout, grep.stdout)
        self.assert_finds_nothing("grep", "-m0", "ping")
        self.assertEqual(self.objects("grep", "-c", "BUILD"), [{"path": "NOTES", "count": 1}])
        self.assertEqual(self.sextant("refs", "-l", "ping", "--limit", "1").stdout, b"core/f00.c\n")

    def test_context_of_a_lookup(self):
        where = ("--path", "core/f00.c,core/f01.c")
        self.assertEqual(self.lines("refs", "ping", "-C1", *where), self.lines("grep", "ping", "-C1", *where))
        rows = self.objects("refs", "ping", "-B1", "--path", "core/f00.c")
        self.assertEqual([(row["line"], row.get("name")) for row in rows],
                         [(2, None), (3, "ping"), (3, "ping"), (6, None), (7, "ping")])
        limited = self.sextant("refs", "ping", "-A1", "--limit", "1").stdout
        self.assertEqual(limited, b"core/f00.c:3:\tping(); ping();\ncore/f00.c-4-\tint gap;\n")

    def test_vimgrep(self):
        rows = ["core/f00.c:3:2:\tping(); ping();", "core/f00.c:3:10:\tping(); ping();", "core/f00.c:7:9:\treturn ping();"]
        for command in ("refs", "callers", "grep"):
            arguments = (command, "ping", "--vimgrep", "--path", "core/f00.c")
            self.assertEqual(self.lines(*arguments), rows)
            self.assertEqual(self.on_terminal(*arguments).splitlines(), rows)
        self.assertIn("only one of", self.refusal("refs", "ping", "--vimgrep", "--json"))

    def test_calls_in_json_have_context_and_a_tree_has_no_bounds(self):
        rows = self.objects("callers", "ping", "-B1", "--limit", "1")
        self.assertEqual([(row["line"], row.get("found")) for row in rows], [(2, None), (3, "core0")])
        for form in "--tree", "--dot":
            for bound in "--limit=1", "--count", "-C1", "--vimgrep":
                self.assertIn("is for lists", self.refusal("callers", "ping", form, bound))

    def test_a_path_that_excludes(self):
        core = [f"core/f{n:02}.c" for n in range(40)]
        for command in "refs", "callers", "grep", "search":
            def paths(*filters):
                return sorted(set(self.fields("path", command, "ping", *(f"--path={each}" for each in filters))))
            with self.subTest(command):
                self.assertEqual(paths("!drivers/"), [path for path in paths() if not path.startswith("drivers/")])
                self.assertEqual(paths("!*/f0?.c", "core/"), core[10:])
                self.assertEqual(paths(f"*.c,!{self.tree}/drivers,!./core/f00.c"), core[1:])
        self.assertEqual(self.fields("path", "def", "odd", "--path", "./!odd.c"), ["!odd.c"])
        self.assertIn("empty path", self.refusal("def", "odd", "--path", "!"))

    def test_an_option_of_one_value_given_twice(self):
        for arguments in (("refs", "ping", "--limit", "1", "--limit=2"), ("grep", "ping", "-C1", "-C2"),
                          ("def", "--at", "ping.h:1", "--at", "ping.h:2"), ("index", "-j1", "-j2"),
                          ("--db", "a", "def", "ping", "--db", "b")):
            self.assertIn("takes one value, but got", self.refusal(*arguments))
        self.write({"a.info": "SF:ping.h\nDA:1,1\nend_of_record\n", "p.folded": "ping 3\n"}, self.outside)
        for name, file in (("a", "a.info"), ("b", "a.info"), ("p", "p.folded")):
            self.sextant("import", self.outside / file, "--name", name)
        self.assertIn("got 'a' and 'b'", self.refusal("coverage", "--import", "a", "--import", "b"))
        self.assertIn("got 'a' and 'b'", self.refusal("imports", "--use", "a", "--use", "b"))
        self.assertEqual(self.fields("name", "hot", "--import", "a", "--import", "p"), ["ping"])
        self.assertEqual([self.lines(command, "--count") for command in ("hot", "coverage")], [["1"], ["1"]])
        self.assertEqual(self.sextant("refs", "ping", "--sort", "hot", "--limit", "1").stdout.count(b"\n"), 1)

    def test_a_place_as_a_compiler_prints_it(self):
        for place in "core/f00.c:7:", "core/f00.c:7:9:":
            self.assertEqual(self.fields("path", "def", "--at", place), ["ping.h"])

    def test_a_word_that_is_only_in_text(self):
        for command in ("def", "refs", "show", "info", "callers", "callees", "implementations"):
            message = self.sextant(command, "BUILD_FLAGS", status=1).stderr.decode()
            self.assertIn("1 file that is read only as text, such as NOTES", message)
        self.assert_finds_nothing("def", "BUILD_FLAGS", "--path", "core/")


class Frames(TreeTest):
    FILES = {"a.c": "int vfs_read(void) { return 0; }\n",
             "t.cc": "struct Tank {\n void fill(int) {}\n void fill(int, int) {}\n int operator+(int) {}\n};\n"}

    def test_a_frame_is_a_name(self):
        frames = {
            ("a.c", 1): ["vfs_read+0x1a/0x90", "vfs_read+0x1a", "vfs_read+0x1a/0x90 [ext4]", "vfs_read.isra.0+0x1/0x9",
                         "[   12.345678]  ? vfs_read.cold+0x1a/0x90", "RIP: 0010:vfs_read+0x1a/0x90", "<vfs_read+26>",
                         "[<ffffffff8123>] vfs_read+0x1a/0x90", "./app(vfs_read+0x1a) [0x4005d6]",
                         "3   app   0x0000000100003f50 vfs_read + 26", "#0  vfs_read (n=1) at a.c:1",
                         "    #1 0x4005d6 in vfs_read /src/c++/a.c:1:5", "==77==    by 0x4005D6: vfs_read (a.c:1)"],
            ("t.cc", 2): ["./app(_ZN4Tank4fillEi+0x1a) [0x4005d6]", "Tank::fill(int)+0x1a"],
            ("t.cc", 3): ["#2 0x4005d6 in Tank::fill(int, int) /src/t.cc:3"],
            ("t.cc", 4): ["operator+", "Tank::operator+"],
        }
        for place, texts in frames.items():
            for text in texts:
                with self.subTest(text):
                    self.assertEqual(self.fields("path line", "def", text), [place])


if __name__ == "__main__":
    unittest.main()
