"""Lookups answer from the tree as it is now, though the index is older."""

import json
import os
import random
import re
import resource
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import SEXTANT, environment
from operating import OperatingTest

LIBRARY = "int helper(int x)\n{\n    return x;\n}\n"
MAIN = "int helper(int);\nint main(void)\n{\n    return helper(1);\n}\n"
CHANGES_MAX = 200
SMALL_TREE_FILES = 10000
CHANGED = (b"sextant: the tree has changed, so this answer may lack lines that are new or have moved to another file; "
           b"run 'sextant index'\n")


def setUpModule():
    global FILLER
    FILLER = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory())) / "filler"
    FILLER.mkdir()
    (FILLER / "empty").touch()
    for number in range(SMALL_TREE_FILES):
        os.link(FILLER / "empty", FILLER / str(number))


class FreshTest(OperatingTest):
    ASKED_AS_INDEXED = set()

    def setUp(self):
        super().setUp()
        self.outside.chmod(0o755)  # in a private folder, a run takes private files too

    def make_large(self):
        FILLER.rename(self.tree / "filler")
        self.addCleanup((self.tree / "filler").rename, FILLER)


class AnySize:
    IS_LARGE = False

    def setUp(self):
        super().setUp()
        if self.IS_LARGE:
            self.make_large()
        self.index({"lib.c": LIBRARY, "main.c": MAIN})

    def lines(self, *arguments, **options):
        result = self.sextant(*arguments, **options)
        self.assertIn(result.stderr, [b"", CHANGED] if self.IS_LARGE else [b""])
        return result.stdout.decode().splitlines()

    def test_an_assistant_gets_new_uses_too(self):
        self.write({"other.c": "int other(void) { return helper(3); }\n"})
        call = {"id": 1, "method": "tools/call", "params": {"name": "callers", "arguments": {"name": "helper"}}}
        reply = json.loads(self.sextant("mcp", input=json.dumps(call).encode()).stdout)
        self.assertEqual(re.findall(r"^\w+\.c$", reply["result"]["content"][0]["text"], re.M), ["main.c", "other.c"])

    def test_why_a_file_is_missing(self):
        self.write({"sub/private.c": "int secret;\n"})
        (self.tree / "sub/private.c").chmod(0o600)
        for path, cause in ("sub/private.c", "private"), ("sub", "a folder"), ("../../a.c", "outside the tree"):
            self.assertIn(cause, self.refusal("symbols", path, cwd=self.tree / "sub").rpartition(": ")[2])

    def test_every_lookup_has_the_lines_of_today(self):
        self.write({"lib.c": "\n\n" + LIBRARY, "main.c": "\n" + MAIN.replace("(1)", "(2)")})
        definition, call = "lib.c:3:int helper(int x)", "main.c:5:    return helper(2);"
        self.assertEqual(self.lines("def", "helper"), [definition])
        self.assertEqual(self.lines("def", "--at", "main.c:5:12"), [definition])
        self.assertEqual(self.lines("refs", "helper")[-1], call)
        self.assertEqual(self.lines("grep", "return helper"), [call])
        self.assertEqual(self.lines("search", "defs:helper"), [definition])
        self.assertEqual(self.fields("body_line", "show", "helper"), [3])
        self.assertEqual(self.fields("line", "callers", "helper"), [5])
        self.assertEqual(self.fields("line", "callees", "main"), [5])
        self.assertEqual(self.fields("line", "symbols", "lib.c"), [3])
        self.assertIn("lib.c:3", "".join(self.lines("info", "helper")))

    def test_as_indexed_ignores_edits_and_nothing_writes_the_index(self):
        before = self.db.read_bytes()
        self.write({"lib.c": "\n" + LIBRARY})
        self.assertEqual(self.fields("line", "def", "helper"), [2])
        self.assertEqual(self.fields("line", "def", "helper", "--as-indexed"), [1])
        self.assertEqual(self.fields("line", "symbols", "lib.c", "--as-indexed"), [1])
        self.assertEqual(self.db.read_bytes(), before)

    def test_what_is_gone_is_not_listed(self):
        self.write({"main.c": "int main(void) { return 0; }\n"})
        self.sextant("callers", "helper", status=1)
        (self.tree / "lib.c").unlink()
        self.assert_finds_nothing("def", "helper")
        self.assert_finds_nothing("grep", "return x")
        self.sextant("search", "helper", status=1)
        self.assertIn("no such file", self.refusal("symbols", "lib.c"))

    def test_new_names_and_new_files_are_found(self):
        self.write({"lib.c": LIBRARY + "int added;\n", "new/file.c": "int novel;\n"})
        self.assertEqual(self.lines("def", "added"), ["lib.c:5:int added;"])
        for question in ["def", "novel"], ["grep", "novel"], ["search", "nov*"], ["search", '"int novel"']:
            self.assertEqual(self.lines(*question), ["new/file.c:1:int novel;"])
        self.assertEqual(self.fields("name", "symbols", "new/file.c"), ["novel"])
        self.assertNotIn("no name", self.on_terminal("def", "novel"))
        self.assertEqual(self.on_terminal("def", "nowhere", status=1).count("no name"), 1)

    def test_the_measures_of_a_changed_file_are_stale(self):
        self.write({"a.info": "SF:lib.c\nDA:3,1\nend_of_record\n", "a.folded": "helper 3\n"}, self.outside)
        for name in "a.info", "a.folded":
            self.sextant("import", self.outside / name)
        self.write({"lib.c": LIBRARY.replace("return x", "return x + 1")})
        for command in "hot", "coverage":
            self.assertEqual(self.fields("stale", command), [True])
            self.assertEqual(self.fields("stale", command, "--as-indexed"), [False])

    def test_an_edit_that_keeps_the_size_and_the_date(self):
        path = self.tree / "lib.c"
        before = path.stat()
        path.write_text(LIBRARY.replace("x", "y"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.lines("def", "helper"), ["lib.c:1:int helper(int y)"])

    def test_a_changed_file_is_decoded_as_a_run_would(self):
        self.sextant("index", "--encoding", "Shift_JIS:lib.c")
        self.write({"lib.c": "int helper; /* 表 */\n".encode("cp932")})
        self.write({"wide.c": "int wide; /* é */\n".encode("utf-16")})
        self.assertEqual(self.lines("def", "helper"), ["lib.c:1:int helper; /* 表 */"])
        self.assertEqual(self.lines("def", "wide"), ["wide.c:1:int wide; /* é */"])

    def test_new_files_that_a_run_leaves_out_are_not_read(self):
        self.git("init")
        self.write({".gitignore": "ignored.c\n"})
        self.sextant("index", "--exclude", "excluded/", "--max-file-size", "1K")
        secret = "int secret;\n"
        names = ["ignored.c", "excluded/a.c", "private.c", "closed/a.c", "configured.c", ".git/a.c"]
        self.write({name: secret for name in names})
        self.write({"large.c": secret * 100, "binary.c": secret + "\0"})
        self.write({"sextant.conf": "exclude = configured.c\n"})
        self.write({"outside.c": secret}, root=self.outside)
        (self.tree / "link.c").symlink_to(self.outside / "outside.c")
        (self.tree / "alias.c").symlink_to("ignored.c")
        (self.tree / "private.c").chmod(0o600)
        (self.tree / "closed").chmod(0o700)
        self.assert_finds_nothing("grep", "secret")
        self.write({"open.c": secret})
        self.assertEqual(self.fields("path", "def", "secret"), ["open.c"])

    def test_an_indexed_file_that_a_run_would_drop_is_not_read(self):
        self.git("init")
        self.index({f"{name}.c": "int token;\n" for name in ("private", "ignored", "link", "open")})
        self.write({f"{name}.c": "int token = 42;\n" for name in ("private", "ignored", "open")})
        self.write({".gitignore": "ignored.c\n"})
        (self.tree / "private.c").chmod(0o600)
        self.write({"outside.c": "int token = 42;\n"}, root=self.outside)
        (self.tree / "link.c").unlink()
        (self.tree / "link.c").symlink_to(self.outside / "outside.c")
        self.assertEqual(self.lines("def", "token"), ["open.c:1:int token = 42;"])

    def test_where_the_rules_cannot_be_learnt_changed_files_are_left_out(self):
        self.write({"lib.c": "\n" + LIBRARY, "sextant.conf": "no such = setting\n"})
        result = self.sextant("refs", "helper", "--db", self.db, cwd=self.outside)
        self.assertNotIn(b"lib.c", result.stdout)
        self.assertIn(b"main.c", result.stdout)
        self.assertRegex(result.stderr, rb"changed files are left out of this answer: .*sextant.conf")

    def test_a_want_of_descriptors_brings_back_no_old_line(self):
        self.write({"lib.c": "\n" + LIBRARY})
        outcomes = set()
        for limit in range(6, 22):

            def lower(limit=limit):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))

            command = [SEXTANT, "def", "helper"]
            run = subprocess.run(command, cwd=self.tree, env=environment(), capture_output=True, preexec_fn=lower)
            outcomes.add(run.stdout)
            if not run.stdout:
                self.assertIn(b"Too many open files", run.stderr)
        self.assertEqual(outcomes, {b"", b"lib.c:2:int helper(int x)\n"})

    def test_past_the_limit_it_warns_and_still_prints_no_old_line(self):
        files = [f"many/{number}.c" for number in range(CHANGES_MAX + 1)]
        self.index({name: "int shared;\n" for name in files})
        self.write({name: "\nint shared;\n" for name in files[1:]})
        self.assertEqual(len(self.lines("def", "shared")), len(files))
        self.write({files[0]: "\nint shared;\n"})
        result = self.sextant("def", "shared")
        self.assertEqual(result.stdout.count(b".c:2:"), len(files))
        self.assertIn(b"the index is far behind", result.stderr)


