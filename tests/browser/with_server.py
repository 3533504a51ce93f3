"""Runs a command while the sample tree is served at $SEXTANT_URL, with $SEXTANT_HEAD its commit."""

import tempfile

import sample_tree
from repositories import Repository
from serving import Tree, run_while_serving

LONG_FILE = b"".join(
    b"void part%d(int sum)\n{\n" % part + b"    sum++;\n" * 97 + b"}\n" for part in range(500)
)

with tempfile.TemporaryDirectory() as folder:
    tree = Tree(folder)
    tree.write({**sample_tree.FILES, b"big/long.c": LONG_FILE})
    repository = Repository(tree.root)
    repository.commit("Start", {"lib/ring.c": sample_tree.RING_C.replace(b"return 0", b"return -1")})
    head = repository.commit("Refuse <b>with</b> zero", {"lib/ring.c": sample_tree.RING_C}, "Bo")
    tree.index()
    run_while_serving(tree, SEXTANT_HEAD=head)
