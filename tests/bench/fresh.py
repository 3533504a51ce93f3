#!/usr/bin/env python3
"""Times what fresh answers cost where nothing has changed, and prints a Markdown table.

TREE has a current index. GNU Global finds its files by $GTAGSROOT and $GTAGSDBPATH.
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
    add("--before", metavar="FILE", help="an older sextant, which reads the same index")
    add("--rare", metavar="NAME", default="tcp_v4_connect")
    add("--common", metavar="NAME", default="mutex_lock")
    add("--repeats", metavar="N", type=int, default=21, help="of refs; def gets 25 times as many")
    arguments = parser.parse_args()

    print("| Command | Time | Against | Its time | Ratio |\n|---|--:|---|--:|--:|")
    for question, flag, repeats in [
        (["def", arguments.rare], "-x", 25 * arguments.repeats),
        (["refs", arguments.common], "-rx", arguments.repeats),
    ]:
        ours = [locate(arguments.sextant), *question]
        peers = {
            f"`global {flag}`": [locate("global"), flag, question[1]],
            "`--as-indexed`": [*ours, "--as-indexed"],
        }
        if arguments.before:
            peers["Before"] = [locate(arguments.before), *question]
        entrants = [
            partial(run, Command(words, arguments.tree, dict(os.environ)))
            for words in [ours, *peers.values()]
        ]
        race(entrants, 1)  # warms the cache
        mine, *others = race(entrants, repeats)
        for peer, other in zip(peers, others):
            print(
                f"| `{' '.join(question)}` | {mine.wall * 1000:.1f} ms | {peer} "
                f"| {other.wall * 1000:.1f} ms | {mine.wall / other.wall:.2f} |"
            )


if __name__ == "__main__":
    main()
