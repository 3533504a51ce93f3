"""Trees whose text says what each name means.

`/*=x*/` stands before the name that defines the symbol x, `/*x*/` before a use that must be resolved
to it, and `/*?x*/` before one that must be listed among its references as unsure. The marks are
taken out before the files are written.
"""

import json
import re
from collections import defaultdict

from harness import TreeTest

MARK = re.compile(r"/\*([=?]?)([A-Za-z_][\w.]*)\*/")


class Marked(TreeTest):
    def __init_subclass__(cls):
        cls.MARKED = cls.FILES
        cls.FILES = {path: MARK.sub("", text) for path, text in cls.MARKED.items()}

    def marks(self):
        places = defaultdict(lambda: defaultdict(set))
        for path, text in self.MARKED.items():
            for number, line in enumerate(text.split("\n"), 1):
                for mark in MARK.finditer(line):
                    places[mark[2]][mark[1]].add((path, number, len(MARK.sub("", line[: mark.end()])) + 1))
        return places

    def ask(self, command, place):
        result = self.sextant("--json", command, "--at", "%s:%d:%d" % place)
        rows = map(json.loads, result.stdout.splitlines())
        return {(row["path"], row["line"], row["column"]): row["resolved"] for row in rows}

    def assert_marks_hold(self):
        marks = self.marks()
        marked = {place for roles in marks.values() for role in ("", "=") for place in roles[role]}
        for symbol, roles in marks.items():
            for use in roles[""]:
                with self.subTest(symbol, use=use):
                    self.assertEqual(self.ask("def", use), dict.fromkeys(roles["="], True))
            with self.subTest(symbol):
                found = self.ask("refs", min(roles[""] or roles["="]))
                sure = {place for place in found if found[place] and place in marked}
                self.assertEqual(sure, roles[""] | roles["="])
                self.assertEqual({place: found.get(place) for place in roles["?"]}, dict.fromkeys(roles["?"], False))
