#!/usr/bin/env python3
"""Times searching beside csearch, ripgrep and GNU Global, and loads the server with wrk.

The indexes must exist, made from the same list of files; csearch's is made if it is missing.
The patterns and names suit Linux. The load test serves a copy of part of the tree, which it
changes and reindexes again and again.
"""

import argparse
import contextlib
import http.client
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from timing.measure import Command, Cost, Failure, race, run

SECTIONS = ("grep", "refs", "page", "load")
RARE_PATTERNS = [
    ["ext4_mb_normalize_request"],
    ["-i", "hardware watchdog timer"],
    [r"tcp_(v4|v6)_syn_recv_sock"],
    [r"->bi_iter\.bi_sector = \w+ << "],
    [r"0xdeadc0de"],
]
COMMON_PATTERNS = [
    ["mutex_lock"],
    [r"spin_lock_irq(save)?\(&\w+->lock"],
    ["-i", "fixme"],
    [r"kmalloc|kzalloc|kcalloc"],
    [r"\[i\] = -"],
]
COMMON_NAMES = ["mutex_lock", "kmalloc"]
RARE_NAME = "ext4_mb_normalize_request"
MISSPELT_NAME = "mutex_lcok"
PAGE_QUERIES = [f"{field}={name}&xrd=1" for name in ("ret", "mutex_lock", RARE_NAME, MISSPELT_NAME)
                for field in ("refs", "defs", "full")]
