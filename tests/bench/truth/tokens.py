"""Clang's raw tokens of one file, set apart into code and directives."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from .facts import Position

# Values of CXTokenKind.
IDENTIFIER = 2
COMMENT = 4

SPLICE = re.compile(rb"\\[ \t]*(?:\r\n|\r|\n)")
LINE_END = re.compile(rb"\r\n|\r|\n")
BOM = b"\xef\xbb\xbf"


class Token(NamedTuple):
    begin: int
    end: int
    text: str
    is_name: bool


class Lexed:
    def __init__(self, source: bytes, raw: list[tuple[int, int, int]]) -> None:
        self.code: list[Token] = []
        self.directives: list[list[Token]] = []  # each from its `#`
        self._lines = [len(BOM) if source.startswith(BOM) else 0]
        self._lines += [match.end() for match in LINE_END.finditer(source)]

        current = self.code
        line_start = True
        previous_end = 0
        for begin, end, kind in raw:
            # Clang takes a splice just before a token as part of it.
            while splice := SPLICE.match(source, begin, end):
                begin = splice.end()
            if LINE_END.search(SPLICE.sub(b"", source[previous_end:begin])):
                line_start = True
                current = self.code
            previous_end = end
            if kind == COMMENT:
                continue
            text = SPLICE.sub(b"", source[begin:end]).decode(errors="replace")
            if line_start and text == "#":
                current = []
                self.directives.append(current)
            line_start = False
            current.append(Token(begin, end, text, kind == IDENTIFIER))
        self._ends = [token.end for token in self.code]

    def index(self, offset: int) -> int:
        """The token of code that holds `offset`, or else the next one."""
        return bisect_right(self._ends, offset)

    def text(self, index: int) -> str:
        return self.code[index].text if 0 <= index < len(self.code) else ""

    def position(self, offset: int) -> Position:
        line = max(bisect_left(self._lines, offset + 1), 1)
        return line, offset - self._lines[line - 1] + 1
