#!/usr/bin/env python3
"""Compares what Sextant finds in a tree, with no build, to what clang finds with one.

Prints a Markdown table with a row for each tree. The rules that map clang's view to Sextant's
roles and kinds are in clang-dump/classify.c and truth/rules.py. Where libclang shows no
declaration, a name counts as a reference: so do `friend class A;`, the parameters of an explicit
instantiation, and the arguments that a macro discards.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from truth import score
from truth.cache import clang_truth
from truth.facts import Truth
from truth.indexers import ctags_definitions, sextant_facts

BUILD = Path(__file__).resolve().parents[2] / "build"
LISTS = ("definitions", "tokens", "denied", "ctags")
HEADER = (
    "| Tree | Units | Definitions | Same kind | ctags | Tokens | Same role and function"
    " | Ours denied |\n|---|--:|--:|--:|--:|--:|--:|--:|"
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("trees", metavar="TREE", nargs="+", type=Path)
    add("--compile-commands", type=Path, metavar="FILE", help="default: the one in TREE")
    add("--cache", type=Path, metavar="FILE", help="clang's facts; default: TREE.clang-facts")
    add("--sextant", type=Path, metavar="FILE", default=BUILD / "sextant")
    add("--dumper", type=Path, metavar="FILE", default=BUILD / "bench/clang-dump")
    add("--list", action="append", choices=LISTS, default=[], help="show these disagreements")
    add("--samples", type=int, metavar="N", default=5, help="rows for each group (default: 5)")
    add("--group", metavar="TEXT", default="", help="list only groups whose title holds TEXT")
    add("--prepare", action="store_true", help="only fill the cache")
    arguments = parser.parse_args()
    if len(arguments.trees) > 1 and (arguments.compile_commands or arguments.cache):
        parser.error("--compile-commands and --cache go with one tree")
    return arguments


def share(part: int, total: int) -> str:
    return f"{100 * part / total:.2f}%" if total else "-"


def agreement(figure: score.Figure) -> str:
    return share(figure.total - figure.missed(), figure.total)


def print_misses(root: Path, title: str, figure: score.Figure, samples: int, only: str) -> None:
    print(f"== {root.name}: {title}, {figure.missed()} of {figure.total}")
    for change, misses in sorted(figure.misses.items(), key=lambda group: -len(group[1])):
        if only not in change:
            continue
        print(f"{len(misses):6}  {change}")
        # Spread out, since neighbours tend to share a cause.
        shown = min(samples, len(misses))
        for path, (line, _), note in (misses[i * len(misses) // shown] for i in range(shown)):
            text = (root / path).read_bytes().splitlines()[line - 1].decode(errors="replace")
            print(f"        {path}:{line}:{text.strip()[:120]}    [{note}]")
    print()


def load_truth(root: Path, arguments: argparse.Namespace) -> Truth:
    truth = clang_truth(
        root,
        arguments.compile_commands or root / "compile_commands.json",
        arguments.dumper.resolve(),
        arguments.cache or root.with_name(f"{root.name}.clang-facts"),
    )
    for error in truth.rejected:
        print(f"unit left out: {error}", file=sys.stderr)
    if not truth.files:
        sys.exit(f"clang compiled no file under {root}")
    return truth


def compare(root: Path, truth: Truth, arguments: argparse.Namespace) -> str:
    """Lists the disagreements asked for, and returns the tree's row."""
    ours = sextant_facts(arguments.sextant, root, truth.files)
    definitions = score.definitions(truth, ours)
    tokens = score.tokens(truth, ours)
    denied = score.denials(truth, ours)
    ctags = score.tagged(truth, ctags_definitions(root, truth.files))
    for title, figure in zip(LISTS, (definitions, tokens, denied, ctags)):
        if title in arguments.list:
            print_misses(root, title, figure, arguments.samples, arguments.group)
    return (
        f"| {root.name} | {truth.units - len(truth.rejected)} | {definitions.total:,}"
        f" | {agreement(definitions)} | {agreement(ctags)} | {tokens.total:,}"
        f" | {agreement(tokens)} | {share(denied.missed(), denied.total)} |"
    )


def main() -> None:
    arguments = parse_arguments()
    rows = []
    for tree in arguments.trees:
        root = tree.resolve()
        truth = load_truth(root, arguments)
        if not arguments.prepare:
            rows.append(compare(root, truth, arguments))
    if rows:
        print(HEADER, *rows, sep="\n")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
