"""A tree with every kind of page. As a script, runs a command while it is served at $SEXTANT_URL."""

import contextlib
import tempfile
from collections.abc import Iterator

import calls_tree
import macro_tree
import measured_tree
from repositories import Repository
from serving import Tree, run_while_serving

README = b"""\
# Guide

See [usage](#usage-the-tree), [the machine](lib/vm.cpp#L7), [its folder](/lib), [a plan](plan.md),
[![](logo.png)](logo.png) and [elsewhere](https://example.org/).

%s
## Usage: the `tree`

| Option | Meaning |
|---|---|
| `--%s` | 1234567 |

    %s

## Tree

## Tree
""" % (b"Filler.\n\n" * 40, b"long" * 30, b"wide " * 40)


def long_function(number: int) -> bytes:
    """A hundred lines, of which some wrap: the height of a listing cannot be guessed."""
    head = b"int part%d(struct ring *ring)\n{\n    int sum = ring->depth;\n" % number
    return head + (b"    /* %s*/\n" % (b"wraps " * 60) + b"    sum++;\n" * 18) * 5 + b"    return sum;\n}\n"


FILES = {
    **calls_tree.FILES,
    **macro_tree.FILES,
    **measured_tree.FILES,
    b"README.md": README,
    b"logo.png": b"\x89PNG\0",
    b"art/one.png": b"\x89PNG\0",
    b"art/two.png": b"\x89PNG\0",
    b"ring.h": b"""\
#include <stdio.h>
/* A queue. */
struct ring { int depth; union { int head; struct { int tail; } end; }; };
struct pool { int depth; };
#define DEPTH(x) ((x)->depth)
/* Adds one. */
int ring_push(struct ring *ring);
""",
    b"ring.c": b"""\
#include "ring.h"
#ifdef WIDE
int wide_only(void) { return 1; }
#endif
int ring_push(struct ring *ring)
{
    printf("%d", ring->head);
    return ++ring->depth;
}
int inner(struct ring *ring) { return ring_push(ring); }
int outer(struct ring *ring) { return inner(ring); }
""",
    b"lib/shape.cc": b"""\
namespace { struct Shape : std::exception { virtual int area() = 0; ~Shape(); }; }
struct Box : Shape { int area() override { return 1; } bool operator==(Box) const; };
int measure(Shape *s, std::vector<int> v) { v.push_back(1); return [=] { return s->area(); }(); }
TEST(Box, Area) { measure(new Box, {}); }
""",
    b"lib/tool.py": b"def walk(path):\n    return open(path)\n\nwalk('.')\n",
    b"lib/a#b 100%.c": b"int awkward;\n",
}
LONG_FILE = b"".join(
    [b'#include "ring.h"\n', *map(long_function, range(20)), b"/* Filler. */\n" * 100, b"int tree;\n"]
)


@contextlib.contextmanager
def reading_tree(more_files: dict[bytes, bytes]) -> Iterator[Tree]:
    """Its history has a file and a folder that were deleted, and a file that was renamed."""
    with tempfile.TemporaryDirectory() as folder:
        tree = Tree(folder)
        tree.write(FILES | more_files)
        (tree.root / "ring.c").rename(tree.root / "queue.c")
        repository = Repository(tree.root)
        repository.commit("Start", {"old/gone.c": b'#include "gone.h"\nint gone(void) { return went(); }\n'})
        (tree.root / "queue.c").rename(tree.root / "ring.c")
        (tree.root / "old/gone.c").unlink()
        repository.commit("Name the ring", {"ring.c": FILES[b"ring.c"] + b"int added;\n"})
        tree.write({b"untracked.c": b"int untracked;\n", b"new/untracked.c": b"int fresh;\n"})
        tree.index()
        measured_tree.load(tree, "unit", measured_tree.COVERAGE)
        measured_tree.load(tree, "cpu", measured_tree.PROFILE)
        yield tree


if __name__ == "__main__":
    with reading_tree({b"long.c": LONG_FILE}) as served:
        run_while_serving(served)
