"""Counts where Sextant and ctags agree with clang, and groups where Sextant does not."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from .facts import ANY_SCOPE, Fact, FileTruth, Position, Truth
from .indexers import Tag


class Miss(NamedTuple):
    path: str
    position: Position
    note: str


@dataclass
class Figure:
    total: int = 0
    # By "expected -> got".
    misses: defaultdict[str, list[Miss]] = field(default_factory=lambda: defaultdict(list))

    def missed(self) -> int:
        return sum(map(len, self.misses.values()))


def describe(fact: Fact | None) -> str:
    if fact is None:
        return "nothing"
    return "ref" if fact.role == "ref" else f"{fact.role} {fact.kind}"


def same_name(expected: Fact, got: Fact) -> bool:
    """Where an operator is only mentioned, its name has no clear end (`operator< <T>`)."""
    if expected.role == "ref" and expected.name.startswith("operator"):
        return got.name.startswith("operator")
    return expected.name == got.name


def scope_change(expected: str, got: str) -> str:
    if not got:
        return "in a function -> in none"
    return "in a function -> in another" if expected else "in no function -> in one"


def true_definitions(truth: Truth) -> list[tuple[str, Position, Fact]]:
    return [
        (path, position, fact)
        for path, file in truth.files.items()
        for position, fact in file.facts.items()
        if fact.role == "def"
    ]


def definitions(truth: Truth, ours: dict[str, dict[Position, Fact]]) -> Figure:
    """Clang's definitions, and those that we lack or give another kind."""
    figure = Figure()
    for path, position, expected in true_definitions(truth):
        figure.total += 1
        got = ours[path].get(position)
        if describe(got) != describe(expected):
            change = f"{describe(expected)} -> {describe(got)}"
            figure.misses[change].append(Miss(path, position, expected.name))
        elif got and not same_name(expected, got):
            note = f"{expected.name} -> {got.name}"
            figure.misses["a name -> another"].append(Miss(path, position, note))
    return figure


def tokens(truth: Truth, ours: dict[str, dict[Position, Fact]]) -> Figure:
    """Clang's tokens, and those that we lack or give another role or function."""
    figure = Figure()
    for path, file in truth.files.items():
        figure.total += len(file.facts)
        for position, expected in file.facts.items():
            got = ours[path].get(position)
            if got is None or got.role != expected.role:
                change, note = f"{describe(expected)} -> {describe(got)}", expected.name
            elif not same_name(expected, got):
                change, note = "a name -> another", f"{expected.name} -> {got.name}"
            elif expected.scope not in (got.scope, ANY_SCOPE):
                change = scope_change(expected.scope, got.scope)
                note = f"{expected.name} in {expected.scope or '-'} -> {got.scope or '-'}"
            else:
                continue
            figure.misses[change].append(Miss(path, position, note))
    return figure


def is_judged(file: FileTruth, position: Position) -> bool:
    return position in file.facts or not (
        position in file.left_out or any(begin <= position < end for begin, end in file.inactive)
    )


def denials(truth: Truth, ours: dict[str, dict[Position, Fact]]) -> Figure:
    """Our definitions in active code, and those where clang defines nothing."""
    figure = Figure()
    for path, file in truth.files.items():
        for position, got in sorted(ours[path].items()):
            if got.role != "def" or not is_judged(file, position):
                continue
            figure.total += 1
            expected = file.facts.get(position)
            if expected is None or expected.role != "def":
                change = f"{describe(expected)} -> {describe(got)}"
                figure.misses[change].append(Miss(path, position, got.name))
    return figure


def tagged(truth: Truth, tags: set[Tag]) -> Figure:
    """Clang's definitions, and those that ctags lacks. It gives no column, so the line will do."""
    figure = Figure()
    for path, position, expected in true_definitions(truth):
        figure.total += 1
        if (path, position[0], expected.name, expected.kind) not in tags:
            change = f"{describe(expected)} -> no such tag"
            figure.misses[change].append(Miss(path, position, expected.name))
    return figure
