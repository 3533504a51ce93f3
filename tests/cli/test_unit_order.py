"""A header means all that any unit makes of it, however the units are ordered or shared out."""

from compiled import CompiledTest
from sharded import ShardedTest

# No macro differs, so the tokens of body.h are the same in each unit, and only their meaning is not.
FILES = {
    "body.h": """#pragma once
inline void put(long) {}
static inline int use(item *p) { put(1); return p->size; }
""",
    "a.cc": 'struct disk { int size; };\ntypedef disk item;\n#include "body.h"\n',
    "b.cc": 'struct file { int size; };\ntypedef file item;\n#include "body.h"\n',
    "c.cc": 'struct page { int size; };\ntypedef page item;\nvoid put(int);\n#include "body.h"\n',
}
SOURCES = ["a.cc", "b.cc", "c.cc"]
MEMBERS = ["disk::size", "file::size", "page::size"]


class UnitOrderTest(ShardedTest, CompiledTest):
    def setUp(self):
        super().setUp()
        self.write(FILES)
        self.database = self.outside / "commands.json"
        self.options = ("--compile-commands", self.database)
        self.list_units(SOURCES)
        self.sextant("index", *self.options, "-j1")
        overloads = [("--at", self.at("body.h", "void ", "put")), ("--at", self.at("c.cc", "void ", "put"))]
        self.symbols = [(member,) for member in MEMBERS] + overloads
        self.questions = [("refs", *symbol, "--precise") for symbol in self.symbols]
        self.expected = self.answers(self.db, self.questions)

    def list_units(self, sources):
        self.database.write_text(self.commands(*(f"c++ -c {source}" for source in sources)))

    def lines_in_header(self, *symbol):
        return self.fields("line", "refs", *symbol, "--precise", "--path", "body.h", status=None)

    def test_a_body_in_a_header_has_every_units_meaning(self):
        for symbol in self.symbols:
            self.assertIn(3, self.lines_in_header(*symbol), symbol)

    def test_the_order_and_the_number_of_workers(self):
        for number, (sources, jobs) in enumerate([(SOURCES[::-1], "-j1"), (SOURCES, "-j3")]):
            self.list_units(sources)
            index = self.outside / f"{number}.db"
            self.sextant("index", ".", *self.options, jobs, "--db", index)
            self.assertEqual(self.answers(index, self.questions), self.expected)

    def test_shards(self):
        self.merge(self.shards(3, *self.options))
        self.assertEqual(self.answers(self.merged, self.questions), self.expected)

    def test_a_unit_that_leaves_and_comes_back(self):
        for source, member in zip(SOURCES, MEMBERS):
            self.list_units(other for other in SOURCES if other != source)
            self.sextant("index")
            self.assertEqual([m for m in MEMBERS if not self.lines_in_header(m)], [member])
        self.list_units(SOURCES)
        self.sextant("index")
        self.assertEqual(self.answers(self.db, self.questions), self.expected)
