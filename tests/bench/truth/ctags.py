"""Compares a language's definitions with the tags of Universal Ctags.

A tag is found if Sextant defines or declares that name on that line, as a kind that PEERS allows.
Every kind that ctags gives by default counts, unless a rule here leaves it out. What is left out is
counted and printed with its reason.
"""

import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Name(NamedTuple):
    """An occurrence, as Sextant exports it."""

    path: str
    line: int
    column: int
    name: str
    role: str
    kind: str | None
    scope: str | None


class Tag(NamedTuple):
    path: str
    line: int
    kind: str
    name: str


class Rule(NamedTuple):
    """Leaves out tags that Sextant lacks and that are no definitions."""

    kinds: str  # of ctags
    reason: str
    line: str = ""  # a regular expression that the tag's line has; NAME stands for its name
    name: str = ""  # likewise, that its name has
    unless_next: str = ""  # likewise, that the next line must not have


class Peer(NamedTuple):
    language: str  # as ctags calls it
    kinds: dict[str, str]  # kinds of ctags, to those of Sextant that stand for them; * is any
    rules: tuple[Rule, ...] = ()
    by_name: bool = False  # its lines are not those of the names, so any in the file will do
    trim: str = ""  # a regular expression for what is cut from a name, on both sides
    caseless: str = ""  # kinds of ctags whose names Sextant records in lower case
    prose: str = ""  # a regular expression for comments and strings, in which ctags finds tags
    only_mapped: bool = False  # other kinds are left out; else they count as missed


TYPE = "class struct union enum typedef interface trait"
VALUE = "variable local member"
# ctags drops a label's dot and an operator's signs, and gives all the parts of a selector.
DECORATION = r"^[.$@%]+|(?<=^operator)\W.*|:.*"
COMPUTED = r"\$[({@<]"
KEY = r"""(^|[{,]\s*)["']?NAME["']?\s*(:(?!\s*function)|[,}]|$)"""
OBJECT_KEYS = "keys of object literals, which are uses of a member"

