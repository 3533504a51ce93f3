"""Links and pages of symbols, in a tree with no build."""

import json
import unittest
from urllib.parse import quote

from serving import Server, indexed_tree

USERS = 60
FILES = {
    b"fs.h": b"""struct inode { int lock; long size; };
struct file { int lock; };
#ifdef WIDE
struct slot { long key; };
#else
struct slot { short key; };
#endif
""",
    b"any.h": b"#define LOCKED(x) ((x)->lock)\n",
    b"fs.c": b"""#include "fs.h"
int both(struct inode *i, struct file *f) { return i->lock + f->lock; }
int get(struct slot *s) { return s->key; }
""",
    b"go.cc": b"""struct Car { void go(); Car(); Car(int); };
struct Bus { void go(); void halt(); ~Bus() {} };
void sure(Bus b) { b.go(); }
template <class T> void vague(T t) { t.go(); t.halt(); }
""",
    b"arms.c": b"".join(b"#if N == %d\nint many;\n#endif\n" % n for n in range(25)),
    b"wide.c": b"".join(b"struct s%d { int common; };\n" % n for n in range(120))
    + b"#define COMMON(x) ((x)->common)\n",
} | {
    b"use/%02d.c" % n: b'#include "../fs.h"\nint use%d(struct inode *i) { return i->lock; }\n' % n
    for n in range(USERS)
}


class SymbolPages(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        tree = cls.enterClassContext(indexed_tree(FILES))
        cls.server = cls.enterClassContext(Server(tree.db))

    def links(self, url: str, name: str) -> list[str]:
        return [a["href"] for a in self.server.page(url).all("#src a") if a.text == name]

    def test_a_click_on_a_member_lands_on_its_definition(self) -> None:
        targets = [self.server.redirect(link) for link in self.links("/xref/fs.c", "lock")]
        self.assertEqual(targets, ["/xref/fs.h#1", "/xref/fs.h#2"])

    def test_a_click_under_an_assumption_lands_in_the_live_arm(self) -> None:
        for assumed, line in ("WIDE", 4), ("%21WIDE", 6):
            (link,) = self.links(f"/xref/fs.c?assume={assumed}", "key")
            self.assertEqual(self.server.redirect(link), f"/xref/fs.h?assume={assumed}#{line}")

    def test_a_stale_place_falls_back_to_the_name(self) -> None:
        for place in "fs.c:1", "fs.c:99999", "gone.c:5":
            self.assertEqual(self.server.redirect(f"/entity?name=size&at={place}&go=1"), "/xref/fs.h#1")
            page = self.server.page(f"/entity?name=lock&at={place}")
            self.assertLessEqual({"inode::lock", "file::lock"}, set(page.texts("dd a")))

    def test_sure_rows_come_first_across_pages(self) -> None:
        first = self.server.page("/entity?name=inode::lock")
        self.assertEqual(first.all(".unsure") + first.all("#unsure"), [])
        (more,) = [a["href"] for a in first.all("a") if a.text == "More files"]
        second = self.server.page(more)
        self.assertEqual(
            first.texts("#precise td.f") + second.texts("#results td.f"),
            ["fs.c", "fs.h", *(f"use/{n:02}.c" for n in range(USERS)), "any.h"],
        )
        self.assertEqual(second.texts("#unsure td.f"), ["any.h"])
        self.assertNotIn("More files", second.texts("a"))

    def test_members_are_listed_without_their_owner(self) -> None:
        page = self.server.page("/entity?name=inode")
        self.assertEqual(page.texts("dd.relatives"), ["lock, size"])
        self.assertEqual(self.server.page(page.links("dd.relatives a")[1]).texts("h1"), ["inode::size member"])
        self.assertEqual(self.server.page("/entity?name=Car&at=go.cc:7").texts("dd.relatives"), ["go, Car"])

    def test_long_lists_are_cut(self) -> None:
        self.assertEqual(self.server.page("/entity?name=many").texts("dd")[-1], "and 5 more")
        use = self.server.redirect(self.links("/xref/wide.c", "common")[-1])
        self.assertEqual(self.server.page(use).texts("dd")[-1], "and 20 more")

    def test_an_unknown_owner_is_not_found_and_close_names_are_links(self) -> None:
        for route in "/entity", "/callers", "/callees":
            page = self.server.page(f"{route}?name=Bus2::go", 404)
            self.assertEqual(page.texts(".message code"), ["Bus2"])
            self.assertEqual(page.texts(".suggestions a"), ["Bus::go"])
            (link,) = page.links(".suggestions a")
            self.assertTrue(link.startswith(route + "?"), link)
            self.assertIn("Bus::go", self.server.page(link).one("h1").text)
            self.server.page(f"{route}?name=Bus::fly")

    def test_results_mark_unsure_rows(self) -> None:
        for url in "/search?refs=Bus::go", "/more/go.cc?refs=Bus::go":
            lines = self.server.page(url).texts(".match")
            self.assertEqual([line.endswith("unsure") for line in lines], [False, False, True], url)
        self.assertEqual(self.server.page("/search?refs=go").all(".unsure"), [])
        answer = json.loads(self.server.get("/api/v1/search?symbol=Bus::go").body)
        self.assertEqual([hit.get("unsure") for hit in answer["results"]["/go.cc"]], [None, None, True])

    def test_a_tree_marks_unsure_calls(self) -> None:
        for name, mark in ("go", "unsure, 1 of 2"), ("halt", "unsure"):
            self.assertEqual(self.server.page(f"/callers?name=Bus::{name}&depth=1").texts("i.doubt"), [mark])

    def test_markup_in_a_name_or_a_place_stays_text(self) -> None:
        text = quote("\"'><xmp onfocus=x>")
        queries = {
            f"name={text}": 200,
            f"name={text}::go": 404,
            f"name=Buss::{text}": 404,
            f"name=go&at={text}:1": 200,
            f"name=go&at={text}": 400,
            f"name={text}&at=go.cc:18": 200,
        }
        for route in "/entity", "/callers", "/callees":
            for query, status in queries.items():
                with self.subTest(route=route, query=query):
                    elements = self.server.page(f"{route}?{query}", status).descendants()
                    self.assertEqual([e.tag for e in elements if e.tag == "xmp" or "onfocus" in e.attributes], [])


if __name__ == "__main__":
    unittest.main()