class SmallTreeTest(AnySize, FreshTest):
    def test_a_new_use_joins_an_answer_that_has_others(self):
        self.write({"other.c": "int other(void) { return helper(3); }\n"})
        self.assertEqual(self.fields("path", "callers", "helper"), ["main.c", "other.c"])

    def test_a_new_project(self):
        self.write({"old/a.c": "int a;\n"})
        self.sextant("index", "--projects")
        shutil.move(self.tree / "old", self.tree / "new")
        self.assertEqual(self.fields("path", "def", "a", "--project", "new"), ["new/a.c"])
        self.assertIn("choose from new\n", self.refusal("def", "a", "--project", "old"))

    def test_a_list_of_files_stays_the_list(self):
        self.sextant("index", "--files-from", "-", input=b"lib.c\n")
        self.write({"lib.c": "int secret;\n", "new.c": "int secret;\n"})
        self.assertEqual(self.fields("path", "def", "secret"), ["lib.c"])

    def test_a_named_configuration_may_leave_out_more(self):
        self.write({"named.conf": "exclude = main.c\n"}, root=self.outside)
        self.sextant("index", "--config", self.outside / "named.conf")
        self.write({"named.conf": "exclude = new.c\n"}, root=self.outside)
        self.write({"new.c": "int secret;\n"})
        self.assert_finds_nothing("def", "secret")

    def test_snapshots_and_drop_ins_answer_as_indexed(self):
        snapshot = self.outside / "snapshot.db"
        self.sextant("snapshot", snapshot)
        self.write({"lib.c": "\n" + LIBRARY})
        self.assertEqual(self.fields("line", "def", "helper", "--db", snapshot), [1])
        self.assertEqual(self.lines("global", "-x", "helper")[0].split()[1], "1")

    def test_without_its_tree_an_index_answers_as_it_is(self):
        index = ["--db", self.outside / "index.db"]
        self.sextant("index", ".", *index)
        shutil.rmtree(self.tree)
        for _ in "missing", "empty, as a mount point is":
            self.assertEqual(len(self.lines("def", "helper", *index, cwd=self.outside)), 1)
            self.assertIsNone(self.status(*index, cwd=self.outside)["behind"])
            self.tree.mkdir(exist_ok=True)

    def test_a_copy_of_the_index_does_not_take_another_folder_for_its_tree(self):
        self.write({"copies/index.db": self.db.read_bytes()}, root=self.outside)
        copy = ["--db", self.outside / "copies/index.db"]
        self.assertEqual(self.fields("path", "def", "helper", *copy), ["lib.c"])

    def test_status_counts_what_the_next_run_does(self):
        self.index({"touched.c": "int touched;\n"})
        self.assertIn("behind:      no, the tree is as indexed", self.lines("status"))
        self.write({"lib.c": "int a;\n", "a.c": "", "b.c": "", "binary": "\0"})
        (self.tree / "main.c").unlink()
        (self.tree / "touched.c").touch()
        self.assertIn("behind:      2 added, 1 changed, 1 removed since then", self.lines("status"))
        behind = self.status()["behind"]
        self.sextant("index")
        self.assertEqual(behind, {key: self.status()["last_run"][key] for key in behind})
        self.assertEqual(self.status()["behind"], {"added": 0, "changed": 0, "removed": 0})


