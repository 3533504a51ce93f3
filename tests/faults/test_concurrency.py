"""Others who use the index or the tree during a run."""

import os
import re
import shutil
import signal
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from harness import SEXTANT, TIMEOUT, environment
from operating import OperatingTest, tripwire, version


class DuringARun(OperatingTest):
    FILES = version(1)

    def held_run(self, **wires):
        self.write(version(2))
        run = self.start("index", "-j1", env=tripwire(**wires))
        self.assertTrue(self.has_stopped(run))
        return run

    def test_a_second_indexer_says_who_holds_the_index(self):
        first = self.held_run(stop_open="06.c")
        self.assertRegex(self.refusal("index"), rf"process {first.pid} of \S+ on .*--wait")
        self.assertEqual(self.version_shown(), 1)
        self.assert_sound()
        self.finish(first)

    def test_a_second_indexer_waits_if_asked(self):
        first = self.held_run(stop_open="06.c")
        second = self.start("index", "--wait")
        self.await_blocked(second)
        self.write({"later.c": "int later;\n"})
        self.assertIn("12 changed", self.finish(first))
        self.assertIn("1 added, 0 changed", self.finish(second))

    def test_a_lock_that_was_removed_meanwhile_does_not_count(self):
        with ExitStack() as old_lock:
            old_lock.enter_context(self.locked())
            waiting = self.start("index", "--wait")
            self.await_blocked(waiting)
            Path(f"{self.db}-lock").unlink()
            with self.locked() as new_lock:
                old_lock.close()
                self.await_blocked(waiting, new_lock)
        self.assertIn("indexed 12 files", self.finish(waiting))

    def test_a_file_that_vanishes(self):
        run = self.held_run(stop_open="06.c")
        (self.tree / "src/06.c").unlink()
        self.assertIn("skipped src/06.c: it vanished", self.finish(run))
        self.assertEqual(self.version_shown(files=11), 2)

    def test_a_file_that_becomes_a_fifo(self):
        run = self.held_run(stop_open="06.c")
        (self.tree / "src/06.c").unlink()
        os.mkfifo(self.tree / "src/06.c")
        self.assertIn("skipped src/06.c: not a regular file", self.finish(run))

    def test_a_file_that_becomes_a_link_out_of_the_root(self):
        self.write({"private.c": "int private_name;\n"}, self.outside)
        run = self.held_run(stop_open="06.c")
        (self.tree / "src/06.c").unlink()
        (self.tree / "src/06.c").symlink_to(self.outside / "private.c")
        self.assertIn("skipped src/06.c: it became a link", self.finish(run))
        self.assertNotIn("private_name", self.names())

    def test_a_file_that_changes_once_is_read_again(self):
        run = self.held_run(stop_read="06.c")
        self.write({"src/06.c": "int rewritten_to_be_longer_than_it_was_before;\n"})
        while self.has_stopped(run):
            run.send_signal(signal.SIGCONT)
        self.assertNotIn("skipped src", self.finish(run))
        self.assertIn("rewritten_to_be_longer_than_it_was_before", self.names())

    def test_a_file_that_keeps_changing_is_skipped_until_it_rests(self):
        run = self.held_run(stop_read="06.c")
        while self.has_stopped(run):
            with open(self.tree / "src/06.c", "a") as file:
                file.write("int more;\n")
            run.send_signal(signal.SIGCONT)
        self.assertIn("skipped src/06.c: it kept changing", self.finish(run))
        self.sextant("index")
        self.assertEqual(self.version_shown(), 2)

    def test_an_edit_in_the_same_tick_as_the_last_run(self):
        # Several, since one may straddle a tick.
        for number in range(3, 8):
            self.write(version(number))
            self.sextant("index", env=tripwire(whole_seconds=1))
            self.assertEqual(self.version_shown(), number)

    def test_only_changed_files_are_opened(self):
        time.sleep(0.05)  # past the tick in which they were written
        self.sextant("index")
        self.write({"src/05.c": "int changed;\n"})
        run = self.start("index", env=tripwire(stop_open=".c"))
        self.assertTrue(self.has_stopped(run))
        self.assertIn("1 changed", self.finish(run))

    def test_snapshots_are_whole_while_updates_go_on(self):
        def update():
            for number in range(2, 8):
                self.index(version(number, names=200))

        copy = ["--db", self.outside / "copy.db"]
        with ThreadPoolExecutor(1) as pool:
            updates = pool.submit(update)
            while not updates.done():
                self.sextant("snapshot", copy[1])
                self.assertIn(self.version_shown(*copy), range(1, 8))
                self.assert_sound(*copy)
            updates.result()


class ReadOnlyServer(OperatingTest):
    FILES = version(1)

    def serve(self, db):
        """Gives a function that asks which version is served."""
        options = self.unprivileged()
        command = [options.pop("program", SEXTANT), "serve", "--db", db, "--listen", "127.0.0.1:0"]
        server = subprocess.Popen(
            command, cwd=self.outside, env=environment(), stdout=subprocess.PIPE, **options
        )
        self.enterContext(server)
        self.addCleanup(lambda: (server.terminate(), self.assertEqual(server.wait(TIMEOUT), 0)))
        url = server.stdout.readline().decode().split()[-1] + "search?refs=shared"

        def served():
            with build_opener(ProxyHandler({})).open(url, timeout=TIMEOUT) as reply:
                numbers = re.findall(r"</b> = (\d+);", reply.read().decode())
            self.assertEqual(numbers, numbers[:1] * 12)
            return int(numbers[0])

        return served

    def test_it_reads_an_index_that_it_may_not_write(self):
        self.make_read_only(self.db.parent)
        self.assertEqual(self.serve(self.db)(), 1)
        user = self.unprivileged()
        self.assert_sound(**user)
        self.assertIn("Permission denied", self.refusal("index", **user))

    @unittest.skipUnless(os.geteuid() == 0, "only root can run as another user")
    def test_another_user_follows_updates_a_kill_and_a_rebuild(self):
        served = self.serve(self.db)

        def update():
            for number in range(2, 12):
                self.index(version(number, names=200))

        with ThreadPoolExecutor(1) as pool:
            updates = pool.submit(update)
            seen = []
            while not updates.done():
                seen.append(served())
            updates.result()
        self.assertEqual(seen, sorted(seen))
        self.assertEqual(served(), 11)

        self.write(version(12))
        self.sextant("index", env=tripwire(kill_at=12), status=-signal.SIGKILL)
        self.assertEqual({served() for _ in range(20)}, {11})
        self.assertEqual(self.version_shown(**self.unprivileged()), 11)

        self.db.unlink()
        self.sextant("index")
        self.assertEqual({served() for _ in range(20)}, {12})

    def test_a_snapshot_serves_without_the_tree_from_a_read_only_folder(self):
        folder = self.outside / "served"
        folder.mkdir()
        self.sextant("snapshot", folder / "copy.db")
        self.index(version(2))
        self.sextant("snapshot", "../next.db")
        shutil.rmtree(self.tree)
        self.make_read_only(folder)
        served = self.serve(folder / "copy.db")
        self.assertEqual(served(), 1)
        folder.chmod(0o755)
        (self.outside / "next.db").rename(folder / "copy.db")
        self.assertEqual({served() for _ in range(20)}, {2})
        self.assertEqual([path.name for path in folder.iterdir()], ["copy.db"])


if __name__ == "__main__":
    unittest.main()
