"""`index --shard` and `merge`."""

import json
import os
import random
import shutil
import subprocess
import unittest

from compiled import WORKER
from sharded import ShardedTest

FILES = {f"d{i % 3}/f{i}.c": f"int f{i}(void) {{ return common + f{i + 1}(); }}\n" for i in range(12)}
QUESTIONS = [("refs", "common"), ("grep", "return com"), ("complete", "f1"), ("callers", "f3")]


class Equality(ShardedTest):
    def test_any_history_of_edits_merges_to_a_single_runs_index(self):
        chance = random.Random(23)

        def text():
            names = [f"f{chance.randrange(9)}" for _ in range(2)]
            return chance.choice([f"int {names[0]}(void) {{ return common + {names[1]}(); }}\n"] * 5 + ["\0", "", "+++\n"])

        for count in 3, 3, 3, 5, 1, 3:
            for path in sorted(self.tree.rglob("*.*")):
                if chance.random() < 0.15:
                    path.unlink()
            self.write({f"p{chance.randrange(2)}/{chance.randrange(20)}.{chance.choice(['c', 'h', 'py'])}": text() for _ in range(25)})
            shards = self.shards(count, "--projects")
            chance.shuffle(shards)
            self.merge(shards)
            self.assertEqual(self.meta(self.merged, "analysed"), 0)
            self.assert_like_single_run("--projects", questions=[*QUESTIONS, ("refs", "common", "--project", "p1")])
            if count != 3:
                self.assert_carries_on()

    def test_machines_may_mount_the_tree_elsewhere_and_the_merge_needs_none(self):
        self.write(FILES | {"keys/k.c": "int key;\n"})
        shards = []
        for number in 1, 2:
            mount = shutil.copytree(self.tree, self.outside / f"mount{number}", copy_function=shutil.copy)
            shards.append(self.shard(number, 2, "--exclude", f"{mount}/keys", tree=mount))
            shutil.rmtree(mount)
        self.merge(shards, "--root", self.tree)
        self.assert_like_single_run("--exclude", "keys", questions=QUESTIONS)
        self.assert_carries_on()
        generation = self.meta(self.merged, "generation")
        self.merge(shards)
        self.assertEqual(self.meta(self.merged, "generation"), generation)

    def test_revisions(self):
        def commit(tag, files):
            self.write(files)
            for command in ["add", "."], ["commit", "-qm", tag], ["tag", tag]:
                subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *command], cwd=self.tree, check=True)

        subprocess.run(["git", "init", "-q", self.tree], check=True)
        commit("v1", FILES)
        self.merge(self.shards(2, "--revisions", "v*"))
        (self.tree / "d0/f3.c").unlink()
        commit("v2", {"d1/f1.c": "int f3(int common);\n"})
        first = self.shard(1, 2)
        self.assertIn("saw other files", self.refused_merge([first, self.folder / "2-of-2.db"]))
        self.merge([first, self.shard(2, 2)])
        questions = [("revisions",), ("revisions", "f3"), ("refs", "common", "--rev", "v1"), ("grep", "f3", "--rev", "v2")]
        self.assert_like_single_run("--revisions", "v*", questions=questions + QUESTIONS)
        generation = self.meta(self.merged, "generation")
        self.assert_carries_on()
        self.assertEqual(self.meta(self.merged, "generation"), generation)

    def test_shards_have_a_place_of_their_own_and_may_be_in_the_tree(self):
        self.write(FILES)
        for number in 1, 2:
            self.sextant("index", "--shard", f"{number}/2")
        self.assertIn("no index", self.refusal("def", "f1"))
        self.sextant("merge", *sorted(self.db.parent.glob("shard-*")))
        self.assertEqual(self.fields("path", "def", "f1"), ["d1/f1.c"])
        self.folder = self.tree / "out"
        self.merge(self.shards(3))
        self.assertEqual(self.export(self.merged), self.export(self.db))


class Shares(ShardedTest):
    def test_costs_are_balanced_and_a_change_redoes_only_itself(self):
        self.write({f"big/{i}.txt": f"{i} " * 150_000 for i in range(4)} | {f"s/{i}.c": f"int v{i};\n" for i in range(100)})
        shards = self.shards(4)
        sizes = [self.meta(shard, "source_bytes") for shard in shards]
        self.assertLess(max(sizes), 1.1 * min(sizes))
        self.assertEqual(self.total(shards, "files"), 104)
        self.write({"s/7.c": "int edited_to_be_longer;\n", "a/new.c": "int added;\n"})
        (self.tree / "s/8.c").unlink()
        self.shards(4)
        self.assertEqual([self.total(shards, key) for key in ("analysed", "added", "removed")], [2, 1, 1])

    def test_a_text_is_shared_with_a_later_language_and_goes_with_the_last(self):
        def night(*suffixes):
            for file in self.tree.glob("twin*"):
                file.unlink()
            self.write({f"twin{number}.{suffix}": f"int twin{number};\n" for number in range(8) for suffix in suffixes})
            # The generation before keeps its texts for one more run.
            for version in range(2):
                self.write({"other.c": f"int other{version};\n"})
                self.merge(self.shards(3))
                self.assert_like_single_run()
            count = "SELECT count(*) - 2 FROM text"
            return [self.rows(index, count)[0][0] for index in (self.merged, self.outside / "single.db")]

        self.assertEqual(night("c"), [8, 8])
        self.assertEqual(night("c", "cc", "java"), [8, 8])
        self.assertEqual(night("java"), [8, 8])
        self.assertEqual(night(), [0, 0])
        night("c", "cc", "java")
        night("cc")
        self.assertEqual(night(), [0, 0])

    def test_a_share_may_be_empty(self):
        self.write({"only.c": "int only;\n"})
        for number in 1, 2:
            self.assertEqual(self.lines("index", "-q", "--shard", f"{number}/2", "--db", self.folder / f"{number}.db"), [])
        self.merge(self.folder.glob("*.db"))
        self.assert_like_single_run()


