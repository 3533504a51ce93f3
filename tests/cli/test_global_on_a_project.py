"""`global` beside the real one on a whole C project: that of c_project.py, or the tree given as an argument.

Every tag on which they disagree must have one of the reasons that docs/migrating.md lists. For the
names on which they agree, the output must be the same bytes, in every format.
"""

import os
import re
import sqlite3
import sys
import unittest
from collections import Counter, defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path

import c_project
from drop_ins import LINKS, REAL, GlobalTest

PROJECT = Path(sys.argv.pop(1)) if sys.argv[1:] and Path(sys.argv[1]).is_dir() else None
FORMATS = [f"--result={name}" for name in "path ctags ctags-x ctags-mod grep cscope".split()]
SAMPLE_SIZE = 300


# How a definition of each kind looks in the lines from its own on. NAME stands for the name.
LOOKS = {
    "macro": r"\s*#\s*define\s+NAME",
    "struct union enum": r".*\b(struct|union|enum)\s+NAME\s*\{",
    "function": r".*NAME\)?\s*\((?!\d)[^;{}=]*\)[\w\s]*\{",
    "enumerator": r"\s*NAME\s*(?=[,=}])[^;]*(\}|\Z)",
    "typedef": r"(\s*typedef\b|\s*\})[^(\n]*NAME\s*[;,]",
}
# Why Global lacks a definition of ours, by our kind and the line.
MISSED = [
    ("a variable or member", "variable member", r".*NAME"),
    ("a typedef of a function, pointer to one, or array", "typedef", r".*NAME\s*[(\[)]"),
    ("a function that a macro heads", "None", r"[\w\s]*\(.*NAME[^;]*\{"),
]
# A macro in a function's head, or around a whole one, from which on Global may misread the file.
STUMBLING = r"(?m)^(?![ \t#])[^\n;{}()]*\w\s*\((?:[^()]|\([^()]*\))*\)\s*(?:\w|$(?!\s*\{))|^\w+\(|^\s*#\s*el(se|if)"
# Why only one of the two sees a name on a line at all.
UNSEEN = [
    ("the words of a directive", r"\s*#\s*(pragma|include|error|warning)"),
    ("what is no name", r".*((?=\w+\$)NAME|\$NAME|\dNAME|'[^'\n]{5,}')"),
    ("what is no name", r".*(?=__(declspec|typeof|asm|inline|restrict)|_[A-Z][a-z]|\w+_cast)NAME"),
]


class Evidence:
    """The text of the tree, and the kinds that Sextant gives each name on each line."""

    def __init__(self, tree, export):
        self.lines = cache(lambda path: (tree / path).read_text("latin-1").split("\n"))
        self.kinds = defaultdict(set)
        self.in_macros = set()
        with closing(sqlite3.connect(export)) as rows:
            query = "SELECT name, path, line, kind, macro FROM occurrences JOIN files ON id = file"
            for name, path, line, kind, macro in rows.execute(query):
                self.kinds[name, path, line].add(str(kind))
                if macro:
                    self.in_macros.add((name, path, line))

    def shows(self, look, tag):
        name, path, line = tag
        text = re.sub(r"/\*.*?\*/", " ", "\n".join(self.lines(path)[line - 1 : line + 12]))
        spelt = rf"(?<![A-Za-z_]){re.escape(name)}(?!\w)"
        return bool(re.match(look.replace("NAME", spelt), text))

    def has_stumbled(self, tag):
        _, path, line = tag
        return bool(re.search(STUMBLING, "\n".join(self.lines(path)[: line + 1])))

    def why_only_ours_defines(self, tag):
        for reason, kinds, look in MISSED:
            if self.kinds[tag] & set(kinds.split()) and self.shows(look, tag):
                return reason
        for kinds, look in LOOKS.items():
            if self.kinds[tag] & set(kinds.split()) and self.shows(look, tag) and self.has_stumbled(tag):
                return "a definition that Global's parser misses"
        return None

    def why_only_global_defines(self, tag):
        if self.shows(r"\s*#\s*undef\s+NAME", tag):
            return "#undef"
        if self.shows(r"[\w\s]*(?=[A-Z_]+\()NAME[^;]*\{", tag):
            return "a function that a macro heads"
        if tag in self.in_macros:
            return "a definition in a macro's body"
        if self.has_stumbled(tag) and not any(self.shows(look, tag) for look in LOOKS.values()):
            return "a use that Global's parser takes for a definition"
        return None

    def why_unseen(self, tag):
        return next((reason for reason, look in UNSEEN if self.shows(look, tag)), None)


