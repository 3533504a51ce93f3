"""Makes a large tree from copies of a real one, with no two files alike.

The first copy keeps its names. In each later one, a word with an underscore inside gains the copy's
number, in code, comments, strings and paths alike: `mutex_lock` is `mutex_2lock` in the second. So
the vocabulary grows with the tree, while words such as `ret`, `size_t` and `__asm__` stay common to
all. Every file also gains a line that defines a name of its own.
"""

import os
import re
from pathlib import Path

# The underscore before a word's last part, if that has two letters or more.
LAST_UNDERSCORE = re.compile(rb"_(?<=[A-Za-z0-9]_)(?=[A-Za-z0-9]{2,}\b)")


def root_of(top: Path, count: int, counts: list[int]) -> Path:
    """The folder with the first `count` copies. The tree of each of `counts` is inside the next."""
    return top.joinpath(*(f"first{each}" for each in sorted(set(counts), reverse=True) if each >= count))


def write_copies(tree: Path, files: list[str], top: Path, counts: list[int]) -> None:
    folders = {number: root_of(top, number, counts) / f"copy{number}" for number in range(1, max(counts) + 1)}
    for place, file in enumerate(files):
        path_parts = LAST_UNDERSCORE.split(os.fsencode(file))
        text_parts = LAST_UNDERSCORE.split((tree / file).read_bytes())
        for number, folder in folders.items():
            underscore = b"_" if number == 1 else b"_%d" % number
            path = folder / os.fsdecode(underscore.join(path_parts))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(underscore.join(text_parts) + b"\nint copy%dfile%d;\n" % (number, place))
