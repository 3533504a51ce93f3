"""Assumptions and inferred definitions on the pages."""

import unittest

import macro_tree
from serving import Server, indexed_tree


class MacroPages(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        files = macro_tree.FILES | {b"text.c": b'char *s = "<a href=\\"/x\\">"; // <a href="/y">\n'}
        tree = cls.enterClassContext(indexed_tree(files))
        cls.server = cls.enterClassContext(Server(tree.db))

    def test_keeping_an_assumption_changes_no_source_text(self) -> None:
        body = self.server.get("/xref/text.c?assume=A").body
        self.assertIn(b'&lt;a href="/y"&gt;', body)
        self.assertIn(b'href="/raw/text.c?assume=A"', body)
        self.assertIn(b'href="#1"', body)
        raw = self.server.get("/raw/text.c").body
        self.assertEqual(self.server.get("/raw/text.c?assume=A").body, raw)

    def test_a_redirect_keeps_it(self) -> None:
        target = self.server.redirect("/s?defs=count_entry&assume=!WIDE")
        self.assertEqual(target, "/xref/narrow.h?assume=%21WIDE#1")
        self.assertEqual(self.server.redirect("/xref/cpu.h?mo=25&assume=A"), "/xref/cpu.h?assume=A#2")

    def test_a_search_for_whole_files_leaves_out_those_that_are_ruled_out(self) -> None:
        for query in "path=.h", "path=.h&type=c", "path=.h&full=-absent":
            page = self.server.page(f"/search?{query}&sort=fullpath&assume=@wide")
            self.assertEqual(page.texts("td.f"), ["cpu.h", "options.h", "wide.h"], query)
            self.assertRegex(page.one("#left-out").text, "^1 left out")

    def test_a_bad_one_is_named_and_stays_text(self) -> None:
        for page in "/xref/cpu.h?", "/search?refs=probe&", "/callers?name=probe&":
            reply = self.server.get(page + "assume=%22%3E%3Cb%3E")
            self.assertEqual(reply.status, 400, page)
            self.assertIn(b"cannot assume '\"&gt;&lt;b&gt;'", reply.body)
            self.assertNotIn(b'"><b>', reply.body)

    def test_a_search_finds_the_function_that_a_macro_heads(self) -> None:
        body = self.server.get("/search?defs=on_start&xrd=1").body
        self.assertIn(b"function, inferred from HANDLER(int,on_start)", body)