LOAD_SCRIPT = """
local targets = {%s}
local turn = 0
request = function()
  turn = turn + 1
  return wrk.format(nil, targets[turn %% #targets + 1])
end
"""
LOAD_FILES = 3000
FILES_PER_CINDEX = 20000  # more do not fit a command line


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--files-from", type=Path, metavar="FILE", required=True, help="paths relative to TREE")
    add("--db", type=Path, metavar="FILE", required=True, help="Sextant's index")
    add("--gtags", type=Path, metavar="DIR", required=True, help="holds GTAGS")
    add("--csearch", type=Path, metavar="FILE", required=True, help="csearch's index")
    add("--sextant", type=Path, default=Path(__file__).resolve().parents[2] / "build/sextant")
    add("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    add("--repeats", type=int, metavar="N", default=3)
    add("--seconds", type=int, metavar="N", default=60, help="of load")
    arguments = parser.parse_args()
    for name, value in vars(arguments).items():
        if isinstance(value, Path):
            setattr(arguments, name, value.resolve())
    return arguments


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.files = os.fsdecode(arguments.files_from.read_bytes()).splitlines()
        self.environment = os.environ | {
            "SEXTANT_DB": str(arguments.db),
            "CSEARCHINDEX": str(arguments.csearch),
            "GTAGSROOT": str(arguments.tree),
            "GTAGSDBPATH": str(arguments.gtags),
        }

    def time(self, *command: str | Path) -> Cost:
        return run(Command([str(word) for word in command], self.arguments.tree, self.environment))

    def row(self, work: str, peer: str, ours: Cost, theirs: Cost, limit: float | None) -> None:
        ratio = ours.wall / theirs.wall
        verdict = "" if limit is None else f"{limit:g}" + ("" if ratio <= limit else ", missed")
        cells = ["`" + work.replace("|", "\\|") + "`", peer, f"{ours.wall * 1000:.1f} ms",
                 f"{theirs.wall * 1000:.1f} ms", f"{ratio:.3f}", verdict,
                 f"{ours.lines:.0f} / {theirs.lines:.0f}" if ours.lines else ""]
        print(f"| {' | '.join(cells)} |", flush=True)

    def make_csearch_index(self) -> None:
        for start in range(0, len(self.files), FILES_PER_CINDEX):
            self.time("cindex", *self.files[start : start + FILES_PER_CINDEX])

    def grep(self) -> None:
        if not self.arguments.csearch.exists():
            self.make_csearch_index()
        globs = [f"--glob=*{suffix}" for suffix in {Path(file).suffix for file in self.files}]
        for words in RARE_PATTERNS + COMMON_PATTERNS:
            pattern = [*words[:-1], "--", words[-1]]
            commands = [[self.arguments.sextant, "grep"], ["csearch", "-n"],
                        ["rg", "--no-config", "--no-ignore", "--hidden", "-n", *globs]]
            entrants = [partial(self.time, *command, *pattern, *["."] * (command[0] == "rg"))
                        for command in commands]
            ours, csearch = race(entrants[:2], self.arguments.repeats * 2 + 1)
            self.row(f"grep {' '.join(words)}", "csearch -n", ours, csearch, 1)
            if words in RARE_PATTERNS:
                (ripgrep,) = race(entrants[2:], self.arguments.repeats)
                self.row(f"grep {' '.join(words)}", "rg -n", ours, ripgrep, 0.1)

    def refs(self) -> None:
        for name in COMMON_NAMES:
            entrants = [partial(self.time, self.arguments.sextant, "refs", name),
                        partial(self.time, "global", "-rx", name)]
            ours, theirs = race(entrants, self.arguments.repeats)
            self.row(f"refs {name}", "global -rx", ours, theirs, 0.5)

    @contextlib.contextmanager
    def server(self, db: Path) -> Iterator[tuple[int, str]]:
        """Gives its process id, and its host and port."""
        command = [self.arguments.sextant, "serve", "--db", db, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                address = re.search(r"http://\S+", process.stdout.readline())
                if not address:
                    raise Failure("the server did not start")
                yield process.pid, urlsplit(address.group()).netloc
            finally:
                process.terminate()

    def page(self) -> None:
        with self.server(self.arguments.db) as (_, address):
            for query in PAGE_QUERIES:
                entrants = [partial(fetch, address, "/search?" + query),
                            partial(self.time, "global", "-x", RARE_NAME)]
                ours, theirs = race(entrants, 31)
                self.row("/search?" + query, "global -x", ours, theirs, 5)

    def load(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch)
            files = self.files[:: max(1, len(self.files) // LOAD_FILES)]
            for file in files:
                (work / "tree" / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.arguments.tree / file, work / "tree" / file)
            index = partial(self.time, self.arguments.sextant, "index", work / "tree", "--db", work / "db")
            index()
            targets = [f"/search?{query}" for query in PAGE_QUERIES]
            targets += ["/search?text=-%3Enext", "/xref/", "/xref/" + files[len(files) // 2]]
            (work / "load.lua").write_text(LOAD_SCRIPT % ",".join(f'"{each}"' for each in targets))

            with self.server(work / "db") as (pid, address):
                wrk = ["wrk", "-t1", "-c64", f"-d{self.arguments.seconds}s", "--timeout=10s",
                       "-s", str(work / "load.lua"), f"http://{address}/"]
                memory: list[float] = []
                with subprocess.Popen(wrk, stdout=subprocess.PIPE, text=True) as process:
                    while process.poll() is None:
                        for file in files[len(memory) % 10 :: 10]:
                            with (work / "tree" / file).open("a") as stream:
                                stream.write(f"int generation_{len(memory)};\n")
                        index()
                        memory.append(resident_megabytes(pid))
                    report = process.communicate()[0]
        report_load(report, memory)


def fetch(address: str, target: str) -> Cost:
    start = time.perf_counter()
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        connection.request("GET", target)
        reply = connection.getresponse()
        reply.read()
    if reply.status != 200:
        raise Failure(f"{target} gave status {reply.status}")
    return Cost(time.perf_counter() - start, 0, 0, 0)


def resident_megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def report_load(report: str, memory: list[float]) -> None:
    requests = re.search(r"(\d+) requests in", report)
    if not requests or len(memory) < 4:
        raise Failure(f"wrk failed, or ran too briefly:\n{report}")
    errors = re.findall(r"(?:Socket errors|Non-2xx or 3xx responses):.*", report)
    quarters = [memory[i * len(memory) // 4 : (i + 1) * len(memory) // 4] for i in range(4)]
    sizes = ", ".join(f"{statistics.median(quarter):.1f}" for quarter in quarters)
    print(f"\nwrk, 64 connections: {int(requests.group(1)):,} requests during {len(memory)} reindexes; "
          f"{'; '.join(errors) or 'no errors'}; resident MB in each quarter: {sizes}")


def main() -> None:
    bench = Bench(parse_arguments())
    print("| Work | Peer | Sextant | Peer's | Ratio | Limit | Lines |\n|---|---|--:|--:|--:|--:|--:|")
    for section in SECTIONS:
        if section in bench.arguments.sections:
            getattr(bench, section)()


if __name__ == "__main__":
    try:
        main()
    except (OSError, Failure) as error:
        sys.exit(str(error))
