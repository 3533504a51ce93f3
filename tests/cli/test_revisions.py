"""`index --revisions` and `--rev`."""

import os
import random
import shutil
import subprocess
import unittest
from unittest import mock

import c_project
from harness import SEXTANT, environment
from operating import OperatingTest


class RevisionsTest(OperatingTest):
    def setUp(self):
        super().setUp()
        self.outside.chmod(0o755)
        self.git("init", "--initial-branch=main")
        (self.tree / ".git/info/exclude").write_text(".sextant/\n")

    def release(self, tag, files, folder="."):
        """Commits and tags. None deletes a file."""
        self.write({path: text for path, text in files.items() if text is not None}, self.tree / folder)
        for path in (path for path, text in files.items() if text is None):
            (self.tree / folder / path).unlink()
        self.git("-C", folder, "add", "--all")
        self.git("-C", folder, "commit", "--allow-empty", "--message", tag)
        self.git("-C", folder, "tag", tag)

    def paths(self, revision, *arguments):
        return self.lines("grep", "-l", "", "--rev", revision, *arguments, status=None)

    def has(self, revision):
        result = subprocess.run([SEXTANT, "complete", "", "--rev", revision], cwd=self.tree, capture_output=True)
        return b"unknown revision" not in result.stderr

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.db.parent.iterdir())


class AgainstCheckouts(RevisionsTest):
    def change_at_random(self, chance):
        other = c_project.files(chance.randrange(1000))
        self.write({path: other[path] for path in chance.sample(sorted(other), 5)})
        files = sorted(path for path in (self.tree / "src").rglob("*") if not path.is_symlink() and path.is_file())
        gone, moved, copied, linked = chance.sample(files, 4)
        gone.unlink()
        (self.tree / "src/lib").mkdir(exist_ok=True)
        moved.rename(self.tree / "src/lib" / moved.name)
        shutil.copy(copied, self.tree / f"copy{chance.randrange(3)}{chance.choice(['.c', '.cc', '.txt', '.key'])}")
        link = self.tree / f"link{chance.randrange(3)}.c"
        link.unlink(missing_ok=True)
        link.symlink_to(chance.choice([linked.relative_to(self.tree), "link0.c", "src/../copy0.key", "../x.c"]))
        self.write({"data.c": chance.choice([b"int a;\0", b"int crlf;\r\n", "int wide;\n".encode("utf-16")])})

    def questions(self, chance):
        thing, verb = chance.choice(c_project.THINGS), chance.choice(c_project.VERBS)
        function = f"{thing}_{verb}"
        return [
            ["complete", ""],
            ["grep", "-c", ""],
            ["grep", "-i", f"{thing}_(total|next)"],
            ["search", f"{thing}_* -{verb}"],
            ["def", function],
            ["show", function],
            ["info", f"{thing}_t"],
            ["refs", f"{thing}::{thing}_next"],
            ["refs", "amount", "--count"],
            ["callers", function, "--depth", "2"],
            ["callees", f"{thing}_dispatch"],
            ["implementations", f"{thing}_methods::{thing}_run"],
            ["paths", f"{thing}_dispatch", f"{thing}_scale"],
            ["symbols", "data.c"],
            ["includers", f"src/{thing}.h"],
        ]

    def answer(self, question, *arguments, **options):
        result = subprocess.run(
            [SEXTANT, "--json", *question, *arguments], env=environment(), capture_output=True, **options
        )
        return result.returncode, result.stdout.decode()

    def test_a_revision_answers_as_its_checkout(self):
        rules = ["--exclude", "*.key", "--quiet"]
        for seed in (1, 2):
            chance = random.Random(seed)
            self.write(c_project.files(seed))
            tags = []
            for number in range(7):
                self.change_at_random(chance)
                self.release(f"v{seed}.{number}", {})
                tags.append(f"v{seed}.{number}")
                self.git("branch", "--force", "stable", chance.choice(tags))
                if number % 3 == 2:
                    self.git("tag", "--delete", tags.pop(chance.randrange(len(tags))))
                    self.git("checkout", "--detach", chance.choice(tags))
                self.sextant("index", "--revisions", f"v{seed}.*", "--revisions", "stable", *rules)
            self.change_at_random(chance)
            self.sextant("index", "--only", "src")
            self.assert_sound()

            answered = 0
            for revision in [*tags, "stable"]:
                checkout = self.outside / f"{seed}-{revision}"
                self.git("worktree", "add", "--detach", checkout, revision)
                self.sextant("index", *rules, cwd=checkout)
                for question in self.questions(chance):
                    with self.subTest(seed=seed, revision=revision, question=question):
                        expected = self.answer(question, cwd=checkout)
                        self.assertEqual(self.answer(question, "--rev", revision, cwd=self.tree), expected)
                        answered += expected[0] == 0
            self.assertGreater(answered, 70)

            plain = ["--db", self.outside / f"plain{seed}.db"]
            self.sextant("index", self.tree, *plain, *rules)
            self.sextant("index")
            for question in self.questions(chance):
                self.assertEqual(self.answer(question, cwd=self.tree), self.answer(question, *plain, cwd=self.tree))


