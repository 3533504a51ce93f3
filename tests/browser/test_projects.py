"""Choosing projects in the search form."""

import subprocess
import unittest

from serving import SEXTANT, Server, indexed_tree

PROJECTS = ["a<b", "one", "two"]
FILES = {b"%s/%d.c" % (name.encode(), n): b"int shared;\n" for name in PROJECTS for n in range(3)}


class ProjectsTest(unittest.TestCase):
    def setUp(self):
        self.tree = self.enterContext(indexed_tree(FILES))
        self.server = self.enterContext(Server(self.tree.db))
        self.index("--projects")

    def index(self, *options):
        subprocess.run([SEXTANT, "index", "--quiet", "--db", self.tree.db, *options], check=True)

    def folders(self, choice):
        rows = self.server.page(f"/search?defs=shared&{choice}").texts("tr.dir")
        return [row.strip("/") for row in rows]

    def test_a_search_keeps_to_the_chosen_projects(self):
        self.assertEqual(self.folders("project=two"), ["two"])
        self.assertEqual(self.folders("project=two&project=a%3Cb"), ["a<b", "two"])
        self.assertEqual(self.folders("project=one,two"), ["one", "two"])
        self.assertEqual(self.folders("project=one&searchall=true"), PROJECTS)
        self.assertEqual(self.folders("project="), PROJECTS)
        self.assertIn(b"unknown project", self.server.get("/search?defs=shared&project=on").body)

    def test_the_form_and_the_next_page_keep_the_choice(self):
        body = self.server.get("/search?defs=shared&project=two&n=2").body
        self.assertIn(b'value="two" checked>', body)
        self.assertIn(b'value="a&lt;b">a&lt;b<', body)
        self.assertRegex(body, rb'href="[^"]*project=two[^"]*start=2')
        self.assertEqual(self.server.get("/").body.count(b'name="project"'), len(PROJECTS))

    def test_an_index_without_projects_ignores_the_choice(self):
        self.index("--forget", "projects")
        self.assertEqual(self.folders("project=two"), PROJECTS)
        self.assertNotIn(b'name="project"', self.server.get("/").body)
