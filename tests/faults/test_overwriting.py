"""The text of a file that is newly left out stays in no index and no shard."""

import os
import shutil
import signal
import unittest

from harness import SEXTANT
from operating import NOBODY, OperatingTest, tripwire, version

DYNAMIC = SEXTANT.with_name("sextant-dynamic")
SECRET = "int zqxjswordfish;\n"


class OverwritingTest(OperatingTest):
    def setUp(self):
        self.addCleanup(os.umask, os.umask(0o022))
        super().setUp()
        self.outside.chmod(0o755)
        self.folder = self.outside / "db"
        self.where = ["--db", self.folder / "index.db"]
        self.key = self.tree / "keys.c"
        # So many other names that one file's going has no segment written again.
        self.write(version(1, names=30) | {"keys.c": SECRET})

    def plain_run(self, *options):
        return [["index", self.tree, *self.where, "-j1", *options]]

    def shards_and_merge(self, *options, count=2):
        shards = [self.folder / f"{number}.shard" for number in range(1, count + 1)]
        runs = [["index", self.tree, "--shard", f"{path.stem}/{count}", "--db", path, "-j1", *options] for path in shards]
        return [*runs, ["merge", *shards, *self.where]]

    def run_all(self, commands, **options):
        for command in commands:
            self.sextant(*command, **options)

    def files_with_secret(self):
        return sorted(path.name for path in self.folder.iterdir() if b"qxjswordfish" in path.read_bytes())

    def add_links(self):
        """So many that some are in another share than their target."""
        for number in range(4):
            (self.tree / f"link{number}.c").symlink_to("keys.c")


class Rules(OverwritingTest):
    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_a_file_that_the_indexer_itself_may_no_longer_read(self):
        for commands in self.plain_run(), self.shards_and_merge():
            with self.subTest(commands[-1][0]):
                shutil.rmtree(self.folder, ignore_errors=True)
                self.folder.mkdir()
                os.chown(self.folder, NOBODY, NOBODY)
                self.key.chmod(0o644)
                self.run_all(commands, **self.unprivileged())
                self.assertIn("index.db", self.files_with_secret())
                self.key.chmod(0o600)
                self.run_all(commands, **self.unprivileged())
                self.assertEqual(self.files_with_secret(), [])

    def test_a_link_that_is_no_longer_followed(self):
        self.key.symlink_to(self.key.rename(self.outside / "keys.c"))
        self.run_all(self.plain_run("--follow-links"))
        self.assertEqual(self.files_with_secret(), ["index.db"])
        self.run_all(self.plain_run("--forget", "follow-links"))
        self.assertEqual(self.files_with_secret(), [])

    def test_a_single_path_takes_the_links_to_it_along(self):
        self.add_links()
        self.run_all(self.plain_run())
        self.key.chmod(0o600)
        self.sextant("index", "--only", self.key, *self.where)
        self.assert_finds_nothing("def", "zqxjswordfish", *self.where)
        self.assertEqual(self.files_with_secret(), [])

    def test_a_file_that_becomes_private_between_the_walk_and_its_read(self):
        for is_first_run in True, False:
            with self.subTest(is_first_run=is_first_run):
                [command] = self.plain_run()
                self.key.chmod(0o644)
                if not is_first_run:
                    self.sextant(*command)
                    self.key.touch()
                run = self.start(*command, env=tripwire(stop_open="keys.c"), program=DYNAMIC)
                self.assertTrue(self.has_stopped(run))
                self.key.chmod(0o600)
                self.assertIn("skipped keys.c: it is private", self.finish(run))
                self.assertEqual(self.files_with_secret(), [])


class Shards(OverwritingTest):
    def test_a_link_in_another_share_than_its_excluded_target(self):
        self.add_links()
        self.run_all(self.shards_and_merge())
        self.assertEqual(self.files_with_secret(), ["1.shard", "2.shard", "index.db"])
        self.run_all(self.shards_and_merge("--exclude", "keys.c"))
        self.assertEqual(self.files_with_secret(), [])

    def test_a_link_of_a_revision_follows_the_privacy_of_its_target(self):
        self.add_links()
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "first")
        self.git("tag", "v1")
        for link in self.tree.glob("link*"):
            link.unlink()
        for bits, rows in (0o644, 5), (0o600, 0), (0o644, 5):
            self.key.chmod(bits)
            self.run_all(self.shards_and_merge("--revisions", "v1"))
            found = self.lines("def", "zqxjswordfish", "--rev", "v1", *self.where, status=None)
            self.assertEqual((len(found), bool(self.files_with_secret())), (rows, bool(rows)))
            self.assert_sound(*self.where)

    def test_a_link_that_leads_to_copies_in_several_revisions(self):
        self.git("init")
        for number in range(4):
            self.write({f"copy{number}.c": SECRET})
            self.key.unlink()
            self.key.symlink_to(f"copy{number}.c")
            self.git("add", ".")
            self.git("commit", "-m", "next")
            self.git("tag", f"v{number}")
        for commands in self.shards_and_merge("--revisions", "v*"), self.plain_run():
            self.run_all(commands)
            for number in range(4):
                found = self.fields("path", "def", "zqxjswordfish", "--rev", f"v{number}", *self.where)
                self.assertEqual(found, [f"copy{each}.c" for each in range(number + 1)] + ["keys.c"])
            self.assert_sound(*self.where)

    def test_a_file_that_has_grown_out_of_its_share(self):
        moves = 0
        for lines in (300_000, 200_000), (200_000, 300_000):
            shutil.rmtree(self.folder, ignore_errors=True)
            self.write({"a.txt": "\n" * lines[0], "b.txt": "\n" * lines[1], "keys.c": SECRET})
            self.run_all(self.shards_and_merge())
            before = self.files_with_secret()
            self.key.write_text(SECRET + "\n" * 140_000)
            self.run_all(self.shards_and_merge())
            moves += self.files_with_secret() != before
            self.run_all(self.shards_and_merge("--exclude", "keys.c"))
            self.assertEqual(self.files_with_secret(), [])
        self.assertGreater(moves, 0)


class Kills(OverwritingTest):
    def kill_at_each_moment(self, commands, killed):
        """The command at `killed` is killed and repeated, once the file is private."""
        self.run_all(commands)
        self.key.chmod(0o600)
        self.run_all(commands[:killed])
        saved = shutil.copytree(self.folder, self.outside / "saved")
        log = self.outside / "calls"
        log.write_text("")
        self.sextant(*commands[killed], env=tripwire(log=log), program=DYNAMIC)
        calls = len(log.read_text().splitlines())
        for moment in range(1, calls, max(calls // 30, 1)):
            shutil.rmtree(self.folder)
            shutil.copytree(saved, self.folder)
            self.sextant(*commands[killed], env=tripwire(kill_at=moment), status=-signal.SIGKILL, program=DYNAMIC)
            self.run_all(commands[killed:])
            self.assertEqual(self.files_with_secret(), [], moment)

    def test_a_run(self):
        self.kill_at_each_moment(self.plain_run(), 0)

    def test_a_shard(self):
        self.kill_at_each_moment(self.shards_and_merge(count=1), 0)

    def test_a_merge(self):
        self.kill_at_each_moment(self.shards_and_merge(count=1), 1)


if __name__ == "__main__":
    unittest.main()