class Choice(RevisionsTest):
    def setUp(self):
        super().setUp()
        self.release("v1", {"a.c": "int one;\n", "old.c": "int old_only;\n"})
        self.git("branch", "stable")
        self.release("v2", {"a.c": "int two;\n", "old.c": None})

    def test_without_the_setting_nothing_is_reachable(self):
        self.sextant("index")
        self.assertIn("the index has none", self.refusal("def", "one", "--rev", "v1"))
        self.sextant("index", "--revisions", "v*")
        self.assertEqual(self.paths("v1"), ["a.c", "old.c"])
        self.assert_finds_nothing("complete", "old")
        self.assertFalse(self.has("stable"))
        self.sextant("index", "--forget", "revisions")
        self.assertEqual((self.has("v1"), self.status()["revisions"]), (False, 0))
        self.sextant("index")
        self.assertNotIn(b"old_only", self.stored_bytes())
        self.assert_sound()

    def test_a_bare_run_follows_the_refs(self):
        self.assertIn(", with 3 revisions", self.said("index", "--revisions", "v*", "--revisions", "stable"))
        generation = self.status()["generation"]
        self.sextant("index")
        self.assertEqual(self.status()["generation"], generation)
        self.git("tag", "--annotate", "--message", "again", "v3", "v1")
        self.git("tag", "--delete", "v1")
        self.git("branch", "--force", "stable", "v2")
        self.assertEqual(self.said("index", "--quiet"), "")
        self.assertEqual(self.status()["last_run"]["analysed"], 0)
        self.assertFalse(self.has("v1"))
        self.assertEqual((self.names("--rev", "v3"), self.names("--rev", "stable")), (["old_only", "one"], ["two"]))

    def test_patterns(self):
        self.git("update-ref", "refs/remotes/origin/next", "v1")
        self.git("branch", "v2", "v1")
        names = ["v1", "v2", "heads/v2", "main", "origin/next"]
        for patterns, chosen in [
            (["*"], names[:4]),
            (["refs/tags/*"], ["v1", "v2"]),
            (["origin/*"], ["origin/next"]),
            (["v*", "!v2"], ["v1"]),
        ]:
            self.sextant("index", *(f"--revisions={pattern}" for pattern in patterns))
            self.assertEqual([name for name in names if self.has(name)], chosen)
        self.assertIn("'V*' matches no tag or branch", self.said("index", "--revisions", "V*"))

    def test_a_commits_id_names_its_revision(self):
        self.sextant("index", "--revisions", "v1")
        first, second = subprocess.check_output(["git", "rev-parse", "v1", "v2"], cwd=self.tree, text=True).split()
        self.assertEqual(self.paths(first[:8]), ["a.c", "old.c"])
        self.assertFalse(self.has(second))

    def test_an_unknown_revision_gets_the_close_names(self):
        for number in range(3, 9):
            self.git("tag", f"release-{number}.0")
        self.sextant("index", "--revisions", "*")
        self.assertIn("'stabel'; the closest are stable, ", self.refusal("refs", "one", "--rev", "stabel"))
        self.assertIn("the closest are release-4.0, ", self.refusal("grep", "one", "--rev", "4.0"))

    def test_a_file_that_a_revision_lacks(self):
        self.index({"new.c": "int three;\n"})
        self.sextant("index", "--revisions", "v*")
        self.assertIn("that revision has no such file", self.refusal("symbols", "new.c", "--rev", "v1"))

    def test_edits_do_not_reach_a_revision(self):
        self.sextant("index", "--revisions", "v*")
        self.write({"a.c": "int edited;\n"})
        answer = subprocess.check_output([SEXTANT, "grep", "int", "--rev", "v2"], cwd=self.tree)
        self.assertEqual(answer, b"a.c:1:int two;\n")

    def test_a_file_that_takes_an_old_text_is_found(self):
        self.sextant("index", "--revisions", "v*")
        self.write({"back.c": "int old_only;\n"})
        self.sextant("index", "--only", "back.c")
        self.assertEqual(self.fields("path", "def", "old_only"), ["back.c"])

    def test_a_snapshot_has_them(self):
        self.sextant("index", "--revisions", "v*")
        self.sextant("snapshot", self.outside / "copy.db")
        shutil.rmtree(self.tree / ".git")
        self.assertEqual(self.paths("v1", "--db", self.outside / "copy.db"), ["a.c", "old.c"])
        self.assert_sound("--db", self.outside / "copy.db")

    def test_only_a_named_file_may_choose_them(self):
        self.write({"sextant.conf": "revisions = v*\n"})
        self.assertIn("this 'revisions' is refused", self.refusal("index"))
        self.sextant("index", "--config", "sextant.conf")
        self.assertEqual(self.names("--rev", "v2", "--config", "sextant.conf"), ["two"])

    def test_a_tag_of_no_commit_is_named(self):
        self.git("tag", "v0", "v1^{tree}")
        self.assertIn("revision v0: not indexed, since it leads to no commit", self.said("index", "--revisions", "v*"))
        self.assertTrue(self.has("v1"))

    def test_a_git_that_fails_costs_no_revision(self):
        self.sextant("index", "--revisions", "v*", "--no-gitignore")
        self.assertIn("cannot list the revisions", self.refusal("index", env={"PATH": "/nonexistent"}))
        self.assertTrue(self.has("v1"))


