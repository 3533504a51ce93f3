"""Updates of single paths while another run holds the index: none waits, and none is lost."""

import signal
import unittest
from concurrent.futures import ThreadPoolExecutor

from operating import OperatingTest, tripwire, version


class Saves(OperatingTest):
    FILES = version(1)

    def save(self, name, path=None):
        path = path or f"{name}.c"
        self.write({path: f"int {name};\n"})
        return self.said("index", "--only", path)

    def held_run(self, *arguments, **wires):
        self.write(version(2))
        run = self.start("index", *arguments, env=tripwire(**wires))
        self.assertTrue(self.has_stopped(run))
        return run

    def test_a_whole_run_takes_over_the_saves_that_it_has_walked_past(self):
        run = self.held_run("-j1", stop_open="06.c")
        self.assertIn("will do this update", self.save("added"))
        self.save("changed", "src/00.c")
        self.assertNotIn("added", self.names())
        self.finish(run)
        self.assertLessEqual({"added", "changed"}, set(self.names()))
        self.assert_sound()

    def test_a_save_between_the_last_look_at_the_queue_and_the_unlocking(self):
        for arguments in [], ["--only=src/01.c"]:
            run = self.held_run(*arguments, stop_close="-lock")
            name = f"late{len(arguments)}"
            self.assertIn("will do this update", self.save(name))
            while self.has_stopped(run):
                run.send_signal(signal.SIGCONT)
            self.finish(run)
            self.assertIn(name, self.names())

    def test_the_queue_outlives_a_killed_run(self):
        run = self.held_run("--only=src/06.c", stop_open="06.c")
        self.save("queued")
        run.kill()
        run.wait()
        self.save("next")
        self.assertLessEqual({"queued", "next", "v2_f6_name0"}, set(self.names()))

    def test_saves_that_race_each_other(self):
        names = [f"raced{number}" for number in range(40)]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self.save, names))
        self.assertLessEqual(set(names), set(self.names()))
        self.assertEqual(self.db.with_name("index.db-queue").stat().st_size, 0)
        self.assert_sound()


if __name__ == "__main__":
    unittest.main()
