#!/usr/bin/env python3
"""Times searching beside csearch, ripgrep and GNU Global, and loads the server with wrk.

The indexes must exist, made from the same list of files; csearch's is made if it is missing.
The patterns and names suit Linux. The load test serves a copy of the tree and of its index, in
$TMPDIR, which it changes and reindexes again and again.
"""

import argparse
import contextlib
import http.client
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

from timing.load import Load, report_load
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
MISSPELT_NAMES = ["mutex_lcok", "kamlloc", "prnitk", "ext4_mb_normalise_reqest", "nutex_lock", "qzxwvkj"]
PAGE_NAMES = ["ret", "device", "complete", "mutex_lock", RARE_NAME, "sys_read", "PageDirty", *MISSPELT_NAMES]
PAGE_QUERIES = [f"{field}={name}&xrd=1" for name in PAGE_NAMES for field in ("refs", "defs", "full")]
LOAD_TURNS = 100  # reindexes, until every file has changed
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
    add("--warm-up", type=int, metavar="SECONDS", default=15, help="of load before that")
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
            tree, db = work / "tree", work / "index.db"
            for file in self.files:
                (tree / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.arguments.tree / file, tree / file)
            self.time(self.arguments.sextant, "snapshot", db)
            index = partial(self.time, self.arguments.sextant, "index", tree, "--db", db,
                            "--files-from", self.arguments.files_from)
            index("--force")

            def reindex(turn: int) -> None:
                for file in self.files[turn % LOAD_TURNS :: LOAD_TURNS]:
                    with (tree / file).open("a") as stream:
                        stream.write(f"int generation_{turn};\n")
                index()

            targets = [f"/search?{query}" for query in PAGE_QUERIES]
            targets += ["/search?text=-%3Enext", f"/api/v1/search?def={RARE_NAME}", "/xref/",
                        "/xref/" + quote(self.files[len(self.files) // 2])]
            with self.server(db) as (pid, address):
                load = Load(pid, address, targets, work / "load.lua", reindex)
                phases = [load.run("Warm-up", self.arguments.warm_up)]
                phases += [load.run(f"Quarter {number}", self.arguments.seconds // 4)
                           for number in range(1, 5)]
        report_load(len(self.files), phases)


def fetch(address: str, target: str) -> Cost:
    start = time.perf_counter()
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        connection.request("GET", target)
        reply = connection.getresponse()
        reply.read()
    if reply.status != 200:
        raise Failure(f"{target} gave status {reply.status}")
    return Cost(time.perf_counter() - start, 0, 0, 0, 0)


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
