#!/usr/bin/env python3
"""Compares the calls through pointers that a program really made with the edges that Sextant finds.

Build the program with `-O0 -g -no-pie`, and run it under
`valgrind --tool=callgrind --dump-instr=yes --compress-pos=no --compress-strings=no`.
A call counts if its instruction is an indirect one, and both ends are functions of the tree. Each
pair of a line and a function counts once. Prints a row of a Markdown table.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean, median
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
HEADER = (
    "| Tree | Calls | In `callers` | In `callees` | Mean targets | Median |\n|---|--:|--:|--:|--:|--:|"
)
MACRO_DEPTH = "4"
Row = dict[str, Any]


@dataclass(frozen=True, order=True)
class Call:
    path: str
    line: int
    callee_path: str
    callee_line: int


@dataclass(frozen=True)
class Function:
    name: str
    path: str
    line: int
    column: int
    end_line: int

    def place(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@cache
def indirect_addresses(program: str) -> set[int]:
    listing = subprocess.run(["objdump", "-d", "--no-show-raw-insn", program], capture_output=True, text=True, check=False).stdout
    return {int(found[1], 16) for found in re.finditer(r"^ *([0-9a-f]+):\t(?:notrack )?call +\*", listing, re.MULTILINE)}


def read_calls(profile: Path, root: Path) -> set[Call]:
    calls: set[Call] = set()
    now: dict[str, str] = {}
    lines = iter(profile.read_text(errors="replace").splitlines())
    for line in lines:
        key, _, value = line.partition("=")
        if key in ("ob", "fl", "fi", "fe", "cfi", "cfl"):
            now[{"ob": "object", "cfi": "callee", "cfl": "callee"}.get(key, "file")] = value
        elif key == "calls":
            address, number = next(lines).split()[:2]
            ends = Path(now["file"]).resolve(), Path(now.pop("callee", now["file"])).resolve()
            if all(end.is_relative_to(root) for end in ends) and int(address, 16) in indirect_addresses(now["object"]):
                caller, callee = (str(end.relative_to(root)) for end in ends)
                calls.add(Call(caller, int(number), callee, int(value.split()[2])))
    return calls


@dataclass(frozen=True)
class Index:
    sextant: Path
    root: Path
    database: Path

    @cache
    def ask(self, *arguments: str) -> list[Row]:
        result = subprocess.run([self.sextant, *arguments, "--json", "--db", self.database], cwd=self.root, capture_output=True, check=False)
        if result.returncode not in (0, 1):
            raise RuntimeError(f"{arguments}: {result.stderr.decode()}")
        return [json.loads(row) for row in result.stdout.splitlines()]

    def function_at(self, path: str, line: int) -> Function | None:
        around = [
            Function(row["name"], path, row["line"], row["column"], row["end_line"])
            for row in self.ask("symbols", path)
            if row["kind"] == "function" and row["role"] == "def" and row["line"] <= line <= row["end_line"]
        ]
        return around[-1] if around else None

    def rows_past_macros(self, command: str, function: Function) -> list[Row]:
        """Those of one step, where a macro is no step of its own."""
        rows = self.ask(command, "--at", function.place())
        if command == "callers":
            return rows + [use for row in rows if row["macro"] for use in self.macro_uses(row["macro"])]
        deep = self.ask(command, "--at", function.place(), "--depth", MACRO_DEPTH, "--path", function.path + ",*.h")
        return rows + [row for row in deep if row["macro"]]

    def macro_uses(self, name: str) -> list[Row]:
        rows = self.ask("callers", name, "--depth", MACRO_DEPTH, "--direct")
        macros = {name} | {row["macro"] for row in rows if row["macro"]}
        return [row for row in rows if row["from"] in macros]


def last_part(name: str | None) -> str:
    return (name or "").rsplit("::", 1)[-1]


def judge(index: Index, calls: set[Call], lists_misses: bool) -> str:
    counted = in_callers = in_callees = 0
    targets: dict[tuple[str, int], int] = {}
    for call in sorted(calls):
        caller, callee = index.function_at(call.path, call.line), index.function_at(call.callee_path, call.callee_line)
        if not caller or not callee:
            continue  # the compiler wrote one of them
        counted += 1
        is_caller = any(
            row["path"] == caller.path and caller.line <= row["line"] <= caller.end_line
            for row in index.rows_past_macros("callers", callee)
        )
        sites: dict[tuple[str, int, int], set[str]] = defaultdict(set)
        for row in index.rows_past_macros("callees", caller):
            sites[row["path"], row["line"], row["column"]].add(row["found"])
        matching = [site for site, found in sites.items() if callee.name in map(last_part, found)]
        if matching:
            nearest = min(matching, key=lambda site: (site[0] != call.path, abs(site[1] - call.line)))
            targets[call.path, call.line] = len(sites[nearest])
        in_callers += is_caller
        in_callees += bool(matching)
        if lists_misses and not (is_caller and matching):
            print(f"{call.path}:{call.line} -> {callee.name} {callee.place()} callers={is_caller} callees={bool(matching)}")
    return (
        f"| {index.root.name} | {counted} | {in_callers / counted:.1%} | {in_callees / counted:.1%}"
        f" | {mean(targets.values()):.1f} | {median(targets.values()):g} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", metavar="TREE", type=Path)
    parser.add_argument("profiles", metavar="CALLGRIND.OUT", type=Path, nargs="+")
    parser.add_argument("--sextant", type=Path, default=BUILD / "sextant")
    parser.add_argument("--list", action="store_true", help="print each call that is missed")
    arguments = parser.parse_args()
    root = arguments.tree.resolve()
    calls = {call for profile in arguments.profiles for call in read_calls(profile, root)}
    with tempfile.TemporaryDirectory() as folder:
        index = Index(arguments.sextant, root, Path(folder, "index.db"))
        subprocess.run([index.sextant, "index", "--quiet", "--no-clang", "--db", index.database, root], check=True)
        row = judge(index, calls, arguments.list)
    print(HEADER, row, sep="\n")


if __name__ == "__main__":
    main()
