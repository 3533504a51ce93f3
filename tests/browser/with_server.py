"""Runs a command while the sample tree is served at $SEXTANT_URL."""

import os
import subprocess
import sys

import sample_tree
from serving import Server, indexed_tree

with indexed_tree(sample_tree.FILES) as tree, Server(tree.db) as server:
    status = subprocess.call(sys.argv[1:], env={**os.environ, "SEXTANT_URL": server.url})
sys.exit(status)
