"""Times whole processes."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Command(NamedTuple):
    arguments: list[str]
    directory: Path
    environment: dict[str, str]
    status: int = 0  # that it must end with


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, children included
    memory: float  # bytes, of the largest process; Linux never reports less than this script's
    lines: float  # of output
    main_cpu: float  # seconds, of the first thread alone


class Failure(Exception):
    pass


def cpu_of_first_thread(process: int) -> float:
    """Of a process that has ended, and has not been waited for."""
    fields = Path(f"/proc/{process}/task/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run(command: Command) -> Cost:
    """Reads the output through a pipe, as a script or an editor would."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        with subprocess.Popen(
            command.arguments,
            cwd=command.directory,
            env=command.environment,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as process:
            assert process.stdout
            lines = 0
            while chunk := os.read(process.stdout.fileno(), 1 << 16):
                lines += chunk.count(b"\n")
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            wall = time.perf_counter() - start
            main_cpu = cpu_of_first_thread(process.pid)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != command.status:
            errors.seek(0)
            raise Failure(
                f"{shlex.join(command.arguments)} ended with status {process.returncode}\n"
                + errors.read().decode(errors="replace")
            )
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, lines, main_cpu)


def race(
    entrants: Sequence[Callable[[], Cost]],
    repeats: int,
    before_round: Callable[[], None] = lambda: None,
) -> list[Cost]:
    """Returns each entrant's medians. They take turns to go first, so drift hits all alike."""
    costs: list[list[Cost]] = [[] for _ in entrants]
    for repeat in range(repeats):
        before_round()
        for turn in range(len(entrants)):
            entrant = (turn + repeat) % len(entrants)
            costs[entrant].append(entrants[entrant]())
    return [Cost(*(statistics.median(values) for values in zip(*runs))) for runs in costs]
