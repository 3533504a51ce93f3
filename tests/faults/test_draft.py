"""What may befall the draft that a first run fills."""

import shutil
import signal
import subprocess
import unittest

from harness import SEXTANT, environment
from operating import OperatingTest, tripwire, version

DYNAMIC = SEXTANT.with_name("sextant-dynamic")


class Draft(OperatingTest):
    def setUp(self):
        super().setUp()
        self.folder = self.outside / "db"
        self.index_file = self.folder / "index.db"
        self.draft = self.folder / "index.db-being-filled"
        self.where = ["--db", self.index_file]
        self.first = ["index", self.tree, *self.where, "-j1", "--quiet"]

    def first_run(self, status=0, **wires):
        shutil.rmtree(self.folder, ignore_errors=True)
        return self.sextant(*self.first, env=tripwire(**wires), status=status, program=DYNAMIC)

    def calls(self):
        log = self.outside / "calls"
        log.write_text("")
        self.first_run(log=log)
        return list(enumerate(log.read_text().splitlines(), 1))

    def leave_full_draft(self):
        moment = max(at for at, call in self.calls() if call == f"rename {self.index_file}")
        self.first_run(kill_at=moment, status=-signal.SIGKILL)
        self.assertTrue(self.draft.exists())

    def files_with(self, text):
        return [path.name for path in self.folder.iterdir() if text in path.read_bytes()]

    def test_a_disk_that_is_full_for_a_moment_publishes_all_or_nothing(self):
        self.write(version(1))
        writes = [at for at, call in self.calls() if call.startswith(f"write {self.draft}")]
        for moment in writes[:-16:12] + writes[-16:]:
            with self.subTest(moment=moment):
                shutil.rmtree(self.folder)
                run = subprocess.run([DYNAMIC, *self.first], env=environment(**tripwire(full_at=moment)), capture_output=True)
                if run.returncode:
                    self.assertRegex(run.stderr.decode(), r"index\.db: .*(disk is full|No space left)")
                    self.sextant(*self.first)
                self.assert_sound(*self.where)
                self.assertEqual(self.version_shown(*self.where), 1)

    def test_force_replaces_a_damaged_draft(self):
        self.write(version(1, names=300))
        self.leave_full_draft()
        saved = shutil.copytree(self.folder, self.outside / "saved")
        size = self.draft.stat().st_size
        for offset in range(200, size, size // 9):
            with self.subTest(offset=offset):
                shutil.rmtree(self.folder)
                shutil.copytree(saved, self.folder)
                with self.draft.open("r+b") as draft:
                    draft.seek(offset)
                    draft.write(b"damage")
                self.sextant(*self.first, "--force")
                self.assert_sound(*self.where)
                self.assertEqual(self.version_shown(*self.where), 1)

    def test_what_is_left_out_after_a_kill_is_overwritten(self):
        self.write(version(1, names=100) | {"keys.c": "int zqxjswordfish;\n"})
        for has_units in False, True:
            with self.subTest(has_units=has_units):
                self.write({"compile_flags.txt": ""} if has_units else {})
                self.leave_full_draft()
                self.assertTrue(self.files_with(b"qxjswordfish"))
                self.sextant(*self.first, "--exclude", "keys.c")
                self.assertEqual(self.files_with(b"qxjswordfish"), [])
                self.assert_sound(*self.where)

    def test_so_is_what_a_killed_update_or_shard_took_in(self):
        log = self.outside / "calls"
        for options in [], ["--shard", "1/1"]:
            with self.subTest(options=options):
                shutil.rmtree(self.folder, ignore_errors=True)
                (self.tree / "keys.c").unlink(missing_ok=True)
                self.write(version(1))
                self.sextant(*self.first, *options)
                saved = shutil.copytree(self.folder, self.outside / f"saved{len(options)}")
                self.write(version(2, names=100) | {"keys.c": "int zqxjswordfish;\n"})
                log.write_text("")
                self.sextant(*self.first, *options, env=tripwire(log=log), program=DYNAMIC)
                calls = len(log.read_text().splitlines())
                held = 0
                for moment in range(1, calls, calls // 12):
                    shutil.rmtree(self.folder)
                    shutil.copytree(saved, self.folder)
                    self.sextant(*self.first, *options, env=tripwire(kill_at=moment), status=-signal.SIGKILL, program=DYNAMIC)
                    held += bool(self.files_with(b"qxjswordfish"))
                    if not options and moment % 2:
                        self.sextant("index", "--only", self.tree / "src/00.c", *self.where)
                    self.sextant(*self.first, *options, "--exclude", "keys.c")
                    self.assertEqual(self.files_with(b"qxjswordfish"), [], moment)
                self.assertGreater(held, 0)

    def start_stopped(self, *arguments, before_opening):
        env = environment(**tripwire(stop_open=before_opening))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = self.enterContext(subprocess.Popen([DYNAMIC, *arguments], env=env, text=True, **pipes))
        self.addCleanup(process.kill)
        self.assertTrue(self.has_stopped(process))
        return process

    def test_a_reader_that_has_opened_the_empty_index_does_not_mix_it_with_the_new_logs(self):
        self.write(version(1))
        for log in "index.db-wal", "index.db-shm":
            with self.subTest(log=log):
                shutil.rmtree(self.folder, ignore_errors=True)
                run = self.start_stopped(*self.first, before_opening="00.c")
                reader = self.start_stopped("def", "v1_f1_name0", *self.where, before_opening=log)
                self.finish(run)
                while self.has_stopped(reader):
                    reader.send_signal(signal.SIGCONT)
                answer, errors = reader.communicate()
                self.assertIn("src/01.c:2:", answer, errors)
                self.assert_sound(*self.where)

    def test_a_merge_takes_the_place_of_an_unfinished_index(self):
        self.write(version(1))
        self.leave_full_draft()
        self.write(version(2))
        shard = self.outside / "shard.db"
        self.sextant("index", self.tree, "--shard", "1/1", "--db", shard)
        self.sextant("merge", shard, *self.where)
        self.assertEqual(list(self.folder.glob("*-being-*")), [])
        self.assert_sound(*self.where)
        self.assertEqual(self.version_shown(*self.where), 2)


if __name__ == "__main__":
    unittest.main()
