#!/usr/bin/env python3
"""Times a single run against shards and their merge, and then a night on which some files have
changed. Compares the two indexes' answers and exports if asked. Prints a Markdown table.
"""

import argparse
import hashlib
import os
import random
import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from timing.measure import Command, Cost, race, run
from timing.tools import locate, warm


def digest(export: Path) -> str:
    hasher = hashlib.sha256()
    with closing(sqlite3.connect(export)) as database:
        for table in "files", "occurrences":
            for row in database.execute(f"SELECT * FROM {table}"):
                hasher.update(repr(row).encode())
    return hasher.hexdigest()


def draw_names(tree: Path, count: int) -> list[str]:
    """One from each of so many source files."""
    chance = random.Random(1)
    files = sorted(path for path in tree.rglob("*") if path.suffix in (".c", ".cc", ".cpp", ".h"))
    texts = (path.read_text(errors="replace") for path in chance.choices(files, k=count))
    return [chance.choice(re.findall(r"[A-Za-z_]\w{7,}", text, re.ASCII) or ["main"]) for text in texts]


def compare_answers(program: str, indexes: list[Path], tree: Path, names: list[str]) -> None:
    """These read the postings and trigrams, which an export does not."""
    rows = 0
    for name in names:
        for question in ["def", name], ["refs", name], ["callers", name], ["grep", name], ["complete", name[:-2]]:
            lines = [[program, *question, "--json", "--db", str(index)] for index in indexes]
            merged, single = (subprocess.run(line, cwd=tree, capture_output=True) for line in lines)
            if single.returncode > 1 or (merged.returncode, merged.stdout) != (single.returncode, single.stdout):
                raise SystemExit(f"Their answers to '{' '.join(question)}' differ, or are errors.")
            rows += single.stdout.count(b"\n")
    print(f"Their answers about {len(names)} names are equal, in {rows:,} rows.")


def touch_memory(size: int) -> None:
    """A virtual machine may give idle memory to its host, and getting it back can take longer than a merge."""
    with tempfile.TemporaryFile() as file:
        for _ in range(size >> 20):
            file.write(bytes(1 << 20))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to 'index'.")
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--sextant", metavar="FILE", default=str(Path(__file__).parents[2] / "build/sextant"))
    add("--shards", metavar="N", type=int, default=4)
    add("--repeats", metavar="N", type=int, default=5, help="of the single run and the first merge, in turns")
    add("--cold-memory", action="store_true", help="do not touch the free memory before each of those")
    add("--night", metavar="GLOB", help="files to leave out on the first night, and add on the second")
    add("--names", metavar="N", type=int, default=0, help="fail unless the answers about N names are equal")
    add("--export", action="store_true", help="fail unless the exports are equal")
    arguments, options = parser.parse_known_args()
    count: int = arguments.shards

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        shards = [str(scratch / f"{number}.db") for number in range(1, count + 1)]

        def sextant(index: str, *words: str) -> Cost:
            line = [locate(arguments.sextant), *words, "--db", str(scratch / index)]
            return run(Command(line, arguments.tree, dict(os.environ)))

        def row(label: str, cost: Cost, against: Cost) -> None:
            times = f"{cost.wall:.2f} s | {cost.cpu:.2f} s | {cost.memory / 1e6:.0f} MB"
            print(f"| {label} | {times} | {cost.wall / against.wall:.3f} | {cost.cpu / against.cpu:.3f} |", flush=True)

        def afresh(inputs: list[str], index: str, *words: str) -> Cost:
            warm(arguments.tree, inputs)
            os.sync()
            for file in scratch.glob(f"{index}*"):
                file.unlink()
            if not arguments.cold_memory:
                touch_memory(2 * sum(map(os.path.getsize, shards)))
            return sextant(index, *words)

        def make_shards(pattern: str | None) -> list[Cost]:
            more = ["--exclude", pattern] if pattern else []
            return [
                sextant(shard, "index", ".", "--shard", f"{number}/{count}", *options, *more)
                for number, shard in enumerate(shards, 1)
            ]

        def night_rows(label: str, costs: list[Cost], merge: Cost) -> None:
            row(f"{label}: the slowest of {count} shards", max(costs), single)
            row("… the fastest", min(costs), single)
            row("… the merge", merge, single)

        sources = [str(path.relative_to(arguments.tree)) for path in arguments.tree.rglob("*") if path.is_file()]
        warm(arguments.tree, sources)
        costs = make_shards(arguments.night)
        single, merge = race(
            [
                partial(afresh, sources, "single.db", "index", ".", *options),
                partial(afresh, shards, "merged.db", "merge", *shards),
            ],
            arguments.repeats,
        )
        print("| Work | Wall time | CPU time | Peak memory | Of a single run's wall time | Of its CPU time |\n|---|--:|--:|--:|--:|--:|")
        row("A single run", single, single)
        night_rows("First night", costs, merge)
        if arguments.night:
            night_rows("Second night", make_shards(f"!{arguments.night}"), sextant("merged.db", "merge", *shards))
        sizes = [(scratch / index).stat().st_size / 1e6 for index in ("merged.db", "single.db")]
        print(f"\nThe merged index has {sizes[0]:.0f} MB, and a single run's {sizes[1]:.0f} MB.")
        if arguments.names:
            indexes = [scratch / "merged.db", scratch / "single.db"]
            compare_answers(locate(arguments.sextant), indexes, arguments.tree, draw_names(arguments.tree, arguments.names))
        if arguments.export:
            for index in "merged.db", "single.db":
                sextant(index, "export", str(scratch / f"export-{index}"))
            if digest(scratch / "export-merged.db") != digest(scratch / "export-single.db"):
                raise SystemExit("Their exports differ.")
            print("Their exports are equal.")


if __name__ == "__main__":
    main()