PEERS = {
    "assembly": Peer(
        "Asm",
        {"label macro type": "*"},
        (Rule("label", "words at the margin, with no colon", line=r"^(?!\s*[.$@%]*NAME\s*:)"),),
        by_name=True,
        trim=DECORATION,
        only_mapped=True,
    ),
    "bash": Peer(
        "Sh",
        {"function": "function"},
        (Rule("heredoc", "the end marks of here-documents"), Rule("script", "sourced files")),
    ),
    "cmake": Peer(
        "CMake",
        {
            "function macro": "function macro",
            "option": "option",
            "project": "namespace",
            "target": "target",
            "variable": "variable local argument",
        },
        (Rule("project target variable", "names that are computed", name=COMPUTED),),
        caseless="function macro",
        prose=r'(?s)\\.|#?\[(=*)\[.*?\]\1\]|#[^\n]*|"(?:[^"\\]|\\.)*"',
    ),
    "cuda": Peer(
        "CUDA",
        {"function struct union enum typedef": "*"},
        (Rule("function", "attributes", name="^__launch_bounds__$"),),
        by_name=True,
        trim=DECORATION,
        only_mapped=True,
    ),
    "devicetree": Peer(
        "DTS", {"label": "node", "macro": "macro"}, (Rule("phandler", "the numbers of phandles"),)
    ),
    "go": Peer(
        "Go",
        {
            "func methodSpec": "function",
            "struct interface type talias": TYPE,
            "const var": "variable function",
            "member": "member",
            "package": "namespace",
        },
        (
            Rule("packageName", "imported names"),
            Rule("anonMember", "embedded fields, which are references to their type"),
        ),
    ),
    "java": Peer(
        "Java",
        {
            "method": "function",
            "class interface enum annotation": TYPE,
            "field": "member",
            "enumConstant": "enumerator",
        },
        (Rule("package", "package statements"),),
    ),
    "javascript": Peer(
        "JavaScript",
        {
            "function method generator getter setter": "function class",
            # ctags calls any object literal a class.
            "class constant variable field property": f"{VALUE} function class",
        },
        (
            Rule("class field property", OBJECT_KEYS, line=KEY),
            Rule("class", "object literals that are assigned", line=r"NAME\s*=\s*{"),
            Rule("class function", "objects that get a member", line=r"^NAME(\[.*\]|\.\w+)+\s*="),
            Rule("field method property", "computed keys", name=r"^\["),
        ),
    ),
    "kconfig": Peer(
        "Kconfig",
        {"config choice": "option"},
        (Rule("menu mainMenu", "the titles of menus"), Rule("kconfig", "sourced files")),
        trim="^CONFIG_",
    ),
    "lex": Peer("LEX", {"regex": "rule", "cond": "enumerator"}),  # needs ctags 6
    "lua": Peer(
        "Lua",
        {"function": "function"},
        (
            Rule("function", "computed keys", name=r"""\[(?!["'][^]]*\]$).*\]$"""),
            Rule(
                "function",
                "other values, on a line that has the word 'function'",
                line=r"^(?!.*(function\s+NAME|NAME\s*=\s*function\b))",
            ),
        ),
        trim=r"""^.*[.:](?=\w+(["']\])?$)|^.*\[["']|["']\]$""",
    ),
    "make": Peer(
        "Make",
        {"macro": "variable macro", "target": "target"},
        (Rule("macro target", "names that are computed", name=COMPUTED),),
    ),
    "objective-c": Peer(
        "ObjectiveC", {"method class protocol": "*"}, by_name=True, trim=DECORATION, only_mapped=True
    ),
    "opencl": Peer(
        "C", {"function": "function", "struct union enum typedef": TYPE}, only_mapped=True
    ),
    "python": Peer(
        "Python",
        {"function member": "function", "class": "class", "variable": f"{VALUE} function class"},
        (Rule("namespace unknown module", "imported names"),),
    ),
    "rust": Peer(
        "Rust",
        {
            "function method": "function",
            "struct enum interface typedef": TYPE,
            "macro": "macro",
            "module": "namespace",
            "enumerator": "enumerator",
            "field variable": VALUE,
        },
        (Rule("implementation", "impl blocks, which only name their type"),),
    ),
    "typescript": Peer(
        "TypeScript",
        {
            "function method generator": "function",
            "class interface enum alias": TYPE,
            "namespace": "namespace",
            "enumerator": "enumerator",
            "constant variable property": f"{VALUE} function class",
        },
        (
            Rule("method", "construct signatures, which ctags names 'new'", name="^new$"),
            Rule("constant", OBJECT_KEYS, line=KEY),
            Rule("constant", "words in the value of a constant", line=r"const [^=]*=.*\bNAME\b"),
        ),
    ),
    "yacc": Peer(
        "YACC",
        {"label": "rule", "token": "enumerator"},
        (Rule("label", "names alone on a line, with no colon on the next", "^NAME$", unless_next="^:"),),
    ),
}


def command(language: str, listing: Path) -> list[str]:
    options = ["--quiet", "--options=NONE", f"--language-force={PEERS[language].language}"]
    options += ["--extras=-{anonymous}", "--sort=no", "-x", "--_xformat=%F\t%n\t%K\t%N"]
    return ["ctags", *options, "-L", str(listing)]


def tags(root: Path, language: str, listing: Path) -> Iterator[Tag]:
    arguments = command(language, listing)
    output = subprocess.check_output(arguments, cwd=root, stderr=subprocess.DEVNULL)
    for row in os.fsdecode(output).split("\n")[:-1]:
        path, line, kind, name = row.split("\t", 3)
        yield Tag(path, int(line), kind, name)


