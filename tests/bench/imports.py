#!/usr/bin/env python3
"""Compares `def --at` on imported names with the language's own tools: Jedi for Python, and the
language service for TypeScript.

The sample is of names that an import binds, and of those after a dot whose owner is such a module,
class or enum. A name that stands for a module itself is left out: it has no defining line. Sextant
agrees if it gives a line that the tool gives, and no line in any other file; or, where the tool
leads out of the tree, if it gives no resolved line.
"""

import argparse
import ast
import json
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import jedi  # type: ignore[import]

Place = tuple[str, int, int]  # the column counts bytes from 1
Line = tuple[str, int]


class Use(NamedTuple):
    place: Place
    definitions: set[Line]  # none if it is defined outside the tree


def head_of(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def python_places(root: Path, path: Path) -> Iterator[tuple[Place, bool]]:
    """Each with whether it follows a dot."""
    text = path.read_bytes()
    nodes = list(ast.walk(ast.parse(text)))
    lines = text.splitlines()
    imported = {(node.asname or node.name).split(".")[0] for node in nodes if isinstance(node, ast.alias)}
    for node in nodes:
        if isinstance(node, ast.alias) and node.name != "*" or isinstance(node, ast.Name) and node.id in imported:
            line, column = node.lineno, node.col_offset
        elif isinstance(node, ast.Attribute) and head_of(node) in imported:
            line, column = node.end_lineno or 0, (node.end_col_offset or 0) - len(node.attr)
        else:
            continue
        if lines[line - 1].isascii():
            yield (str(path.relative_to(root)), line, column + 1), isinstance(node, ast.Attribute)


def python_uses(root: Path, chance: random.Random) -> Iterator[Use]:
    places = [place for path in sorted(root.rglob("*.py")) for place in python_places(root, path)]
    chance.shuffle(places)
    project = jedi.Project(root, smart_sys_path=False, added_sys_path=[root])
    for (path, line, column), is_selected in places:
        script = jedi.Script(path=root / path, project=project, environment=jedi.InterpreterEnvironment())
        if is_selected and not any(owner.type in ("module", "class") for owner in script.infer(line, max(column - 2, 0))):
            continue
        found = script.goto(line, column, follow_imports=True)
        if not found or any(name.type in ("module", "namespace") for name in found):
            continue
        inside = [name for name in found if name.module_path and name.module_path.is_relative_to(root)]
        yield Use((path, line, column), {(str(name.module_path.relative_to(root)), name.line) for name in inside})


def typescript_uses(root: Path, chance: random.Random) -> Iterator[Use]:
    script = Path(__file__).parent / "truth/typescript_imports.cjs"
    rows = json.loads(subprocess.run(["node", str(script), str(root)], check=True, stdout=subprocess.PIPE).stdout)
    chance.shuffle(rows)
    for (path, line, column), definitions in rows:
        yield Use((path, line, column), {(file, number) for file, number in definitions})


TOOLS: dict[str, Callable[[Path, random.Random], Iterator[Use]]] = {
    "python": python_uses,
    "typescript": typescript_uses,
}


def ask(sextant: Path, root: Path, database: str, place: Place) -> dict[Line, bool]:
    command = [str(sextant), "--json", "def", "--at", "%s:%d:%d" % place, "--db", database]
    rows = map(json.loads, subprocess.run(command, cwd=root, capture_output=True, check=False).stdout.splitlines())
    return {(row["path"], row["line"]): row["resolved"] for row in rows}


def agrees(use: Use, found: dict[Line, bool]) -> bool:
    if not use.definitions:
        return not any(found.values())
    files = {path for path, _ in use.definitions}
    return bool(use.definitions & found.keys()) and all(path in files for path, _ in found)


def compare(language: str, root: Path, arguments: argparse.Namespace) -> None:
    asked: Counter[bool] = Counter()
    agreed: Counter[bool] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        database = f"{scratch}/index.db"
        subprocess.run([str(arguments.sextant), "index", str(root), "--no-clang", "-q", "--db", database], check=True)
        for _, use in zip(range(arguments.sample), TOOLS[language](root, random.Random(arguments.seed))):
            found = ask(arguments.sextant, root, database, use.place)
            asked[bool(use.definitions)] += 1
            agreed[bool(use.definitions)] += agrees(use, found)
            if arguments.misses and not agrees(use, found):
                print("%s:%d:%d" % use.place, sorted(use.definitions), sorted(found.items())[:3])
    for is_inside, where in ((True, "in the tree"), (False, "outside it")):
        if asked[is_inside]:
            print(f"{language}, defined {where}: {agreed[is_inside] / asked[is_inside]:.1%} of {asked[is_inside]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="+", metavar="LANGUAGE=TREE")
    parser.add_argument("--sextant", type=lambda path: Path(path).resolve(), default="build/sextant")
    parser.add_argument("--sample", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list each place that differs")
    arguments = parser.parse_args()
    for language, tree in (each.split("=", 1) for each in arguments.trees):
        compare(language, Path(tree).resolve(), arguments)


if __name__ == "__main__":
    main()
