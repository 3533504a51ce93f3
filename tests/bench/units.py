#!/usr/bin/env python3
"""Compares the CPU time of the libclang tier with clang's and clangd's on the same commands.

    units.py SEXTANT TREE COMPILE_COMMANDS

The tier's time is that of an index with the commands less that of one without.
"""

import argparse
import json
import os
import resource
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

Entry = dict[str, Any]
JOBS = len(os.sched_getaffinity(0))


def cpu_of(work: Callable[[], object]) -> float:
    """Seconds in the processes that `work` starts and waits for."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    work()
    return spent() - before


def check_syntax(clang: str, entry: Entry) -> None:
    _, *flags = entry.get("arguments") or shlex.split(entry["command"])
    subprocess.run([clang, *flags, "-fsyntax-only", "-w"], cwd=entry["directory"], check=True)


def send(server: IO[bytes], **message: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.flush()


def receive(server: IO[bytes]) -> Entry:
    length = 0
    while line := server.readline().strip():
        if line.startswith(b"Content-Length:"):
            length = int(line.split()[1])
    message: Entry = json.loads(server.read(length))
    return message


def index_in_background(clangd: str, folder: Path) -> None:
    """clangd reads a database once a file near it is opened, and tells when its index is done."""
    # Or opening a file would also index the whole standard library.
    (folder / ".clangd").write_text("Index:\n  StandardLibrary: No\n")
    options = ["--background-index", f"-j={JOBS}", f"--compile-commands-dir={folder}"]
    with subprocess.Popen(
        [clangd, *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"XDG_CACHE_HOME": str(folder)},
    ) as server:
        assert server.stdin and server.stdout
        abilities = {"window": {"workDoneProgress": True}}
        send(server.stdin, id=1, method="initialize", params={"capabilities": abilities})
        empty = {"uri": (folder / "empty.c").as_uri(), "languageId": "c", "version": 1, "text": ""}
        send(server.stdin, method="textDocument/didOpen", params={"textDocument": empty})
        while True:
            message = receive(server.stdout)
            if message.get("method") == "window/workDoneProgress/create":
                send(server.stdin, id=message["id"], result=None)
            if message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
                break
        send(server.stdin, id=2, method="shutdown")
        send(server.stdin, method="exit")
        server.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "sextant", "tree", "commands":
        parser.add_argument(name, type=Path)
    parser.add_argument("--clang", default="clang++-19")
    parser.add_argument("--clangd", default="clangd-19", help="empty to leave it out")
    options = parser.parse_args()
    entries: list[Entry] = json.loads(options.commands.read_text())

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(JOBS) as pool:

        def sextant(index: str, *arguments: str | Path) -> bytes:
            return subprocess.check_output([options.sextant, *arguments, f"--db={scratch}/{index}"])

        plain = cpu_of(lambda: sextant("plain", "index", options.tree, "--no-clang"))
        precise = cpu_of(
            lambda: sextant("precise", "index", options.tree, "--compile-commands", options.commands)
        )
        status = json.loads(sextant("precise", "status", "--json"))["clang"]
        if status["units"] != len(entries) or status["problems"]:
            raise SystemExit(f"not every unit was parsed cleanly: {status}")
        clang = cpu_of(lambda: list(pool.map(lambda e: check_syntax(options.clang, e), entries)))
        times = {"clang -fsyntax-only": clang, "sextant's libclang tier": precise - plain}
        if options.clangd:
            shutil.copy(options.commands, Path(scratch, "compile_commands.json"))
            times["clangd's background index"] = cpu_of(
                lambda: index_in_background(options.clangd, Path(scratch))
            )
    print(f"{len(entries)} units, {status['files']} files, {status['tokens']} precise tokens")
    for name, seconds in times.items():
        print(f"{name:28}{seconds:7.1f} s CPU{seconds / clang:7.2f}")


if __name__ == "__main__":
    main()
