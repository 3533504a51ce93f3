"""The page of an extreme file is in proportion to the file."""

import sys
import unittest
from pathlib import Path

from serving import Server, indexed_tree

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from extremes import EXTREMES  # noqa: E402


class ExtremesTest(unittest.TestCase):
    def test_twice_the_file_makes_about_twice_the_page(self):
        files = {
            f"{size}/{name}.cpp".encode(): "".join(extreme.pieces(extreme.repetitions(size))).encode()
            for name, extreme in EXTREMES.items()
            for size in (8000, 16000)
        }
        with indexed_tree(files) as tree, Server(tree.db) as server:
            for name in EXTREMES:
                half, full = (server.get(f"/xref/{size}/{name}.cpp") for size in (8000, 16000))
                self.assertEqual((half.status, full.status), (200, 200), name)
                self.assertLess(len(full.body), 2.2 * len(half.body), name)