class LargeTreeTest(AnySize, FreshTest):
    """Only the files of an answer are looked at, unless it is empty."""

    IS_LARGE = True

    def test_the_rest_of_the_tree_is_not_walked_for_an_answer_that_has_lines(self):
        self.write({"other.c": "int other(void) { return helper(3); }\n"})
        self.assertEqual(self.fields("path", "callers", "helper"), ["main.c"])

    def test_lines_that_have_moved_are_not_lost_without_a_word(self):
        self.assertEqual(self.sextant("refs", "helper").stderr, b"")
        (self.tree / "main.c").rename(self.tree / "moved.c")
        result = self.sextant("refs", "helper")
        self.assertEqual((result.stdout, result.stderr), (b"lib.c:1:int helper(int x)\n", CHANGED))


class RandomEditsTest(FreshTest):
    FUNCTIONS = ["alpha", "beta", "gamma", "delta"]
    PATHS = ["a.c", "b.c", "types.h", "sub/c.c", "sub/d.cc", "sub/deep/e.c", "notes.txt", "x.tmp.c"]

    def random_line(self, rng):
        one, other = rng.choices(self.FUNCTIONS, k=2)
        owner = rng.choice(["box", "bag"])
        return rng.choice([
            f"int {one}(int n) {{ return {other}(n - 1); }}",
            f"static int {one}(struct {owner} *p)\n{{\n    return p->size + {other}(0);\n}}",
            f"int {one}(int);",
            f"struct {owner} {{ int size; }};",
            f"#define CALL_{one}() {one}(0)",
            f"struct ops {{ int (*run)(int); }} table = {{ .run = {one} }};",
            f"int {one}(struct ops *ops) {{ return ops->run(0); }}",
            '#include "types.h"',
            f"/* {one} is not {other} */",
            "",
        ])

    def edit(self, rng):
        path = self.tree / rng.choice(self.PATHS)
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = path.read_text().splitlines() if path.exists() else []
        kind = rng.choice(["insert"] * 4 + ["cut", "cut", "remove", "rename", "mode", "ignore"])
        if kind == "insert" or not lines:
            for _ in range(3):
                lines.insert(rng.randint(0, len(lines)), self.random_line(rng))
            path.write_text("\n".join(lines) + "\n")
        elif kind == "cut":
            del lines[rng.randrange(len(lines))]
            path.write_text("\n".join(lines) + "\n")
        elif kind == "remove":
            path.unlink()
        elif kind == "rename":
            path.replace(path.with_name(rng.choice(["a.c", "b.c", "c.c"])))
        elif kind == "mode":
            path.chmod(rng.choice([0o600, 0o644]))
        else:
            self.write({".gitignore": rng.choice(["", "*.tmp.c\n", "deep/\n"])})

    def questions(self, rng):
        name = rng.choice(self.FUNCTIONS)
        return [
            ["def", name], ["refs", name], ["callers", name, "--depth", "2"], ["callees", name],
            ["info", name], ["refs", "box::size"], ["grep", name + r"\(\w", "-C1"],
            ["symbols", rng.choice(self.PATHS[:2])], ["show", name],
            ["implementations", "ops::run"], ["paths", name, rng.choice(self.FUNCTIONS)],
            ["includers", "types.h"], ["includes", rng.choice(self.PATHS[:2])],
            ["search", rng.choice([f"{name} -defs:{name}", f"defs:{name[:2]}* size", f'"is not {name}"'])],
        ]

    def answer(self, *arguments):
        process = self.start(*arguments, "--json")
        return process.communicate()[0], process.returncode

    def steps(self, seed, count):
        """After some edits each time, the questions and a rebuilt index to put them to."""
        rng = random.Random(seed)
        self.git("init")
        self.write({"README": "always here\n"})
        for _ in range(12):
            self.edit(rng)
        self.sextant("index")
        for step in range(count):
            for _ in range(rng.randint(1, 4)):
                self.edit(rng)
            rebuilt = self.outside / f"{step}.db"
            self.sextant("index", ".", "--db", rebuilt, "--exclude", "filler/")
            yield self.questions(rng), ["--db", rebuilt, "--as-indexed"]
            if rng.random() < 0.2:
                self.sextant("index")

    def test_fresh_answers_equal_those_of_a_rebuild(self):
        found = 0
        for questions, rebuilt in self.steps(seed=int(os.environ.get("SEED", 1)), count=12):
            for question in questions:
                fresh = self.answer(*question)
                self.assertEqual(fresh, self.answer(*question, *rebuilt), question)
                found += fresh[1] == 0
        self.assertGreater(found, 80)

    def test_in_a_large_tree_every_line_is_in_its_file(self):
        self.make_large()
        checked = 0
        for questions, _ in self.steps(seed=int(os.environ.get("SEED", 2)), count=6):
            for question in questions[:4] + questions[5:]:
                output = self.start(*question).communicate()[0]
                for path, number, text in re.findall(r"^([^:\n]+):(\d+):(.*)$", output, re.M):
                    lines = (self.tree / path).read_text().splitlines()
                    self.assertEqual(lines[int(number) - 1], text.partition("  [")[0], question)
                    checked += 1
        self.assertGreater(checked, 50)


if __name__ == "__main__":
    unittest.main()
