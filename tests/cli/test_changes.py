"""`changes`, on real repositories."""

import os
import random
import unittest

from operating import OperatingTest

OLD = """#define LIMIT 3
struct tank {
\tint level;
};
enum mode { OFF, ON };
static int half(int n)
{
\treturn n / 2;
}
int fill(struct tank *tank)
{
\treturn half(tank->level) + half(LIMIT);
}
int main(void) { return fill(0) + half(1); }
"""


def function(name, value=0, parameters="void"):
    return f"int {name}({parameters})\n{{\n\treturn {value};\n}}\n"


class ChangesTest(OperatingTest):
    def setUp(self):
        super().setUp()
        self.outside.chmod(0o755)
        self.init(".")

    def init(self, folder):
        self.git("init", "--initial-branch=main", folder)
        (self.tree / folder / ".git/info/exclude").write_text(".sextant/\n")

    def commit(self, files, folder="."):
        """None deletes a file."""
        self.write({path: text for path, text in files.items() if text is not None}, self.tree / folder)
        for path in (path for path, text in files.items() if text is None):
            (self.tree / folder / path).unlink()
        self.git("-C", folder, "add", "--all")
        self.git("-C", folder, "commit", "--allow-empty", "--message", "A change")

    def changes(self, *arguments, **options):
        rows = self.fields("change qualified_name signature_changed", "changes", *arguments, status=None, **options)
        return [f"{change} {name}{'!' * signature}" for change, name, signature in rows]

    def between(self, old, new, path="a.c"):
        """A row ends in ! if its signature has changed."""
        self.commit({path: old})
        self.commit({path: new})
        self.sextant("index")
        return self.changes("HEAD")