class Refusals(ShardedTest):
    def setUp(self):
        super().setUp()
        self.write(FILES)
        self.one, self.two, self.three = self.all = self.shards(3)

    def test_a_shard_is_no_index_and_an_index_no_shard(self):
        for command in ("def", "f1"), ("index",), ("index", "--force"), ("index", "--only", "d1"), ("merge", *self.all):
            self.assertIn(f"{self.one} is a shard, not a whole index", self.refusal(*command, "--db", self.one))
        self.merge(self.all)
        self.assertIn("is a whole index", self.refusal("index", "--shard", "1/3", "--db", self.merged))
        self.assertIn("is a whole index", self.refused_merge([self.merged]))
        self.assertIn("is shard 1/3, not 2/3", self.refusal("index", "--shard", "2/3", "--db", self.one))
        self.merge(self.all)

    def test_usage(self):
        for value in "0/3", "4/3", "3", "1/", "a/b", "1/2/3", "1/1001":
            self.assertIn("--shard needs K/N", self.refusal("index", "--shard", value))
        self.assertIn("--watch", self.refusal("index", "--shard", "1/2", "--watch"))
        self.assertIn("needs a SHARD\n", self.refusal("merge"))

    def test_missing_doubled_and_damaged(self):
        self.assertIn("shards 1/3, 3/3 are missing", self.refused_merge([self.two]))
        self.merge(self.all)
        self.assertIn("shard 2/3 is missing", self.refused_merge([self.one, self.three]))
        self.assertIn("absent.db: No such file", self.refused_merge([*self.all, "absent.db"]))
        self.assertIn("d1/f1.c is not a sextant shard", self.refused_merge([*self.all, "d1/f1.c"]))
        copy = shutil.copy(self.two, self.outside / "copy.db")
        self.assertIn(f"shard 2/3 is given twice: as {self.two} and as {copy}", self.refused_merge([*self.all, copy]))
        self.assertIn("2-of-4.db is shard 2/4", self.refused_merge([self.one, self.shard(2, 4), self.three]))
        whole = self.two.read_bytes()
        flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(2000, len(whole), 4096)]
        for damaged in b"", whole[:50], whole[:-4096], *flipped:
            self.two.write_bytes(damaged)
            self.assertIn(str(self.two), self.refused_merge(self.all))
        self.shard(2, 3, "--force")
        self.merge(self.all)

    def test_other_settings(self):
        self.shard(1, 3, "--language", "python: *.cfg")
        self.assertIn(f"{self.one} was made with another setting of 'language'", self.refused_merge(self.all))
        self.shard(1, 3, "--forget", "language", "--memory", "8M", "-j1")
        self.merge(self.all)

    def test_a_tree_that_changed_between_shards(self):
        self.write({"new.c": "int added;\n"})
        self.shard(1, 3), self.shard(3, 3)
        self.assertRegex(self.refused_merge(self.all), f"{self.two} saw other files than .*, such as new.c")
        self.shard(2, 3)
        self.write({"new.c": "int other;\n"})
        self.shard(1, 3), self.shard(3, 3)
        self.assertIn("saw another text of new.c", self.refused_merge(self.all))
        self.shard(2, 3)
        self.merge(self.all)
        self.assert_like_single_run()

    def test_an_index_of_another_tree_or_with_other_rules(self):
        self.write({"x.c": "int x;\n"}, self.outside / "other")
        self.sextant("index", self.outside / "other", "--db", self.merged, "--exclude", "d1")
        self.assertIn("use --force to change its root", self.refused_merge(self.all))
        self.sextant("index", self.tree, "--db", self.merged, "--force")
        self.assertIn("remembers the setting 'exclude'", self.refused_merge(self.all))
        self.merge(self.all, "--force")
        self.assert_like_single_run()

    def test_a_failed_mount_empties_nothing(self):
        self.merge(self.shards(3, "--projects"))
        for path in (self.tree / "d1").iterdir():
            path.unlink()
        self.assertIn("the project d1 suddenly has no files", self.refused_merge(self.shards(2, "--projects")))

    def test_a_piped_list_must_be_given_again(self):
        self.shard(1, 3, "--files-from", "-", input="\n".join(FILES).encode())
        self.assertIn("came from a pipe", self.refusal("index", "--shard", "1/3", "--db", self.one))
        self.assertIn(f"{self.one} is not finished", self.refused_merge(self.all))


