"""The pages of coverage and profiles, and what imports add to the others."""

import unittest

from measured_tree import COVERAGE, FILES, MARKUP, PROFILE, STEP, load, measured_tree
from serving import Server, indexed_tree


def rows(page, table):
    return [[cell.text for cell in row.all("td")] for row in page.all(f"{table} tbody tr")]


def boxes(page):
    """The row, name and width of each frame of the flame graph."""
    return [
        (int(frame["y"]) // 20, frame.all("text")[0].text, float(frame["width"][:-1]))
        for frame in page.all("#flame .frame")
    ]


def classes(page):
    return {frame.all("text")[0].text: frame["class"].split()[1] for frame in page.all("#flame .frame")}


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(Server(cls.enterClassContext(measured_tree()).db))

    def test_a_file_has_totals_and_linked_functions(self):
        page = self.server.page("/coverage/lib/vm.cpp?sort=hits")
        self.assertEqual(page.links("h1 a"), ["/coverage/", "/coverage/lib/", "/coverage/lib/vm.cpp"])
        self.assertEqual(page.texts("dd")[:2], ["unit", MARKUP])
        self.assertEqual(
            page.texts("#totals td")[1:], ["3", "5", "60.0%", "2", "3", "66.7%", "1", "2", "50.0%"]
        )
        self.assertEqual(
            page.texts("#functions td.name a"),
            ["(anonymous namespace)::step(int)", "run(int)", "idle(int)"],
        )
        self.assertEqual(page.texts("#functions code")[0], STEP)
        self.assertEqual([row[2] for row in rows(page, "#functions")], ["1,234,567", "5", "✗ 0"])
        definition, references = page.links("#functions tbody a")[:2]
        self.assertEqual(definition, "/xref/lib/vm.cpp#2")
        self.assertEqual(self.server.page(references).texts("span.l"), ["2", "7", "10"])

    def test_the_search_form_takes_a_mangled_name(self):
        self.assertEqual(self.server.redirect(f"/s?defs={STEP}"), "/xref/lib/vm.cpp#2")
        self.assertEqual(self.server.page("/search?defs=_Z4idlei.cold").texts("span.l"), ["8"])

    def test_folders_roll_up(self):
        page = self.server.page("/coverage/")
        self.assertEqual(
            [row[:3] for row in rows(page, "#entries")],
            [["lib/", "60.0%", "3 / 5"], ["main.cpp", "100.0%", "1 / 1"]],
        )
        self.assertEqual(self.server.page("/xref/").texts("td.bar"), ["60.0%", "", "100.0%"])
        self.assertEqual(self.server.redirect("/coverage/lib"), "/coverage/lib/")
        self.server.page("/coverage/a.cpp", 404)
        self.server.page("/coverage/?import=none", 404)

    def test_no_kinds_are_offered_where_other_lines_decide_the_coverage(self):
        self.assertIn("call 1", self.server.page("/search?refs=step&covered=no").texts(".facets a"))
        page = self.server.page("/search?refs=step&text=return&covered=yes")
        self.assertEqual((page.texts("td.f"), page.texts(".facets h2")), (["vm.cpp"], []))

    def test_the_gutter(self):
        page = self.server.page("/xref/lib/vm.cpp")
        self.assertEqual(page.texts("#src .runs"), ["1234k", "◐ 1/2 1234k", "5", "✗ 0", "✗ 0"])
        self.assertEqual(page.texts("#src .heat"), ["Σ 60.0%", "60.0%", "Σ 80.0%"])
        self.assertEqual(self.server.page("/xref/main.cpp?import=old").texts("#src .runs"), ["✗ 0"])

    def test_hot_functions_and_their_callers(self):
        page = self.server.page("/hot")
        self.assertEqual(rows(page, "#functions")[0], ["60.0%", "60", "60.0%", "60", "step lib/vm.cpp", "4"])
        self.assertIn(MARKUP, page.texts("#flame text"))
        callers = self.server.page(page.links("#functions td.count a")[2])
        self.assertEqual(
            rows(callers, "#callers"), [["75.0%", "60", "main main.cpp"], ["25.0%", "20", "again a.cpp"]]
        )
        partly = self.server.page("/hot?covered=partial")
        self.assertEqual(partly.texts("#functions td.name a"), ["step"])
        self.server.page("/hot?function=99", 404)
        self.server.page("/hot?covered=maybe", 400)

    def test_the_way_from_the_front_page_to_the_hottest_line(self):
        self.assertEqual(self.server.page("/").links("p.measured a"), ["/coverage/", "/hot"])
        page = self.server.page("/hot")
        self.assertEqual(page.links("#functions td.lines a"), ["/xref/lib/vm.cpp#4"])
        self.assertIn("step: 60, 60.0%; hottest lines: 4", page.texts("#flame title"))
        function = self.server.page(page.links("#functions td.count a")[0])
        self.assertEqual([cell.strip() for cell in rows(function, "#lines")[0]], ["60.0%", "60.0%", "4", "return n ? n - 1 : 0;"])

    def test_the_flame_graph_is_searched_and_inverted(self):
        page = self.server.page("/hot?find=RUN")
        self.assertEqual(page.texts(".key.matched"), ["80.0% is in frames with that name"])
        self.assertEqual(len(page.all(".frame.found")), 2)
        page = self.server.page("/hot?invert=on")
        self.assertEqual(
            sorted(boxes(page)),
            [(0, MARKUP, 20), (0, "run", 20), (0, "step", 60), (1, "again", 20), (1, "main", 20)]
            + [(1, "run", 60), (2, "main", 60)],
        )
        self.assertTrue(all("invert=on" in link for link in page.links("a.zoom")))

    def test_results_filter_and_sort(self):
        page = self.server.page("/search?refs=step&covered=no")
        self.assertEqual((page.texts("span.l"), page.texts(".measure")), (["10"], ["never run"]))
        page = self.server.page("/search?refs=run&sort=hot&n=2")
        self.assertEqual(page.texts("td.f a"), ["vm.cpp", "main.cpp"])
        self.assertEqual(page.texts(".share"), ["75.0% of its cost"])
        page = self.server.page("/search?refs=run&covered=yes")
        self.assertIn("/search?refs=run&sort=hot&covered=yes", page.links(".sort a"))

    def test_a_symbols_page_has_shares_and_filters_and_sorts(self):
        page = self.server.page("/entity?name=run")
        self.assertEqual(page.texts("dd .share")[:2], ["25.0% of its cost", "75.0% of its cost"])
        page = self.server.page("/entity?name=run&sort=hot")
        self.assertEqual(page.texts("dd .share")[:2], ["75.0% of its cost", "25.0% of its cost"])
        self.assertEqual(page.texts("td.f a"), ["main.cpp", "a.cpp"])

        page = self.server.page("/entity?name=step&covered=no&sort=hot")
        self.assertEqual(page.texts("dd")[2:], ["idle at lib/vm.cpp:10 never run"])
        self.assertEqual(page.texts("span.l"), ["10"])
        self.assertIn("/entity?name=step&covered=no&sort=hot&access=call#results", page.links("nav.access a"))
        self.assertEqual([field["value"] for field in page.all(".choices input")], ["step"])
        self.server.page("/entity?name=step&covered=maybe", 400)


class Changes(unittest.TestCase):
    def test_frames_that_lead_to_no_line_are_told_apart(self):
        twins = {name: b"static void twin() {}\n" for name in (b"x.c", b"y.c")}
        with indexed_tree(FILES | twins) as tree, Server(tree.db) as server:
            load(tree, "cpu", "main;twin 5000\nmain;read 5000\nmain;run 1\n")
            tree.write({b"main.cpp": FILES[b"main.cpp"].replace(b"3", b"4")})
            tree.index()
            page = server.page("/hot")
            self.assertEqual(classes(page), {"main": "stale", "twin": "ambiguous", "read": "foreign"})
            self.assertIn(["<0.1%", "1"], [row[:2] for row in rows(page, "#functions")])
            self.assertIn(b"&lt;0.1%", server.get("/xref/lib/vm.cpp").body)
            self.assertEqual(server.page("/xref/main.cpp").texts("#src .heat"), ["stale"])

    def test_an_ambiguous_frame_leads_to_its_definitions(self):
        files = {b"shop/Cart.java": b"package shop;\nclass Cart {\n int sum(int n) {}\n int sum(long n) {}\n}\n"}
        with indexed_tree(files) as tree, Server(tree.db) as server:
            load(tree, "cpu", "shop/Cart.sum 1\n")
            page = server.page("/hot")
            for link in ("#flame .frame a", "#functions .name a"):
                self.assertEqual(page.all(link)[0]["href"], "/s?defs=sum")

    def test_a_frame_whose_file_is_gone_leads_to_a_search(self):
        with indexed_tree(FILES) as tree, Server(tree.db) as server:
            load(tree, "cpu", "again 1\n")
            (tree.root / "a.cpp").rename(tree.root / "b.cpp")
            tree.index()
            page = server.page("/hot")
            for link in ("#flame .frame a", "#functions .name a"):
                self.assertEqual(server.redirect(page.all(link)[0]["href"]), "/xref/b.cpp#1")

    def test_the_coverage_of_what_is_gone_offers_no_source(self):
        with indexed_tree(FILES) as tree, Server(tree.db) as server:
            load(tree, "unit", COVERAGE)
            (tree.root / "lib/vm.cpp").unlink()
            tree.index()
            for path, links in {"": ["/xref/"], "main.cpp": ["/xref/main.cpp"], "lib/": [], "lib/vm.cpp": []}.items():
                self.assertEqual(server.page("/coverage/" + path).links(".path-bar p a"), links)

    def test_a_profile_beside_its_baseline(self):
        with indexed_tree(FILES) as tree, Server(tree.db) as server:
            load(tree, "old", PROFILE.replace(" 60 ", " 200 ").replace("again", "idle"))
            load(tree, "new", PROFILE)
            page = server.page("/hot?baseline=old")
            self.assertEqual(rows(page, "#functions")[0][:3], ["200", "60", "-70.0%"])
            self.assertIn(["20", "0", "gone", "idle lib/vm.cpp"], [row[3:7] for row in rows(page, "#functions")])
            colours = classes(page)
            self.assertEqual([colours[name] for name in ("step", "again", MARKUP)], ["much-less", "much-more", "same"])
            for link in page.links("#functions td.count a") + page.links("a.zoom"):
                self.assertEqual("baseline=old" in link, link.startswith("/hot"))
                server.page(link.partition("#")[0])
            self.assertEqual(classes(server.page("/hot?baseline=old&invert=on"))["step"], "much-less")
            server.page("/hot?baseline=none", 404)

    def test_coverage_beside_its_baseline(self):
        with indexed_tree(FILES) as tree, Server(tree.db) as server:
            swapped = COVERAGE.replace("DA:7,5", "DA:7,0").replace("DA:10,0", "DA:10,1")
            load(tree, "old", swapped + "SF:/ci/a.cpp\nDA:1,1\nend_of_record\n")
            load(tree, "new", COVERAGE)
            page = server.page("/coverage/?baseline=old")
            self.assertEqual(
                rows(page, "#changes"),
                [["a.cpp", "1", "0", "0"], ["lib/vm.cpp", "1", "0", "1"], ["In all", "2", "0", "1"]],
            )
            dropped, changed = map(server.page, page.links("#changes a"))
            self.assertEqual(dropped.links(".changed-lines a"), ["/xref/a.cpp#1"])
            self.assertEqual(changed.texts(".changed-lines th"), ["Lost", "Gained"])
            self.assertEqual(changed.texts(".changed-lines a"), ["10", "7"])

    def test_a_running_server_sees_imports_and_edits(self):
        with indexed_tree(FILES) as tree, Server(tree.db) as server:
            self.assertIn("sextant import", server.page("/coverage/", 404).text)
            server.page("/hot", 404)
            load(tree, "unit", COVERAGE)
            self.assertEqual(server.page("/xref/main.cpp").texts("#src .runs"), ["1"])

            tree.write({b"main.cpp": b"\n" + FILES[b"main.cpp"]})
            tree.index()
            page = server.page("/xref/main.cpp")
            self.assertEqual((page.texts("#src .runs"), page.all(".stale")), (["1"], []))

            tree.write({b"main.cpp": b"int other;\n"})
            tree.index()
            page = server.page("/xref/main.cpp")
            self.assertEqual(page.all("#src .runs"), [])
            self.assertIn("has changed", page.one("p.legend").text)
            self.assertEqual(server.page("/coverage/main.cpp").links("td.name a"), ["/s?defs=main"])
