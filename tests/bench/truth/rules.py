"""Turns clang's records of one file into a fact for each name token.

Every identifier that clang lexes in active code is a token. It is a reference unless clang
declares something there; clang-dump/classify.c gives the role and kind of those. Each further
rule is stated at the function that applies it.
"""

from collections.abc import Iterator

from .facts import ANY_SCOPE, Fact, FileTruth
from .tokens import Lexed, Token
from .units import Declared, Records

TAGS = {"class", "struct", "union", "enum"}
# Identifiers to the lexer, but words of the language unless something is declared by the name.
CONTEXTUAL = {"final", "override", "__VA_ARGS__", "__VA_OPT__", "_Pragma"}
DIRECTIVES_WITH_NAMES = {"define", "undef", "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef"}


class Judge:
    def __init__(self, source: bytes, records: Records) -> None:
        self.records = records
        self.lexed = Lexed(source, records.tokens)
        self.macro_uses = {begin for begin, _ in records.macros}
        self.in_macro = bytearray(len(source) + 1)
        for begin, end in records.macros:
            self.in_macro[begin:end] = b"\1" * (end - begin)
        self.inactive = bytearray(len(source) + 1)
        for begin, end in records.inactive():
            self.inactive[begin:end] = b"\1" * (end - begin)
        self.scopes = [""] * (len(source) + 1)
        self.declared: dict[int, tuple[str, str]] = {}  # role and kind by offset
        self.left_out: set[int] = set()

    def name_at(self, index: int) -> str:
        """Joins `~Foo`, `operator+=` and `operator bool`, without blanks."""
        text = self.lexed.text
        if text(index) == "~":
            return "~" + text(index + 1)
        if text(index) != "operator":
            return text(index)
        end = index + (3 if text(index + 1) == "(" else 2)
        while text(end) not in ("(", ")", ";", ""):
            end += 1
        return "".join(map(text, range(index, end)))

    def opening_of_macro(self, index: int, outermost: int) -> int:
        """The `(` of the innermost macro call around a token."""
        depth = 0
        for before in range(index - 1, outermost, -1):
            depth += {")": 1, "(": -1}.get(self.lexed.text(before), 0)
            if depth < 0:
                if self.lexed.code[before - 1].begin in self.macro_uses:
                    return before
                depth = 0
        return outermost + 1

    def is_written(self, name: Declared) -> bool:
        """False for a declaration that a macro makes.

        One inside a macro call is written if it begins there before its name and in the same
        argument, as in `ONCE(int x = 0)`, or lies in braces that the call holds. `DECLARE(x)`
        and `DECLARE(int, x)` are the macro's work.
        """
        if name.origin != "argument":
            return name.origin == "text"
        at, begin = self.lexed.index(name.at), self.lexed.index(name.begin)
        opening = self.opening_of_macro(at, self.lexed.index(name.use))
        if begin <= opening:
            return False
        before = [token.text for token in self.lexed.code[opening:at]]
        if before.count("{") > before.count("}"):
            return True
        depth = 0
        for text in before[begin - opening :]:
            depth += {"(": 1, "<": 1, ")": -1, ">": -1, ">>": -2}.get(text, 0)
            if text == "," and depth <= 0:
                return False
        return begin < at

    def is_mention_of_tag(self, name: Declared) -> bool:
        """Clang also declares a tag at its first use (`struct a *p;`) and at an explicit
        instantiation (`template class A<int>;`). Those are references."""
        if name.kind not in TAGS:
            return False
        text = self.lexed.text
        begin = self.lexed.index(name.begin)
        if text(begin) == "extern" or (text(begin) == "template" and text(begin + 1) != "<"):
            return True
        return name.role == "decl" and text(self.lexed.index(name.at) + 1) not in (";", ":", "<")

    def declare(self, name: Declared) -> None:
        """A name that a macro declares is left out where it is the macro's argument, or where
        the macro stands for just the name (`#define open my_open`, then `int open() {}`). Any
        other macro's name stays a reference. Where units differ, a definition wins."""
        if name.kind == "macro":
            self.declared[name.at] = ("def", "macro")
        elif self.is_mention_of_tag(name):
            pass
        elif self.is_written(name):
            if name.role == "def" or name.at not in self.declared:
                self.declared[name.at] = (name.role, name.kind)
        elif name.origin == "argument" or self.is_renamed(name):
            self.left_out.add(name.at)

    def is_renamed(self, name: Declared) -> bool:
        token = self.lexed.code[self.lexed.index(name.at)]
        return name.begin < name.at and (token.begin, token.end) in self.records.macros

    def enclose(self, function: Declared) -> None:
        """A function's scope is the text of its definition, in that file. Lambdas and
        prototypes have none. If a macro makes the function, only roles are judged in it.

        Clang's extent can omit the start of the head: attributes and an outer `template <>`,
        which belong to it, and macros, whose function is not judged, since an empty one may or
        may not be meant as part of the head.
        """
        written = self.is_written(function)
        name = self.name_at(self.lexed.index(function.at)) if written else ANY_SCOPE
        self.scopes[function.begin : function.end] = [name] * (function.end - function.begin)
        for index in range(self.lexed.index(function.begin) - 1, -1, -1):
            token = self.lexed.code[index]
            if self.inactive[token.begin]:
                continue
            if token.text in (";", "{", "}", ":"):
                break
            if not self.in_macro[token.begin]:
                self.scopes[token.begin] = name
            elif not self.scopes[token.begin]:
                self.scopes[token.begin] = ANY_SCOPE

    def names_in_code(self) -> Iterator[tuple[int, str]]:
        """A destructor is one token at its `~`, and an operator one at the word `operator`."""
        text = self.lexed.text
        after_tilde = False
        for index, token in enumerate(self.lexed.code):
            if after_tilde:
                after_tilde = False
            elif token.text == "~":
                known = token.begin in self.declared or token.begin in self.left_out
                called = text(index - 1) in (".", "->", "::") and text(index + 1) != "decltype"
                after_tilde = known or called
                if after_tilde:
                    yield token.begin, self.name_at(index)
            elif token.is_name:
                yield token.begin, token.text
            elif token.text == "operator":
                yield token.begin, self.name_at(index)

    def names_in_directive(self, tokens: list[Token]) -> Iterator[tuple[int, str]]:
        """Macro bodies and conditions hold references; a macro's parameters are definitions.
        `#include`, `#pragma`, `#error`, `defined` and `__has_include(...)` hold no names."""
        if len(tokens) < 3 or tokens[1].text not in DIRECTIVES_WITH_NAMES:
            return
        in_parameters = (
            tokens[1].text == "define"
            and len(tokens) > 3
            and (tokens[3].text, tokens[3].begin) == ("(", tokens[2].end)
        )
        in_header_name = False
        for token in tokens[2:]:
            if token.text == ")":
                in_parameters = in_header_name = False
            elif token.text.startswith("__has_include") and tokens[1].text != "define":
                in_header_name = True
            elif token.begin in self.declared:
                yield token.begin, token.text
            elif token.is_name and token.text != "defined" and not in_header_name:
                if in_parameters:
                    self.declared[token.begin] = ("def", "argument")
                yield token.begin, token.text

    def truth(self) -> FileTruth:
        # Outer functions come first, so that inner ones overwrite them.
        for name in sorted(self.records.names, key=lambda name: (name.begin, -name.end, name)):
            self.declare(name)
            if (name.role, name.kind) == ("def", "function"):
                self.enclose(name)
        # libclang shows a variable template's name but not what is declared inside it.
        for begin, end in self.records.opaque:
            inside = self.lexed.code[self.lexed.index(begin) : self.lexed.index(end)]
            self.left_out.update(token.begin for token in inside if token.is_name)
        self.left_out -= self.declared.keys()

        names = list(self.names_in_code())
        for directive in self.lexed.directives:
            names += self.names_in_directive(directive)
        position = self.lexed.position
        facts = {}
        for offset, text in sorted(names):
            if self.inactive[offset] or offset in self.left_out:
                continue
            if text in CONTEXTUAL and offset not in self.declared:
                continue
            role, kind = self.declared.get(offset, ("ref", ""))
            facts[position(offset)] = Fact(text, role, kind, self.scopes[offset])
        inactive = [(position(begin), position(end)) for begin, end in self.records.inactive()]
        return FileTruth(facts, set(map(position, self.left_out)), inactive)