@unittest.skipUnless(all(REAL.values()), "GNU Global is not installed")
class OnAProject(GlobalTest):
    def both(self, *arguments):
        results = [self.run_program(p, *arguments) for p in (REAL["global"], LINKS / "global")]
        self.assertEqual([result.returncode for result in results], [0, 0], arguments)
        return [result.stdout for result in results]

    def tags(self, flag):
        """Two sets of (name, path, line): Global's and ours."""
        rows = (os.fsdecode(output).splitlines() for output in self.both(flag, "-t", "."))
        return [{(n, p, int(line)) for n, p, line in (row.split("\t") for row in r)} for r in rows]

    def assert_explained(self, definitions, uses):
        self.sextant("export", self.outside / "export.db")
        evidence = Evidence(self.tree, self.outside / "export.db")
        real, ours = definitions
        reasons = {tag: evidence.why_only_ours_defines(tag) for tag in ours - real}
        reasons |= {tag: evidence.why_only_global_defines(tag) for tag in real - ours}
        reasons |= {tag: evidence.why_unseen(tag) for tag in (uses[0] ^ uses[1]) - set(reasons)}
        unexplained = sorted(tag for tag, reason in reasons.items() if not reason)
        self.assertEqual([(*t, evidence.lines(t[1])[t[2] - 1]) for t in unexplained], [])
        if PROJECT:
            print(f"{len(real | uses[0])} tags; differences: {dict(Counter(reasons.values()))}")
        else:
            self.assertEqual(set(reasons.values()), {MISSED[0][0], MISSED[1][0]})
        return {name for name, _, _ in reasons}

    def assert_same_bytes(self, *arguments):
        real, ours = self.both(*arguments)
        self.assertEqual(ours.splitlines(True), real.splitlines(True), arguments)

    def test_every_tag_and_every_format(self):
        self.write(c_project.read(PROJECT) if PROJECT else c_project.files())
        self.run_program(REAL["gtags"]).check_returncode()
        self.gtags()
        definitions, uses = self.tags("-d"), self.tags("-rs")
        disputed = self.assert_explained(definitions, uses)

        names = sorted({name for name, _, _ in definitions[0] | uses[0]} - disputed)
        sample = names[:: max(len(names) // SAMPLE_SIZE, 1)]
        self.assertGreaterEqual(len(sample), SAMPLE_SIZE)
        # Global takes no long pattern.
        groups = [sample[start : start + 15] for start in range(0, len(sample), 15)]
        for number, flag in enumerate(FORMATS):
            for group in groups if PROJECT else groups[number :: len(FORMATS)]:
                for which in "-d", "-r", "-s":
                    self.assert_same_bytes(flag, which, f"^({'|'.join(group)})$")
            self.assert_same_bytes(flag, "-g", "|".join(groups[number][:3]))
            self.assert_same_bytes(flag, "-P", "[aeiou]\\.")
        # A plain name takes another path through both programs.
        defined = {name for name, _, _ in definitions[0]}
        for number, name in enumerate(sample if PROJECT else sample[::5]):
            for which in ("-d", "-r") if name in defined else ("-s",):
                self.assert_same_bytes(FORMATS[number % len(FORMATS)], which, name)
        for which in "-c", "-cr", "-cs":
            real, ours = ([n for n in os.fsdecode(out).split() if n not in disputed] for out in self.both(which))
            self.assertEqual(ours, real, which)


if __name__ == "__main__":
    unittest.main()