class Definitions(ChangesTest):
    def test_a_commit_a_range_and_the_uncommitted_work(self):
        self.commit({"a.c": OLD})
        self.commit({"a.c": OLD.replace("int n)", "long n)")})
        self.sextant("index")
        self.assertEqual(self.objects("changes", "HEAD"), [
            {"name": "half", "qualified_name": "half", "kind": "function", "path": "a.c", "line": 6,
             "change": "changed", "signature_changed": True, "callers": 2, "unrun_lines": None}])
        self.assertEqual(self.lines("changes", "HEAD~1.."),
                         ["a.c:6: changed function half  [signature changed; 2 callers]"])
        self.assertEqual(self.changes("HEAD~1"), [f"added {name}" for name in "LIMIT tank mode half fill main".split()])
        self.assert_finds_nothing("changes")

        self.write({"a.c": OLD.replace("int n)", "long n)").replace("fill(struct", "pour(struct"),
                    "new/b.c": function("staged"), "new/c.c": function("untracked", "staged()")})
        self.git("add", "new/b.c")
        self.assertEqual(self.lines("changes", cwd=self.tree / "new"), [
            "../a.c:10: removed function fill  [1 caller left]", "../a.c:10: added function pour  [0 callers]",
            "b.c:1: added function staged  [1 caller]", "c.c:1: added function untracked  [0 callers]"])
        self.assertEqual(self.changes("--path", "!new/", "--kind", "function", "--limit", "1"), ["removed fill"])
        self.assert_finds_nothing("changes", "--as-indexed")
        self.sextant("index")
        self.git("stash", "--include-untracked")
        self.assertEqual(self.changes("--as-indexed", "--path", "a.c"), ["removed fill", "added pour"])
        self.assert_finds_nothing("changes")

    def test_what_counts_as_a_change(self):
        for old, new, expected in [
            ("LIMIT 3", "LIMIT 4", ["changed LIMIT"]),
            ("LIMIT 3", "LIMIT(x) 3", ["changed LIMIT!"]),
            ("level;", "level, depth;", ["changed tank", "added tank::depth"]),
            ("int level", "long level", ["changed tank", "changed tank::level!"]),
            ("ON }", "ON, AUTO }", ["changed mode", "added mode::AUTO"]),
            ("level;", "level;\n#define FULL 9", ["added FULL"]),
            ("static int half", "int half", ["changed half!"]),
            ("n / 2;", "n/2; /* Rounds down. */\n", []),
            ("int half(int n)\n{", "int\nhalf( int n ) {", []),
            ("\n", "\r\n", []),
            ("#define", "\ufeff#define", []),
        ]:
            with self.subTest(new):
                self.assertEqual(self.between(OLD, OLD.replace(old, new)), expected)

    def test_other_constructs(self):
        for path, text, old, new, expected in [
            ("a.c", 'char *s(void) { return "a b"; }\n', "a b", "a  b", ["changed s"]),
            ("a.c", "int f(int a) { return a - -a; }\n", "- -", "--", ["changed f"]),
            ("a.c", "static int\ntable[] = {\n\t1,\n};\nint next;\n", "1,", "2,", ["changed table"]),
            ("a.c", "static int\ntable[] = { 1 };\n", "int", "long", ["changed table!"]),
            ("a.c", "typedef struct {\n\tint a;\n} box;\n", "int a;", "int a, b;", ["added box::b", "changed box"]),
            ("a.c", "typedef int count;\n", "int", "long", ["changed count!"]),
            ("a.c", "\n", "\n", "typedef struct {\n\tint a;\n} box;\n", ["added box"]),
            ("a.c", "#if A\nint f(void) { return 1; }\n#else\nint f(void) { return 2; }\n#endif\n", "2", "3",
             ["changed f"]),
            ("a.cc", "struct A { int f() { return 1; } int f(int) { return 2; } };\n", "2", "3", ["changed A::f"]),
            ("a.cc", "struct A { A(); int n; };\nA::A() : n(1) {}\n", "(1)", "(2)", ["changed A::A"]),
            ("a.py", "def f(a):\n    if a:\n        g()\n    h()\n", "    h", "        h", ["changed f"]),
            ("a.py", "class A:\n    def f(self):\n        pass\n", "self", "self, n=1", ["changed A::f!"]),
            ("a.c", "int a = 1, b = 2;\n", "1", "3", ["changed a"]),
            ("a.c", "int a,\n    *b;\n", "int", "long", ["changed a!", "changed b!"]),
            ("a.c", "struct s { int *x, y; };\n", "*x, y", "y, *x", ["changed s"]),
            ("a.c", "struct s { int x; } __attribute__((packed));\n", " __attribute__((packed))", "", ["changed s"]),
            ("a.c", "struct s { int x; } __packed __aligned(8) v = { 1 };\n", "8", "4", ["changed s", "changed v!"]),
            ("a.c", "struct s { int x; } __packed v = { 1 };\n", "1", "2", ["changed v"]),
            ("a.py", "@route('/a')\ndef f():\n    pass\n", "/a", "/b", ["changed f!"]),
            ("a.py", "class A:\n    @mark(\n        1,\n    )\n    def f(self):\n        pass\n", "1", "2", ["changed A::f!"]),
            ("a.rs", "#[derive(Debug)]\nstruct S { a: u8 }\n", "Debug", "Clone", ["changed S!"]),
            ("a.go", "package a\nfunc F() int {\n\treturn 1\n}\n", "() int", "() uint", ["changed F!"]),
        ]:
            with self.subTest(text):
                self.assertEqual(self.between(text, text.replace(old, new), path), expected)

    def test_random_edits_and_moves_against_a_model(self):
        chance = random.Random(20)
        functions = {f"f{number}": ("a.c", 0, "void") for number in range(12)}
        states = []
        for step in range(12):
            states.append(dict(functions))
            order = chance.sample(sorted(functions), len(functions))
            self.commit({path: "".join("\n" * chance.randrange(3) + function(name, *functions[name][1:])
                                       for name in order if functions[name][0] == path)
                         for path in ("a.c", "b.c", "lib/c.c")})
            gone, edited, widened, *moved = chance.sample(order, 6)
            del functions[gone]
            functions[f"new{step}"] = ("b.c", step, "void")
            functions[edited] = (chance.choice(["a.c", "b.c"]), step + 1, functions[edited][2])
            functions[widened] = (chance.choice(["a.c", "b.c"]), functions[widened][1], f"int n{step}")
            functions |= {name: ("lib/c.c", *functions[name][1:]) for name in moved}
        self.sextant("index")
        for _ in range(12):
            a, b = chance.sample(range(len(states)), 2)
            old, new = states[a], states[b]
            expected = [("added", name, new[name][0], False) for name in new.keys() - old.keys()]
            expected += [("removed", name, old[name][0], False) for name in old.keys() - new.keys()]
            expected += [("changed", name, new[name][0], old[name][2] != new[name][2])
                         for name in old.keys() & new.keys() if old[name][1:] != new[name][1:]]
            self.assertCountEqual(
                self.fields("change name path signature_changed", "changes", f"HEAD~{11 - a}..HEAD~{11 - b}"), expected)

    def test_callers_are_those_of_this_function_under_its_present_path(self):
        other = "static " + function("half") + function("one", "half()")
        self.commit({"a.c": OLD, "b.c": other})
        self.commit({"a.c": OLD.replace("n / 2", "n >> 1"), "b.c": function("one")})
        self.commit({"a.c": None, "src/a.c": OLD.replace("n / 2", "n >> 1")})
        self.sextant("index")
        self.assertEqual(self.fields("path name change callers", "changes", "HEAD~"),
                         [("a.c", "half", "changed", 2), ("b.c", "half", "removed", 0), ("b.c", "one", "changed", 0)])
        self.assert_finds_nothing("changes", "HEAD")

    def test_changed_lines_that_never_ran(self):
        old = "int f(int n)\n{\n\tif (n)\n\t\told();\n\treturn 0;\n}\n"
        new = old.replace("\treturn", "\tif (n > 1) {\n\t\ta();\n\t\tb();\n\t}\n\treturn") + function("g")
        self.commit({"a.c": old, "b.c": ""})
        self.commit({"a.c": new, "b.c": function("unmeasured")})
        self.commit({"a.c": "int above;\n\n" + new})
        self.sextant("index")
        hits = {5: 1, 6: 0, 7: 1, 8: 0, 9: 0, 11: 1, 15: 4}
        self.write({"a.info": "SF:a.c\n" + "".join(f"DA:{n},{h}\n" for n, h in hits.items()) + "end_of_record\n"},
                   self.outside)
        self.sextant("import", self.outside / "a.info")
        self.assertEqual(self.fields("name unrun_lines", "changes", "HEAD~"),
                         [("f", [6, 7]), ("g", []), ("unmeasured", None)])
        self.assertEqual(self.lines("changes", "HEAD~")[0], "a.c:1: changed function f  [0 callers; never ran: 6-7]")
        self.write({"a.c": "int above;\n\n" + new.replace("(n)", "(!n)")})
        self.assertEqual(self.fields("name unrun_lines", "changes"), [("f", None)])


