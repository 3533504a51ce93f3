"""Gets the facts of the tools under test: Sextant and universal-ctags."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from .facts import Fact, Position, squeeze

# A definition as ctags places it: path, line, name and kind.
Tag = tuple[str, int, str, str]

# ctags does not tell a template's types from its values, so it is right for either.
CTAGS_KINDS = {
    "parameter": ["argument"],
    "macroparam": ["argument"],
    "tparam": ["argument", "typedef"],
    "alias": ["namespace"],
}


def sextant_facts(
    sextant: Path, root: Path, paths: Collection[str]
) -> dict[str, dict[Position, Fact]]:
    facts: dict[str, dict[Position, Fact]] = {path: {} for path in paths}
    with tempfile.TemporaryDirectory() as scratch:
        index, export = f"{scratch}/index.db", f"{scratch}/export.db"
        for arguments in (["index", str(root), "--no-clang"], ["export", export]):
            subprocess.run([str(sextant), *arguments, "--db", index], check=True)
        with closing(sqlite3.connect(export)) as database:
            database.text_factory = os.fsdecode
            rows = database.execute(
                "SELECT path, line, column, name, role, kind, scope, precise"
                " FROM occurrences JOIN files ON files.id = file"
            )
            for path, line, column, name, role, kind, scope, precise in rows:
                if precise:
                    sys.exit("the index used libclang: move compile_commands.json out of the tree")
                if path in facts:
                    facts[path][line, column] = Fact(
                        squeeze(name), role, kind or "", squeeze(scope or "")
                    )
    return facts


def ctags_definitions(root: Path, paths: Collection[str]) -> set[Tag]:
    """Runs ctags with every kind of definition on. All but `.c` files are C++, as usual."""
    tags = set()
    for language in ("C", "C++"):
        listed = [path for path in paths if path.endswith(".c") == (language == "C")]
        result = subprocess.run(
            [
                *("ctags", "--quiet", "--options=NONE", f"--language-force={language}"),
                *("--kinds-C=*", "--kinds-C++=*-UN", "--if0=yes", "--sort=no", "-L", "-"),
                *("-x", "--_xformat=%F\t%n\t%K\t%N"),
            ],
            cwd=root,
            input=os.fsencode("".join(f"{path}\n" for path in listed)),
            stdout=subprocess.PIPE,
            check=True,
        )
        for row in os.fsdecode(result.stdout).splitlines():
            path, line, kind, name = row.split("\t", 3)
            for ours in CTAGS_KINDS.get(kind, [kind]):
                tags.add((path, int(line), squeeze(name), ours))
    return tags
