#!/usr/bin/env python3
"""Checks what Sextant finds in the folders of tests/cases against their expected.tsv.

A row says that one occurrence on a line has all of these; * leaves a cell unchecked, and - stands
for null or empty.

  name, file, line  where it is
  what              def:KIND, decl:KIND, ref or ref:KIND; or none, if there must be no occurrence
  scope             the function around it

A table may also have these columns:

  column, qualified_scope, macro    as in the JSON output
  access                            separated by commas
  conditions                        outermost first, separated by semicolons
  binding                           the line that defines this argument, local or label

Each case runs as written, with CRLF line ends, and with its one-line macros blanked, since real
code gets its macros from headers that the indexer does not read.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, str]
Occurrence = dict[str, Any]

PLACE_COLUMNS = ("name", "file", "line")
FACT_COLUMNS = (
    "what", "scope", "column", "qualified_scope", "macro", "access", "conditions", "binding"
)
LOCAL_KINDS = ("argument", "local", "label")
ONE_LINE_MACRO = re.compile(rb"[ \t]*#[ \t]*define\b[^\\]*")


@dataclass
class Form:
    title: str
    sources: dict[str, bytes]
    unchecked: tuple[str, ...] = ()


def without_macros(text: bytes) -> bytes:
    lines = text.split(b"\n")
    return b"\n".join(b"" if ONE_LINE_MACRO.fullmatch(line) else line for line in lines)


def forms_of(sources: dict[str, bytes]) -> Iterator[Form]:
    yield Form("as written", sources)
    if any(b"\r" in text for text in sources.values()):
        return
    yield Form("with CRLF", {name: text.replace(b"\n", b"\r\n") for name, text in sources.items()})
    blanked = {name: without_macros(text) for name, text in sources.items()}
    if blanked != sources:
        # Without its #define, an include guard is a condition like any other.
        yield Form("without its macros", blanked, unchecked=("conditions",))


def read_table(table: Path) -> list[Row]:
    header, *rows = (line.split("\t") for line in table.read_text("utf-8").splitlines() if line)
    if unknown := set(header) - {*PLACE_COLUMNS, *FACT_COLUMNS}:
        sys.exit(f"{table}: unknown columns: {', '.join(sorted(unknown))}")
    for cells in rows:
        if len(cells) != len(header):
            sys.exit(f"{table}: this row does not have {len(header)} cells: {cells}")
    return [dict(zip(header, cells)) for cells in rows]


class IndexedForm:
    def __init__(self, sextant: Path, tree: Path, form: Form) -> None:
        self.sextant, self.tree = sextant, tree
        for name, text in form.sources.items():
            (tree / name).write_bytes(text)
        self.ask("index", ".")
        self.occurrences = [
            occurrence
            for name in form.sources
            for occurrence in self.ask("symbols", "--all", "--json", name)
        ]

    def ask(self, *arguments: str) -> list[Occurrence]:
        command = [str(self.sextant), *arguments, "--db", ".sextant/index.db"]
        result = subprocess.run(command, cwd=self.tree, capture_output=True, timeout=60)
        if result.returncode not in (0, 1):
            sys.exit(f"{command} gave {result.returncode}: {result.stderr.decode(errors='replace')}")
        return [json.loads(line) for line in result.stdout.splitlines()]

    def binding_of(self, occurrence: Occurrence) -> str:
        uses = self.ask("refs", "--json", "--at", "{path}:{line}:{column}".format_map(occurrence))
        definitions = (use for use in uses if use["role"] != "ref" and use["kind"] in LOCAL_KINDS)
        return ",".join(str(definition["line"]) for definition in definitions)

    def cell(self, occurrence: Occurrence, column: str, expected: str) -> str:
        """One fact of an occurrence, as a table spells it."""
        if column == "what":
            is_plain = expected == occurrence["role"] == "ref"
            return "ref" if is_plain else "{role}:{kind}".format_map(occurrence)
        if column == "binding":
            return self.binding_of(occurrence) or "-"
        if column == "access":
            return ",".join(occurrence[column]) or "-"
        if column == "conditions":
            return "; ".join(occurrence[column]) or "-"
        return str(occurrence[column] or "-")

    def complaint(self, row: Row, unchecked: tuple[str, ...]) -> str | None:
        expected = {
            column: row[column]
            for column in FACT_COLUMNS
            if row.get(column, "*") != "*" and column not in unchecked
        }
        found = [
            {column: self.cell(occurrence, column, cell) for column, cell in expected.items()}
            for occurrence in self.occurrences
            if (occurrence["name"], occurrence["path"], occurrence["line"])
            == (row["name"], row["file"], int(row["line"]))
        ]
        holds = not found if row["what"] == "none" else expected in found
        return None if holds else f"expected {expected}, found {found}"


def run_case(sextant: Path, folder: Path) -> tuple[int, int]:
    """Prints each row that fails, and gives the numbers of rows checked and failed."""
    rows = read_table(folder / "expected.tsv")
    sources = {row["file"]: (folder / row["file"]).read_bytes() for row in rows}
    checked = failed = 0
    for form in forms_of(sources):
        with tempfile.TemporaryDirectory() as tree:
            indexed = IndexedForm(sextant, Path(tree), form)
            for row in rows:
                name, number = row["file"], int(row["line"])
                lines = form.sources[name].splitlines()
                if lines[number - 1 : number] != sources[name].splitlines()[number - 1 : number]:
                    continue  # its macro is blanked in this form
                checked += 1
                if complaint := indexed.complaint(row, form.unchecked):
                    failed += 1
                    print(f"{folder / name}:{number}: {row['name']}, {form.title}: {complaint}")
    return checked, failed


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sextant", type=Path, help="the program to check")
    parser.add_argument("cases", type=Path, nargs="*", help="folders of cases (default: all)")
    options = parser.parse_args()
    every_case = (table.parent for table in Path(__file__).parent.glob("cases/*/expected.tsv"))
    results = [
        run_case(options.sextant.resolve(), folder) for folder in options.cases or sorted(every_case)
    ]
    checked = sum(count for count, _ in results)
    failed = sum(count for _, count in results)
    print(f"{checked - failed} passed, {failed} failed")
    return 1 if failed or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