class Privacy(ShardedTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        self.outside.chmod(0o755)
        self.write(FILES | {"key.c": "int hunter_two;\n"})

    def assert_no_file_has_the_secret(self):
        for path in [*self.outside.glob("merged.db*"), *self.folder.iterdir()]:
            self.assertNotIn(b"hunter_two", path.read_bytes(), path)

    def test_a_file_that_becomes_private_is_overwritten(self):
        self.merge(self.shards(2))
        self.assertIn(b"hunter_two", self.merged.read_bytes())
        (self.tree / "key.c").chmod(0o600)
        self.merge(self.shards(2))
        self.assert_no_file_has_the_secret()
        self.assertEqual(self.merged.stat().st_mode & 0o777, 0o644)
        self.assert_like_single_run()

    def test_an_excluded_file_is_overwritten_with_no_tree_at_hand(self):
        self.merge(self.shards(2))
        shutil.rmtree(self.folder)
        shards = self.shards(2, "--exclude", "key.c")
        self.tree.rename(self.outside / "gone")
        self.sextant("merge", *shards, "--db", self.merged, cwd=self.outside)
        self.assert_no_file_has_the_secret()

    def test_private_shards_make_a_private_index_and_join_no_public_one(self):
        self.merge(self.shards(2))
        (self.tree / "key.c").chmod(0o600)
        for shard in self.folder.glob("*.db"):
            shard.chmod(0o600)
        shards = self.shards(2)
        self.assertIn("is more private than", self.refused_merge(shards, "--force"))
        self.merged = self.outside / "new.db"
        self.merge(shards)
        self.assertEqual({path.stat().st_mode & 0o777 for path in self.outside.glob("new.db*")}, {0o600})

    def test_a_folder_that_hid_both_tree_and_shards_does_not_hide_the_index(self):
        home = self.outside / "home"
        home.mkdir(0o700)
        self.tree, self.folder = self.tree.rename(home / "tree"), home / "shards"
        self.merge(self.shards(2))
        self.assertEqual(self.merged.stat().st_mode & 0o777, 0o600)


@unittest.skipUnless(WORKER.exists(), "sextant was built without libclang")
class Units(ShardedTest):
    SOURCES = {f"u{i}.c": f'#include "all.h"\n#include "wide.h"\nMAKE(made{i})\nint u{i}(struct s *p) {{ return p->m + wide; }}\n' for i in range(4)}
    QUESTIONS = [("refs", "s::m", "--precise"), ("def", "get_made2"), ("info", "s"), ("refs", "wide"), ("complete", "get_")]

    def setUp(self):
        super().setUp()
        commands = [{"directory": str(self.tree), "command": f"cc -DN={i % 2} -I{self.tree}/inc -c u{i}.c", "file": f"u{i}.c"} for i in range(4)]
        header = "struct s { int m; };\n#if N\nint odd;\n#else\nint even;\n#endif\n#define MAKE(x) int get_##x(void) { return 0; }\n"
        self.write(self.SOURCES | {"inc/all.h": header, "inc/wide.h": "extern int wide;\n".encode("utf-16"), "compile_commands.json": json.dumps(commands)})

    def test_units_are_parsed_once_and_again_only_when_what_they_read_changes(self):
        mount = shutil.copytree(self.tree, self.outside / "mount")
        self.tree.rename(self.outside / "hidden")
        second = self.shard(2, 2, tree=mount, cwd=mount)
        (self.outside / "hidden").rename(self.tree)
        shards = [self.shard(1, 2), second]
        self.assertEqual(self.total(shards, "units_parsed"), 4)
        self.assertTrue(all(self.meta(shard, "units_parsed") for shard in shards))
        self.merge(shards)
        self.assert_like_single_run(questions=self.QUESTIONS)
        self.assertEqual(self.fields("path", "refs", "s::m", "--precise", "--path", "u*", "--db", self.merged), list(self.SOURCES))
        self.assert_carries_on()

        self.shard(2, 2, "--force")
        self.assertEqual(self.meta(second, "units_parsed"), 0)
        hiding = {"wide.h": "enum { wide };\n"}
        for files, parsed in ({"u1.c": self.SOURCES["u1.c"] + "int more;\n"}, 1), (hiding, 4):
            self.write(files)
            self.assertEqual(self.total(self.shards(2), "units_parsed"), parsed)
            self.merge(shards)
            self.assert_like_single_run(questions=self.QUESTIONS)

    def test_other_commands_are_refused(self):
        (self.tree / "compile_commands.json").unlink()
        shards = [self.shard(number, 2, "--clang-flags", f"-Iinc -DN={number}") for number in (1, 2)]
        self.assertIn("other compile commands", self.refused_merge(shards))
