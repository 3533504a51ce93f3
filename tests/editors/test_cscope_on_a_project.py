"""Runs the real cscope beside ours on a C project, and accounts for each row in which they differ.

    test_cscope_on_a_project.py [TREE [NAMES]]      by default, 200 names of c_project.py

A difference passes only if the text itself, or Universal Ctags, shows ours to be right for one of
the reasons in docs/migrating.md.
"""

import json
import re
import signal
import subprocess
import sys
import unittest
import zlib
from collections import Counter, namedtuple
from pathlib import Path

import c_project
from harness import SEXTANT, TIMEOUT, TreeTest, environment
from plain_reading import PlainReading

PROJECT = Path(sys.argv[1]) if sys.argv[1:] else None
NAME_COUNT = int(sys.argv[2] if sys.argv[2:] else 200)

# All that c_project.py gives cause for.
EXPECTED_REASONS = {"the line as it is written", "the true enclosing function", "a store that cscope misses",
                    "not a definition", "a definition that cscope misses", "a row comes once"}

Row = namedtuple("Row", "path context line text")

KEYWORDS = re.compile(
    r"defined|asm|inline|restrict|typeof|bool|true|false|nullptr|alignas|alignof|static_assert"
    r"|_(Alignas|Alignof|Atomic|Bool|Generic|Noreturn|Static_assert|Thread_local)"
    r"|__(asm|attribute|declspec|extension|inline|restrict|thread|typeof|volatile|alignof)(__)?"
)
CALL = r"\)*\s*\("
SUBSCRIPT = r"\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]"
DECLARATOR_END = rf"(?:{SUBSCRIPT}|\)\s*\([^()]*\)|\)|\s|\\|\w+(?:\([^()]*\))?)*"
STORE = rf"{DECLARATOR_END}(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"
STEP_BEFORE = r"(?:\+\+|--)(?:[\w\s(*.]|->|\[[^][]*\])*"
IN_MACRO_CALL = r"\b[A-Z][A-Z_0-9a-z]*\s*\([^;{}]*"


class Judge:
    """Each method gives the reason why ours is right, or None."""

    def __init__(self, tree, paths):
        self.files = {path: PlainReading((tree / path).read_text("latin-1")) for path in paths}
        tags = subprocess.run(
            ["ctags", "--quiet", "--options=NONE", "--language-force=C", "--kinds-C=+p", "--if0=yes",
             "--fields=NFnK", "--output-format=json", "--sort=no", "-o-", *paths],
            cwd=tree, capture_output=True, check=True,
        )
        self.kinds = {
            (tag["name"], tag["path"], tag["line"]): tag["kind"]
            for tag in map(json.loads, tags.stdout.splitlines())
        }

    def is_defined(self, name, row):
        return self.kinds.get((name, row.path, row.line), "prototype") != "prototype"

    def is_call(self, name, row):
        file = self.files[row.path]
        is_in_code = any(file.macro_at(p) or file.head_at(p) for p in file.places(name, row.line))
        is_declared = (name, row.path, row.line) in self.kinds or (
            not is_in_code and file.stands(name, row.line, before=r"[\w*)(]"))
        return file.stands(name, row.line, after=CALL) and not is_declared

    def is_in_body(self, name, row):
        file = self.files[row.path]
        return any(
            file.macro_at(place) == name
            or re.search(rf"\b{name}\)?\s*\(|[A-Z]\s*\([^()]*\b{name}\b", file.head_at(place) or "")
            for place in file.places(row.context, row.line)
        )

    def only_real(self, field, name, row):
        file, token = self.files[row.path], row.context if field == 2 else name
        if KEYWORDS.fullmatch(token) or KEYWORDS.fullmatch(name):
            return "a keyword is no name"
        if not file.places(token, row.line):
            return "the name is not in the code of that line"
        if field == 1 and (not self.is_defined(name, row) or file.stands(name, row.line, r"[;})]|\A", r"\(")):
            return "not a definition"
        heads = [file.head_at(place) or "" for place in file.places(token, row.line)]
        is_headed_by_it = any(re.match(rf"\s*{name}\s*\(", head) for head in heads)
        if field == 2 and (is_headed_by_it or not self.is_in_body(name, row)):
            return "not in that function"
        if field in (2, 3) and not self.is_call(token, row):
            return "not a call"
        return None

    def only_ours(self, field, name, row):
        file = self.files[row.path]
        places = file.places(name, row.line)
        # It overlooks names in a few kinds of place, and all that follow one where it lost its way.
        is_awkward = (name, row.path, row.line) in self.kinds or any(map(file.macro_at, places)) or file.stands(
            name, row.line, before=r"\(\s*\*|\.|->|##|\bdefined\s*\(?|#\s*(?:if|undef|pragma).*")
        if field == 0 and places and (is_awkward or file.stands(name, row.line, after=CALL)):
            return "a use that cscope misses"
        if field == 1 and self.is_defined(name, row):
            return "a definition that cscope misses"
        if field == 1 and (not places or any(map(file.macro_at, places)) or file.stands(name, row.line, IN_MACRO_CALL)):
            return "a definition that a macro makes"
        if field == 2 and self.is_in_body(name, row) and file.stands(row.context, row.line, after=CALL):
            return "a call that cscope misses"
        if field == 3 and file.stands(name, row.line, after=CALL):
            return "a call that cscope misses"
        if field == 9 and (file.stands(name, row.line, after=STORE) or file.stands(name, row.line, STEP_BEFORE)):
            return "a store that cscope misses"
        return None

    def context(self, name, row):
        file = self.files[row.path]
        if any(file.is_in(row.context, place) for place in file.places(name, row.line)):
            return "the true enclosing function"
        return None

    def text(self, row):
        if row.text.split() == self.files[row.path].uncommented[row.line - 1].split():
            return "the line as it is written"
        return None