class Listing(RevisionsTest):
    FILL = "int\nfill(int amount)\n{\n\treturn amount + 1;\n}\n"

    def changes(self, *arguments):
        return self.fields("revision change path line", "revisions", *arguments)

    def test_oldest_first_even_within_one_second(self):
        self.sextant("index")
        self.assertIn("no revisions", self.said("revisions", status=1))
        with mock.patch.dict(os.environ, GIT_COMMITTER_DATE="1700000000 +0100"):
            for tag in "zeta", "v1.9", "alpha":
                self.release(tag, {"a.c": f"// {tag}\n"})
        self.git("tag", "v1.10", "v1.9")
        self.sextant("index", "--revisions", "refs/tags/*")
        self.assertEqual(self.fields("revision", "revisions"), ["zeta", "v1.9", "v1.10", "alpha"])
        commit = subprocess.check_output(["git", "rev-parse", "zeta"], cwd=self.tree, text=True).strip()
        self.assertEqual(
            self.objects("revisions", "--rev", "zeta"),
            [{"revision": "zeta", "commit": commit, "date": "2023-11-14T22:13:20Z"}],
        )
        self.assertEqual(self.lines("revisions")[0], f"zeta   {commit[:10]}  2023-11-14")

    def test_where_a_name_appeared_changed_and_went(self):
        self.release("v1", {"a.c": "int other(int fill) { return fill; }\n"})
        self.release("v2", {"a.c": self.FILL})
        self.release("v3", {"a.c": "int x;\n/* Moved down. */\n" + self.FILL.replace("\t", "  ").replace("\n", "\r\n")})
        self.release("v4", {"a.c": None, "b.c": self.FILL})
        self.release("v5", {"b.c": self.FILL.replace("1", "2")})
        self.release("v6", {"b.c": self.FILL.replace("int\n", "long\n")})
        self.release("v7", {"b.c": "int fill(int);\n"})
        self.sextant("index", "--revisions", "v*")
        self.assertEqual(
            self.changes("fill"),
            [("v2", "added", "a.c", 2), ("v5", "changed", "b.c", 2), ("v6", "changed", "b.c", 2), ("v7", "removed", "b.c", 2)],
        )
        self.assertEqual(self.fields("signature_changed", "revisions", "fill"), [False, False, True, False])
        self.assertRegex(self.lines("revisions", "fill")[2], r"^v6 .*  changed  b.c:2  \[function fill; new signature\]$")
        self.assert_finds_nothing("revisions", "absent")

    def test_symbols_that_share_a_name(self):
        types = "struct tank { %s level; };\nstruct dam { %s level; };\n"
        helper = "static int helper(void) { return %d; }\n"
        self.release("v1", {"t.h": types % ("int", "int"), "a.c": helper % 1, "b.c": helper % 2})
        self.release("v2", {"t.h": types % ("int", "long"), "b.c": helper % 3})
        self.sextant("index", "--revisions", "v*")
        self.assertEqual(self.changes("tank::level"), [("v1", "added", "t.h", 1)])
        self.assertEqual(self.changes("dam.level")[1:], [("v2", "changed", "t.h", 2)])
        self.assertEqual(self.changes("helper")[2:], [("v2", "changed", "b.c", 1)])
        self.assertEqual(self.changes("helper", "--path", "a.c"), [("v1", "added", "a.c", 1)])
        self.assertEqual(self.changes("--at", "a.c:1:12"), [("v1", "added", "a.c", 1)])
        self.assertEqual(self.changes("--at", "t.h:2:19"), self.changes("dam.level"))

    def test_a_name_that_a_macro_makes(self):
        macro = "#define GETTER(name, value) int get_##name(void) { return value; }\n"
        self.release("v1", {"a.c": macro + "GETTER(level, 1)\n"})
        self.release("v2", {"a.c": macro + "GETTER(level, 2)\n"})
        self.sextant("index", "--revisions", "v*")
        self.assertEqual(self.changes("get_level"), [("v1", "added", "a.c", 2), ("v2", "changed", "a.c", 2)])


