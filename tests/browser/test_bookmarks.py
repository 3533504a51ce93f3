"""Addresses as OpenGrok wrote them, and the markup that its clients read."""

import subprocess
import tempfile
import unittest

from repositories import Repository
from serving import SEXTANT, Server, Tree

OLD_MAIN = b"int main(void)\n{\n    return add(1);\n}\n"
FILES = {
    b"app/wide.c": "\ufeff/* \U0001f600é */\r\nint second;\r\n".encode(),
    b"app/usage.c": b"void usage(void) { }\nvoid help(void) { usage(); }\n",
    b"lib/add.c": b"int add(int n) { return n; }\nvoid usage(void) { }\n",
}


class BookmarksTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = Tree(cls.enterClassContext(tempfile.TemporaryDirectory()))
        tree.write(FILES)
        repository = Repository(tree.root / "app")
        cls.old = repository.commit("Start", {"main.c": OLD_MAIN})
        cls.new = repository.commit("Explain", {"main.c": b"/* Starts here. */\n" + OLD_MAIN}, "Bo")
        subprocess.run([SEXTANT, "index", tree.root, "--db", tree.db, "--projects"], check=True)
        cls.server = cls.enterClassContext(Server(tree.db, "--base-path", "/source"))

    def page(self, target, status=200):
        return self.server.page("/source" + target, status)

    def redirect(self, target):
        location = self.server.redirect("/source" + target)
        self.assertTrue(location.startswith("/source/"), location)
        return location.removeprefix("/source")

    def test_a_single_match_redirects_from_both_routes(self):
        for route in ["/search", "/s"]:
            whole_form = "?full=&defs=add&refs=&path=&hist=&type=&xrd=&nn=1&project=lib&si=defs"
            self.assertEqual(self.redirect(route + whole_form), "/xref/lib/add.c#1")
            self.assertEqual(self.redirect(route + "?q=here&full="), "/xref/app/main.c#1")
            self.assertEqual(self.redirect(route + "?full=&project=lib"), "/")
            for query in ["defs=add&xrd=1", "defs=main&hist=start", "refs=n", "defs=usage", "path=add.c"]:
                self.assertEqual(self.server.get(f"/source{route}?{query}").status, 200, query)
        self.assertIn(b'"Cross reference for /lib/add.c"', self.server.get("/source/xref/lib/add.c").body)

    def test_a_name_leads_into_its_own_project_first(self):
        links = self.page("/xref/app/usage.c").links("a.intelliWindow-symbol")
        self.assertEqual(links[::2], ["/source/s?refs=usage&project=app&at=app/usage.c:5", "/source/s?defs=usage&project=app&at=app/usage.c:39"])
        self.assertEqual(self.redirect("/s?defs=usage&project=app"), "/xref/app/usage.c#1")
        self.assertEqual(self.redirect("/s?defs=add&path=.c&project=app"), "/s?defs=add&path=.c")
        self.assertEqual(self.page("/search?defs=add&project=app").all("td.f"), [])
        self.assertEqual(len(self.page("/more/lib/add.c?refs=n&project=app").all("a.s")), 1)

    def test_groups_and_cookies_hide_nothing(self):
        both = ["add.c", "usage.c"]
        for choice in ["group=tools", "group=tools&project=app"]:
            self.assertCountEqual(self.page(f"/search?defs=usage&{choice}").texts("td.f"), both)
        target = "/source/search?defs=usage"
        with_cookies = self.server.get(target, Cookie="OpenGrokProject=app; OpenGrokSorting=fullpath")
        self.assertEqual(with_cookies.body, self.server.get(target).body)

    def test_a_match_offset_becomes_a_line(self):
        for offset, fragment in [(0, "#1"), (10, "#1"), (11, "#2"), (999, "")]:
            self.assertEqual(self.redirect(f"/xref/app/wide.c?mo={offset}"), "/xref/app/wide.c" + fragment)
        self.assertEqual(self.redirect(f"/xref/app/main.c?r={self.old[:8]}&a=true&mo=17"),
                         f"/xref/app/main.c?r={self.old}&a=true#3")
        for query in ["mo=17&fi=3", "mo=x", "fi=main", "r=unknown"]:
            self.assertEqual(len(self.page(f"/xref/app/main.c?{query}").all("a.l")), 5)

    def test_revisions(self):
        self.assertEqual(len(self.page(f"/xref/app/main.c?r={self.old[:8]}").all("a.l")), 4)
        self.assertEqual(self.server.get("/source/raw/lib/add.c?r=unknown").body, FILES[b"lib/add.c"])
        sides = f"r1=%2Fapp%2Fmain.c%40{self.old[:8]}&r2=%2Fapp%2Fmain.c%40{self.new[:8]}"
        self.assertEqual(self.page(f"/diff/app/main.c?{sides}&format=u").texts("td.added"),
                         ["/* Starts here. */"])
        for path, revision, status in [("lib/add.c", "1234abcd", 404), ("app/main.c", "12%3Aabcd", 400)]:
            self.assertEqual(self.page(f"/xref/{path}?r={revision}", status).links("p.current a"),
                             ["/source/xref/" + path])

    def test_a_log_has_its_anchors_and_columns(self):
        row = self.page("/history/app/main.c").all("tbody tr")[0]
        self.assertEqual(row.one("td.id a")["name"], self.new[:8])
        self.assertEqual(row.texts("td")[2:], ["2023-11-15", "Bo", "Explain"])

    def test_each_annotated_line_names_its_commit(self):
        titles = [span["title"] for span in self.page("/xref/app/main.c?a=true").all("span.blame")]
        self.assertEqual(titles[1:], [f"revision: {self.old[:8]}\nauthor: Ada\ndate: 2023-11-14"] * 4)

    def test_slashes_may_be_missing_or_doubled(self):
        self.assertEqual(self.redirect("/history"), "/history/")
        self.assertEqual(self.redirect("/xref/app"), "/xref/app/")
        self.assertEqual(self.server.get("/source//raw//lib/add.c").body, FILES[b"lib/add.c"])

    def test_the_first_page_links_to_the_projects(self):
        self.assertEqual(self.page("/").links("nav.folders a"), ["/source/xref/app/", "/source/xref/lib/"])