class Comparison(TreeTest):
    def ask(self, command, queries):
        """The rows for each query, or None for one on which the real program crashes."""
        answers = []
        while rest := queries[len(answers) :]:
            said = subprocess.run(command, cwd=self.tree, env=environment(), stdout=subprocess.PIPE,
                                  input="".join(query + "\n" for query in rest).encode(), timeout=TIMEOUT)
            for reply in ("\n" + said.stdout.decode("latin-1")).split("\n>> ")[1:-1]:
                rows = (line.split(" ", 3) for line in reply.split("\n")[1:])
                answers.append([Row(path, context, int(line), text) for path, context, line, text in rows])
            if said.returncode != 0:
                self.assertEqual((command[0], said.returncode), ("cscope", -signal.SIGSEGV))
                answers.append(None)
        return answers

    def differences(self, judge, query, real, ours):
        """A reason, or None, for each; and the row that it is about."""
        field, name = int(query[0]), query[1:]
        if real is None:
            yield "cscope crashes", None
            real = []
        if field in (4, 6, 7, 8):
            real, ours = ([row._replace(text=row.text.rstrip()) for row in rows] for rows in (real, ours))
        if field in (4, 6, 7):
            yield from [(None, set(real) ^ set(ours))] * (real != ours)
            return

        def by_place(rows):
            return {(row.path, row.line, row.context if field == 2 else ""): row for row in rows}

        theirs, mine = by_place(real), by_place(ours)
        if len(real) > len(theirs):
            yield "a row comes once", None
        if len(ours) > len(set(ours)) or (set(real) == set(ours) and list(theirs) != list(mine)):
            yield None, "repeats, or another order"
        for place, row in theirs.items():
            if place not in mine:
                yield judge.only_real(field, name, row), ("only real", row)
        for place, row in mine.items():
            other = theirs.get(place)
            if not other and judge.files[row.path].is_prose(row.line):
                yield "a word under #if 0", None
                continue
            if not other:
                yield judge.only_ours(field, name, row), ("only ours", row)
            if field in (0, 3, 9) and (not other or other.context != row.context):
                yield judge.context(name, row), ("context", row)
            if not other or other.text != row.text:
                yield judge.text(row), ("text", row)

    def test_every_difference_is_accounted_for(self):
        sources = c_project.read(PROJECT) if PROJECT else c_project.files()
        paths = sorted(path for path in sources if not re.search(r'[\s"]', path))
        self.write({path: sources[path] for path in paths} | {"cscope.files": "\n".join(paths)})
        self.sextant("-bk", "-freal.out", program="cscope")
        self.sextant("cscope", "-bk")
        judge = Judge(self.tree, paths)

        def some(words, count):
            return sorted(set(words), key=lambda word: zlib.crc32(word.encode()))[:count]

        names = some((w for f in judge.files.values() for w in re.findall(r"\b[A-Za-z_]\w*", f.code, re.A)), NAME_COUNT)
        files = some((Path(path).name for path in paths), 30)
        queries = [field + name for field in "01239" for name in names]
        queries += [form.format(name) for form in ("4{}(", "6{} *[,;]") for name in names[:15]]
        queries += [field + file for field in "78" for file in files]
        real = self.ask(["cscope", "-dl", "-freal.out"], queries)
        ours = self.ask([SEXTANT, "cscope", "-dl"], queries)

        reasons, unexplained = Counter(), []
        for query, *rows in zip(queries, real, ours):
            for reason, row in self.differences(judge, query, *rows):
                reasons[reason] += 1
                unexplained += [f"{query}: {row}"] * (reason is None)
        real = [rows or [] for rows in real]
        same = sum(len(set(a) & set(b)) for a, b in zip(real, ours))
        print(f"{len(queries)} queries; cscope has {sum(map(len, real))} rows, ours {sum(map(len, ours))}; {same} are the same")
        for reason, count in reasons.most_common():
            print(f"{count:7}  {reason or 'UNEXPLAINED'}")
        self.assertGreater(same, 2 * len(names))
        if not PROJECT:
            self.assertEqual(set(reasons) - {None}, EXPECTED_REASONS)
        self.assertEqual(len(unexplained), 0, "\n" + "\n".join(unexplained))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
