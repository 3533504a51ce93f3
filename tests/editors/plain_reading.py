"""What can be told of a C file from its tokens and braces alone, to judge between two indexers."""

import re
from bisect import bisect_right
from functools import cached_property

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.S)
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.M)
DEFINE = re.compile(r"[ \t]*#[ \t]*define[ \t]+(\w+)")
UNREAD_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:include|error|warning|pragma)\b.*", re.M)


def blanks(match):
    return re.sub(r"[^\n]", " ", match[0])


class PlainReading:
    def __init__(self, text):
        self.text = text
        self.code = UNREAD_DIRECTIVE.sub(blanks, NOT_CODE.sub(blanks, text))
        self.starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]

    @cached_property
    def uncommented(self):
        return NOT_CODE.sub(lambda m: blanks(m) if m[0][0] == "/" else m[0], self.text).split("\n")

    def is_prose(self, line):
        """Whether the line is under an #if 0, and has apostrophes that are no character's."""
        before = self.text[: self.starts[line - 1]]
        text = self.text[len(before) : self.starts[line]]
        return before.rfind("#if 0") > before.rfind("#endif") and bool(re.search(r"'[^']{5}", text))

    def places(self, name, line):
        """The offsets of the name's tokens on a line."""
        if line >= len(self.starts):
            return []
        token = re.compile(rf"(?<![\w$]){name}(?![\w$])")
        return [match.start() for match in token.finditer(self.code, *self.starts[line - 1 : line + 1])]

    def stands(self, name, line, before="", after=""):
        """Whether a token of the name on the line has such text around it."""
        return any(
            re.search(rf"(?:{before})\s*\Z", self.code[max(0, place - 200) : place])
            and re.compile(rf"[\s\\]*(?:{after})").match(self.code, place + len(name))
            for place in self.places(name, line)
        )

    @cached_property
    def macros(self):
        """The start, end and name of each macro's parameters and body."""
        found = [(m, DEFINE.match(m[0])) for m in DIRECTIVE.finditer(self.code)]
        return [(m.start() + head.end(), m.end(), head[1]) for m, head in found if head]

    @cached_property
    def functions(self):
        """The start, end and head of each. A brace at the margin ends one, whatever #if has done."""
        code = DIRECTIVE.sub(blanks, self.code)
        found, depth, start, head = [], 0, 0, ""
        for mark in re.finditer(r"[{};]", code):
            if mark[0] == "{":
                if depth == 0:
                    head = code[start : mark.start()]
                depth += head.split()[-1:] != ["extern"]
            elif mark[0] == "}":
                depth = 0 if code[mark.start() - 1] == "\n" else max(depth - 1, 0)
                if depth == 0 and "=" not in head and re.search(r"\)[\s\w]*\Z", head):
                    found.append((start + len(head) - len(head.lstrip()), mark.end(), head))
            if depth == 0:
                start, head = mark.end(), ""
        return found

    @staticmethod
    def around(extents, place):
        index = bisect_right(extents, place, key=lambda extent: extent[0])
        return extents[index - 1][2] if index and place < extents[index - 1][1] else None

    def macro_at(self, place):
        return self.around(self.macros, place)

    def head_at(self, place):
        return self.around(self.functions, place)

    def is_in(self, context, place):
        """Whether `context` is the macro, or else the function, around a place."""
        head = re.sub(r"\s*([(),])\s*", r"\1", self.head_at(place) or "")
        if self.macro_at(place) or not head:
            return context == (self.macro_at(place) or "<global>")
        return bool(re.search(rf"(?<!\w){re.escape(context)}" + ("" if "(" in context else r"\)?\("), head))
