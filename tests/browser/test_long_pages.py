"""A long page is whole, and is never all in memory; nor does any page hold up a health check."""

import gzip
import json
import os
import re
import select
import unittest
from pathlib import Path

from serving import Server, indexed_tree

LINES = 50_000
FILES = {
    b"a.h": "".join(f"#define R{n}(x) (x + {n})\n" for n in range(LINES)).encode(),
    b"line.txt": "<\N{EURO SIGN}".encode() * 700_000,
}


class LongPagesTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = cls.enterClassContext(indexed_tree(FILES))
        cls.server = cls.enterClassContext(Server(cls.tree.db))

    def test_all_matches_of_a_file(self):
        with Server(self.tree.db) as server:
            page = server.get("/more/a.h?regex=.").body.decode()
            status = Path(f"/proc/{server.process.pid}/status").read_text()
        self.assertTrue(re.findall(r'class="l">(\d+)<', page) == [str(n + 1) for n in range(LINES)])
        self.assertIn(f"({len(FILES[b'a.h']) - LINES:,} matches in this file)", page)
        if not os.environ.get("SANITIZED"):
            self.assertLess(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10, 50)

    def test_a_file_is_the_same_with_and_without_gzip(self):
        plain = self.server.get("/xref/a.h?assume=A")
        packed = self.server.get("/xref/a.h?assume=A", **{"Accept-Encoding": "gzip"})
        self.assertTrue(gzip.decompress(packed.body) == plain.body)
        self.assertEqual(plain.headers["Content-Length"], str(len(plain.body)))
        links = re.findall(rb'name="R(\d+)" href="[^"]*assume=A"', plain.body)
        self.assertTrue(list(map(int, links)) == list(range(LINES)))
        again = self.server.get("/xref/a.h?assume=A", **{"If-None-Match": packed.headers["ETag"]})
        self.assertEqual((again.status, again.body), (304, b""))

    def test_a_long_line_is_cut_between_characters(self):
        page = self.server.get("/xref/line.txt").body.decode()
        self.assertTrue("&lt;\N{EURO SIGN}" * 700_000 in page)

    def test_the_definitions_of_a_file(self):
        listed = json.loads(self.server.get("/api/v1/file/defs?path=a.h").body)
        macros = [(each["symbol"], each["signature"]) for each in listed if each["type"] == "macro"]
        self.assertTrue(macros == [(f"R{n}", "(x)") for n in range(LINES)])

    def health_check_overtakes_pages(self):
        # More than there are threads, in both pools of pages.
        count = 2 * min(max(os.cpu_count(), 4), 32) + 1
        waiting = [self.enterContext(self.server.connect()) for _ in range(2 * count)]
        for connection, target in zip(waiting, ["/more/a.h?refs=x", "/entity?name=x"] * count):
            connection.request("HEAD", target)
        self.assertEqual(self.server.get("/healthz").status, 200)
        answered = select.select([each.sock for each in waiting[::2]], [], [], 0)[0]
        self.assertEqual({connection.getresponse().status for connection in waiting}, {200})
        return len(answered) < count // 2

    def test_a_health_check_passes_the_pages_that_wait(self):
        # From the pages' own queue it never would. One try may fail because this process was held up.
        self.assertTrue(any(self.health_check_overtakes_pages() for _ in range(10)))
