"""Gets from clang what each use of a member, method, type or function means."""

import json
import os
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .units import Unit

Place = tuple[str, int, int]


@dataclass
class Uses:
    """Symbols are USRs. A use in a template or in a macro's argument may have several."""

    symbols: defaultdict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))
    classes: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    definitions: defaultdict[str, set[Place]] = field(default_factory=lambda: defaultdict(set))
    files: set[str] = field(default_factory=set)


def dump_uses(dumper: Path, root: Path, units: list[Unit]) -> str:
    """Each record once."""

    def run(unit: Unit) -> list[bytes]:
        command = [str(dumper), f"{root}/", *unit.arguments]
        return subprocess.run(command, cwd=unit.directory, capture_output=True, check=False).stdout.splitlines()

    records: set[bytes] = set()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for lines in pool.map(run, units):
            records.update(lines)
    return json.dumps(sorted(map(os.fsdecode, records)))


def read_uses(root: Path, dumped: str) -> Uses:
    @cache
    def lines_of(path: str) -> list[bytes]:
        return (root / path).read_bytes().splitlines()

    def is_written(place: Place, name: str) -> bool:
        rest = lines_of(place[0])[place[1] - 1][place[2] - 1 :]
        after = rest[len(name) : len(name) + 1]
        return name.isidentifier() and rest.startswith(os.fsencode(name)) and not (after.isalnum() or after == b"_")

    records = [record.split("\t") for record in json.loads(dumped)]
    # Each instance of a template has USRs of its own, for members that are written once.
    written: dict[str, str] = {}
    first_at: dict[tuple[str, ...], str] = {}
    for role, *where, _, usr in records:
        if role == "def":
            written.setdefault(usr, first_at.setdefault(tuple(where), usr))
    uses = Uses()
    for role, path, line, column, name, kind, usr in records:
        symbol = written.get(usr, usr)
        place = (path, int(line), int(column))
        uses.files.add(path)
        uses.classes[symbol], uses.names[symbol] = kind, name
        if role == "def":
            uses.definitions[symbol].add(place)
        elif is_written(place, name):
            uses.symbols[place].add(symbol)
    # clang visits the name of a constructor, and of a struct that a declaration defines, as a use.
    for places in uses.definitions.values():
        for place in places:
            uses.symbols.pop(place, None)
    return uses
