#!/usr/bin/env python3
"""Measures the languages other than C and C++ on real trees, beside Universal Ctags.

  found    the share of ctags' tags that Sextant defines; truth/ctags.py maps the kinds
  speed    MB of the language's files a second of CPU time, each tool with one thread
  profile  where the time of indexing a language with a grammar goes, by perf; only if asked for
  damage   the share of definitions, outside the one that was broken, that keep their kind and
           scope when a file loses a bracket or a line, or gains a stray token
  symbols  Python's arguments and locals against its own ast and symtable
"""

import argparse
import os
import random
import re
import sqlite3
import subprocess
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from timing.measure import Command, race, run
from truth import ctags, python_scopes
from truth.ctags import Name

# Each phase of the engine, and the functions that its samples are under.
PHASES = {
    "parsing": r"ts_parser_|ts_tree_delete|ts_subtree_",
    "compiling the query": r"compiled_query_of|ts_query_new",
    "running the query": r"compiled_query_mark_tree\b|ts_query_cursor_",
    "binding": r"marks_",
}


def index(sextant: Path, root: Path, language: str) -> tuple[list[str], list[Name]]:
    """The files of the language, and all their names."""
    with tempfile.TemporaryDirectory() as scratch:
        export = f"{scratch}/export.db"
        for arguments in (["index", str(root), "--no-clang", "-q"], ["export", export]):
            command = [str(sextant), *arguments, "--db", f"{scratch}/index.db"]
            subprocess.run(command, check=True, capture_output=True)
        with closing(sqlite3.connect(export)) as database:
            database.text_factory = os.fsdecode
            chosen = "FROM files WHERE replace(language, 'tsx', 'typescript') = ?"
            paths = [path for path, in database.execute(f"SELECT path {chosen}", [language])]
            rows = database.execute(
                "SELECT path, line, column, name, role, kind, scope FROM occurrences"
                f" JOIN files ON files.id = file WHERE file IN (SELECT id {chosen})",
                [language],
            )
            return paths, [Name(*row) for row in rows]


def fresh_index(sextant: Path, root: Path, listing: Path) -> Command:
    database = Path(tempfile.mkdtemp(dir=listing.parent), "index.db")
    options = ["-q", "-j1", "--files-from", str(listing), "--db", str(database)]
    return Command([str(sextant), "index", ".", *options], root, dict(os.environ))


def speed(sextant: Path, root: Path, language: str, listing: Path, paths: list[str]) -> str:
    size = sum((root / path).stat().st_size for path in paths) / 1e6
    tagging = Command(ctags.command(language, listing), root, dict(os.environ))
    ours, peer = race([lambda: run(fresh_index(sextant, root, listing)), lambda: run(tagging)], 3)
    return f"{size:.1f} MB, {size / ours.cpu:.1f} MB/s, ctags {size / peer.cpu:.1f} MB/s"


def profile(sextant: Path, root: Path, listing: Path) -> str:
    samples = str(listing.with_name("perf.data"))
    command = fresh_index(sextant, root, listing)
    recorder = ["perf", "record", "-q", "-F2000", "--call-graph=dwarf,4096", "-o", samples]
    run(command._replace(arguments=recorder + command.arguments))
    script = ["perf", "script", "-i", samples, "-F", "ip,sym", "--no-inline"]
    stacks = subprocess.check_output(script, text=True).strip().split("\n\n")
    phases = Counter(
        next((phase for phase, calls in PHASES.items() if re.search(calls, stack)), "the rest")
        for stack in stacks
    )
    return ", ".join(f"{phase} {count / len(stacks):.0%}" for phase, count in phases.most_common())


def break_line(line: bytes, choice: random.Random) -> bytes:
    brackets = [match.start() for match in re.finditer(rb"[(){}]", line)]
    way = choice.randrange(3)
    if way == 0 and brackets:
        at = choice.choice(brackets)
        return line[:at] + line[at + 1 :]
    return b"" if way == 1 else line + b" " + choice.choice([b"(", b"{", b"}", b"= =", b'"'])


def damage(sextant: Path, root: Path, language: str, names: list[Name], shown: int) -> str:
    choice = random.Random(1)
    broken = {}
    by_path = defaultdict(list)
    for name in names:
        by_path[name.path].append(name)
    expected: set[Name] = set()
    with tempfile.TemporaryDirectory() as tree:
        for path in choice.sample(sorted(by_path), min(len(by_path), 300)):
            inside = [name for name in by_path[path] if name.scope and name.role == "ref"]
            if not inside:
                continue
            victim = choice.choice(inside)
            lines = (root / path).read_bytes().split(b"\n")
            lines[victim.line - 1] = break_line(lines[victim.line - 1], choice)
            broken[path] = f"{victim.line}: {os.fsdecode(lines[victim.line - 1].strip())[:80]}"
            Path(tree, path).parent.mkdir(parents=True, exist_ok=True)
            Path(tree, path).write_bytes(b"\n".join(lines))
            expected.update(
                name for name in by_path[path] if name.role == "def" and name.scope != victim.scope
            )
        if not expected:
            return "no function to break"
        lost = expected - set(index(sextant, Path(tree), language)[1])
    files = Counter(name.path for name in lost)
    for path, count in files.most_common(shown):
        print(f"      {count} lost to {path}:{broken[path]}")
    return f"{1 - len(lost) / len(expected):.2%} of {len(expected):,} kept; {len(files)} files lose any"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trees", nargs="+", metavar="LANGUAGE=TREE")
    parser.add_argument("--sextant", type=Path, default=Path(__file__).parents[2] / "build/sextant")
    parser.add_argument("--sections", nargs="+", default=["found", "speed", "damage", "symbols"])
    parser.add_argument("--show", type=int, default=0, metavar="N", help="examples of each miss")
    options = parser.parse_args()
    sextant = options.sextant.resolve()
    for language, _, tree in (argument.partition("=") for argument in options.trees):
        root = Path(tree).resolve()
        paths, names = index(sextant, root, language)
        if not paths:
            parser.error(f"{root} has no {language} files")
        print(f"{language}, {root.name}, {len(paths):,} files", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            listing = Path(scratch, "files")
            listing.write_bytes(os.fsencode("".join(f"{path}\n" for path in paths)))
            if "found" in options.sections:
                print("  found:", ctags.compare(root, language, listing, names, options.show))
            if "speed" in options.sections:
                print("  speed:", speed(sextant, root, language, listing, paths))
            if "profile" in options.sections:
                print("  profile:", profile(sextant, root, listing))
        if "damage" in options.sections:
            print("  damage:", damage(sextant, root, language, names, options.show))
        if "symbols" in options.sections and language == "python":
            kinds = {(n.path, n.line, n.column): n.kind for n in names}
            print("  symbols:", python_scopes.compare(root, paths, kinds, options.show))


if __name__ == "__main__":
    main()
