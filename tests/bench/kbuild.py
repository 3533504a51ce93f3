#!/usr/bin/env python3
"""Judges what `--assume .config` leaves out of Linux by what GNU make would build.

Make reads each folder's makefile with the kernel's own scripts/Makefile.lib, and compiles nothing.
TREE must be indexed, and OUTPUT be the folder of `make O=OUTPUT defconfig syncconfig`.
"""

import argparse
import subprocess
from pathlib import Path

LISTER = """
src := $(obj)
include $(output)/include/config/auto.conf
include scripts/Kbuild.include
include $(firstword $(wildcard $(src)/Kbuild) $(src)/Makefile)
include scripts/Makefile.lib
$(info LISTED $(real-obj-y) $(real-obj-m) $(lib-y) $(addsuffix /,$(subdir-ym)))
list: ;
"""
FOLDERS = "block crypto drivers fs init io_uring ipc kernel lib mm net security sound".split()


def built_objects(tree: Path, output: Path, architecture: str) -> set[Path]:
    settings = [f"output={output}", f"SRCARCH={architecture}", f"ARCH={architecture}", "srctree=."]
    objects, seen, folders = set(), set(), [Path("."), Path("lib")]
    while folders:
        folder = folders.pop()
        command = ["make", "-nrf-", "list", f"obj={folder}", "need-builtin=1", *settings]
        result = subprocess.run(command, cwd=tree, input=LISTER, text=True, capture_output=True)
        for word in result.stdout.partition("LISTED")[2].split("\n")[0].split():
            path = (tree / word).resolve().relative_to(tree)
            if word.endswith("/") and path not in seen:
                seen.add(path)
                folders.append(path)
            objects.add(path)
    return objects


def files_listed(sextant: list[str], folder: str, *options: str) -> set[Path]:
    """The sources directly in a folder that a search for a word which nearly all have lists."""
    paths = ["--path", f"{folder}/*.c", "--path", f"!{folder}/*/*"]
    command = [*sextant, "search", "include", "-l", *paths, *options]
    return set(map(Path, subprocess.run(command, text=True, capture_output=True).stdout.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, metavar="TREE")
    parser.add_argument("output", type=Path, metavar="OUTPUT")
    parser.add_argument("--db", required=True)
    parser.add_argument("--architecture", default="x86")
    parser.add_argument("--sextant", type=Path, default=Path(__file__).parents[2] / "build/sextant")
    options = parser.parse_args()
    tree, output = options.tree.resolve(), options.output.resolve()
    sextant = ["env", "-C", str(tree), str(options.sextant.resolve()), "--db", options.db]
    objects = built_objects(tree, output, options.architecture)
    sources = (path.relative_to(tree) for top in FOLDERS for path in (tree / top).rglob("*.c"))
    every: set[Path] = set()
    kept: set[Path] = set()
    for folder in sorted({str(path.parent) for path in sources}):
        every |= files_listed(sextant, folder)
        kept |= files_listed(sextant, folder, "--assume", str(output / ".config"))
    built = {path for path in every if path.with_suffix(".o") in objects}
    print(f"{len(built):,} files are built; left out:", *sorted(map(str, built - kept)) or ["none"])
    unbuilt = every - built
    print(f"{len(unbuilt):,} are not; {len(unbuilt - kept) / len(unbuilt):.1%} are left out")


if __name__ == "__main__":
    main()
