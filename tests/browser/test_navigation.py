"""The ways between files: #include links, the finder, the outline, cards and READMEs."""

import tempfile
import unittest
from pathlib import Path

import dom
from sample_tree import FILES, MARKUP
from serving import Server, Tree, indexed_tree

README = (
    b"\xef\xbb\xbf# Title\r\n\r\n[ring](../lib/ring.c) [run](javascript:alert(1)) ![logo](logo.png)\r\n"
    b"[gone](gone.md) [top](/order?plain=1) [sharp](../x/a%23b.c#L1) [up](#title)\r\n"
    b'## A "<b>" `&` Gr\xc3\xb6\xc3\x9fe\r\n## Title\r\n'
    b"\r\n| a |\r\n|---|\r\n| \xe9 |\r\n\r\n" + MARKUP
)
MORE_FILES = {
    b"docs/README.md": README,
    b"lib/README": MARKUP,
    b"x/y/use.c": b'#include <config.h>\n#include "../config.h"\n#include <stdio.h>\n',
    b"x/config.h": b"",
    b"x/a#b.c": b"#ifdef A\nvoid dead(void) {}\n#endif\nvoid live(void) {}\n",
    b"a/config.h": b"",
    b"a/myconfig.h": b"",
}


class NavigationTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = cls.enterClassContext(indexed_tree(FILES | MORE_FILES))
        cls.server = cls.enterClassContext(Server(tree.db))

    def card(self, target):
        return dom.parse(self.server.get("/card/" + target).body)

    def test_includes(self):
        several, beside, absent = self.server.page("/xref/x/y/use.c").links("a.string")
        self.assertEqual(self.server.page(several).texts(".picks a"), ["x/config.h", "a/config.h"])
        self.assertEqual(self.server.redirect(beside), "/xref/x/config.h")
        self.assertIn("system header", self.server.page(absent).one("main .hint").text)

    def test_the_finder_prefers_names_and_unbroken_runs(self):
        for pattern, best in [("RingC", "lib/ring.c"), ("oi", "order/m/inner.c"),
                              ("a%20conf", "a/config.h"), ("f42", "many/f42.c")]:
            self.assertEqual(self.server.page("/find?name=" + pattern).texts(".picks a")[0], best)
        self.assertEqual(self.server.page("/find?name=f42").texts(".picks b"), ["f42"])
        self.assertEqual(self.server.page("/find?name=qqq").all(".picks a"), [])
        self.server.page("/find?name=" + "a" * 201, 400)

    def test_the_outline(self):
        entries = self.server.page("/xref/lib/ring.c").all("#outline a")
        self.assertEqual(
            [(e.text, e["href"], e["data-first"], e["data-last"]) for e in entries],
            [("is_full", "#6", "5", "9"), ("ring_push", "#11", "11", "23")],
        )

    def test_a_card_tells_symbols_of_one_name_apart(self):
        for place, kind, link in [("line=19", "member", "/xref/lib/ring.h#3"),
                                  ("line=19&nth=1", "argument", "/xref/lib/ring.c#11"),
                                  ("line=17", "local", "/xref/lib/ring.c#16")]:
            card = self.card("lib/ring.c?name=depth&" + place)
            self.assertEqual((card.texts("i"), card.links("section a")), ([kind], [link]))
        self.assertIn("no definition", self.card("lib/ring.c?name=trace&line=17").text)
        self.assertIn("All definitions, and uses", self.card("main.c?name=common").texts("nav a"))

    def test_markdown_is_rendered_without_its_own_markup(self):
        readme = self.server.page("/xref/docs/").one("#readme article")
        self.assertEqual([text.strip() for text in readme.texts("h2")], ["Title"])
        self.assertEqual(readme.texts("td"), ["\ufffd"])
        self.assertIn("logo", readme.text)
        self.assertEqual(readme.all("script") + readme.all("img"), [])

    def test_a_readmes_headings_have_ids_and_its_links_lead_somewhere(self):
        readme = self.server.page("/xref/docs/?assume=A").one("#readme article")
        self.assertEqual(
            [heading["id"] for heading in readme.all("h2") + readme.all("h3")],
            ["readme-title", "readme-a---größe", "readme-title-1"],
        )
        self.assertEqual(
            [a["href"] for a in readme.all("a") if a.text],
            ["/xref/lib/ring.c?assume=A", "", "/xref/order/?assume=A", "/xref/x/a%23b.c?assume=A#L1", "#readme-title"],
        )
        self.assertIn("gone", readme.text)

    def test_the_outline_dims_what_the_assumptions_rule_out(self):
        entries = self.server.page("/xref/x/a%23b.c?assume=!A").all("#outline a")
        self.assertEqual([(e.text, "data-off" in e.attributes) for e in entries], [("dead", True), ("live", False)])

    def test_another_readme_is_text(self):
        self.assertEqual(self.server.page("/xref/lib/").one("#readme pre").text, MARKUP.decode())

    def test_a_folder_names_what_was_left_out_unless_it_is_private_or_excluded(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        tree = Tree(str(folder))
        tree.write({
            b"sextant.conf": b"exclude = *.key\nmax-file-size = 1K\n",
            b"<b>.png": b"\0", b"art/a.png": b"\0", b"src/a.c": b"", b"src/big.c": b"int a;\n" * 200,
            b"a.key": b"\0", b"secret.png": b"\0",
        })
        (tree.root / "secret.png").chmod(0o600)
        tree.index()
        with Server(tree.db) as server:
            self.assertEqual(server.page("/xref/").texts("#skipped li"), ["<b>.png binary file", "art/a.png binary file"])
            self.assertRegex(server.page("/xref/src/").one("#skipped li").text, "^big.c larger than")
