"""A running server follows its index through updates, loss and damage."""

import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor

from serving import Server, indexed_tree

FILE_COUNT = 20
# Enough that every thread of the server, each with its own reader, is likely to be asked.
REPEATS = 40


def version(number):
    return {b"f%d.c" % n: b"int value = %d; /* %d */\n" % (number, n) for n in range(FILE_COUNT)}


class IndexChangesTest(unittest.TestCase):
    def setUp(self):
        self.tree = self.enterContext(indexed_tree(version(1)))
        self.server = self.enterContext(Server(self.tree.db))
        self.check_always_shows(1)

    def versions_shown(self):
        lines = self.server.page("/search?refs=value").texts("a.s")
        self.assertEqual(len(lines), FILE_COUNT)
        return {int(line.split()[4].rstrip(";")) for line in lines}

    def check_always_shows(self, number):
        for _ in range(REPEATS):
            self.assertEqual(self.versions_shown(), {number})

    def check_unavailable(self, server, title):
        page = server.page("/search?refs=value", status=503)
        self.assertEqual(page.one("h1").text, title)
        self.assertEqual(server.get(page.links("link")[-1]).status, 200)
        self.assertEqual(server.get("/healthz").status, 503)
        self.assertIn(b"\nsextant_index_up 0\n", server.get("/metrics").body)

    def publish(self, *numbers):
        for number in numbers:
            self.tree.write(version(number))
            self.tree.index()

    def test_updates_show_and_never_mix(self):
        with ThreadPoolExecutor(1) as pool:
            updates = pool.submit(self.publish, *range(2, 10))
            while not updates.done():
                self.assertEqual(len(self.versions_shown()), 1)
            updates.result()
        self.check_always_shows(9)

    def test_pages_need_no_source_tree(self):
        shutil.rmtree(self.tree.root)
        self.assertEqual(self.server.get("/raw/f0.c").body, version(1)[b"f0.c"])

    def test_an_index_that_is_deleted_and_rebuilt(self):
        shutil.rmtree(self.tree.db.parent)
        self.check_unavailable(self.server, "No index yet")
        self.publish(2)
        self.check_always_shows(2)

    def test_a_server_that_starts_before_its_index(self):
        shutil.rmtree(self.tree.db.parent)
        with Server(self.tree.db) as early:
            self.check_unavailable(early, "No index yet")
            self.publish(2)
            self.assertEqual(early.get("/healthz").status, 200)

    def test_a_file_that_is_no_index(self):
        shutil.rmtree(self.tree.db.parent)
        self.tree.db.parent.mkdir()
        self.tree.db.write_text("a shopping list\n" * 100)
        self.check_unavailable(self.server, "The index cannot be read")

    def test_a_truncated_index(self):
        copy = self.tree.db.with_name("truncated.db")
        whole = self.tree.db.read_bytes()
        copy.write_bytes(whole[: len(whole) // 3])
        with Server(copy) as server:
            self.check_unavailable(server, "The index cannot be read")
