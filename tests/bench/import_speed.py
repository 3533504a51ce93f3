#!/usr/bin/env python3
"""Times `sextant import` beside genhtml on one tracefile, and prints a Markdown table.

The tracefile is made up for the C and C++ files of an indexed tree: every function at its line,
a count for each statement, and two branches for each `if`. The index's own imports are not touched.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TextIO

from timing.measure import Command, Cost, Failure, run

BUILD = Path(__file__).resolve().parents[2] / "build"
REPEATS = 5


def write_record(out: TextIO, sextant: list[str], path: Path, counts: random.Random) -> None:
    outline = subprocess.run([*sextant, "symbols", "--json", path], capture_output=True).stdout
    functions = {
        symbol["qualified_scope"]: symbol["line"]
        for symbol in map(json.loads, outline.splitlines())
        if (symbol["role"], symbol["kind"]) == ("def", "function")
    }
    out.write(f"TN:bench\nSF:{path}\n")
    for name, line in functions.items():
        out.write(f"FN:{line},{name}\nFNDA:{counts.randrange(1000)},{name}\n")
    for number, text in enumerate(path.read_bytes().splitlines(), 1):
        if re.match(rb"\s+if \(", text):
            out.writelines(f"BRDA:{number},0,{arm},{counts.randrange(50)}\n" for arm in (0, 1))
        if re.match(rb"\s.*[;){]$", text):
            out.write(f"DA:{number},{counts.choice((0, counts.randrange(10**6)))}\n")
    out.write("end_of_record\n")


def write_tracefile(target: Path, sextant: list[str], tree: Path, size: float) -> None:
    counts = random.Random(1)
    draft = target.with_suffix(".partial")
    with draft.open("w") as out:
        for path in sorted(p for p in tree.rglob("*") if p.suffix in (".c", ".cc", ".cpp")):
            write_record(out, sextant, path, counts)
            if out.tell() >= size:
                draft.rename(target)
                return
    raise Failure(f"{tree} is too small for a tracefile of {size / 1e6} MB")


def measure(arguments: list[str], folder: Path) -> Cost:
    """GNU time gives the peak memory, which would otherwise be at least this script's."""
    peak = folder / "peak"
    cost = run(Command(["time", "-f", "%M", "-o", str(peak), *arguments], folder, dict(os.environ)))
    return cost._replace(memory=int(peak.read_text()) * 1024)


def compare(program: str, index: Path, tracefile: Path, folder: Path) -> None:
    shutil.copy(index, folder / "index.db")
    repeated = folder / "repeated.info"
    repeated.write_bytes(tracefile.read_bytes() * REPEATS)
    importing = [program, "--db", "index.db", "import"]
    rows = {
        "genhtml": ["genhtml", "-q", "--branch-coverage", "-o", "html", str(tracefile)],
        "sextant import": [*importing, str(tracefile)],
        f"sextant import, every record {REPEATS} times": [*importing, str(repeated)],
    }
    costs = {name: measure(arguments, folder) for name, arguments in rows.items()}
    print(f"| {tracefile.stat().st_size / 1e6:.1f} MB | Time | Of genhtml's | Peak memory |")
    print("|---|---|---|---|")
    for name, cost in costs.items():
        ratio = cost.wall / costs["genhtml"].wall
        print(f"| {name} | {cost.wall:.2f} s | {ratio:.3f} | {cost.memory / 1e6:.0f} MB |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("tracefile", type=Path, help="written if it is absent, and kept")
    parser.add_argument("--megabytes", type=float, default=20)
    parser.add_argument("--sextant", type=Path, default=BUILD / "sextant")
    options = parser.parse_args()
    program, tree = str(options.sextant.resolve()), options.tree.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "made", "index.db")
        sextant = [program, "--db", str(index)]
        try:
            subprocess.run([*sextant, "index", "-q", tree], check=True)
            if not options.tracefile.exists():
                write_tracefile(options.tracefile, sextant, tree, options.megabytes * 1e6)
            compare(program, index, options.tracefile.resolve(), Path(scratch))
        except Failure as failure:
            print(failure, file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