@cache
def lines_of(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines()


def line_of(root: Path, tag: Tag) -> str:
    return os.fsdecode(lines_of(root / tag.path)[tag.line - 1].strip())


def is_in_prose(root: Path, tag: Tag, prose: str) -> bool:
    lines = [os.fsdecode(line) + "\n" for line in lines_of(root / tag.path)]
    offset = sum(map(len, lines[: tag.line - 1])) + lines[tag.line - 1].find(tag.name)
    return any(m.start() + 1 < offset < m.end() for m in re.finditer(prose, "".join(lines)))


class Comparison:
    def __init__(self, root: Path, peer: Peer, names: list[Name]) -> None:
        self.root = root
        self.peer = peer
        self.kinds = {kind: ours.split() for key, ours in peer.kinds.items() for kind in key.split()}
        self.names: dict[tuple[str, str], list[Name]] = defaultdict(list)
        for name in names:
            self.names[name.path, self.trimmed(name.name)].append(name)

    def trimmed(self, name: str) -> str:
        return re.sub(self.peer.trim, "", name)

    def spelt_like(self, tag: Tag) -> list[Name]:
        name = tag.name.lower() if tag.kind in self.peer.caseless.split() else tag.name
        return self.names.get((tag.path, self.trimmed(name)), [])

    def definitions(self, tag: Tag) -> list[Name]:
        """Those in its file that have its name and a fitting kind."""
        kinds = self.kinds.get(tag.kind, [])
        alike = self.spelt_like(tag)
        return [n for n in alike if n.role != "ref" and (n.kind in kinds or "*" in kinds)]

    def is_found(self, tag: Tag) -> bool:
        # ctags gives the line on which it made up its mind, which may be the next.
        return any(self.peer.by_name or tag.line - n.line in (0, 1) for n in self.definitions(tag))

    def reason_to_leave_out(self, tag: Tag) -> str | None:
        line = line_of(self.root, tag)
        for rule in self.peer.rules:
            pattern = rule.line.replace("NAME", re.escape(tag.name))
            is_fitting = re.search(pattern, line) and re.search(rule.name, tag.name)
            if rule.unless_next:
                following = line_of(self.root, tag._replace(line=tag.line + 1))
                is_fitting = None if re.search(rule.unless_next, following) else is_fitting
            if tag.kind in rule.kinds.split() and is_fitting:
                return rule.reason
        if self.peer.prose and is_in_prose(self.root, tag, self.peer.prose):
            return "code that is quoted in a comment or a string"
        is_assigned = re.search(rf"{re.escape(tag.name)}(\s*[:+?]?=(?!=)|(,\s*\w+)+\s*=)", line)
        is_assigned = is_assigned or re.match(r"(?i)set\s*\(", line)
        if is_assigned and any(n.line < tag.line for n in self.definitions(tag)):
            return "later assignments to a name that the file defines"
        return None

    def instead(self, tag: Tag) -> str:
        here = (f"{n.role} {n.kind}" for n in self.spelt_like(tag) if n.line == tag.line)
        return f"ctags' {tag.kind} is our {next(here, 'nothing')}"


def compare(root: Path, language: str, listing: Path, names: list[Name], shown: int) -> str:
    """Prints what is left out and what is missed, with `shown` examples, and returns the score."""
    comparison = Comparison(root, PEERS[language], names)
    found = 0
    left_out = defaultdict(list)
    missed = defaultdict(list)
    unmapped: Counter[str] = Counter()
    # A tag that ctags repeats, as with and without CONFIG_, counts once.
    distinct = {t._replace(name=comparison.trimmed(t.name)): t for t in tags(root, language, listing)}
    for tag in distinct.values():
        if comparison.peer.only_mapped and tag.kind not in comparison.kinds:
            unmapped[tag.kind] += 1
        elif comparison.is_found(tag):
            found += 1
        elif reason := comparison.reason_to_leave_out(tag):
            left_out[f"left out: {reason}"].append(tag)
        else:
            missed[f"missed: {comparison.instead(tag)}"].append(tag)
    for kind, count in unmapped.items():
        print(f"  {count} not compared: {kind}")
    for reason, group in sorted((left_out | missed).items()):
        print(f"  {len(group)} {reason}")
        for tag in group[:: max(1, len(group) // shown)][:shown] if shown else []:
            print(f"      {tag.path}:{tag.line}: {tag.name}: {line_of(root, tag)[:100]}")
    total = found + sum(map(len, missed.values()))
    skipped = sum(map(len, left_out.values()))
    return f"{found / total:.2%} of {total:,}; {skipped:,} left out"
