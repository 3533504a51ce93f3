"""Links and pages of symbols, in a tree with no build."""

import json
import unittest
from urllib.parse import quote

import dom
from serving import Server, indexed_tree

USERS = 60
CROWD = 610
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
    b"wide.c": b"".join(b"struct s%d { int common; };\n" % n for n in range(520))
    + b"#define COMMON(x) ((x)->common)\n",
    b"net/count.h": b"""/* Packets so far. */
extern int sent;
/* Sends one. */
int send_one(int size);
struct queue { int sent; };
""",
    b"net/tcp/send.c": b"""#include "../count.h"
int sent;
int
send_one(int size)
{
    sent += size;
    { int size = 1; return size; }
}
""",
    b"net/udp/poll.c": b"""#include "../count.h"
int *poll_all(struct queue *q)
{
    sent = q->sent;
    if (sent) send_one(2);
    return &sent;
}
""",
    b"shape.cc": b"""struct Shape : Outside { virtual int area() = 0; };
struct Box : Shape { int area() override { return 1; } };
int measure(Shape *s) { return s->area(); }
""",
    b"flush.c": b"void flush(void);\nvoid now(void) { flush(); }\nint later(int flush) { return flush; }\n",
    b"word.c": b"typedef long word;\nint size(void) { return WIDTH(word); }\nvoid *hook = &size, *again = size;\n",
    b"probe.c": b"static int probe(void) { return 0; }\nvoid *first = probe;\n",
    b"count.c": b"static int probe;\nint probes(void) { return probe; }\n",
    b"a/far.h": b"struct far { int depth; };\n",
    b"z/near.h": b"struct near { int depth; };\n",
    b"z/use.h": b"#define DEPTH(x) ((x)->depth)\n",
    b"crowd.h": b"void tick(void);\nstruct clock { int tick; };\n",
} | {
    b"crowd/%d/%03d.c" % (n % 2, n): b'#include "../../crowd.h"\nvoid f%d(struct clock *c) { tick(); c->tick = 0; }\n' % n
    for n in range(CROWD)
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

    def follow(self, page: dom.Element, text: str) -> dom.Element:
        (link,) = [a["href"] for a in page.all("a") if a.text == text]
        return self.server.page(link)

    def test_a_click_on_a_member_lands_on_its_definition(self) -> None:
        targets = [self.server.redirect(link) for link in self.links("/xref/fs.c", "lock")]
        self.assertEqual(targets, ["/xref/fs.h#1", "/xref/fs.h#2"])

    def test_a_click_under_an_assumption_lands_in_the_live_arm(self) -> None:
        for assumed, line in ("WIDE", 4), ("%21WIDE", 6):
            (link,) = self.links(f"/xref/fs.c?assume={assumed}", "key")
            self.assertEqual(self.server.redirect(link), f"/xref/fs.h?assume={assumed}#{line}")

    def test_a_stale_place_falls_back_to_the_name(self) -> None:
        for place in "fs.c:1", "fs.c:99999", "gone.c:5":
            self.assertEqual(self.server.redirect(f"/entity?name=file&at={place}&go=1"), "/xref/fs.h#2")
            page = self.server.page(f"/entity?name=lock&at={place}")
            self.assertLessEqual({"inode::lock", "file::lock"}, set(page.texts(".symbols a")))

    def test_sure_rows_come_first_across_pages(self) -> None:
        first = self.server.page("/entity?name=inode::lock")
        self.assertEqual(first.all(".unsure"), [])
        second = self.follow(first, "More files")
        self.assertEqual(
            first.texts("td.f") + second.texts("td.f"),
            ["fs.c", *(f"use/{n:02}.c" for n in range(USERS)), "any.h"],
        )
        self.assertEqual(len(second.all(".unsure")), 1)
        self.assertNotIn("More files", second.texts("a"))

    def test_members_are_listed_without_their_owner(self) -> None:
        page = self.server.page("/entity?name=inode")
        self.assertEqual(page.texts("dd.relatives a"), ["lock", "size"])
        self.assertEqual(self.follow(page, "size").texts("h1"), ["inode::size member"])
        self.assertEqual(self.server.page("/entity?name=Car&at=go.cc:7").texts("dd.relatives a"), ["go", "Car"])

    def test_a_base_outside_the_tree_is_no_link(self) -> None:
        page = self.server.page("/entity?name=Shape")
        self.assertEqual([text.strip() for text in page.texts("dd.relatives li")], ["Outside", "Box", "area"])
        self.assertEqual(page.texts("dd.relatives a"), ["Box", "area"])

    def test_long_lists_are_folded_and_cut(self) -> None:
        page = self.server.page("/entity?name=many")
        self.assertEqual((page.texts("dd summary"), len(page.all("dd li"))), (["20 more"], 25))
        use = self.server.redirect(self.links("/xref/wide.c", "common")[-1])
        self.assertEqual(self.server.page(use).texts("li")[-1], "and 20 more")

    def test_uses_are_grouped_by_access(self) -> None:
        page = self.server.page("/entity?name=sent")
        self.assertEqual(page.texts("h1"), ["sent variable"])
        self.assertEqual(page.texts(".symbols summary"), ["1 other symbol has this name"])
        self.assertEqual(page.texts("nav.access a"), ["All 4", "Writes 2", "Reads 2", "Addresses 1"])
        lines = {group: page.texts(f"#uses-{group} span.l") for group in ("write", "read", "address")}
        self.assertEqual(lines, {"write": ["6", "4"], "read": ["6", "5"], "address": ["6"]})
        self.assertEqual(self.server.page("/entity?name=send_one").texts("h3"), ["Calls 1"])
        self.assertEqual(self.server.page("/entity?name=queue").texts("h3"), ["Other uses 1"])

    def test_neither_a_type_nor_a_function_is_read(self) -> None:
        self.assertEqual(self.server.page("/entity?name=word").texts("h3"), ["Other uses 1"])
        self.assertEqual(self.server.page("/entity?name=size").texts("h3"), ["Addresses 2"])

    def test_a_shared_name_tells_a_functions_address_from_a_variables_read(self) -> None:
        headings = self.server.page("/entity?name=probe").texts("h3")
        self.assertEqual(headings, ["Reads 1", "Addresses 1"])

    def test_a_name_that_is_only_declared_has_its_calls_and_not_a_locals_uses(self) -> None:
        self.assertEqual(self.server.page("/entity?name=flush").texts("h3"), ["Calls 1"])

    def test_folders_count_the_uses_and_narrow_them(self) -> None:
        page = self.server.page("/entity?name=sent")
        self.assertEqual(page.texts(".folders li"), ["net/udp/ 3", "net/tcp/ 1"])
        writes = self.follow(self.follow(page, "net/udp/"), "Writes 1")
        self.assertEqual(writes.texts("td.f") + writes.texts("span.l"), ["net/udp/poll.c", "4"])
        self.assertEqual(self.follow(writes, "net").texts(".folders li"), ["tcp/ 1", "udp/ 1"])
        self.assertEqual(self.server.page("/entity?name=sent&under=net/ud").all("td.f"), [])

    def test_counts_in_many_files_are_bounds_until_a_folder_is_chosen(self) -> None:
        page = self.server.page("/entity?name=tick")
        self.assertEqual(page.texts("nav.access a"), [f"All ≤ {CROWD}", f"Calls ≤ {CROWD}"])
        self.assertEqual(self.follow(page, "crowd/1/").texts("h3"), [f"Calls {CROWD // 2}"])

    def test_an_unsure_click_offers_the_nearest_first(self) -> None:
        (link,) = self.links("/xref/z/use.h", "depth")
        page = self.server.page(self.server.redirect(link))
        self.assertEqual(page.texts("#definitions small a"), ["near::depth", "far::depth"])
        self.assertEqual(page.links("#definitions a")[0], "/xref/z/near.h#1")

    def test_a_pure_virtuals_name_leads_to_its_page(self) -> None:
        declared, _, called = self.links("/xref/shape.cc", "area")
        self.assertEqual(self.server.redirect(called), "/xref/shape.cc#1")
        page = self.server.page(self.server.redirect(declared))
        self.assertEqual(page.texts("h1") + page.texts(".relatives a"), ["Shape::area function", "Box::area"])

    def test_a_locals_definition_lists_its_own_uses(self) -> None:
        argument, _, local, _ = self.links("/xref/net/tcp/send.c", "size")
        self.assertEqual(self.server.page(argument).texts("#uses-read span.l"), ["6"])
        self.assertEqual(self.server.page(local).texts("#uses-read span.l"), ["7"])

    def test_a_card_has_the_signature_and_the_comment_of_the_header(self) -> None:
        card = dom.parse(self.server.get("/card/net/udp/poll.c?name=send_one&line=5").body)
        self.assertEqual(card.texts("pre") + card.texts(".comment"), ["int send_one(int size)", "Sends one."])
        card = dom.parse(self.server.get("/card/net/udp/poll.c?name=sent&line=4&nth=1").body)
        self.assertEqual(self.follow(card, "Symbol and uses").texts("h1"), ["queue::sent member"])

    def test_an_unknown_name_is_not_found_and_close_names_are_links(self) -> None:
        for route in "/entity", "/callers", "/callees":
            for name, close in ("send_ome", ["send_one"]), ("Bus::hatl", ["Bus::halt"]), ("Car::hatl", []):
                page = self.server.page(f"{route}?name={name}", 404)
                self.assertEqual((page.texts(".message code"), page.texts(".suggestions a")), ([name], close))
            self.server.page(f"{route}?name=Outside")

    def test_an_unknown_owner_is_not_found_and_close_names_are_links(self) -> None:
        for route in "/entity", "/callers", "/callees":
            page = self.server.page(f"{route}?name=Bus2::go", 404)
            self.assertEqual(page.texts(".message code"), ["Bus2"])
            self.assertEqual(page.texts(".suggestions a"), ["Bus::go"])
            (link,) = page.links(".suggestions a")
            self.assertTrue(link.startswith(route + "?"), link)
            self.assertIn("Bus::go", self.server.page(link).one("h1").text)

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
            f"name={text}": 404,
            f"name={text}::go": 404,
            f"name=Buss::{text}": 404,
            f"name=go&at={text}:1": 200,
            f"name=go&at={text}": 400,
            f"name={text}&at=go.cc:18": 404,
            f"name=go&under={text}": 200,
        }
        for route in "/entity", "/callers", "/callees":
            for query, status in queries.items():
                with self.subTest(route=route, query=query):
                    elements = self.server.page(f"{route}?{query}", status).descendants()
                    self.assertEqual([e.tag for e in elements if e.tag == "xmp" or "onfocus" in e.attributes], [])


if __name__ == "__main__":
    unittest.main()
