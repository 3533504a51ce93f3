"""What the result page offers: symbols, narrowing, and ways out of an empty page."""

import json
import unittest
from urllib.parse import urlencode

from search_tree import search_tree
from serving import Server


class RefiningTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = cls.enterClassContext(search_tree())
        cls.server = cls.enterClassContext(Server(tree.db))

    def page(self, status=200, **arguments):
        return self.server.page("/search?" + urlencode({**arguments, "xrd": 1}), status)

    def test_each_count_is_the_total_of_its_link(self):
        for query in [{"refs": "complete"}, {"full": "Device"}, {"full": "device"}, {"defs": "device"},
                      {"refs": "device", "path": "drivers"}, {"refs": "ticks"}, {"refs": "k*"},
                      {"full": "ticks access:read"}, {"refs": "Table::Get"}, {"text": "void"},
                      {"refs": "kmalloc", "path": "/os/drivers/"}, {"refs": "sum", "complete": 1},
                      {"refs": "complete", "path": "drivers"}, {"refs": "sys_read"}, {"refs": "sys_r*"}]:
            links = [link for link in self.page(**query).all(".facets a") if not link.text.endswith("×")]
            self.assertTrue(links, query)
            for link in links:
                with self.subTest(query=query, link=link.text):
                    total = self.server.page(link["href"]).one(".total").text
                    self.assertEqual(total.split()[0], link.one("b").text)

    def test_a_call_in_c_is_no_use_of_a_member(self):
        self.assertEqual(self.page(refs="complete kind:member").texts(".match i"), ["member in job"])
        self.assertIn("member 1", self.page(refs="complete").texts(".facets a"))

    def test_to_name_a_function_takes_its_address(self):
        self.assertIn("address 1", self.page(refs="sys_read").texts(".facets a"))
        for name in "sys_read", "sys_r*", "SYS_READ case:no":
            self.assertEqual(self.page(refs=name + " access:address").texts("td.f"), ["table.c"], name)
            self.assertEqual(self.page(refs=name + " access:read").texts("td.f"), [], name)

    def test_a_pattern_finds_the_uses_of_a_kind_as_its_name_does(self):
        for name in "kmalloc", "kmall*", "KMALLOC case:no":
            self.assertIn("card.c", self.page(refs=name + " kind:function").texts("td.f"), name)

    def test_a_kind_is_offered_though_its_definition_is_filtered_out(self):
        self.assertIn("function 1", self.page(refs="complete", path="drivers").texts(".facets a"))

    def test_a_count_that_is_not_complete_says_so(self):
        self.assertIn("read 3+", self.page(refs="sum").texts(".facets a"))

    def test_a_folder_takes_the_place_of_the_one_above(self):
        links = self.page(refs="kmalloc", path="/os/ *.c").links(".facets a")
        self.assertIn("/search?refs=kmalloc&path=%2A.c%20%2Fos%2Fdrivers%2F&xrd=1", links)

    def test_a_type_comes_before_members(self):
        for query in [{"defs": "device"}, {"refs": "struct device"}, {"full": "struct device"}]:
            self.assertEqual(self.page(**query).texts("td.f")[0], "device.h")

    def test_a_stand_in_deep_below_include_does_not_come_first(self):
        self.assertEqual(self.page(defs="PAGE").texts("td.f"), ["page.h", "stand_ins.h"])
        self.assertEqual(self.page(defs="clock").texts("td.f"), ["link.S", "stand_ins.h"])

    def test_a_method_is_one_symbol_with_its_declaration(self):
        self.assertEqual(self.page(refs="Get").texts(".symbols li"),
                         ["DBImpl::Get function db/db.cc:2", "Table::Get function db/db.cc:3"])
        self.assertEqual(self.page(refs="kmalloc").all(".symbols"), [])

    def test_overloads_show_their_parameters(self):
        self.assertEqual(self.page(defs="Open").texts(".symbols li a")[::2], ["Open(int mode)", "Open(const char *name)"])

    def test_a_written_definition_does_not_hide_one_that_a_macro_makes(self):
        page = self.page(defs="sys_read")
        self.assertEqual(page.texts("td.f"), ["read.c", "test.c"])
        self.assertEqual(page.texts(".symbols li"),
                         ["sys_read function os/fs/read.c:2", "sys_read function os/tools/test.c:1"])
        made = self.server.page(page.links(".symbols a")[0])
        self.assertEqual(made.texts("h1"), ["sys_read function"])
        self.assertIn("/xref/os/fs/read.c#2", made.links("dl a"))
        self.assertNotIn("/xref/os/tools/test.c#1", made.links("main a"))

    def test_beside_several_written_definitions_macros_are_searched_on_request(self):
        page = self.page(defs="sys_write")
        self.assertEqual(page.texts(".total"), ["At least 2 files match"])
        page = self.server.page(page.links(".deferred a")[0])
        self.assertCountEqual(page.texts("td.f"), ["write.c", "a.c", "b.c"])
        self.assertEqual(page.all("a.complete"), [])
        self.assertEqual(self.page(defs="sys_write", path="/os/fs/").texts("td.f"), ["write.c"])
        self.assertEqual(self.page(full="sys_write -defs:sys_write").texts("td.f"), ["calls.c"])

    def test_an_empty_page_names_what_emptied_it(self):
        for query, offer in [
            ({"defs": "kmalloc", "path": "drivers"}, "Without path:drivers, the search finds 1 file."),
            ({"full": "kmalloc ext:c in:comment"}, "Without in:comment, the search finds 3 files."),
            ({"refs": "fault -path:x86"}, "Without -path:x86, the search finds 1 file."),
            ({"defs": "kmalloc", "project": "db"}, "In the other projects, the search finds 1 file."),
            ({"defs": "kmalloc", "path": "db", "type": "cxx"}, "Without any of its filters, the search finds 1 file."),
            ({"defs": "dbimpl"}, "With case ignored, the search finds 1 file."),
            ({"defs": "panic"}, "No definition of the name was found, but it occurs in the code of 1 file."),
            ({"refs": "passing"}, "As a word of any text, it is in 1 file."),
            ({"full": "Table::Get"}, "As a symbol, it may occur in 1 file."),
            ({"text": "kernel. See"}, "As a phrase, which may run over line ends, it is in 1 file."),
            ({"full": "forked qqqqqq"}, "Without qqqqqq, the search finds 1 file."),
        ]:
            with self.subTest(query):
                page = self.page(**query)
                self.assertEqual(page.texts(".wider"), [offer])
                self.assertTrue(self.server.page(page.links(".wider a")[0] + "&xrd=1").all("td.f"))

    def test_a_prefix_is_corrected(self):
        self.assertEqual(self.page(full="kmalloc pth:mm").links(".suggestions a"), ["/search?full=kmalloc%20path%3Amm"])
        self.assertEqual(self.page(full="def: fork").links(".suggestions a"), ["/search?full=defs%3Afork"])
        self.assertEqual(self.server.page("/search?full=def:+alarm").texts(".suggestions a"), ["defs:"])
        self.assertIn("choose from db, os", self.page(400, full="fork project:bd").one(".message").text)

    def test_an_unknown_owner_is_corrected_beside_unsure_rows(self):
        self.assertEqual(self.page(refs="DBImp::Get").texts(".suggestions a"), ["DBImpl::Get"])

    def test_the_page_size_stays(self):
        page = self.page(refs="sum", n=3)
        for link in page.links(".sort a") + page.links(".facets a") + page.links(".pager a"):
            self.assertEqual(link.count("&n=3"), 1, link)

    def test_go_to_file(self):
        for typed, link in [
            ("/home/me/sample/os/kernel/fork.c", "os/kernel/fork.c"),
            ("a/os/tools/os/kernel/fork.c", "os/tools/os/kernel/fork.c"),
            ("../../mm/slab.c:405:7: error: bad", "os/mm/slab.c#405"),
            ("mm\\slab.c(12,3)", "os/mm/slab.c#12"),
            ("slab.c#L7-L9", "os/mm/slab.c#7"),
        ]:
            page = self.server.page("/find?" + urlencode({"name": typed}))
            self.assertEqual(page.links(".picks a")[0], "/xref/" + link)

    def test_a_path_from_the_root_is_not_completed_with_the_end_of_another(self):
        for typed, expected in [("os/fs/rea", ["os/fs/read.c"]), ("fs/rea", ["fs/read.c", "fs/real.c"])]:
            answer = json.loads(self.server.get("/api/v1/suggest?field=path&path=" + typed).body)
            self.assertEqual([each["phrase"] for each in answer["suggestions"]], expected)

    def test_a_blank_ends_the_word_to_complete(self):
        answer = json.loads(self.server.get("/api/v1/suggest?field=refs&refs=fork+").body)
        self.assertEqual(answer["suggestions"], [])

    def test_paths_are_completed_in_any_box(self):
        for field, value, caret, expected in [
            ("path", "/os/m", 5, "/os/mm/"),
            ("path", "dxx/net", 1, "db/net"),
            ("refs", " kmal fork ", 5, " kmalloc fork "),
            ("refs", "kmalloc -file:sch", 17, "kmalloc -file:sched/"),
        ]:
            query = urlencode({"field": field, field: value, "caret": caret})
            answer = json.loads(self.server.get("/api/v1/suggest?" + query).body)
            self.assertEqual(answer["queryText"].replace(answer["identifier"], answer["suggestions"][0]["phrase"]), expected)
