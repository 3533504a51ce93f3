#!/usr/bin/env python3
"""Indexes more and more copies of a tree, and prints how the costs grow, as a Markdown table.

timing/copies.py says how the copies differ. Ten of Linux, with the indexes, need about 30 GB.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from speed import BUILD, list_files, positive
from timing.copies import root_of, write_copies
from timing.measure import Command, Cost, Failure, race, run
from timing.sections import megabytes, seconds
from timing.tools import locate


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--cpp", action="store_true", help="copy C++ files too")
    add("--files-from", type=Path, metavar="FILE", help="default: the .c and .h files in TREE")
    add("--copies", type=positive, metavar="N", nargs="+", default=[1, 3, 10])
    add("--rare", metavar="NAME", default="tcp_v4_connect", help="with an underscore, so only one copy has it")
    add("--common", metavar="NAME", nargs="*", default=["mutex_lock", "kmalloc"], help="for refs")
    add("--sextant", metavar="FILE", default=str(BUILD / "sextant"))
    add("-j", dest="threads", type=positive, metavar="N", default=2)
    add("--work", type=Path, metavar="DIR", help="keep the copies here, to use them again, and the indexes")
    return parser.parse_args()


def make_trees(arguments: argparse.Namespace, work: Path) -> list[Path]:
    top = work / "-".join(["copies", *map(str, arguments.copies)])
    if not top.exists():
        unfinished = top.with_suffix(".new")
        files = list_files(arguments.tree, arguments)
        # Apart, since the peak memory of this process would count as that of each later child.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_copies, (arguments.tree, files, unfinished, arguments.copies))
        unfinished.rename(top)
    return [root_of(top, count, arguments.copies) for count in arguments.copies]


def row(label: str, values: Sequence[float], show: Callable[[float], str]) -> None:
    print(f"| {label} | {' | '.join(map(show, values))} | {values[-1] / values[0]:.2f} |", flush=True)


def time_rows(label: str, costs: Sequence[Cost]) -> None:
    row(label, [cost.wall for cost in costs], seconds)
    row("… CPU time", [cost.cpu for cost in costs], seconds)


def measure(arguments: argparse.Namespace, work: Path) -> None:
    roots = make_trees(arguments, work)
    indexes = [work / f"index-{count}.db" for count in arguments.copies]

    def commands(*words: str) -> list[Command]:
        line = [locate(arguments.sextant), *words, "--db"]
        return [Command([*line, str(index)], root, dict(os.environ)) for root, index in zip(roots, indexes)]

    def in_turns(repeats: int, *words: str) -> list[Cost]:
        return race([partial(run, command) for command in commands(*words)], repeats)

    print(f"| Copies | {' | '.join(map(str, arguments.copies))} | Last over first |\n|---|{'--:|' * (len(roots) + 1)}")
    update = ("index", ".", "-j", str(arguments.threads))
    built = []
    for index, command in zip(indexes, commands(*update)):
        for file in work.glob(f"{index.name}*"):
            file.unlink()
        os.sync()
        built.append(run(command))
    os.sync()
    statuses = [json.loads(subprocess.check_output(command.arguments)) for command in commands("status", "--json")]
    for key in "files", "contents", "lines":
        row(key.capitalize(), [status[key] for status in statuses], "{:,}".format)
    time_rows("Index", built)
    row("… peak memory", [cost.memory for cost in built], megabytes)
    row("… size", [index.stat().st_size for index in indexes], megabytes)
    time_rows("Update, no change", in_turns(3, *update))
    for question in "def", "refs", "grep":
        time_rows(f"`{question} {arguments.rare}`", in_turns(101, question, arguments.rare))
    for name in arguments.common:
        costs = in_turns(7, "refs", name)
        time_rows(f"`refs {name}`", costs)
        row("… lines", [cost.lines for cost in costs], "{:,}".format)


def main() -> None:
    arguments = parse_arguments()
    arguments.copies = sorted(set(arguments.copies))
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments, (arguments.work or Path(scratch)).resolve())


if __name__ == "__main__":
    try:
        main()
    except (OSError, Failure) as error:
        sys.exit(str(error))
