#!/usr/bin/env python3
"""Judges the definitions that Sextant infers from macros, with no build, by the libclang tier.

Each TREE needs a compile_commands.json. Prints a Markdown table with a row for each; the method is
in docs/macros.md.
"""

import argparse
import json
import pickle
import re
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

BUILD = Path(__file__).resolve().parents[2] / "build"
HEADER = (
    "| Tree | Made, and referred to | Found | Hidden by a written one | Inferred | Right"
    " | Not judged |\n|---|--:|--:|--:|--:|--:|--:|"
)
NAME = re.compile(rb"[\w$]+")
QUALIFIER = re.compile(rb"(\w+::)+$")
BRACKET = re.compile(rb"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|([()])""", re.S)


class Token(NamedTuple):
    path: str
    line: int
    column: int
    name: str

    def place(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Row(NamedTuple):
    token: Token
    role: str
    kind: str | None
    macro: str | None
    conditions: str
    precise: bool

    def likeness(self) -> tuple[str | None, ...]:
        """What all occurrences of one entity have in common."""
        is_local = self.kind in ("argument", "local", "label")
        return self.token.name, self.kind, self.token.path if is_local else None


class Use(NamedTuple):
    """Of a macro that the compiler expanded: the bytes from its name to its last parenthesis."""

    path: str
    macro: str
    start: int
    end: int


@dataclass(frozen=True)
class Index:
    sextant: Path
    root: Path
    file: Path

    def build(self, *options: str) -> list[Row]:
        export = self.file.with_suffix(".export")
        for arguments in ["index", "--quiet", str(self.root), *options], ["export", str(export)]:
            command = [str(self.sextant), *arguments, "--db", str(self.file)]
            subprocess.run(command, check=True, capture_output=True)
        with closing(sqlite3.connect(export)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            rows = database.execute(
                "SELECT path, line, column, name, role, kind, macro, conditions, precise"
                " FROM occurrences JOIN files ON files.id = file"
                " WHERE language IN ('c', 'c++', 'c or c++')"
            )
            return [Row(Token(*row[:4]), *row[4:]) for row in rows]

    def ask(self, *arguments: str) -> list[dict[str, Any]]:
        command = [str(self.sextant), "--json", "--db", str(self.file), *arguments]
        result = subprocess.run(command, cwd=self.root, capture_output=True, check=False)
        if result.returncode > 1:
            raise SystemExit(result.stderr.decode(errors="replace"))
        return [json.loads(line) for line in result.stdout.splitlines()]


def token_of(found: dict[str, Any]) -> Token:
    return Token(found["path"], found["line"], found["column"], found["name"])


@cache
def read(file: Path) -> tuple[bytes, list[int]]:
    text = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return text, [0, *(match.end() for match in re.finditer(rb"\r\n?|\n", text))]


def end_of_arguments(text: bytes, name_end: int) -> int:
    depth = 0
    if text[name_end : name_end + 80].lstrip().startswith(b"("):
        for match in BRACKET.finditer(text, name_end):
            depth += {b"(": 1, b")": -1}.get(match[1], 0)
            if depth == 0:
                return match.end()
    return name_end


class Compiled:
    """What the compiler made of a tree."""

    def __init__(self, index: Index, written: set[Token]) -> None:
        self.index = index
        rows = [row for row in index.build() if row.precise]
        self.arms = {(row.token.path, row.conditions) for row in rows}
        self.uses: dict[str, list[Use]] = defaultdict(list)
        self.definitions: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            path, name = row.token.path, row.token.name
            if row.role == "ref" and row.kind == "macro" and not row.macro:
                start = self.offset(row.token)
                end = end_of_arguments(read(index.root / path)[0], start + len(name))
                self.uses[path].append(Use(path, name, start, end))
            elif row.role == "def":
                self.definitions[name].append(row)
        made = {
            row.token: row
            for row in rows
            if row.role == "def" and row.token not in written and self.use_around(row.token)
        }
        self.wanted = dict(self.referred_to(made, rows))

    def offset(self, token: Token) -> int:
        return read(self.index.root / token.path)[1][token.line - 1] + token.column - 1

    def is_spelt(self, token: Token) -> bool:
        word = NAME.match(read(self.index.root / token.path)[0], self.offset(token))
        return word is not None and word[0].decode() == token.name

    def use_around(self, token: Token) -> Use | None:
        """The outermost."""
        offset = self.offset(token)
        return next((use for use in self.uses[token.path] if use.start <= offset < use.end), None)

    def agrees(self, truth: Row, found: dict[str, Any]) -> bool:
        """Whether both lie in one use of a macro. The compiler places an item of a list at the
        list's use, and Sextant in the list, naming the macro that is used first."""
        use = self.use_around(truth.token)
        if found["macro"]:
            return use is not None and use.macro == found["inferred_from"].split(" > ")[0]
        return use is not None and use == self.use_around(token_of(found))

    def can_judge(self, found: dict[str, Any]) -> bool:
        """Not in code that it skipped; and it records no local that a macro's use does not spell."""
        if found["kind"] == "local" and (found["macro"] or not self.is_spelt(token_of(found))):
            return False
        return (found["path"], json.dumps(found["conditions"], separators=(",", ":"))) in self.arms

    def confirms(self, found: dict[str, Any]) -> bool:
        rivals = self.definitions[found["name"]]
        if found["inferred_from"].endswith(")"):  # a head: the function's name holds the argument
            longer_names = [name for name in self.definitions if found["name"] in name]
            rivals = [row for name in longer_names for row in self.definitions[name]]
        return any(row.kind == found["kind"] and self.agrees(row, found) for row in rivals)

    def qualified(self, reference: Token) -> str:
        """Its name with whatever qualifier is written before it."""
        text, starts = read(self.index.root / reference.path)
        qualifier = QUALIFIER.search(text, starts[reference.line - 1], self.offset(reference))
        return (qualifier[0].decode() if qualifier else "") + reference.name

    def referred_to(self, made: dict[Token, Row], rows: list[Row]) -> Iterator[tuple[Row, Token]]:
        """Each of `made` that is named outside its own macro's use, and one such reference."""
        likenesses = {row.likeness() for row in made.values()}
        entities: dict[Token, list[Row]] = {}
        for row in rows:
            token = row.token
            if row.role != "ref" or row.macro or row.likeness() not in likenesses:
                continue
            if token not in entities and self.is_spelt(token):
                answers = self.index.ask("refs", "--precise", "--at", token.place())
                same = {token_of(found) for found in answers}
                defining = [token_of(found) for found in answers if found["role"] == "def"]
                entities |= dict.fromkeys(same, [made[each] for each in defining if each in made])
            truths = entities.get(token, [])
            if self.use_around(token) not in [self.use_around(truth.token) for truth in truths]:
                yield from ((truth, token) for truth in truths)
                truths.clear()


def share(part: int, whole: int) -> str:
    return f"{part:,} ({part / whole:.1%})" if whole else "0"


def describe(token: Token) -> str:
    return f"{token.name} {token.path}:{token.line}"


def judge(sextant: Path, root: Path, scratch: Path, every: int, lists: bool) -> str:
    plain = Index(sextant, root, scratch / f"{root.name}-plain.db")
    rows = plain.build("--no-clang")
    written = {row.token for row in rows if row.role == "def"}
    kept = scratch / f"{root.name}.pickle"
    if not kept.exists():
        built = Index(sextant, root, scratch / f"{root.name}-built.db")
        kept.write_bytes(pickle.dumps(Compiled(built, written)))
    compiled: Compiled = pickle.loads(kept.read_bytes())
    wanted = compiled.wanted
    written_names = {token.name for token in written}
    names = {row.token.name for row in rows if (row.token.path, row.conditions) in compiled.arms}
    offered: dict[Token, dict[str, Any]] = {}

    def infer(*question: str) -> list[dict[str, Any]]:
        answers = [found for found in plain.ask("def", *question) if found.get("inferred")]
        offered.update((token_of(found), found) for found in answers)
        return answers

    for name in sorted(names - written_names)[::every]:
        infer("--", name)
    found_count = hidden = 0
    for truth, reference in wanted.items():
        name = compiled.qualified(reference)
        answers = infer(name) if "::" in name else infer("--at", reference.place())
        if any(compiled.agrees(truth, found) for found in answers):
            found_count += 1
            continue
        is_hidden = reference.name in written_names
        hidden += is_hidden
        if lists:
            print("hidden" if is_hidden else "missed", describe(truth.token), truth.kind)

    judged = [found for found in offered.values() if compiled.can_judge(found)]
    wrong = [found for found in judged if not compiled.confirms(found)]
    for found in wrong if lists else []:
        print("wrong", describe(token_of(found)), found["kind"], found["inferred_from"])
    cells = [
        *(root.name, f"{len(wanted):,}", share(found_count, len(wanted)), f"{hidden:,}"),
        *(f"{len(judged):,}", share(len(judged) - len(wrong), len(judged))),
        f"{len(offered) - len(judged):,}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", metavar="TREE", nargs="+", type=Path)
    parser.add_argument("--sextant", type=Path, metavar="FILE", default=BUILD / "sextant")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the compiler's facts here")
    parser.add_argument("--every", type=int, metavar="N", default=1, help="ask every Nth name only")
    parser.add_argument("--list", action="store_true", help="show each disagreement")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        sextant = arguments.sextant.resolve()
        table = [
            judge(sextant, tree.resolve(), scratch, arguments.every, arguments.list)
            for tree in arguments.trees
        ]
    print(HEADER, *table, sep="\n")


if __name__ == "__main__":
    main()
