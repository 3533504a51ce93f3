#!/usr/bin/env python3
"""Shows that time and memory are linear in the size of extreme files, under a memory cap.

Each file is made at half its size and at its full size. A cell gives the CPU time and peak memory
at the full size, and the factor by which each grew: 2 is linear, 4 quadratic. The exit status is 1
if a command failed or grew by more than 3.
"""

import argparse
import http.client
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from extremes import EXTREMES

MB = 1 << 20
STATED_SIZES = {"generated-header": 50 * MB, "single-line": 10 * MB, "braces": 2 * 100_000}
GROWTH_MAX = 3
SECONDS_OF_NOISE = 0.25
FILE = "extreme.cpp"
COMMANDS = {
    "index": ["index", ".", "-j1"],
    "refs": ["refs", "x"],
    "symbols --json": ["symbols", FILE, "--json"],
    "refs --json": ["refs", "x", "--json"],
    "/xref": ["serve", "--listen", "127.0.0.1:0"],
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # Linux never reports less than this script's
    failed: bool


def fetch_page(server: "subprocess.Popen[bytes]") -> bool:
    assert server.stdout
    address = urlsplit(server.stdout.readline().decode().split()[-1]).netloc
    try:
        connection = http.client.HTTPConnection(address)
        connection.request("GET", f"/xref/{FILE}")
        reply = connection.getresponse()
        while reply.read(MB):
            pass
        return reply.status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        os.kill(server.pid, signal.SIGTERM)


def measure(options: argparse.Namespace, arguments: list[str], tree: str) -> Cost:
    def set_caps() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (options.memory * MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (options.seconds,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    serves = arguments[0] == "serve"
    with subprocess.Popen(
        [options.sextant.resolve(), *arguments, "--db", ".sextant/index.db"],
        cwd=tree,
        stdout=subprocess.PIPE if serves else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=set_caps,
    ) as process:
        answered = not serves or fetch_page(process)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    failed = not answered or process.returncode not in (0, 1)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, failed)


def measure_all(options: argparse.Namespace, name: str, size: int) -> list[Cost]:
    extreme = EXTREMES[name]
    with tempfile.TemporaryDirectory() as tree:
        os.mkdir(Path(tree, ".sextant"))
        with open(Path(tree, FILE), "w", newline="") as file:
            file.writelines(extreme.pieces(extreme.repetitions(size)))
        return [measure(options, COMMANDS[command], tree) for command in options.commands]


def cell(half: Cost, full: Cost) -> str:
    if half.failed or full.failed:
        return "**failed**"
    time, memory = full.seconds / half.seconds, full.megabytes / half.megabytes
    text = f"{full.seconds:.2f} s ×{time:.1f}, {full.megabytes:.0f} MB ×{memory:.1f}"
    is_steep = memory > GROWTH_MAX or (time > GROWTH_MAX and full.seconds > SECONDS_OF_NOISE)
    return f"**{text}**" if is_steep else text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="of extremes.py, or `all`; default: the first three")
    add("--sextant", type=Path, default=Path(__file__).resolve().parents[2] / "build/sextant")
    add("--size", type=int, metavar="BYTES", help="default: 50 MB, 10 MB, 200 kB, then 256 kB")
    add("--memory", type=int, default=1024, metavar="MB", help="the cap (default: 1024)")
    add("--seconds", type=int, default=30, help="of CPU time for one command (default: 30)")
    add("--skip", action="append", default=[], choices=list(COMMANDS)[1:], help="a command")
    options = parser.parse_args()
    options.commands = [command for command in COMMANDS if command not in options.skip]
    names = list(EXTREMES) if options.names == ["all"] else options.names or list(STATED_SIZES)
    if unknown := set(names) - set(EXTREMES):
        parser.error(f"no such extreme: {', '.join(unknown)}")

    print("| File | Bytes |", " | ".join(options.commands), "|")
    print("|---" * (len(options.commands) + 2) + "|")
    all_are_linear = True
    for name in names:
        size = options.size or STATED_SIZES.get(name, MB // 4)
        costs = zip(measure_all(options, name, size // 2), measure_all(options, name, size))
        row = " | ".join(cell(half, full) for half, full in costs)
        print(f"| {name} | {size:,} | {row} |", flush=True)
        all_are_linear &= "**" not in row
    return 0 if all_are_linear else 1


if __name__ == "__main__":
    sys.exit(main())
