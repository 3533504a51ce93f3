#!/usr/bin/env python3
"""Compares what names mean to Sextant, with no build, to what they mean to clang with one.

Prints a Markdown table with a row for each tree. Uses are drawn at random, with a fixed seed, from
those whose definition clang has seen in the tree.

`def --at` is right if it lists clang's definition, and else only its variants: see is_variant.
`refs` is judged for the members of the drawn uses, in the places where clang knows what is meant.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from truth.units import read_units
from truth.uses import Place, Uses, dump_uses, read_uses

BUILD = Path(__file__).resolve().parents[2] / "build"
CLASSES = ("member", "method", "type", "function", "value")
HEADER = (
    "| Tree | Data members | Methods | Types | Functions | Variables, enumerators | Resolved rows right | Uses resolved"
    " | Uses listed |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
)
Row = dict[str, Any]


@dataclass
class Comparison:
    arguments: argparse.Namespace
    root: Path
    index: Path
    uses: Uses

    def ask(self, command: str, place: Place) -> list[Row]:
        path, line, column = place
        at = f"{self.root / path}:{line}:{column}"
        result = subprocess.run([self.arguments.sextant, command, "--at", at, "--json", "--db", self.index], capture_output=True, check=False)
        if result.returncode not in (0, 1, 2):
            raise RuntimeError(f"{command} --at {at} ended with {result.returncode}")
        return [json.loads(row) for row in result.stdout.splitlines()]

    def report(self, what: str, place: Place, note: object) -> None:
        if self.arguments.list:
            text = (self.root / place[0]).read_bytes().splitlines()[place[1] - 1]
            shown = text.decode(errors="replace").strip()[:110]
            print(f"{what} {':'.join(map(str, place))} {shown} {note}\n", end="")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=Path)
    add("--compile-commands", type=Path, metavar="FILE", help="default: the one in TREE")
    add("--cache", type=Path, metavar="FILE", help="clang's facts; default: TREE.clang-uses")
    add("--db", type=Path, metavar="FILE", help="an index of TREE made with --no-clang")
    add("--sextant", type=Path, metavar="FILE", default=BUILD / "sextant")
    add("--dumper", type=Path, metavar="FILE", default=BUILD / "bench/clang-uses")
    add("--uses", type=int, metavar="N", default=500, help="of each class (default: 500)")
    add("--members", type=int, metavar="N", default=100, help="for refs (default: 100)")
    add("--seed", type=int, default=1)
    add("--list", action="store_true", help="show the disagreements")
    return parser.parse_args()


def place_of(row: Row) -> Place:
    return row["path"], row["line"], row["column"]


def is_variant(row: Row, right: Row, uses: Uses) -> bool:
    """The same symbol in another #if arm, or in a file that this build leaves out for another."""
    if row["qualified_name"] != right["qualified_name"]:
        return False
    if any(each["conditions"] or "included_if" in each for each in (row, right)):
        return any(row[field] != right[field] for field in ("path", "conditions"))
    ours, theirs = Path(row["path"]), Path(right["path"])
    is_external = right["kind"] == "function" and "static" not in row["text"]
    is_port = ours.parts[0] == theirs.parts[0] or "arch" in (ours.parts[0], theirs.parts[0])
    return row["path"] not in uses.files and is_port and (is_external or ours.suffix == ".h")


def defines_rightly(comparison: Comparison, place: Place) -> bool:
    rows = comparison.ask("def", place)
    wanted = {each for symbol in comparison.uses.symbols[place] for each in comparison.uses.definitions[symbol]}
    right = [row for row in rows if place_of(row)[:2] in {each[:2] for each in wanted} or is_made(comparison, row, place)]
    is_right = bool(right) and all(row in right or is_variant(row, right[0], comparison.uses) for row in rows)
    if not is_right:
        shown = [f"{row['path']}:{row['line']}" + ("" if row["resolved"] else "?") for row in rows[:3]]
        comparison.report("def", place, f"=> {len(rows)} {shown}, not {min(wanted)[:2]}")
    return is_right


