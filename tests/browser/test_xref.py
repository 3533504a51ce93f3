"""/xref/, /raw/ and /download/."""

import sample_tree
from serving import SampleTestCase, Server, indexed_tree


def lines_of(page):
    """The listing's lines, without their numbers."""
    pieces = [
        child if isinstance(child, str) else child.text
        for line in page.all("#src span.line")
        for child in line.children
        if isinstance(child, str) or not (child.matches("a.l") or child.matches("a.hl"))
    ]
    return "".join(pieces).splitlines()


class FolderTest(SampleTestCase):
    def test_folders_come_first(self):
        page = self.server.page("/xref/order/")
        self.assertEqual(page.texts("#dirlist td.name"), ["m/", "a.c", "z.c"])
        self.assertEqual(page.links("td.name a")[:2], ["/xref/order/m/", "/xref/order/a.c"])

    def test_a_folder_gets_its_slash(self):
        self.assertEqual(self.server.redirect("/xref/order/m"), "/xref/order/m/")
        self.assertEqual(self.server.redirect("/xref"), "/xref/")

    def test_each_part_of_the_path_is_a_link(self):
        self.assertEqual(
            self.server.page("/xref/order/m/inner.c").links("h1 a"),
            ["/xref/", "/xref/order/", "/xref/order/m/", "/xref/order/m/inner.c"],
        )

    def test_what_the_index_lacks_is_not_found(self):
        for path in ["/xref/li", "/xref/li/", "/xref/main.c/", "/xref//li", "/raw/lib", "/raw/", "/x"]:
            with self.subTest(path):
                self.assertEqual(self.server.page(path, status=404).one("h1").text, "Not found")


class FileTest(SampleTestCase):
    def setUp(self):
        self.page = self.server.page("/xref/lib/ring.c")

    def targets(self, name):
        links = self.page.all("a.intelliWindow-symbol")
        return [link["href"] for link in links if link.text == name]

    def test_the_text_is_whole(self):
        self.assertEqual(lines_of(self.page), sample_tree.RING_C.decode().splitlines())

    def test_lines_have_anchors(self):
        self.assertEqual([anchor["name"] for anchor in self.page.all("a.hl")], ["10", "20"])
        self.assertEqual(self.page.links("a.l"), [f"#{n}" for n in range(1, 24) if n % 10])

    def test_colours(self):
        self.assertEqual(self.page.texts(".comment"), ["/* Counts depth", "   over two lines. */"])
        self.assertEqual(self.page.texts(".string"), ['"ring.h"', '"depth"'])
        self.assertEqual(self.page.texts(".directive"), ["#include"])
        self.assertEqual(self.page.texts(".number"), ["0x1F", "1", "0"])
        self.assertEqual(
            set(self.page.texts(".keyword")),
            {"static", "int", "const", "struct", "return", "if", "goto"},
        )

    def test_a_definition_leads_to_references_and_a_use_to_definitions(self):
        self.assertEqual(self.targets("is_full"), ["/s?refs=is_full&at=lib/ring.c:68", "/s?defs=is_full&at=lib/ring.c:198"])
        self.assertEqual([link["name"] for link in self.page.all("a.def.function")],
                         ["is_full", "ring_push"])

    def test_a_local_leads_to_its_own_definition(self):
        member, uses = "/s?defs=depth", "/entity?name=depth"
        self.assertEqual([target.split("&at=")[0] for target in self.targets("depth")], [member, uses, uses, "#16", member, "#11"])
        self.assertEqual(self.targets("full")[0], "#21")

    def test_a_bom_all_line_ends_and_a_spliced_name(self):
        page = self.server.page("/xref/text/ends.c")
        self.assertEqual(
            lines_of(page), ["int first;", "int second;", "int spl\\", "it;", "int last;"]
        )
        self.assertEqual(sum(link.startswith("/s?refs=split&at=") for link in page.links("a.intelliWindow-symbol")), 1)

    def test_other_text_has_no_links_or_colours(self):
        page = self.server.page("/xref/text/page.html")
        self.assertEqual(lines_of(page), [sample_tree.MARKUP.decode()])
        self.assertEqual([e["class"] for e in page.one(".line").descendants()], ["l"])

    def test_an_empty_file(self):
        self.assertEqual("".join(lines_of(self.server.page("/xref/text/empty.c"))), "")


class BytesTest(SampleTestCase):
    def test_every_file_comes_back_exactly(self):
        for path in ["text/ends.c", "text/empty.c", "text/long.c"]:
            for route in ["/raw/", "/download/"]:
                with self.subTest(route + path):
                    reply = self.server.get(route + path)
                    self.assertEqual(reply.status, 200)
                    self.assertEqual(reply.body, sample_tree.FILES[path.encode()])

    def test_a_download_is_a_named_attachment(self):
        headers = self.server.get("/download/lib/ring.c").headers
        self.assertEqual(headers.get_content_disposition(), "attachment")
        self.assertEqual(headers.get_filename(), "ring.c")

    def test_a_file_of_many_frames_is_served_whole(self):
        count = 40_000
        content = b"".join(b"int f%d(int n) { return n; }\n" % number for number in range(count))
        with indexed_tree({b"big.h": content}) as tree, Server(tree.db) as server:
            self.assertEqual(server.get("/raw/big.h").body, content)
            listing = server.get("/xref/big.h").body
            self.assertEqual(listing.count(b"intelliWindow-symbol"), 3 * count)
            self.assertIn(b'href="#%d">n</a>' % count, listing)
            self.assertEqual(server.get("/more/big.h?refs=n").body.count(b'class="scope"'), count)