class Repositories(ChangesTest):
    def test_branches_merges_and_unknown_names(self):
        self.commit({"a.c": function("first")})
        self.git("tag", "--annotate", "--message", "1", "v1.0")
        self.git("switch", "--create", "feature")
        self.commit({"b.c": function("aside")})
        self.git("switch", "main")
        self.commit({"c.c": function("later")})
        self.sextant("index")
        self.assertEqual(self.changes("main...feature"), ["added aside"])
        self.assertEqual(self.changes("main..feature"), ["added aside", "removed later"])
        self.assertEqual(self.changes("v1.0"), ["added first"])
        self.git("merge", "--no-edit", "feature")
        self.assertEqual(self.changes("HEAD"), ["added aside"])
        self.sextant("index", "--revisions", "v*")
        self.assertEqual(self.changes("HEAD", "--rev", "v1.0"), ["added first"])
        self.assertIn("unknown revision 'featur'; choose from feature, ", self.refusal("changes", "v1.0..featur"))
        for odd in "--output=x", "HEAD:a.c", "^HEAD", "HEAD~9", "", "a..b..c":
            self.assertIn("unknown revision", self.refusal("changes", "--", odd))

    def test_before_the_first_commit_and_without_git(self):
        self.index({"a.c": function("first")})
        self.assertEqual(self.changes(), ["added first"])
        (self.tree / ".git").rename(self.outside / "git")
        self.sextant("index")
        self.assertIn("no git repository", self.refusal("changes"))

    def test_what_the_index_leaves_out_does_not_show(self):
        files = {f"{name}.c": function(f"in_{name}") + f"/* {name} */\n" * 20
                 for name in ("open", "excluded", "ignored", "private", "moved", "stubbed", "deleted")}
        self.commit(files)
        self.git("rm", "--cached", "ignored.c")
        self.commit({".gitignore": "ignored.c\n", "moved.c": None, "vault/moved.c": files["moved.c"],
                     "stubbed.c": "", "vault/real.c": files["stubbed.c"], "deleted.c": None})
        (self.tree / "private.c").chmod(0o600)
        self.db.parent.mkdir(exist_ok=True)
        self.sextant("index", "--exclude", "excluded.c", "--exclude", "vault/")
        self.write({path: function("edited") for path in ("excluded.c", "private.c", "ignored.c", "vault/new.c")})
        for arguments, expected in (["HEAD~"], ["added in_deleted", "added in_open"]), \
                                   (["HEAD"], ["removed in_deleted"]), ([], []):
            self.assertEqual(self.changes(*arguments), expected)
            notes = self.sextant("changes", *arguments, status=None).stderr.decode()
            self.assertIn("that the index leaves out", notes)
            self.assertNotRegex(notes, "excluded|ignored|private|vault")
        (self.tree / "private.c").unlink()
        self.assertEqual(self.changes("--as-indexed"), [])

    def test_no_program_of_the_repository_runs(self):
        self.commit({"a.c": function("f"), ".gitattributes": "*.c filter=spy diff=spy\n"})
        self.sextant("index")
        for key in "filter.spy.clean", "filter.spy.process", "diff.spy.textconv", "diff.spy.command":
            self.git("config", key, f"touch {self.outside}/ran")
        self.git("config", "filter.spy.required", "true")
        os.utime(self.tree / ".git/index", (1, 1))  # so that git trusts no stamp
        self.assertEqual((self.changes(), self.changes("HEAD")), ([], ["added f"]))
        self.assertFalse((self.outside / "ran").exists())

    def test_shallow_and_partial_clones(self):
        for value in range(3):
            self.commit({"a.c": function("f", value)})
        self.git("config", "uploadpack.allowFilter", "true")
        for option, cause in ("--depth=2", "the clone is shallow"), ("--filter=blob:none", "partial clone lacks"):
            clone = self.outside / option.strip("-")[:5]
            self.git("clone", option, self.tree.as_uri(), clone)
            self.sextant("index", cwd=clone)
            self.assertIn(cause, self.refusal("changes", "HEAD~", cwd=clone))
            self.write({"a.c": function("f", 9)}, clone)
            self.assertEqual(self.changes(cwd=clone), ["changed f"])
        self.assertEqual(self.changes("HEAD", cwd=self.outside / "depth"), ["changed f"])
        self.assertIn("The clone is shallow", self.refusal("changes", "HEAD~2", cwd=self.outside / "depth"))

    def test_a_submodule(self):
        self.init("lib")
        self.commit({"l.c": function("inner")}, "lib")
        self.commit({"a.c": function("outer")})
        self.commit({"l.c": function("inner", 1)}, "lib")
        self.commit({"a.c": function("outer", 1)})
        self.sextant("index")
        self.assertEqual(self.fields("path name", "changes", "HEAD"), [("a.c", "outer"), ("lib/l.c", "inner")])
        self.assertEqual(self.changes("HEAD", cwd=self.tree / "lib"), ["changed inner"])
        self.assertIn(b"lib is a submodule", self.sextant("changes", "HEAD~").stderr)
        self.write({"lib/l.c": function("inner", 2)})
        self.assertEqual(self.changes(), ["changed inner"])

    def test_projects_with_a_repository_each(self):
        (self.tree / ".git").rename(self.outside / "git")
        for name in "one", "two":
            self.init(name)
            self.commit({"a.c": function(name)}, name)
        self.git("-C", "two", "tag", "v2")
        self.sextant("index", "--projects")
        self.assertIn("one/ and two/ both have 'HEAD'", self.refusal("changes", "HEAD"))
        for arguments in ["HEAD", "--project", "two"], ["HEAD", "--path", "two/"], ["v2"]:
            self.assertEqual(self.changes(*arguments), ["added two"])
        self.write({"one/a.c": "", "two/a.c": ""})
        self.assertEqual(self.changes(), ["removed one", "removed two"])

    def test_a_root_inside_the_repository_and_a_declared_encoding(self):
        self.commit({"outside.c": function("outside"), "src/a b.c": "int caf\xe9;\n".encode("latin-1"),
                     "src/data.c": b"int binary;\0"})
        self.sextant("index", "--encoding", "latin1:*.c", cwd=self.tree / "src")
        self.assertEqual(self.lines("changes", "HEAD", cwd=self.tree / "src"), ["a b.c:1: added variable caf\xe9"])


if __name__ == "__main__":
    unittest.main()
