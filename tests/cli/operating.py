"""What the tests of updates and faults share."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from harness import SEXTANT, TIMEOUT, TreeTest, environment

NOBODY = 65534


def version(number, files=12, names=1):
    """A tree in which every file differs from that of any other version."""
    return {
        f"src/{file:02}.c": f"int shared = {number};\n"
        + "".join(f"int v{number}_f{file}_name{name};\n" for name in range(names))
        for file in range(files)
    }


def tripwire(**wires):
    """The environment that arms tests/faults/tripwire.c."""
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    armed = {f"TRIP_{name.upper()}": str(value) for name, value in wires.items()}
    return armed | {"LD_PRELOAD": os.environ["TRIPWIRE"], "ASAN_OPTIONS": sanitizer}


class OperatingTest(TreeTest):
    # A lookup that read the tree afresh would hide an update that did not happen.
    ASKED_AS_INDEXED = {"def", "refs", "grep", "search", "symbols"}

    def sextant(self, *arguments, **options):
        is_lookup = next((word for word in arguments if word != "--json"), "") in self.ASKED_AS_INDEXED
        return super().sextant(*["--as-indexed"] * is_lookup, *arguments, **options)

    def names(self, *arguments, **options):
        return self.lines("complete", "", *arguments, **options)

    def status(self, *arguments, **options):
        [status] = self.objects("status", *arguments, **options)
        return status

    def problems(self):
        return {problem["path"]: problem["reason"] for problem in self.status()["problems"]}

    def said(self, *arguments, **options):
        """The stderr of a command that succeeds."""
        return self.sextant(*arguments, **options).stderr.decode()

    def assert_sound(self, *arguments, **options):
        self.assertEqual(self.lines("check", "--quiet", *arguments, **options), [])

    def version_shown(self, *arguments, files=12, **options):
        """Which version() the index has; it must be one, and whole."""
        texts = self.fields("text", "def", "shared", *arguments, **options)
        self.assertEqual(texts, texts[:1] * files)
        return int(texts[0].split()[-1].rstrip(";"))

    def git(self, *arguments):
        identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
        isolated = environment(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        subprocess.run(
            ["git", *identity, *arguments],
            cwd=self.tree,
            env=isolated,
            check=True,
            capture_output=True,
        )

    def start(self, *arguments, env=None, program=SEXTANT):
        process = subprocess.Popen(
            [program, *arguments],
            cwd=self.tree,
            env=environment(**env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def has_stopped(self, process):
        """Waits until it stops at a tripwire, or ends."""
        event = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        return event.si_code == os.CLD_STOPPED

    @contextmanager
    def locked(self):
        """Waits for a run that is under way, and lets no other start."""
        with Path(f"{self.db}-lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield os.fstat(lock.fileno()).st_ino

    def await_blocked(self, process, inode=r"\d+"):
        """Waits until it waits for a lock."""
        while not re.search(rf"-> FLOCK +\w+ +\w+ +{process.pid} \S+:{inode} ", Path("/proc/locks").read_text()):
            self.assertIsNone(process.poll())
            time.sleep(0.01)

    def finish(self, process):
        """Lets it go on to a good end, and gives its stderr."""
        process.send_signal(signal.SIGCONT)
        _, errors = process.communicate(timeout=TIMEOUT)
        self.assertEqual(process.returncode, 0, errors)
        return errors

    def unprivileged(self):
        """Options that run the program as a user whom permissions bind."""
        if os.geteuid() != 0:
            return {}
        # That user may not reach the build folder.
        programs = self.outside / "bin"
        if not programs.exists():
            programs.mkdir()
            for program in ("sextant", "sextant-index", "sextant-serve"):
                shutil.copy(SEXTANT.with_name(program), programs)
        self.outside.chmod(0o755)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        return user | {"program": programs / "sextant"}

    def make_read_only(self, folder: Path):
        self.addCleanup(folder.chmod, 0o755)
        for path in folder.iterdir():
            path.chmod(0o444)
        folder.chmod(0o555)
