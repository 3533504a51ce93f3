"""`index --watch`, with the kernel's own inotify."""

import os
import shutil
import signal
import subprocess
import time
import unittest
from contextlib import contextmanager
from pathlib import Path

from harness import SEXTANT, environment
from operating import OperatingTest

# Shorter than the watcher's wait before a whole run that nothing asked for.
PATIENCE = 25


class WatchTest(OperatingTest):
    def watch(self, *options, wrapper=()):
        self.write({"main.c": "int first;\n"})
        self.outside.chmod(0o755)
        self.log = self.outside / "log"
        with self.log.open("w") as log:
            command = [*wrapper, SEXTANT, "index", "--watch", *options]
            self.watcher = subprocess.Popen(command, cwd=self.tree, env=environment(), stderr=log)
        self.enterContext(self.watcher)
        self.addCleanup(self.watcher.kill)
        self.until(lambda: "watching for changes" in self.log.read_text(), True)
        self.settle()

    def until(self, observe, expected):
        deadline = time.monotonic() + PATIENCE
        while (seen := observe()) != expected and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertEqual(seen, expected, self.log.read_text())

    def places(self, name):
        process = self.start("def", name, "--as-indexed")
        return [line.split(":")[0] for line in process.communicate()[0].splitlines()]

    def assert_comes(self, name, *paths):
        self.until(lambda: self.places(name), list(paths))

    def settle(self):
        """Two saves in turn, so that all that came before them has been dealt with."""
        for name in "settling", "first":
            self.write({"main.c": f"int {name};\n"})
            self.assert_comes(name, "main.c")

    def watches(self):
        notes = Path(f"/proc/{self.watcher.pid}/fdinfo")
        while True:
            try:
                return sum(note.read_text().count("inotify wd:") for note in notes.iterdir())
            except FileNotFoundError:  # a run has closed a file
                continue

    @contextmanager
    def stopped(self):
        self.watcher.send_signal(signal.SIGSTOP)
        self.has_stopped(self.watcher)
        yield
        self.watcher.send_signal(signal.SIGCONT)

    def test_saves_in_place_and_by_renaming_and_a_removal(self):
        self.write({f"other{number}.c": "" for number in range(3)})
        self.watch()
        self.assertLess(self.status()["last_run"]["unchanged"], 2, "only the one file was walked")
        self.write({"main.c~": "int third;\n"})
        (self.tree / "main.c~").replace(self.tree / "main.c")
        self.assert_comes("third", "main.c")
        (self.tree / "main.c").unlink()
        self.assert_comes("third")
        self.assert_sound()

    def test_a_write_or_a_chmod_reaches_every_hard_link(self):
        self.write({"a.c": "int old;\n"})
        os.link(self.tree / "a.c", self.tree / "b.c")
        self.watch()
        (self.tree / "a.c").write_text("int shared;\n")
        self.assert_comes("shared", "a.c", "b.c")
        for bits, paths in (0o600, []), (0o644, ["a.c", "b.c"]):
            self.settle()
            (self.tree / "a.c").chmod(bits)
            self.assert_comes("shared", *paths)

    def test_new_moved_and_removed_folders(self):
        (self.tree / "empty").mkdir()
        self.watch()
        self.write({"a/b/c/new.c": "int nested;\n", "empty/new.c": "int lone;\n"})
        self.assert_comes("nested", "a/b/c/new.c")
        self.assert_comes("lone", "empty/new.c")
        (self.tree / "a").rename(self.tree / "empty/moved")
        self.assert_comes("nested", "empty/moved/b/c/new.c")
        self.settle()
        self.write({"empty/moved/b/c/new.c": "int edited;\n"})
        self.assert_comes("edited", "empty/moved/b/c/new.c")
        (self.tree / "empty/moved").rename(self.outside / "away")
        self.assert_comes("edited")
        (self.outside / "away").rename(self.tree / "back")
        self.assert_comes("edited", "back/b/c/new.c")
        shutil.rmtree(self.tree / "back")
        self.write({"back/b/again.c": "int edited;\n"})
        self.assert_comes("edited", "back/b/again.c")

    def test_a_checkout_is_a_whole_run(self):
        self.git("init", "-b", "one")
        self.write({"main.c": "int first;\n", "kept.c": "int kept;\n", "one/a.c": "int branch;\n"})
        self.git("add", ".")
        self.git("commit", "-m", "One")
        self.git("checkout", "-b", "two")
        self.git("mv", "one", "two")
        self.git("commit", "-m", "Two")
        self.watch()
        with self.stopped():
            self.git("checkout", "one")
        self.assert_comes("branch", "one/a.c")
        self.until(lambda: "(1 added, 0 changed, 1 removed" in self.log.read_text(), True)

    def test_the_rules_hold_and_follow_their_files(self):
        self.git("init")
        self.write({".gitignore": "*.tmp\nbuild/\n", "objects/x.tmp": "", "old.c": "int old;\n"})
        self.watch("--exclude", "vendor/")
        self.write({name: "int made;\n" for name in ("build/a.c", "vendor/a.c", "objects/a.c")})
        self.assert_comes("made", "objects/a.c")
        self.write({".gitignore": "objects/\n"})
        self.assert_comes("made", "build/a.c")
        self.write({".git/info/exclude": "build/\n"})
        self.assert_comes("made")
        self.write({"sextant.conf": "exclude = old.c\n"})
        self.assert_comes("old")
        (self.tree / "main.c").chmod(0o600)
        self.assert_comes("first")

    def test_a_link_follows_its_target(self):
        self.write({"real/a.c": "int before;\n"})
        (self.tree / "link.c").symlink_to("real/a.c")
        self.watch()
        self.write({"real/a.c": "int after;\n"})
        self.assert_comes("after", "link.c", "real/a.c")

    def test_a_list_of_files_is_followed_and_not_widened(self):
        self.write({"list": "main.c\nsub/a.c\n"}, root=self.outside)
        self.write({"sub/a.c": ""})
        self.watch("--files-from", self.outside / "list")
        self.write({"sub/b.c": "int listed;\n", "sub/a.c": "int listed;\n"})
        self.assert_comes("listed", "sub/a.c")
        self.write({"list": "sub/b.c\n"}, root=self.outside)
        self.assert_comes("listed", "sub/b.c")

    def test_a_piped_list_is_not_widened(self):
        self.write({"main.c": ""})
        self.sextant("index", "--files-from", "-", input=b"main.c\n")
        self.watch()
        self.write({"new.c": "int unlisted;\n"})
        self.settle()
        self.assertEqual(self.places("unlisted"), [])

    def test_a_change_whose_event_overflowed_the_queue(self):
        room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
        self.write({"noise/a": "", "noise/b": "", "quiet/a.c": ""})
        self.watch()
        with self.stopped():
            for number in range(room + 1):  # the kernel joins an event to a like one before it
                os.utime(self.tree / "noise" / "ab"[number % 2])
            self.write({"quiet/a.c": "int lost;\n", "unseen/a.c": ""})
        self.assert_comes("lost", "quiet/a.c")
        self.settle()
        self.write({"unseen/a.c": "int watched;\n"})
        self.assert_comes("watched", "unseen/a.c")

    def with_watches(self, count):
        """A wrapper that sets the limit in a user namespace of its own."""
        script = f'echo {count} > /proc/sys/user/max_inotify_watches && exec "$@"'
        wrapper = ["unshare", "--map-root-user", "sh", "-c", script, "sh"]
        if subprocess.run([*wrapper, "true"], capture_output=True, check=False).returncode:
            self.skipTest("needs a user namespace")
        return wrapper

    def test_too_few_watches_at_the_start(self):
        self.write({f"{number}/a.c": "" for number in range(5)})
        self.watch(wrapper=self.with_watches(3))
        self.write({"4/a.c": "int polled;\n"})
        self.assert_comes("polled", "4/a.c")
        self.assertEqual(self.log.read_text().count("fs.inotify.max_user_watches"), 1)
        self.assertEqual(self.watches(), 0)

    def test_too_few_watches_later(self):
        self.git("init")
        self.write({".gitignore": "build/\n"})
        self.watch(wrapper=self.with_watches(8))
        with self.stopped():
            self.write({f"build/{number}/a.o": "" for number in range(9)})
        self.settle()
        self.assertNotIn("too few", self.log.read_text())
        self.write({f"{number}/a.c": "" for number in range(9)})
        self.until(lambda: "too few watches" in self.log.read_text(), True)
        self.write({"8/a.c": "int polled;\n"})
        self.assert_comes("polled", "8/a.c")

    def test_other_runs_go_on_and_a_failure_is_tried_again(self):
        self.watch()
        self.sextant("index", "--wait")
        self.write({"sextant.conf": "no such = setting\n"})
        self.until(lambda: "will be tried again" in self.log.read_text(), True)
        self.write({"later/a.c": "int meanwhile;\n"})
        (self.tree / "sextant.conf").unlink()
        self.assert_comes("meanwhile", "later/a.c")

    def test_an_index_among_the_sources_does_not_wake_it(self):
        self.write({"sextant.conf": "db = index.db\n"})
        self.watch()

        def is_at_rest():
            last_run = (self.tree / "index.db-lock").stat().st_mtime_ns
            time.sleep(0.5)
            return last_run == (self.tree / "index.db-lock").stat().st_mtime_ns

        self.until(is_at_rest, True)

    def assert_has_ended(self):
        self.assertEqual(self.watcher.wait(PATIENCE), 2)
        self.assertIn("stopped watching", self.log.read_text())
        self.assertFalse(self.db.exists())

    def test_it_ends_with_its_index(self):
        self.watch()
        # In one step, since the last run may still be adding and removing files there.
        self.db.parent.rename(self.outside / "removed")
        self.assert_has_ended()

    def test_an_update_that_was_waiting_makes_no_new_index(self):
        """A new one would lack the exclusion."""
        self.write({"secret.c": "int secret;\n"})
        for saved in "main.c", "sextant.conf":
            for removed in self.db, self.db.parent:
                with self.subTest(saved=saved, removed=removed.name):
                    self.watch("--exclude", "secret.c")
                    with self.locked():
                        self.write({saved: "\n"})
                        self.await_blocked(self.watcher)
                        shutil.rmtree(removed) if removed.is_dir() else removed.unlink()
                    self.assert_has_ended()
                    self.assertNotIn("tried again", self.log.read_text())

    def test_a_first_run_that_fails_ends_it(self):
        self.assertIn("cannot read the source root", self.refusal("index", "missing", "--watch"))
        self.assertIn("--only does not go with --watch", self.refusal("index", "--watch", "--only", "a"))


if __name__ == "__main__":
    unittest.main()
