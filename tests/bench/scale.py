#!/usr/bin/env python3
"""Indexes more and more copies of a tree, and prints how the costs grow, as a Markdown table.

Each file of a copy gains a line that defines a name of its own, so no two contents are alike.
"""

import argparse
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from speed import BUILD, list_files, positive
from timing.measure import Failure, race, run
from timing.sections import megabytes, seconds
from timing.tools import Sextant


def add_copy(tree: Path, files: list[str], root: Path, number: int) -> list[str]:
    copies = [f"copy{number}/{file}" for file in files]
    for place, (file, copy) in enumerate(zip(files, copies)):
        (root / copy).parent.mkdir(parents=True, exist_ok=True)
        own_line = f"\nint copy_{number}_file_{place};\n".encode()
        (root / copy).write_bytes((tree / file).read_bytes() + own_line)
    return copies


def measure(sextant: Sextant, common: str) -> list[str]:
    built = sextant.rebuild()
    os.sync()
    questions = [
        sextant.definitions("copy_1_file_0"),
        sextant.sextant("grep", "copy_1_file_0;"),
        sextant.references(common),
    ]
    rare, text, many = race([partial(run, question) for question in questions], 21)
    return [
        *map(seconds, (built.wall, built.cpu)),
        *map(megabytes, (built.memory, sextant.size())),
        *map(seconds, (race([sextant.update], 3)[0].wall, rare.wall, text.wall)),
        f"{seconds(many.wall)}, {many.lines:,.0f} lines",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", metavar="TREE", type=Path)
    parser.add_argument("--files-from", type=Path, help="default: the C and C++ files in TREE")
    parser.add_argument("--copies", type=positive, nargs="+", default=[1, 3, 10])
    parser.add_argument("--common", metavar="NAME", default="getOperandNo", help="for refs")
    parser.add_argument("--sextant", metavar="FILE", default=str(BUILD / "sextant"))
    parser.set_defaults(cpp=True)
    arguments = parser.parse_args()
    files = list_files(arguments.tree, arguments)
    print("| Copies | Index | CPU | Peak memory | Size | No change | One `def` | One `grep` |", end="")
    print(f" `refs {arguments.common}` |\n|{'--:|' * 9}")
    with tempfile.TemporaryDirectory() as scratch:
        root, listing = Path(scratch, "tree"), Path(scratch, "files")
        sextant = Sextant(arguments.sextant, root, listing, Path(scratch, "index"))
        listed: list[str] = []
        for number in range(1, max(arguments.copies) + 1):
            listed += add_copy(arguments.tree, files, root, number)
            if number in arguments.copies:
                listing.write_bytes(os.fsencode("".join(f"{file}\n" for file in listed)))
                print(f"| {number} | {' | '.join(measure(sextant, arguments.common))} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, Failure) as error:
        sys.exit(str(error))
