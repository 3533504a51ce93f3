"""The pages of entities that libclang told apart."""

import os
import unittest
from pathlib import Path
from urllib.parse import quote

import dom
from serving import Server, indexed_tree

WORKER = Path(os.environ.get("SEXTANT", "build/sextant")).with_name("sextant-clang")
FILES = {
    b"compile_flags.txt": b"",
    b"a.cc": b"""struct A { char c; int n; virtual int get(); };
struct B : A { int n; int get() override; };
int B::get() { return n; }
int use(A &a) { a.n = 1; int *p = &a.n; return a.get(); }
#if 0
int off(A &a) { return a.n; }
#endif
#define N(x) ((x).n)
void clone(B b) { auto copy = b; (void)copy; }
""",
}

HALF_BUILT = {
    b"compile_commands.json": b'[{"directory": ".", "file": "main.cc", "command": "c++ -c main.cc"}]',
    b"lib.h": b"""int outside(int);
#ifdef WIDE
#define BITS 64
#else
#define BITS 32
#endif
struct Sum { Sum &operator+=(int) { return *this; } };
""",
    b"lib.cc": b'#include "lib.h"\n\nint outside(int n) { return n; }\n',
    b"main.cc": b'#include "lib.h"\nvoid run(Sum sum) { sum += outside(BITS); }\n',
}


@unittest.skipUnless(WORKER.exists(), "sextant was built without libclang")
class HalfBuiltTest(unittest.TestCase):
    def test_a_click_and_a_card_lead_to_the_same_definition(self):
        with indexed_tree(HALF_BUILT) as tree, Server(tree.db) as server:
            names = {a.text: a for a in server.page("/xref/main.cc").all("#src a")}
            for text, target in [("outside", "lib.cc#3"), ("BITS", "lib.h#5"), ("+=", "lib.h#7")]:
                with self.subTest(text):
                    self.assertIn("&id=", names[text]["href"])
                    self.assertEqual(server.redirect(names[text]["href"]), "/xref/" + target)
                    name = quote(names[text].attributes.get("data-name", text))
                    card = dom.parse(server.get(f"/card/main.cc?name={name}&line=2").body)
                    self.assertEqual(card.links("section a"), ["/xref/" + target])


@unittest.skipUnless(WORKER.exists(), "sextant was built without libclang")
class EntityTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = cls.enterClassContext(indexed_tree(FILES))
        cls.server = cls.enterClassContext(Server(cls.tree.db))

    def follow(self, page, selector, text, index=0):
        return self.server.page([a for a in page.all(selector) if a.text == text][index]["href"])

    def test_a_click_goes_to_the_entitys_own_definition(self):
        links = [a["href"] for a in self.server.page("/xref/a.cc").all("#src a") if a.text == "n"]
        targets = [self.server.redirect(link) for link in links[2:4]]
        self.assertEqual(targets, ["/xref/a.cc#2", "/xref/a.cc#1"])

    def test_results_list_the_entities_and_each_is_a_filter(self):
        results = self.server.page("/search?refs=n")
        self.assertEqual(results.texts(".entities li a"), ["A::n", "B::n"])
        self.assertEqual(results.texts(".entities li b"), ["3", "2"])
        page = self.follow(results, ".entities a", "A::n")
        self.assertEqual(page.texts("#uses-read span.l"), ["6", "8"])
        self.assertEqual(page.texts("#uses-read h3"), ["Reads 2 · 1 unsure"])
        writes = self.follow(page, "nav.access a", "Writes 1")
        self.assertEqual(writes.texts("span.l"), ["4"])
        self.assertIn("A use that takes the address may write too.", writes.texts("p"))

    def test_a_declaration_with_no_definition_leads_to_its_page(self):
        link = next(a["href"] for a in self.server.page("/xref/a.cc").all("#src a") if a.text == "get")
        self.assertEqual(self.server.page(self.server.redirect(link)).texts("h1"), ["A::get function"])

    def test_a_card_has_the_type_that_the_compiler_deduced(self):
        card = dom.parse(self.server.get("/card/a.cc?name=copy&line=9&nth=1").body)
        self.assertEqual(card.texts("pre.type"), ["B copy"])

    def test_results_mark_what_is_unsure_and_not_all_that_the_compiler_missed(self):
        for url in "/search?refs=A::n", "/more/a.cc?refs=A::n":
            lines = self.server.page(url).texts(".match")
            self.assertEqual([line.split()[0] for line in lines if line.endswith("unsure")], ["8"], url)
        self.assertEqual(self.server.page("/search?full=n").texts(".unsure"), [])

    def test_the_list_keeps_to_the_chosen_projects(self):
        files = {b"one/a.cc": b"struct A { int n; };\n", b"two/b.cc": b"struct B { int n; };\n"}
        with indexed_tree(files | {b"compile_flags.txt": b"", b"sextant.conf": b"projects = yes\n"}) as tree:
            with Server(tree.db) as server:
                self.assertEqual(server.page("/search?refs=n").texts(".entities li a"), ["A::n", "B::n"])
                self.assertEqual(server.page("/search?refs=n&project=two").texts(".entities li a"), ["B::n"])

    def test_a_symbols_page(self):
        self.assertEqual(
            self.server.page("/entity?name=B::get").texts("dt"),
            ["Signature", "Definition", "Declaration", "Mangled", "Overrides", "Callers"],
        )
        self.assertIn("padding", self.server.page("/entity?name=A").texts(".layout td"))

    def test_bad_arguments_are_refused(self):
        for query in "", "name=n&id=x", "name=n&access=%3Cb%3E":
            self.server.page("/entity?" + query, 400)


if __name__ == "__main__":
    unittest.main()
