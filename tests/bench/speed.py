#!/usr/bin/env python3
"""Times Sextant beside GNU Global on one tree, and prints a Markdown table of ratios.

Both get the same list of files and a warm cache. Figures are medians of runs that alternate
between the tools. The tree is never written to: with the `update` section, all runs use a copy.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import sections
from timing.measure import Failure
from timing.tools import Cscope, Global, Sextant, warm

BUILD = Path(__file__).resolve().parents[2] / "build"
SECTIONS = ("index", "threads", "lookup", "inferred", "global", "cscope", "update")
DEFAULT_SECTIONS = ["index", "lookup", "update"]
C_SUFFIXES = {".c", ".h"}
CPP_SUFFIXES = C_SUFFIXES | {".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".def", ".inc"}
CHANGED_FILES = 100
# In Linux: declared outright, pasted from an argument, from a trace event, and from a flag.
MADE = ["cgroup_mutex", "dev_attr_uevent", "trace_sched_switch", "folio_test_dirty"]
MISSING = ["pthread_create", "device_read_page_lock_init"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--sections", nargs="+", choices=SECTIONS, default=DEFAULT_SECTIONS)
    add("--cpp", action="store_true", help="list C++ files too, and have gtags read .h as C++")
    add("--files-from", type=Path, metavar="FILE", help="default: the .c and .h files in TREE")
    add("--sextant", metavar="FILE", default=str(BUILD / "sextant"))
    add("-j", dest="threads", type=positive, metavar="N", default=2)
    add("--repeats", type=positive, metavar="N", default=3, help="of indexing and updates")
    add("--lookup-repeats", type=positive, metavar="N", default=51)
    add("--rare", metavar="NAME", help="for def; default: a name that is defined once")
    add("--common", metavar="NAME", nargs="*", default=["mutex_lock", "kmalloc"], help="for refs")
    add("--made", metavar="NAME", nargs="*", default=MADE, help="that only macros define")
    add("--missing", metavar="NAME", nargs="*", default=MISSING, help="that nothing defines")
    add("--work", type=Path, metavar="DIR", help="keep the indexes here, to use them again")
    return parser.parse_args()


def list_files(tree: Path, arguments: argparse.Namespace) -> list[str]:
    if arguments.files_from:
        return os.fsdecode(arguments.files_from.read_bytes()).splitlines()
    suffixes = CPP_SUFFIXES if arguments.cpp else C_SUFFIXES
    return sorted(
        str(path.relative_to(tree))
        for path in tree.rglob("*")
        if path.suffix in suffixes and path.is_file() and not path.is_symlink()
    )


def copy_files(tree: Path, files: list[str], copy: Path) -> None:
    for file in files:
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(tree / file, copy / file)


def measure(
    tree: Path, files: list[str], work: Path, arguments: argparse.Namespace
) -> Iterator[sections.Row]:
    listing = work / "files"
    listing.write_bytes(os.fsencode("".join(f"{file}\n" for file in files)))
    # An index belongs to one root, so those of the tree and of its copy are kept apart.
    suffix = "-of-copy" if "update" in arguments.sections else ""
    sextant = Sextant(arguments.sextant, tree, listing, work / f"sextant{suffix}")
    sextant.threads = arguments.threads
    peer = Global(tree, listing, work / f"global{suffix}", arguments.cpp)
    wanted = set(arguments.sections)

    if "index" in wanted:
        yield from sections.index(sextant, peer, arguments.repeats)
    if "threads" in wanted:
        yield from sections.threads(sextant, arguments.repeats)
    if wanted <= {"index", "threads"}:
        return
    sextant.update()
    peer.update()
    os.sync()
    if "inferred" in wanted:
        asked = (arguments.made, arguments.missing, arguments.common[-1], arguments.lookup_repeats)
        yield from sections.inferred(sextant, peer, *asked)
    if wanted & {"lookup", "global", "cscope"}:
        rare = arguments.rare or sections.rare_name(sextant, peer)
        names = (rare, arguments.common, arguments.lookup_repeats)
        if "lookup" in wanted:
            yield from sections.lookups(sextant, peer, *names)
        if "global" in wanted:
            yield from sections.drop_in(sextant, peer, *names)
        if "cscope" in wanted:
            cscope = Cscope("cscope", tree, listing, work / f"cscope{suffix}")
            cscope.update()
            os.sync()
            yield from sections.lookups(sextant, cscope, *names)
    if "update" in wanted:
        count = min(CHANGED_FILES, len(files))
        spread = [tree / files[i * len(files) // count] for i in range(count)]
        yield from sections.updates(sextant, peer, spread, arguments.repeats)


def report(work: Path, arguments: argparse.Namespace) -> None:
    tree = arguments.tree.resolve()
    files = list_files(tree, arguments)
    if not files:
        raise Failure(f"no source files in {tree}")
    work.mkdir(parents=True, exist_ok=True)
    if "update" in arguments.sections:
        copy_files(tree, files, work / "copy")
        tree = work / "copy"
    size = sections.megabytes(warm(tree, files))
    print(f"{arguments.tree.resolve().name}: {len(files):,} files, {size}, -j {arguments.threads}")
    print("\n| Work | Peer | Sextant | Peer's | Ratio |\n|---|---|--:|--:|--:|", flush=True)
    for row in measure(tree, files, work, arguments):
        print(row.markdown(), flush=True)


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        report((arguments.work or Path(scratch)).resolve(), arguments)


if __name__ == "__main__":
    try:
        main()
    except (OSError, Failure) as error:
        sys.exit(str(error))
