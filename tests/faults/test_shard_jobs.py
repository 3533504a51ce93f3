"""Shards and merges that are killed, by themselves and under GNU parallel."""

import base64
import json
import os
import random
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from compiled import WORKER
from harness import SEXTANT
from operating import OperatingTest, tripwire, version
from sharded import ShardedTest

DYNAMIC = SEXTANT.with_name("sextant-dynamic")
RECIPE = Path(__file__).parents[2] / "packaging/examples/shards-parallel"
SSHD = Path("/usr/sbin/sshd")


class Kill(ShardedTest, OperatingTest):
    def kills(self, folder, count, *arguments):
        """Kills the command at so many moments, each time with `folder` as it is now."""
        saved = shutil.copytree(folder, self.outside / "saved", dirs_exist_ok=True)
        log = self.outside / "calls"
        log.write_text("")
        self.sextant(*arguments, env=tripwire(log=log), program=DYNAMIC)
        calls = len(log.read_text().splitlines())
        for step in range(count):
            shutil.rmtree(folder)
            shutil.copytree(saved, folder)
            moment = 1 + (calls - 1) * step // (count - 1)
            self.sextant(*arguments, env=tripwire(kill_at=moment), status=-signal.SIGKILL, program=DYNAMIC)
            yield

    def test_a_shard_is_refused_until_it_is_repeated(self):
        self.write(version(1))
        shards = self.shards(2)
        self.write(version(2))
        self.shard(2, 2)
        refused = []
        for _ in self.kills(self.folder, 5, "index", "--shard", "1/2", "--db", shards[0]):
            merge = subprocess.run([SEXTANT, "merge", *shards, "--db", self.merged], capture_output=True, text=True)
            refused.append(merge.returncode == 2 and str(shards[0]) in merge.stderr)
            self.shard(1, 2)
            self.merge(shards)
            self.assertEqual(self.version_shown("--db", self.merged), 2)
        # Its last call may come after the one that finishes it.
        self.assertEqual(refused[:-1], [True] * 4)

    def test_a_killed_shards_log_is_not_applied_to_a_copy_that_takes_its_place(self):
        self.write(version(1))
        [shard] = self.shards(1)
        self.write(version(2))
        finished = self.outside / "finished.db"
        self.sextant("index", self.tree, "--shard", "1/1", "--db", finished)
        refusals = 0
        for _ in self.kills(self.folder, 6, "index", "--shard", "1/1", "--db", shard):
            shutil.copy(finished, shard)
            log = shard.with_name(f"{shard.name}-wal")
            if log.exists() and log.stat().st_size:
                self.assertIn(f"{shard} has the log of another run", self.refused_merge([shard]))
                refusals += 1
            for suffix in "wal", "shm", "published":
                shard.with_name(f"{shard.name}-{suffix}").unlink(missing_ok=True)
            self.merge([shard])
            self.assertEqual(self.version_shown("--db", self.merged), 2)
        self.assertGreater(refusals, 1)

    def test_a_merge_publishes_all_or_nothing(self):
        self.db.parent.mkdir()
        for number in 1, 2:
            self.write(version(number))
            shards = self.shards(2)
            shown = []
            for _ in self.kills(self.db.parent, 5, "merge", *shards):
                shown.append(self.version_shown() if self.db.exists() else 0)
                self.sextant("merge", *shards)
                self.assertEqual(self.version_shown(), number)
                self.assert_sound()
            self.assertEqual((shown[0], shown[-1], shown), (number - 1, number, sorted(shown)))

    def test_a_merge_of_many_batches_is_whole_or_meets_a_full_disk_and_leaves_nothing(self):
        chance = random.Random(1)
        self.write({f"{number}.txt": base64.encodebytes(chance.randbytes(100_000)).decode() for number in range(40)})
        shards = self.shards(2)
        log = self.outside / "calls"
        self.sextant("merge", *shards, "--db", self.merged, env=tripwire(log=log), program=DYNAMIC)
        word = (self.tree / "39.txt").read_text()[-30:-20]
        self.assert_like_single_run(questions=[("grep", "-F", word)])
        writes = [at for at, call in enumerate(log.read_text().splitlines(), 1) if call.endswith("-being-made")]
        self.assertGreater(len(writes), 100)
        for moment in writes[30 : -10 : len(writes) // 5]:
            for file in self.outside.glob("merged.db*"):
                file.unlink()
            said = self.refusal("merge", *shards, "--db", self.merged, env=tripwire(full_at=moment), program=DYNAMIC)
            self.assertIn(f"{self.merged}: database or disk is full", said)
            self.assertEqual([file.name for file in self.outside.glob("merged.db*")], ["merged.db-lock"])

    @unittest.skipUnless(WORKER.exists(), "sextant was built without libclang")
    def test_a_shard_keeps_the_units_that_it_has_parsed(self):
        commands = [{"directory": str(self.tree), "command": "cc -c", "file": name} for name in version(1, 3)]
        self.write(version(1, 3) | {"compile_commands.json": json.dumps(commands)})
        self.folder.mkdir()
        shard = self.folder / "1-of-1.db"
        arguments = ["index", self.tree, "--shard", "1/1", "--db", shard, "-j1"]
        # The third worker kills the run. Workers are found beside the program.
        programs = self.outside / "bin"
        programs.mkdir()
        shutil.copy(SEXTANT.with_name("sextant-index"), programs)
        self.write({WORKER.name: f'#!/bin/sh\ncase $2 in */02.c) kill -KILL $PPID ;; esac\nexec "{WORKER}" "$@"\n'}, programs)
        (programs / WORKER.name).chmod(0o755)
        self.sextant(*arguments[1:], program=programs / "sextant-index", status=-signal.SIGKILL)
        self.assertIn(f"{shard} is not finished", self.refused_merge([shard]))
        self.sextant(*arguments)
        self.assertEqual(self.meta(shard, "units_parsed"), 1)
        self.merge([shard])
        self.assert_like_single_run()


@unittest.skipUnless(shutil.which("parallel") and SSHD.exists(), "needs GNU parallel and sshd")
class Parallel(ShardedTest):
    def ssh_configuration(self, path):
        """Each connection gets an sshd of its own on a pipe, so that nothing listens."""
        home = self.outside
        for key in "host", "user":
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / key], check=True)
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        files = {
            "sshd.conf": f"HostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\nStrictModes no\n"
            f"KbdInteractiveAuthentication no\nPasswordAuthentication no\nSetEnv PATH={path} HOME={home}\n",
            "known": "* " + (home / "host.pub").read_text(),
            "ssh.conf": f"ProxyCommand {SSHD} -i -f {home}/sshd.conf\nIdentityFile {home}/user\nBatchMode yes\n"
            f"UserKnownHostsFile {home}/known\nKexAlgorithms curve25519-sha256\n",
        }
        self.write(files, home)
        return home / "ssh.conf"

    def test_the_recipe_retries_a_job_that_is_killed(self):
        self.write(version(1) | {"it's $left {} out.c": "int left;\n"})
        armed = " ".join(f"{name}='{value}'" for name, value in tripwire(kill_at=60).items())
        remote = f"""#!/bin/sh
            echo "$4 ${{SSH_CONNECTION:+by ssh}}" >>{self.outside}/jobs
            [ "$4" = 2/3 ] && mkdir {self.outside}/killed 2>/dev/null && {armed} exec {DYNAMIC} "$@"
            exec {SEXTANT} "$@"
        """
        self.write({"bin/sextant": remote, "hosts": "1/first\n1/second\n"}, self.outside)
        (self.outside / "bin/sextant").chmod(0o755)
        configuration = self.ssh_configuration(f"{self.outside}/bin:/usr/bin:/bin")
        options = ["--exclude", "it's $left {} out.c"]
        self.sextant(
            self.outside / "hosts", "3", self.tree, self.folder, self.merged, *options,
            program=RECIPE,
            env={"PATH": f"{SEXTANT.parent}:/usr/bin:/bin", "HOME": str(self.outside), "PARALLEL_SSH": f"ssh -F {configuration}"},
        )
        jobs = sorted((self.outside / "jobs").read_text().splitlines())
        self.assertEqual(jobs, [f"{number}/3 by ssh" for number in (1, 2, 2, 3)])
        self.assert_like_single_run(*options, questions=[("refs", "shared")])


if __name__ == "__main__":
    unittest.main()
