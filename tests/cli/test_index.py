"""`index` and `status`."""

import shutil
import subprocess
import unittest

from harness import TreeTest

SOURCES = {"a.c": "int first;\n", "sub/b.c": "int second;\nint third;\n"}


class Indexing(TreeTest):
    def setUp(self):
        super().setUp()
        self.write(SOURCES)

    def names(self, *arguments, **options):
        return self.lines("complete", "", *arguments, **options)

    def test_the_summary_is_one_line_on_stderr(self):
        result = self.sextant("index")
        self.assertEqual(result.stdout, b"")
        self.assertRegex(result.stderr, rb"\Asextant: indexed 2 files, 3 lines .*2 added.*\n\Z")

    def test_a_terminal_gets_a_bar_that_the_summary_replaces(self):
        *bars, summary = self.on_terminal("index").split("\r\x1b[K")
        self.assertRegex(bars[-1], r"\d+% \[[# ]+\] \d/2 files")
        self.assertRegex(summary, r"\Asextant: indexed 2 files.*\n\Z")

    def test_only_the_index_folder_is_written_and_git_ignores_it(self):
        subprocess.run(["git", "init", "--quiet"], cwd=self.tree, check=True)
        self.sextant("index", "tree", cwd=self.outside)
        self.assertTrue(self.db.is_file())
        untracked = subprocess.check_output(["git", "status", "--short", "-uall"], cwd=self.tree)
        self.assertEqual(untracked, b"?? a.c\n?? sub/b.c\n")

    def test_a_named_index_leaves_the_tree_untouched(self):
        self.sextant("index", ".", "--db", "../new/folder/option.db")
        self.sextant("index", ".", env={"SEXTANT_DB": "../variable.db"})
        self.assertEqual(sorted(path.name for path in self.tree.iterdir()), ["a.c", "sub"])
        for db in ("../new/folder/option.db", "../variable.db"):
            self.assertEqual(self.names("--db", db), ["first", "second", "third"])

    def test_a_second_run_from_below_updates_the_whole_tree(self):
        self.index({"gone.c": "int gone;\n"})
        (self.tree / "gone.c").unlink()
        self.write({"a.c": "int renamed;\n", "c.c": "int added;\n"})
        summary = self.sextant("index", cwd=self.tree / "sub").stderr
        self.assertIn(b"1 added, 1 changed, 1 removed", summary)
        self.assertEqual(self.names(), ["added", "renamed", "second", "third"])
        self.assertFalse((self.tree / "sub/.sextant").exists())

    def test_an_unfinished_index_is_finished_for_its_own_tree(self):
        self.write({".sextant/index.db": ""})
        self.sextant("index", cwd=self.tree / "sub")
        self.assertEqual(self.names(), ["first", "second", "third"])

    def test_a_named_index_remembers_its_root(self):
        self.sextant("index", "sub", "--db", "../x.db")
        self.write({"sub/b.c": "int later;\n"})
        self.sextant("index", "--db", "x.db", cwd=self.outside)
        self.assertEqual(self.names("--db", "../x.db"), ["later"])

    def test_an_index_of_another_root_needs_force(self):
        self.sextant("index", "sub", "--db", "../x.db")
        self.assertIn("--force", self.refusal("index", ".", "--db", "../x.db"))
        self.assertEqual(self.names("--db", "../x.db"), ["second", "third"])
        self.sextant("index", ".", "--db", "../x.db", "--force")
        self.assertEqual(self.names("--db", "../x.db"), ["first", "second", "third"])

    def test_an_index_inside_its_tree_moves_with_it(self):
        self.sextant("index")
        self.tree = shutil.move(self.tree, self.outside / "moved")
        self.assertEqual(self.lines("def", "first", cwd=self.tree / "sub"), ["../a.c:1:int first;"])
        self.sextant("index", ".")
        self.assertEqual(self.fields("root", "status"), [str(self.tree)])

    def test_a_tree_that_is_no_folder_is_refused_and_not_made(self):
        self.assertIn("missing", self.refusal("index", "missing"))
        self.assertFalse((self.tree / "missing").exists())
        self.assertIn("a.c", self.refusal("index", "a.c"))

    def test_the_number_of_threads_changes_no_answer(self):
        self.write({f"many/{n}.c": f"int f{n}(void) {{ return first; }}\n" for n in range(60)})
        answers = []
        for number, option in enumerate((["-j1"], ["-j", "3"], ["--jobs=8"])):
            self.sextant("index", ".", *option, "--db", f"../{number}.db")
            answers.append(self.objects("refs", "first", "--db", f"../{number}.db"))
        self.assertEqual(len(answers[0]), 61)
        self.assertEqual(answers, [answers[0]] * 3)

    def test_files_from_takes_a_bom_crlf_blank_lines_and_absolute_paths(self):
        self.write({"left_out.c": "int unlisted;\n", "two words.c": "int spaced;\n"})
        listing = f"\ufeff./a.c\r\n\r\n  \ntwo words.c \ra.c\n{self.tree}/sub/b.c"
        self.write({"list": listing}, self.outside)
        self.sextant("index", "tree", "--files-from", "list", cwd=self.outside)
        self.assertEqual(self.names(), ["first", "second", "spaced", "third"])

    def test_files_from_stdin(self):
        self.sextant("index", "--files-from", "-", input=b"a.c\n")
        self.assertEqual(self.names(), ["first"])

    def test_a_bad_list_leaves_the_index_as_it_was(self):
        self.sextant("index")
        self.assertIn("cannot read nowhere", self.refusal("index", "--files-from", "nowhere"))
        self.assertIn("cannot read sub", self.refusal("index", "--files-from", "sub"))
        self.assertIn("lists no files", self.refusal("index", "--files-from", "-", input=b"\n"))
        self.assertIn("NUL", self.refusal("index", "--files-from", "-", input=b"a.c\0sub/b.c\0"))
        self.assertEqual(self.names(), ["first", "second", "third"])

    def test_a_file_that_is_left_out_is_reported_then_and_later(self):
        result = self.sextant("index", "--files-from", "-", input=b"a.c\nabsent.c\n")
        self.assertIn(b"sextant: skipped absent.c: ", result.stderr)
        [problems] = self.fields("problems", "status")
        self.assertEqual([(p["path"], p["skipped"]) for p in problems], [("absent.c", True)])
        self.assertRegex(self.lines("status")[-1], r"left out: +absent\.c: \w+")


class Status(TreeTest):
    FILES = SOURCES

    def test_as_text(self):
        fields = dict(line.split(":", 1) for line in self.lines("status"))
        self.assertEqual(fields["root"].strip(), str(self.tree))
        self.assertEqual(fields["files"].split()[0], "2")
        self.assertEqual(fields["definitions"].strip(), "3")
        self.assertRegex(fields["last run"], r"\d{4}-\d\d-\d\d \d\d:\d\d")

    def test_as_json(self):
        counts = self.fields("files lines source_bytes definitions occurrences skipped", "status")
        self.assertEqual(counts, [(2, 3, 34, 3, 3, 0)])

    def test_the_generation_grows_only_with_a_change(self):
        [first] = self.fields("generation", "status")
        self.sextant("index")
        [(same, run)] = self.fields("generation last_run", "status")
        self.assertEqual((same, run["added"], run["unchanged"]), (first, 0, 2))
        self.index({"c.c": "int more;\n"})
        self.assertGreater(self.fields("generation", "status")[0], first)


if __name__ == "__main__":
    unittest.main()
