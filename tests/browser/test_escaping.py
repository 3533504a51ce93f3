"""Names, contents and queries stay text, and links to them still work."""

from urllib.parse import quote

from sample_tree import AWKWARD_FOLDER, AWKWARD_NAMES, FILES, MARKUP
from serving import SampleTestCase

FOLDER_URL = "/xref/" + quote(AWKWARD_FOLDER)
NAMES = sorted(AWKWARD_NAMES)


def shown(name):
    return name.decode(errors="replace")


def phrase(text):
    return quote(b'"%s"' % text.replace(b"\\", b"\\\\").replace(b'"', b'\\"'))


class EscapingTest(SampleTestCase):
    def inert_page(self, target, status=200):
        page = self.server.page(target, status)
        self.assertEqual(page.all("script"), page.all("head script"))
        self.assertEqual(set(page.texts("script")), {""})
        self.assertEqual(page.all("img"), page.all(".brand img"))
        return page

    def check_links_lead_to_the_files(self, links):
        self.assertEqual([link.text for link in links], [shown(name) for name in NAMES])
        for link, name in zip(links, NAMES):
            with self.subTest(name):
                page = self.inert_page(link["href"])
                self.assertEqual(page.one("title").text, shown(name) + " · Sextant")
                self.assertEqual(page.texts(".comment"), [f"/* {shown(MARKUP)} \ufffd\ufffd */"])
                bodies = [self.server.get(url).body for url in page.links(".path-bar p a")]
                self.assertEqual(bodies, [FILES[AWKWARD_FOLDER + name]] * 2)

    def test_from_a_folder(self):
        self.assertIn(FOLDER_URL, self.inert_page("/xref/").links("td.name a"))
        self.assertEqual(self.server.redirect(FOLDER_URL[:-1]), FOLDER_URL)
        self.check_links_lead_to_the_files(self.inert_page(FOLDER_URL).all("td.name a"))

    def test_from_results(self):
        page = self.inert_page("/search?refs=awkward")
        self.assertEqual(page.texts("tr.dir"), ["/" + shown(AWKWARD_FOLDER)])
        self.check_links_lead_to_the_files(page.all("td.f a"))

    def test_names_in_headers(self):
        for name in NAMES:
            with self.subTest(name):
                headers = self.server.get("/download/" + quote(AWKWARD_FOLDER + name)).headers
                self.assertEqual(headers.get_filename(), shown(name))
                self.assertNotIn("X-Injected", headers)
                self.assertEqual(
                    self.server.redirect("/s?defs=awkward&path=" + phrase(name)),
                    FOLDER_URL + quote(name) + "#1",
                )

    def test_paging_keeps_the_bytes_of_a_query(self):
        first = self.inert_page("/search?n=9&path=" + phrase(AWKWARD_FOLDER))
        second = self.inert_page(first.links(".pager a")[-1])
        self.assertEqual(second.texts("td.f"), [shown(NAMES[-1])])

    def test_a_query_stays_text(self):
        query = "\"'>" + shown(MARKUP)
        for index, field in enumerate(["full", "defs", "refs", "path", "text"]):
            with self.subTest(field):
                is_literal = field == "text"  # elsewhere, the quote is never closed
                page = self.inert_page(f"/search?{field}={quote(query)}", 200 if is_literal else 400)
                self.assertEqual(page.all("form input")[index]["value"], query)
                self.assertIn(query, page.one("p.pagetitle" if is_literal else ".fault").text)

    def test_a_missing_path_stays_text(self):
        page = self.inert_page("/xref/" + quote(MARKUP), status=404)
        self.assertIn(shown(MARKUP), page.one(".message").text)

    def test_raw_files_are_never_markup(self):
        for path in ["text/page.html", "text/image.svg"]:
            self.assertEqual(self.server.get("/raw/" + path).headers.get_content_type(), "text/plain")

    def test_a_nul_or_a_broken_escape_is_refused(self):
        for target in ["/raw/main.c%00.txt", "/xref/%zz", "/search?refs=tick%00", "/search?refs=%"]:
            with self.subTest(target):
                self.assertEqual(self.server.get(target).status, 400)

    def test_files_outside_the_index_cannot_be_read(self):
        outside = self.tree.root.parent / "outside.c"
        outside.write_text("int outside;\n")
        for route in ["/raw/", "/download/", "/xref/", "/more/", "/static/"]:
            for path in ["../outside.c", "lib/%2e%2e%2f%2e%2e%2foutside.c", str(outside)]:
                with self.subTest(route + path):
                    self.assertEqual(self.server.get(route + path).status, 404)
