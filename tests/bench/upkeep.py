#!/usr/bin/env python3
"""Measures what keeping an index costs, and prints a Markdown table of ratios.

  churn    size and lookup time after many runs that each change some files, against a fresh index
  copy     the time and disk that a second copy of TREE adds under --projects
  trees    peak memory for TREE and --other, against TREE alone
  threads  peak memory with 16 threads, against 2

The trees are never written to: all runs use copies of their C and C++ files.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from speed import BUILD, copy_files, list_files, positive
from timing.measure import Command, Cost, Failure, race, run
from timing.sections import Row, megabytes, seconds
from timing.tools import locate, warm

FEW_THREADS, MANY_THREADS = 2, 16


class Bench:
    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        self.arguments = arguments
        self.program = locate(arguments.sextant)
        self.work = work
        self.root = work / "projects"

    def project(self, name: str, tree: Path, listing: Path | None) -> list[str]:
        """Copies a tree's files into the root, unless an earlier run did, and reads them."""
        files = list_files(tree, argparse.Namespace(files_from=listing, cpp=True))
        if not (self.root / name).exists():
            copy_files(tree, files, self.work / "copying")
            self.root.mkdir(exist_ok=True)
            (self.work / "copying").rename(self.root / name)
        warm(self.root / name, files)
        return files

    def first(self, name: str = "first") -> list[str]:
        return self.project(name, self.arguments.tree, self.arguments.files_from)

    def command(self, db: str, *arguments: str) -> Command:
        words = [self.program, *arguments, "--db", str(self.work / db / "index.db")]
        return Command(words, self.root, dict(os.environ))

    def update(self, db: str, *projects: str, threads: int = FEW_THREADS) -> Cost:
        choice = ["--exclude=/*", *(f"--exclude=!/{project}" for project in projects)]
        return run(self.command(db, "index", ".", "--projects", f"-j{threads}", *choice))

    def rebuild(self, db: str, *projects: str, threads: int = FEW_THREADS) -> Cost:
        shutil.rmtree(self.work / db, ignore_errors=True)
        os.sync()
        return self.update(db, *projects, threads=threads)

    def size(self, db: str) -> int:
        return sum(path.stat().st_size for path in (self.work / db).iterdir())


def churn(bench: Bench) -> Iterator[Row]:
    shutil.rmtree(bench.root / "edited", ignore_errors=True)
    files = bench.first("edited")
    runs, generator = bench.arguments.runs, random.Random(1)
    bench.rebuild("kept", "edited")
    sizes = []
    for number in range(runs):
        for file in generator.sample(files, max(1, len(files) // 20)):
            with (bench.root / "edited" / file).open("a") as stream:
                stream.write(f"\nint edit_{number}_{generator.getrandbits(32)};\n")
        bench.update("kept", "edited")
        sizes.append(bench.size("kept"))
    bench.rebuild("fresh", "edited")
    fresh = bench.size("fresh")
    yield Row(f"Size after {runs} runs of 5%", "a fresh index", sizes[-1], fresh, megabytes)
    yield Row("Largest size after any of them", "a fresh index", max(sizes), fresh, megabytes)
    for question in (["def", bench.arguments.rare], ["refs", bench.arguments.common]):
        lookups = [partial(run, bench.command(db, *question)) for db in ("kept", "fresh")]
        kept, new = race(lookups, 31)
        work = f"`{' '.join(question)}`, lines: {kept.lines:,.0f}"
        yield Row(work, "a fresh index", kept.wall, new.wall, seconds)


def copy(bench: Bench) -> Iterator[Row]:
    bench.first()
    bench.first("again")
    first = bench.rebuild("db", "first")
    size = bench.size("db")
    second = bench.update("db", "first", "again")
    yield Row("A second copy, time", "the first", second.wall, first.wall, seconds)
    yield Row("A second copy, disk", "the first", bench.size("db") - size, size, megabytes)


def trees(bench: Bench) -> Iterator[Row]:
    if not bench.arguments.other:
        raise Failure("the section `trees` needs --other")
    bench.first()
    bench.project("other", bench.arguments.other, bench.arguments.other_files_from)
    one, both = bench.rebuild("db", "first"), bench.rebuild("db", "first", "other")
    yield Row("Peak memory, two trees", "one", both.memory, one.memory, megabytes)


def threads(bench: Bench) -> Iterator[Row]:
    bench.first()
    few, many = (bench.rebuild("db", "first", threads=n) for n in (FEW_THREADS, MANY_THREADS))
    work = f"Peak memory, {MANY_THREADS} threads"
    yield Row(work, f"{FEW_THREADS} threads", many.memory, few.memory, megabytes)


SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    section.__name__: section for section in (churn, copy, trees, threads)
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--sections", nargs="+", choices=SECTIONS, required=True)
    add("--files-from", type=Path, metavar="FILE", help="default: the C and C++ files in TREE")
    add("--other", type=Path, metavar="TREE")
    add("--other-files-from", type=Path, metavar="FILE")
    add("--runs", type=positive, metavar="N", default=100, help="of churn")
    add("--rare", metavar="NAME", default="main", help="for def")
    add("--common", metavar="NAME", default="size", help="for refs")
    add("--sextant", metavar="FILE", default=str(BUILD / "sextant"))
    add("--work", type=Path, metavar="DIR", help="keep the copies here, for the same trees")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, (arguments.work or Path(scratch)).resolve())
        print("| Work | Against | Measured | Base | Ratio |\n|---|---|--:|--:|--:|", flush=True)
        for section in arguments.sections:
            for row in SECTIONS[section](bench):
                print(row.markdown(), flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, Failure) as error:
        sys.exit(str(error))