class Rules(RevisionsTest):
    def setUp(self):
        super().setUp()
        self.release("v1", {"a.c": "int a;\n", "keys/old.c": "int old_secret;\n", "key.c": "int first_secret;\n"})
        self.release("v2", {"keys/old.c": None, "keys/new.c": "int b;\n", "key.c": "int c;\n"})
        self.sextant("index", "--revisions", "v*")
        self.assertIn(b"old_secret", self.stored_bytes())

    def assert_withheld(self):
        self.sextant("index")
        self.assertEqual(self.paths("v1"), ["a.c"])
        self.assertNotIn(b"_secret", self.stored_bytes())
        self.assert_sound()

    def test_exclusions_overwrite_old_text(self):
        self.sextant("index", "--exclude", "old.c", "--exclude", "key.c")
        self.assertNotIn(b"old_secret", self.stored_bytes())
        self.assert_withheld()
        self.sextant("index", "--forget", "exclude")
        self.assertEqual(len(self.paths("v1")), 3)

    def test_a_pattern_that_matches_only_there_is_not_called_idle(self):
        self.sextant("index", "--exclude", "old.c", "--exclude", "slip.c")
        for _ in range(3):
            self.assertEqual(self.status()["warnings"], ["the exclude pattern 'slip.c' matches nothing"])
            self.sextant("index")

    def test_a_list_of_files(self):
        self.write({"list": "a.c\n"}, self.outside)
        self.sextant("index", "--files-from", self.outside / "list")
        self.assert_withheld()

    def test_what_is_private_today(self):
        (self.tree / "keys").chmod(0o700)
        (self.tree / "key.c").chmod(0o600)
        self.assert_withheld()
        (self.tree / "keys").chmod(0o755)
        self.sextant("index")
        self.assertEqual(self.paths("v1"), ["a.c", "keys/old.c"])

    def test_an_update_of_single_paths_withholds_them_too(self):
        (self.tree / "keys").chmod(0o700)
        (self.tree / "key.c").chmod(0o600)
        self.sextant("index", "--only", "keys")
        self.assertEqual(self.paths("v1"), ["a.c"])
        self.assertNotIn(b"_secret", self.stored_bytes())
        self.assert_withheld()

    def test_a_private_repository(self):
        (self.tree / ".git").chmod(0o700)
        self.assertIn("its repository is private", self.said("index"))
        self.assertFalse(self.has("v1"))
        self.assertNotIn(b"_secret", self.stored_bytes())

    def test_settings_of_reading(self):
        self.release("v3", {"big.c": "int big;\n" * 200, "gbk.c": "// 马达\n".encode("gbk"), "x.cfg": "def f(): pass\n"})
        self.release("v4", {"big.c": None, "gbk.c": None, "x.cfg": None})
        self.sextant("index")
        self.sextant("index", "--max-file-size", "1K", "--encoding", "GBK:gbk.c", "--language", "python:*.cfg")
        self.assertEqual(self.fields("path", "grep", "马达", "--rev", "v3"), ["gbk.c"])
        self.assertEqual(self.fields("kind", "def", "f", "--rev", "v3"), ["function"])
        self.assertIn("larger than the size limit", self.refusal("symbols", "big.c", "--rev", "v3"))


