"""What is said of a name token, by clang or by Sextant."""

from dataclasses import dataclass
from typing import NamedTuple

# A line and a byte column, both from 1.
Position = tuple[int, int]

# Stands for the function where clang has no name that is written in the source.
ANY_SCOPE = "*"


class Fact(NamedTuple):
    name: str
    role: str
    kind: str  # empty for a reference
    scope: str  # empty outside functions


@dataclass
class FileTruth:
    facts: dict[Position, Fact]
    left_out: set[Position]  # names that are not judged
    inactive: list[tuple[Position, Position]]  # half-open


@dataclass
class Truth:
    files: dict[str, FileTruth]
    units: int
    rejected: list[str]  # the first error of each unit that clang did not accept


def squeeze(name: str) -> str:
    """Drops blanks, which tools place differently in operators' names."""
    return name.replace(" ", "")
