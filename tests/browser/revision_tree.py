"""A repository with tags and a branch. As a script, it runs a command while that is served at $SEXTANT_URL."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator

from repositories import Repository
from serving import SEXTANT, Tree, run_while_serving

FILLER = b"".join(b"int filler%d;\n" % number for number in range(120))
FILL = b"int fill(int amount)\n{\n    int level = amount;\n    return level + %d;\n}\n"
DRAIN = b"int drain(void)\n{\n    return fill(-1);\n}\n"
HELPER = b"static int helper(void) { return %d; }\n"


@contextlib.contextmanager
def revision_tree() -> Iterator[Tree]:
    with tempfile.TemporaryDirectory() as folder:
        tree = Tree(folder)
        repository = Repository(tree.root)
        old = {"old/gone.c": b"int gone;\n", "first.c": b"int renamed;\n" * 9}
        repository.commit("Start", {"tank.c": FILL % 1 + DRAIN + HELPER % 1, "pump.c": HELPER % 2, **old})
        repository.git("tag", "v1")
        repository.git("checkout", "-b", "stable/<b>@1")
        repository.commit("Mend #1 on the branch?", {"pump.c": HELPER % 2 + b"int mended;\n"})
        repository.git("checkout", "-b", "unindexed")
        repository.commit("Unpublished", {"pump.c": b"int unpublished;\n"})
        repository.git("checkout", "main")
        repository.commit("Add room", {"tank.c": FILLER + FILL % 1 + DRAIN + HELPER % 1, "old/gone.c": None})
        repository.git("mv", "first.c", "second.c")
        repository.commit("Fill more", {"tank.c": FILLER + FILL % 2 + DRAIN + HELPER % 1})
        repository.git("tag", "v2")
        moved = {"tank.c": FILLER + FILL % 2 + FILLER.replace(b"filler", b"more") + HELPER % 1}
        repository.commit("Move drain", {**moved, "pump.c": HELPER % 3 + DRAIN})
        repository.git("tag", "v3")
        tree.write({b"second.c": b"int edited;\n"})
        options = ["--revisions", "v*", "--revisions", "stable/*"]
        subprocess.run([SEXTANT, "index", tree.root, "--db", tree.db, *options], check=True)
        yield tree


if __name__ == "__main__":
    with revision_tree() as served:
        run_while_serving(served)
