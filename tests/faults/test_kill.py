"""A run that is killed, and what is on disk when one is not."""

import shutil
import signal
import unittest

from harness import SEXTANT
from operating import OperatingTest, tripwire, version

DYNAMIC = SEXTANT.with_name("sextant-dynamic")

# With these, a run commits several segments, and then merges some.
NAMES = 3000
OPTIONS = ["--memory", "1M", "-j1", "--quiet"]


class Kill(OperatingTest):
    def calls_of(self, *arguments):
        log = self.outside / "calls"
        self.sextant(*arguments, env=tripwire(log=log), program=DYNAMIC)
        return [tuple(line.split(" ", 1)) for line in log.read_text().splitlines()]

    def kill_at(self, call, *arguments):
        self.sextant(*arguments, env=tripwire(kill_at=call), status=-signal.SIGKILL, program=DYNAMIC)

    def restore(self, saved):
        shutil.rmtree(self.db.parent)
        shutil.copytree(saved, self.db.parent)

    def test_an_update_at_any_moment(self):
        for number in (0, 1):
            self.write(version(number, names=NAMES))
            self.sextant("index", *OPTIONS)
        saved = shutil.copytree(self.db.parent, self.outside / "saved")
        self.write(version(2, names=NAMES))
        calls = self.calls_of("index", *OPTIONS)
        # Evenly through the writes, and at each change from one kind of call or file to another.
        turns = [n + 1 for n in range(1, len(calls)) if calls[n] != calls[n - 1]]
        moments = sorted({*range(1, len(calls), len(calls) // 16), *turns[-14:]})

        outcomes = []
        for moment in moments:
            with self.subTest(moment=moment, call=calls[moment - 1]):
                self.restore(saved)
                self.kill_at(moment, "index", *OPTIONS)
                shown = self.version_shown()
                self.assert_sound()
                self.assertEqual(self.said("index", *OPTIONS), "")
                self.assertEqual(self.version_shown(), 2)
                self.assert_sound()
                outcomes.append((shown, self.status()["last_run"]["analysed"]))

        shown, analysed = zip(*outcomes)
        self.assertEqual((shown[0], shown[-1], list(shown)), (1, 2, sorted(shown)))
        self.assertEqual((analysed[0], analysed[-1]), (12, 0))
        self.assertEqual(list(analysed), sorted(analysed, reverse=True))
        self.assertTrue(any(0 < count < 12 for count in analysed), "finished work is reused")

    def test_an_update_of_revisions_at_any_moment(self):
        self.git("init")
        for number in range(3):
            self.write(version(number, names=NAMES // 4))
            self.git("add", "src")
            self.git("commit", "--message", "next")
        self.git("branch", "stable", "HEAD~2")
        self.git("tag", "v-old", "HEAD~2")
        self.sextant("index", "--revisions", "stable", "--revisions", "v-*", *OPTIONS)
        saved = shutil.copytree(self.db.parent, self.outside / "saved")
        self.git("branch", "--force", "stable", "HEAD~1")
        self.git("tag", "v-new", "HEAD~1")
        self.git("tag", "--delete", "v-old")
        calls = self.calls_of("index", *OPTIONS)

        outcomes = []
        for moment in [*range(1, len(calls), len(calls) // 12), len(calls)]:
            with self.subTest(moment=moment, call=calls[moment - 1]):
                self.restore(saved)
                self.kill_at(moment, "index", *OPTIONS)
                shown = self.version_shown("--rev", "stable")
                there, missing = ("v-new", "v-old") if shown else ("v-old", "v-new")
                self.assertEqual((self.version_shown("--rev", there), self.version_shown()), (shown, 2))
                self.assertIn("unknown revision", self.refusal("def", "shared", "--rev", missing))
                self.assert_sound()
                self.assertEqual(self.said("index", *OPTIONS), "")
                self.assertEqual(self.version_shown("--rev", "stable"), 1)
                self.assert_sound()
                outcomes.append(shown)
        self.assertEqual((outcomes[0], outcomes[-1], outcomes), (0, 1, sorted(outcomes)))

    def test_a_first_run_is_finished_by_a_bare_one(self):
        self.write(version(1) | {"out/left.c": "int shared;\n"})
        first = ["index", self.tree, "--exclude", "out/", "--db", self.outside / "db/index.db"]
        db = first[-2:]
        calls = self.calls_of(*first)
        repeated = unfinished = 0
        for moment in range(1, len(calls), len(calls) // 14):
            with self.subTest(moment=moment, call=calls[moment - 1]):
                shutil.rmtree(self.outside / "db")
                self.kill_at(moment, *first)
                if db[1].exists():
                    unfinished += "first run has not finished" in self.said("check", *db)
                self.sextant("index", *db)
                self.assert_sound(*db)
                repeated += self.status(*db)["settings"]["exclude"] == ["out/"]
                self.sextant(*first)
                self.assertEqual(self.version_shown(*db), 1)
                left = {path.name for path in (self.outside / "db").iterdir()}
                self.assertFalse([name for name in left if "-being-" in name])
        self.assertGreater(repeated, 5)
        self.assertGreater(unfinished, 0)

    def test_a_first_run_s_work_is_taken_up_by_the_next(self):
        self.write(version(1, names=NAMES))
        db = ["--db", self.outside / "db/index.db"]
        first = ["index", self.tree, *db, *OPTIONS]
        calls = self.calls_of(*first)
        whole = self.status(*db)["last_run"]["analysed"]
        writes = [at for at, call in enumerate(calls, 1) if call == ("write", f"{db[1]}-being-filled")]
        analysed = []
        for moment in writes[:: len(writes) // 8]:
            with self.subTest(moment=moment):
                shutil.rmtree(self.outside / "db")
                self.kill_at(moment, *first)
                self.assertIn("first run has not finished", self.sextant("def", "shared", *db, status=2).stderr.decode())
                self.sextant(*first)
                self.assert_sound(*db)
                self.assertEqual(self.version_shown(*db), 1)
                analysed.append(self.status(*db)["last_run"]["analysed"])
        self.assertEqual(analysed, sorted(analysed, reverse=True))
        self.assertEqual(analysed[0], whole)
        self.assertLess(analysed[-1], whole)

    def test_a_generation_is_synced_before_a_reader_can_see_it(self):
        self.index(version(1))
        saved = shutil.copytree(self.db.parent, self.outside / "saved")
        self.write(version(2))
        calls = self.calls_of("index")
        log = f"{self.db}-wal"
        # The last moment at which a kill leaves the old generation is a write to the log.
        low, high = 1, len(calls)
        while low < high:
            moment = (low + high + 1) // 2
            self.restore(saved)
            self.kill_at(moment, "index")
            low, high = (moment, high) if self.version_shown() == 1 else (low, moment - 1)
        self.assertEqual(calls[low - 1 : low + 1], [("write", log), ("sync", log)])

    def test_a_snapshot_is_synced_and_never_there_in_part(self):
        self.index(version(1))
        copy = self.outside / "copy.db"
        self.sextant("snapshot", copy)
        self.index(version(2))
        calls = self.calls_of("snapshot", self.outside / "other.db")
        self.assertEqual([name for name, _ in calls[-3:]], ["sync", "rename", "sync"])
        for moment in (2, len(calls) // 2, len(calls) - 1):
            self.kill_at(moment, "snapshot", copy)
            self.assertEqual(self.version_shown("--db", copy), 1)


if __name__ == "__main__":
    unittest.main()
