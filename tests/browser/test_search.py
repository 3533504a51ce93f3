"""/, /search, /s and /more/."""

from serving import SampleTestCase, Server, indexed_tree


class ResultsTest(SampleTestCase):
    def files(self, query):
        return self.server.page("/search?" + query).texts("#results td.f")

    def lines(self, target):
        return self.server.page(target).texts("code.con .match")

    def test_home_has_the_form(self):
        form = self.server.page("/").one("form.explained")
        self.assertEqual(form["action"], "/search")
        self.assertEqual([field["name"] for field in form.all("input")], 
                         ["full", "defs", "refs", "path", "text", "regex", "hist", "type"])

    def test_lines_show_function_and_kind_but_no_comments_or_strings(self):
        self.assertEqual(
            self.lines("/search?refs=depth&path=ring.c"),
            [
                "8 return ring->depth == RING_SLOTS; in is_full()",
                "11 int ring_push(struct ring *ring, int depth) in ring_push() argument",
                "16 int depth = 0x1F; in ring_push() local",
                '17 trace("depth", depth); in ring_push()',
                "19 ring->depth = depth; in ring_push()",
            ],
        )

    def test_markup_that_clients_scrape(self):
        results = self.server.page("/search?refs=RING_SLOTS&path=ring.c").one("#results")
        self.assertEqual(
            results.one("p.pagetitle").text,
            "Searched refs:RING_SLOTS path:ring.c (Results 1 – 1 of 1) sorted by relevance",
        )
        self.assertEqual(results.links("tr.dir a"), ["/xref/lib/"])
        self.assertEqual(results.one("td.q").text, "H A D")
        self.assertEqual(results.links("td.q a"), ["/download/lib/ring.c"])
        self.assertEqual(results.links("td.f a"), ["/xref/lib/ring.c"])
        self.assertEqual(results.links("code.con a.s"), ["/xref/lib/ring.c#8"])
        self.assertEqual(results.texts("a.s span.l"), ["8"])
        self.assertEqual(results.texts("a.s b"), ["RING_SLOTS"])
        self.assertEqual(results.links("a.scope"), ["/xref/lib/ring.c#5"])

    def test_each_match_on_a_line_is_marked_once(self):
        line = self.server.page("/search?refs=depth&defs=depth&path=ring.c").all("a.s")
        self.assertEqual([len(link.all("b")) for link in line], [1, 1, 1, 1, 2])

    def test_an_operator_gets_no_second_parentheses(self):
        page = self.server.page("/search?defs=amount")
        self.assertEqual(page.texts("a.scope"), ["in operator()"])

    def test_defs_leaves_out_declarations_and_uses(self):
        self.assertEqual(self.files("refs=ring_push"), ["ring.c", "ring.h", "main.c"])
        self.assertEqual(self.files("defs=ring_push"), ["ring.c"])

    def test_fields_are_anded_per_file(self):
        self.assertEqual(self.files("defs=main&refs=ring_push"), ["main.c"])
        self.assertEqual(self.files("defs=main&refs=tick"), [])
        self.assertEqual(self.files("defs=&refs=+ring_push+&path=lib"), ["ring.c", "ring.h"])

    def test_a_qualified_name_has_an_exact_total(self):
        self.assertEqual(self.files("defs=read"), ["meters.cc", "water.cc"])
        page = self.server.page("/search?defs=Water::read")
        self.assertEqual(page.texts("td.f"), ["water.cc"])
        self.assertIn("of 1)", page.one("p.pagetitle").text)

    def test_path_is_a_part_a_glob_or_a_prefix(self):
        self.assertEqual(self.files("path=RING"), ["ring.c", "ring.h"])
        self.assertEqual(self.files("path=*.cc"), ["meters.cc", "water.cc"])
        self.assertEqual(self.files("path=/order/m"), ["inner.c"])
        self.assertEqual(self.files("path=/m/"), [])

    def test_a_folder_comes_once(self):
        page = self.server.page("/search?refs=ordered")
        self.assertEqual(page.texts("tr.dir"), ["/order/", "/order/m/"])
        self.assertEqual(page.texts("td.f"), ["a.c", "z.c", "inner.c"])

    def test_only_more_than_ten_lines_get_a_link_to_all(self):
        page = self.server.page("/search?refs=tick")
        self.assertEqual([len(cell.all("a.s")) for cell in page.all("code.con")], [10, 10])
        more = page.one("a.more")
        self.assertEqual((more.text, more["href"]), ("[all …]", "/more/lib/twelve.c?refs=tick"))
        self.assertEqual(
            self.lines(more["href"]), [f"{line} tick(); in use_tick()" for line in range(3, 15)]
        )

    def test_more_without_a_match_a_name_or_a_file(self):
        self.assertEqual(self.lines("/more/main.c?refs=tick"), [])
        self.assertEqual(self.server.redirect("/more/main.c"), "/xref/main.c")
        self.server.page("/more/gone.c?refs=tick", status=404)

    def test_a_long_line_is_cut_around_the_match_between_characters(self):
        line = self.server.page("/search?refs=needle").one("a.s").text
        self.assertRegex(line, r"^1 …é+ \*/ int needle; /\* é+…$")
        self.assertLess(len(line.encode()), 210)

    def test_an_empty_search_goes_home(self):
        self.assertEqual(self.server.redirect("/search?defs=&refs"), "/")

    def test_history_is_not_ignored_without_a_repository(self):
        page = self.server.page("/search?refs=tick&hist=fix", status=400)
        self.assertIn("repositor", page.one(".message").text)


