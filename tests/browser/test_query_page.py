"""What the pages add to the query language: options, totals, faults and suggestions."""

import json
import unittest
from urllib.parse import quote, urlencode

from serving import Server, indexed_tree

FILES = {
    b"late.c": b"".join(b"int use%d = late;\n" % n for n in range(12)) + b"int late;\n",
    b"list.c": b"int Node;\nint node_count, node_limit;\n\n\nvoid f(void) { p->next = a[i]; }\n",
    b"more.cc": b"extern int node_limit;\nstruct S { void operator()(int) {} };\n#define AND &&\n",
    b"slow.txt": b"a" * 60 + b"!ab\n",
    # More than is read for the sake of a total; the odd ones have only the phrase's trigrams.
    **{b"big/%02d.txt" % n: [b"red fox\n", b"fox red\n"][n % 2] + b"." * 800_000 + b"\n" for n in range(60)},
}


class QueryPageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = cls.enterClassContext(indexed_tree(FILES))
        cls.server = cls.enterClassContext(Server(cls.tree.db))

    def page(self, status=200, **arguments):
        return self.server.page("/search?" + urlencode(arguments), status)

    def test_literals_and_expressions_need_no_syntax(self):
        self.assertEqual(self.page(text="->next = a[").texts("a.s b"), ["->next = a["])
        self.assertEqual(self.page(regex=r"\w+ = a\[(i|j)").texts("a.s b"), ["next = a[i"])

    def test_case_can_be_turned_on_and_off(self):
        self.assertEqual(self.page(full="node").texts("a.s b"), ["Node"])
        self.assertEqual(self.page(full="node", case="yes").texts("a.s b"), [])
        self.assertEqual(self.page(defs="node", case="no").texts("a.s b"), ["Node"])

    def test_context(self):
        page = self.page(q="Node OR next", context=1)
        self.assertEqual(page.texts("a.s span.l"), ["1", "5"])
        self.assertEqual(page.texts(".context span.l"), ["2", "4"])
        self.assertEqual(len(page.all(".gap")), 1)

    def test_a_late_definition_is_among_the_ten_lines(self):
        page = self.page(full="late")
        self.assertEqual(page.texts("a.s span.l"), [*"123456789", "13"])
        self.assertEqual(len(self.server.page(page.one("a.more")["href"]).all("a.s")), 13)

    def test_links_keep_the_options(self):
        page = self.page(full="fox", case="yes", sort="lastmodtime", context=2)
        self.assertIn("sorted by date", page.one("p.pagetitle").text)
        self.assertEqual(page.links(".pager a")[-1],
                         "/search?full=fox&case=yes&sort=lastmodtime&context=2&n=25&start=25")
        self.assertEqual(page.links(".sort a")[1], "/search?full=fox&case=yes&sort=fullpath&context=2")

    def test_a_total_is_exact_or_says_that_it_is_not(self):
        self.assertIn("of 60)", self.page(full="red fox", n=1).one("p.pagetitle").text)
        self.assertRegex(self.page(full='"red fox"', n=1).one("p.pagetitle").text, r"of at least 2\d\)")
        pages = [self.page(full='"red fox"', n=15, start=start) for start in (0, 15)]
        self.assertEqual([name for page in pages for name in page.texts("td.f")],
                         [f"{n:02}.txt" for n in range(0, 60, 2)])
        self.assertIn("of 30)", pages[1].one("p.pagetitle").text)

    def test_a_search_that_is_cut_short_says_so(self):
        page = self.page(regex="^(a|aa)+b|node_count")
        self.assertEqual(page.texts("td.f"), ["list.c"])
        self.assertIn("at least", page.one("p.pagetitle").text)
        self.assertIn("cut short", page.one(".cut-short").text)

    def test_a_fault_is_marked(self):
        page = self.page(400, full="fine", defs="a (b OR c")
        self.assertEqual(page.one(".message").text, "In defs, at column 3: this parenthesis is never closed")
        self.assertEqual((page.one(".fault").text, page.one("mark").text), ("a (b OR c", "("))
        self.server.page("/more/list.c?regex=" + quote("a["), 400)

    def test_a_sole_match_is_opened_whatever_its_name(self):
        for query, place in [("full=next", "list.c#5"), ("defs=operator()", "more.cc#2"), ("defs=AND", "more.cc#3")]:
            self.assertEqual(self.server.redirect("/s?" + query), "/xref/" + place)

    def test_a_misspelling_is_corrected_in_its_place(self):
        self.assertEqual(self.page(full="int node_cuont").links(".suggestions a"),
                         ["/search?full=int%20node_count"])

    def suggest(self, field, value, **arguments):
        reply = self.server.get("/api/v1/suggest?" + urlencode({"field": field, field: value, **arguments}))
        answer = json.loads(reply.body)
        return [(answer["queryText"].replace(answer["identifier"], each["phrase"]), each["score"])
                for each in answer["suggestions"]]

    def test_suggestions(self):
        self.assertEqual(self.suggest("refs", "nod"), [("node_limit", 2), ("Node", 1), ("node_count", 1)])
        self.assertEqual(self.suggest("full", "é defs:node_l x", caret=13), [("é defs:node_limit x", 1)])
        self.assertEqual(self.suggest("path", "LI"), [("list.c", 1)])
        self.assertEqual(self.suggest("defs", "fo"), [])
        self.assertEqual(self.server.get("/api/v1/suggest?field=nope").status, 400)
