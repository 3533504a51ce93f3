#!/usr/bin/env python3
"""Times the indexing of a repository's tags against that of their distinct blobs as plain files,
and lookups in its work tree with and without the tags. Prints a Markdown table.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from timing.measure import Command, Cost, race, run
from timing.tools import locate


def write_distinct_blobs(tree: Path, folder: Path) -> None:
    """Of HEAD and of every tag. The versions of a file lie side by side, as they are indexed."""

    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", tree, *arguments])

    paths: dict[str, Path] = {}
    for revision in ["HEAD", *git("tag").decode().split()]:
        for entry in os.fsdecode(git("ls-tree", "-r", "-z", revision)).split("\0")[:-1]:
            mode, _, blob, path = entry.split(maxsplit=3)
            if mode.startswith("100"):
                paths.setdefault(blob, folder / path / blob / Path(path).name)
    for blob, target in paths.items():
        target.parent.mkdir(parents=True)
        target.write_bytes(git("cat-file", "blob", blob))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("questions", metavar="QUESTION", nargs="*", help="such as 'refs xmalloc'")
    add("--sextant", metavar="FILE", default=str(Path(__file__).parents[2] / "build/sextant"))
    add("--repeats", metavar="N", type=int, default=7, help="of runs; lookups get 20 times as many")
    arguments = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_distinct_blobs(arguments.tree, scratch / "blobs")

        def sextant(index: str, *words: str) -> Cost:
            line = [locate(arguments.sextant), *words, "--db", str(scratch / index / "index.db")]
            return run(Command(line, arguments.tree, dict(os.environ)))

        def rebuild(index: str, *words: str) -> Cost:
            shutil.rmtree(scratch / index, ignore_errors=True)
            return sextant(index, "index", *words)

        def row(label: str, unit: str, ours: float, other: float) -> None:
            print(f"| {label} | {ours:.2f} {unit} | {other:.2f} {unit} | {ours / other:.2f} |")

        print("| | With the tags | Against | Ratio |\n|---|--:|--:|--:|")
        tags = partial(rebuild, "tags", ".", "--revisions", "refs/tags/*")
        ours, other = race([tags, partial(rebuild, "plain", str(scratch / "blobs"))], arguments.repeats)
        row("A first run", "s", ours.wall, other.wall)
        row("Its index", "MB", *((scratch / each / "index.db").stat().st_size / 1e6 for each in ("tags", "plain")))
        rebuild("tree", ".")
        for question in ["index", *arguments.questions]:
            entrants = [partial(sextant, index, *question.split()) for index in ("tags", "tree")]
            ours, other = race(entrants, 20 * arguments.repeats)
            row(f"`{question}`", "ms", ours.wall * 1000, other.wall * 1000)


if __name__ == "__main__":
    main()
