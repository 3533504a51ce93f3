"""Runs clang-dump over a compilation database and merges its records by file.

A header counts once. Code is active if any inclusion in any unit compiled it. A unit with
errors is dropped whole, since clang's recovery loses declarations.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

Span = tuple[int, int]

# Flags are kept by allow-list, since others write files or load code.
WITH_OPERAND = {"-I", "-D", "-U", "-x", "-include", "-imacros", "-isystem", "-iquote", "-idirafter"}
KEPT = re.compile(
    r"-[IDUO]|-i(system|quote|dirafter)|-std=|-ansi|-nostdinc|-pthread|--target=|--sysroot="
    r"|-m(16|32|64|sse|avx|arch=)"
    r"|-f(no-)?(exceptions|rtti|builtin|freestanding|(un)?signed-char|short-wchar|ms-extensions"
    r"|char8_t|coroutines|openmp$|gnu89-inline|pic|PIC|pie|PIE)"
)


class Unit(NamedTuple):
    directory: str
    arguments: tuple[str, ...]


class Declared(NamedTuple):
    """A `name` record; clang-dump/main.c explains the fields."""

    at: int
    begin: int
    end: int
    use: int
    origin: str
    role: str
    kind: str


@dataclass
class Records:
    """All that the units say of one file."""

    tokens: list[tuple[int, int, int]] = field(default_factory=list)
    names: set[Declared] = field(default_factory=set)
    macros: set[Span] = field(default_factory=set)
    opaque: set[Span] = field(default_factory=set)
    entered: int = 0
    skipped: Counter[Span] = field(default_factory=Counter)

    def inactive(self) -> list[Span]:
        """The spans that were skipped every time the file was entered."""
        steps: Counter[int] = Counter()
        for (begin, end), times in self.skipped.items():
            steps[begin] += times
            steps[end] -= times
        spans = []
        depth = 0
        edges = sorted(steps)
        for begin, end in zip(edges, edges[1:]):
            depth += steps[begin]
            if depth >= self.entered:
                spans.append((begin, end))
        return spans


def read_units(database: Path) -> list[Unit]:
    units = []
    for entry in json.loads(database.read_text()):
        if entry["file"].endswith((".s", ".S")):
            continue
        compiler, *flags = entry.get("arguments") or shlex.split(entry["command"])
        # Old C breaks rules that clang now enforces as errors unless told not to.
        kept = ["clang++" if "++" in compiler else "clang", "-Wno-everything"]
        rest = iter(flags)
        for flag in rest:
            if flag in WITH_OPERAND:
                kept += [flag, next(rest)]
            elif KEPT.match(flag):
                kept.append(flag)
        units.append(Unit(entry["directory"], (*kept, entry["file"])))
    return sorted(set(units))


def merge(output: str, files: defaultdict[str, Records]) -> None:
    numbered: dict[str, Records] = {}
    for line in output.splitlines():
        record, number, *fields = line.split("\t")
        if record == "file":
            numbered[number] = files[fields[0]]
            continue
        file = numbered[number]
        if record == "token":
            file.tokens.append((int(fields[0]), int(fields[1]), int(fields[2])))
        elif record == "name":
            at, begin, end, use = map(int, fields[:4])
            file.names.add(Declared(at, begin, end, use, *fields[4:]))
        elif record == "entered":
            file.entered += 1
        elif record == "skipped":
            file.skipped[int(fields[0]), int(fields[1])] += 1
        else:
            spans = file.macros if record == "macro" else file.opaque
            spans.add((int(fields[0]), int(fields[1])))


def dump(dumper: Path, root: Path, units: list[Unit]) -> tuple[dict[str, Records], list[str]]:
    """Returns the records by path, and an error for each unit dropped."""
    files: defaultdict[str, Records] = defaultdict(Records)
    rejected = []
    for done, unit in enumerate(units):
        if sys.stderr.isatty():
            print(f"clang: {done} of {len(units)} units", end="\r", file=sys.stderr)
        result = subprocess.run(
            [str(dumper), f"{root}/", *unit.arguments],
            cwd=unit.directory,
            input=os.fsencode("".join(f"{path}\n" for path in files)),
            capture_output=True,
            check=False,
        )
        output = os.fsdecode(result.stdout)
        if result.returncode != 0:
            reason = os.fsdecode(result.stderr).strip() or f"status {result.returncode}"
            rejected.append(f"{unit.arguments[-1]}: {reason}")
        elif output.startswith("error\t"):
            rejected.append(output.partition("\n")[0].removeprefix("error\t"))
        else:
            merge(output, files)
    return files, rejected
