#!/usr/bin/env python3
"""Times what fresh answers cost where nothing has changed, and prints a Markdown table.

TREE has a current index.
"""

import argparse
import os
from functools import partial
from pathlib import Path

from timing.measure import Command, race, run
from timing.tools import locate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--sextant", metavar="FILE", default=str(Path(__file__).parents[2] / "build/sextant"))
    add("--rare", metavar="NAME", default="tcp_v4_connect")
    add("--common", metavar="NAME", default="mutex_lock")
    add("--repeats", metavar="N", type=int, default=21, help="of refs; def gets 25 times as many")
    arguments = parser.parse_args()

    print("| Command | Time | With `--as-indexed` | Ratio |\n|---|--:|--:|--:|")
    for question, repeats in [
        (["def", arguments.rare], 25 * arguments.repeats),
        (["refs", arguments.common], arguments.repeats),
    ]:
        words = [locate(arguments.sextant), *question]
        entrants = [
            partial(run, Command(each, arguments.tree, dict(os.environ)))
            for each in (words, [*words, "--as-indexed"])
        ]
        race(entrants, 1)  # warms the cache
        fresh, indexed = race(entrants, repeats)
        print(
            f"| `{' '.join(question)}` | {fresh.wall * 1000:.1f} ms | {indexed.wall * 1000:.1f} ms "
            f"| {fresh.wall / indexed.wall:.2f} |"
        )


if __name__ == "__main__":
    main()