class PagingTest(SampleTestCase):
    ALL = [f"f{number:02}.c" for number in range(60)]

    def test_next_walks_every_file_once(self):
        pages, targets = [], ["/search?refs=common"]
        while targets:
            page = self.server.page(targets[0])
            pages.append(page.texts("td.f"))
            targets = [link["href"] for link in page.all(".pager a") if link.text == "Next"]
        self.assertEqual(pages, [self.ALL[:25], self.ALL[25:50], self.ALL[50:]])

    def test_n_and_start_count_files(self):
        page = self.server.page("/search?refs=common&n=3&start=30")
        self.assertEqual(page.texts("td.f"), self.ALL[30:33])
        self.assertIn("(Results 31 – 33 of 60)", page.one("p.pagetitle").text)
        self.assertEqual(
            page.one(".pager").text.split(), "Previous 1 … 9 10 11 12 13 … 20 Next".split()
        )

    def test_bad_numbers_fall_back(self):
        for bad in ["n=0", "n=-1&start=-5", "n=x&start=1x", "start=" + "9" * 30]:
            with self.subTest(bad):
                page = self.server.page("/search?refs=common&" + bad)
                self.assertEqual(page.texts("td.f"), self.ALL[:25])

    def test_a_page_past_the_end_leads_back(self):
        page = self.server.page("/search?refs=common&start=600")
        self.assertEqual(page.texts("td.f"), [])
        self.assertIn("f59.c", self.server.page(page.links(".pager a")[0]).texts("td.f"))


class JumpTest(SampleTestCase):
    def test_a_sole_definition_is_opened(self):
        self.assertEqual(self.server.redirect("/s?defs=ring_push"), "/xref/lib/ring.c#11")

    def test_anything_else_is_listed(self):
        for query in ["defs=ring_push&xrd=1", "defs=read", "defs=depth&path=ring.c", "refs=main"]:
            with self.subTest(query):
                self.assertTrue(self.server.page("/s?" + query).all("a.s"))


class NoMatchTest(SampleTestCase):
    def test_close_names_keep_the_other_fields(self):
        page = self.server.page("/search?refs=ring_psuh&path=lib")
        self.assertEqual(page.links(".suggestions a")[0], "/search?refs=ring_push&path=lib")

    def test_among_many_names_a_slip_is_found_wherever_it_is(self):
        names = b"".join(b"int a%d;\n" % number for number in range(30_000)) + b"int zebra_count;\n"
        with indexed_tree({b"a.c": names}) as tree, Server(tree.db) as server:
            for typo in ["zebra_cuont", "xebra_count", "ezbra_count", "ebra_count", "azebra_count"]:
                page = server.page("/search?refs=" + typo)
                further = page.links(".deferred a")
                self.assertEqual(bool(further), typo in ["xebra_count", "ebra_count", "azebra_count"], typo)
                page = server.page(further[0]) if further else page
                self.assertEqual(page.texts(".suggestions a"), ["zebra_count"])

    def test_an_undefined_name_offers_its_uses(self):
        self.assertEqual(self.server.page("/s?defs=trace").links(".wider a"), ["/search?refs=trace"])

    def test_a_narrow_path_is_no_misspelling(self):
        page = self.server.page("/search?refs=tick&path=nowhere")
        self.assertEqual(page.links(".wider a"), ["/search?refs=tick"])
        self.assertEqual(page.all(".suggestions"), [])