class Repositories(RevisionsTest):
    def clone(self, *options):
        self.release("v1", {"a.c": "int one;\n"})
        self.release("v2", {"a.c": "int two;\n"})
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", *options, self.tree.as_uri(), self.outside / "clone")
        self.tree = self.outside / "clone"

    def test_a_shallow_clone(self):
        self.clone("--depth", "1")
        self.assertIn("the clone is shallow", self.said("index", "--revisions", "v1", "--revisions", "v2"))
        self.assertEqual(self.names("--rev", "v2"), ["two"])

    def test_a_partial_clone_fetches_nothing(self):
        self.clone("--filter=blob:none")
        self.assertRegex(self.said("index", "--revisions", "v*"), "revision v1: not indexed, since .* lacks")
        self.assertEqual((self.has("v1"), self.names("--rev", "v2")), (False, ["two"]))
        self.assertEqual(self.said("index", "--quiet"), "")
        self.git("show", "v1:a.c")
        self.sextant("index")
        self.assertEqual(self.names("--rev", "v1"), ["one"])

    def test_submodules(self):
        self.git("init", "lib")
        self.release("v9", {"lib.c": "int lib_one;\n"}, "lib")
        self.release("v1", {"a.c": "int a;\n"})
        self.release("v8", {"lib.c": "int lib_two;\n"}, "lib")
        self.release("v2", {})
        (self.tree / "lib").rename(self.outside / "lib")
        self.assertIn("the submodule lib is left out", self.said("index", "--revisions", "v*"))
        self.assertEqual(self.names("--rev", "v1"), ["a"])
        (self.outside / "lib").rename(self.tree / "lib")
        self.assertEqual(self.said("index", "--quiet", "--projects"), "")
        self.assertEqual(self.names("--rev", "v1"), ["a", "lib_one"])
        self.assertFalse(self.has("v9"))

    def test_projects(self):
        shutil.rmtree(self.tree / ".git")
        for project, tags in {"p": ["v1", "v2"], "q": ["v2"]}.items():
            self.git("init", project)
            for tag in tags:
                self.release(tag, {"a.c": f"int {project}_{tag};\n"}, project)
        self.sextant("index", "--projects", "--revisions", "v*")
        self.assertEqual((self.names("--rev", "v1"), self.names("--rev", "v2")), (["p_v1"], ["p_v2", "q_v2"]))
        self.assertEqual(self.names("--rev", "v2", "--project", "q"), ["q_v2"])
        self.assertIn("in revision v1: unknown project 'q'", self.refusal("def", "x", "--rev", "v1", "--project", "q"))

    def test_a_tag_of_one_project_removes_nothing_from_another(self):
        shutil.rmtree(self.tree / ".git")
        for second, (tag, text) in enumerate({"p1": "int n = 1;", "q1": "int n;", "p2": "int n = 2;", "q2": ""}.items()):
            self.git("init", tag[0])
            with mock.patch.dict(os.environ, GIT_COMMITTER_DATE=f"{1700000000 + second} +0000"):
                self.release(tag, {"a.c": text + "\n"}, tag[0])
        self.sextant("index", "--projects", "--revisions", "refs/tags/*")
        self.assertEqual(
            self.fields("revision change path", "revisions", "n"),
            [("p1", "added", "p/a.c"), ("q1", "added", "q/a.c"), ("p2", "changed", "p/a.c"), ("q2", "removed", "q/a.c")],
        )

    def test_a_root_inside_a_repository_with_long_ids(self):
        shutil.rmtree(self.tree / ".git")
        self.git("init", "--object-format=sha256")
        self.release("v1", {"src/deep/a.c": "int inside;\n", "src/b.c": "int outside;\n"})
        self.release("v2", {"src/deep/a.c": "int later;\n"})
        self.tree /= "src/deep"
        self.sextant("index", "--revisions", "v1")
        self.assertEqual((self.paths("v1"), self.names("--rev", "v1")), (["a.c"], ["inside"]))


if __name__ == "__main__":
    unittest.main()