def is_made(comparison: Comparison, row: Row, use: Place) -> bool:
    """clang puts what a macro's body defines at the use of the macro, so names are compared."""
    symbol = min(comparison.uses.symbols[use])
    path, line, column = min(comparison.uses.definitions[symbol])
    is_written = (comparison.root / path).read_bytes().splitlines()[line - 1][column - 1 :].startswith(row["name"].encode())
    parts = (row["qualified_name"] or "?").split("::")
    return not is_written and "inferred" in row and all(f"@{part}" in symbol for part in parts)


def unit_of(uses: Uses, symbol: str, place: Place) -> str | None:
    """Two C files may each define `struct zip`. clang gives their members the same USRs."""
    defining = {path for path, _, _ in uses.definitions[symbol] if path.endswith(".c")}
    return place[0] if len(defining) > 1 and place[0] in defining else None


def judge_references(comparison: Comparison, place: Place, places_of: dict[str, set[Place]]) -> Counter[str]:
    symbol = min(comparison.uses.symbols[place])
    rows = {place_of(row): row["resolved"] for row in comparison.ask("refs", place)}
    counts: Counter[str] = Counter()
    unit = unit_of(comparison.uses, symbol, place)
    wanted = {each for each in places_of[symbol] if unit_of(comparison.uses, symbol, each) == unit}
    for each in wanted:
        counts.update(uses=1, listed=each in rows, resolved=rows.get(each, False))
    for each in sorted(each for each in wanted if not rows.get(each))[:2]:
        comparison.report("unsure" if each in rows else "unlisted", each, f"from {place}")
    for each in sorted(rows):
        if rows[each] and each in comparison.uses.symbols:
            is_right = bool(comparison.uses.symbols[each] & comparison.uses.symbols[place]) and unit_of(comparison.uses, symbol, each) == unit
            counts.update(rows=1, right=is_right)
            if not is_right and counts["rows"] - counts["right"] <= 2:
                comparison.report("wrong", each, f"from {place}")
    return counts


def share(part: int, total: int) -> str:
    return f"{100 * part / total:.1f}%" if total else "-"


def compare(comparison: Comparison) -> str:
    uses, arguments = comparison.uses, comparison.arguments
    drawn: dict[str, list[Place]] = {kind: [] for kind in CLASSES}
    places_of: dict[str, set[Place]] = {}
    for place, symbols in sorted(uses.symbols.items()):
        for symbol in symbols:
            places_of.setdefault(symbol, set()).add(place)
        if all(uses.definitions[symbol] for symbol in symbols):
            drawn[uses.classes[min(symbols)]].append(place)
    for kind, places in drawn.items():
        drawn[kind] = random.Random(arguments.seed).sample(places, min(arguments.uses, len(places)))
    with ThreadPoolExecutor(2) as pool:
        cells = [share(sum(pool.map(lambda place: defines_rightly(comparison, place), places)), len(places)) for places in drawn.values()]
    members = {min(uses.symbols[place]): place for place in drawn["member"][: arguments.members]}
    counts: Counter[str] = Counter()
    for place in members.values():
        counts += judge_references(comparison, place, places_of)
    cells += [share(counts["right"], counts["rows"]), *(share(counts[each], counts["uses"]) for each in ("resolved", "listed"))]
    return f"| {comparison.root.name} | {' | '.join(cells)} |"


def main() -> None:
    arguments = parse_arguments()
    root = arguments.tree.resolve()
    cache = arguments.cache or root.with_name(f"{root.name}.clang-uses")
    if not cache.exists():
        units = read_units(arguments.compile_commands or root / "compile_commands.json")
        cache.write_text(dump_uses(arguments.dumper.resolve(), root, units))
    with tempfile.TemporaryDirectory() as scratch:
        index = arguments.db or Path(scratch, "index.db")
        if not arguments.db:
            subprocess.run([arguments.sextant, "index", root, "--no-clang", "--db", index], check=True)
        row = compare(Comparison(arguments, root, index, read_uses(root, cache.read_text())))
    print(HEADER, row, sep="\n")


if __name__ == "__main__":
    main()
