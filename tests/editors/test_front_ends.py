"""Asks the terminal, the pages, the API and the language server the same questions.

In FILES, `/*=x*/` stands before the name that defines the symbol x, and `/*x*/` before each other
occurrence of it. Every front end must find that definition from each of them, and all those
occurrences from the definition.
"""

import json
import re
import unittest
from collections import defaultdict
from urllib.parse import quote, urlsplit

from harness import TreeTest
from lsp_client import Client
from serving import Server

FILES = {
    "include/queue.h": """
struct /*=queue*/queue { int /*=queue.lock*/lock; struct /*queue*/queue *next; };
int /*push*/push(struct /*queue*/queue *into);
#define /*=LIMIT*/LIMIT 8
""",
    "include/timer.h": """
struct /*=timer*/timer { int /*=timer.lock*/lock; int /*=timer.queue*/queue; };
""",
    "src/queue.c": """#include <queue.h>
static int /*=queue.reset*/reset(void) { return /*LIMIT*/LIMIT; }
int /*=push*/push(struct /*queue*/queue */*=into*/into)
{
    /*into*/into->next->/*queue.lock*/lock = 1;
    return /*queue.reset*/reset();
}
""",
    "src/timer.c": """#include <queue.h>
#include <timer.h>
static int /*=timer.reset*/reset(void) { return 0; }
int arm(struct /*timer*/timer *timer)
{
    int /*=local*/lock = timer->/*timer.lock*/lock;
    timer->/*timer.queue*/queue = /*push*/push(0);
    return /*local*/lock + /*timer.reset*/reset();
}
""",
    "app/shapes.cc": """
namespace geo {
struct /*=Square*/Square { int /*=Square.area*/area() { return 4; } };
struct Circle { int /*=Circle.area*/area() { return 3; } };
}
int total(geo::/*Square*/Square &square, geo::Circle *circle)
{
    return square./*Square.area*/area()
        + circle->/*Circle.area*/area();
}
""",
}



def marks():
    """For each symbol, its places: (path, line, column, name, whether it defines)."""
    places = defaultdict(list)
    for path, text in FILES.items():
        for number, line in enumerate(text.split("\n"), 1):
            for mark in re.finditer(r"/\*(=?)([\w.]+)\*/(\w+)", line):
                places[mark[2]].append((path, number, mark.start(3) + 1, mark[3], bool(mark[1])))
    return places


class Agreement(TreeTest):
    FILES = FILES

    def setUp(self):
        super().setUp()
        self.server = self.enterContext(Server(self.db))
        self.client = Client(self.tree).start()
        self.addCleanup(self.client.stop)

    def from_terminal(self, command, path, line, column, _):
        return set(self.fields("path line", command, "--at", f"{path}:{line}:{column}"))

    def from_editor(self, method, path, line, column, _):
        position = {"line": line - 1, "character": column - 1}
        found = self.client.result(f"textDocument/{method}", textDocument=self.client.document(path),
                                   position=position, context={"includeDeclaration": True})
        return {(p["uri"].removeprefix(self.tree.as_uri() + "/"), p["range"]["start"]["line"] + 1) for p in found}

    def nth(self, path, line, column, name):
        before = re.sub(r"/\*.*?\*/", "", FILES[path].split("\n")[line - 1][: column - 1])
        return len(re.findall(rf"\b{name}\b", before))

    def lines_linked(self, page, selector):
        links = (re.fullmatch(r"/xref/(.*)#(\d+)", link) for link in page.links(selector))
        return {(link[1], int(link[2])) for link in links if link}

    def places_of_symbol(self, page):
        places = self.lines_linked(page, "#results a.s")
        for label, fact in zip(page.texts("dt"), page.all("dd")):
            if label in ("Definition", "Declaration"):
                places |= self.lines_linked(fact, "a")
        return places

    def from_click(self, path, line, column, name):
        row = self.server.page(f"/xref/{path}").all("#src .line")[line - 1]
        links = [a["href"] for a in row.all("a.intelliWindow-symbol") if a.text == name]
        target = links[self.nth(path, line, column, name)]
        while not urlsplit(target).fragment:
            if self.server.get(target).status != 302:
                return self.places_of_symbol(self.server.page(target))
            target = self.server.redirect(target)
        return {(urlsplit(target).path.removeprefix("/xref/") or path, int(urlsplit(target).fragment))}

    def from_card(self, path, line, column, name):
        card = f"/card/{path}?name={name}&line={line}&nth={self.nth(path, line, column, name)}"
        return self.lines_linked(self.server.page(card), "section a")

    def assert_agreement(self, question, answers):
        """`answers` has (front end, symbol, found, expected)."""
        wrong = {(front_end, symbol): (found, expected) for front_end, symbol, found, expected in answers if found != expected}
        self.assertEqual(wrong, {}, question)

    def test_the_definition_of_each_use(self):
        answers = []
        for symbol, places in marks().items():
            expected = {place[:2] for place in places if place[4]}
            for *use, _ in (place for place in places if not place[4]):
                answers += [
                    ("terminal", symbol, self.from_terminal("def", *use), expected),
                    ("editor", symbol, self.from_editor("definition", *use), expected),
                    ("click", symbol, self.from_click(*use), expected),
                    ("card", symbol, self.from_card(*use), expected),
                ]
        self.assert_agreement("definition", answers)

    def test_the_uses_of_each_definition(self):
        answers = []
        for symbol, places in marks().items():
            expected = {place[:2] for place in places}
            [definition] = [place[:4] for place in places if place[4]]
            answers += [
                ("terminal", symbol, self.from_terminal("refs", *definition), expected),
                ("editor", symbol, self.from_editor("references", *definition), expected),
                ("click", symbol, self.from_click(*definition), expected),
            ]
        self.assert_agreement("references", answers)

    def test_a_bare_name_means_every_symbol_spelt_so(self):
        for name in "lock", "reset", "queue", "area":
            for command, field, api_field in ("def", "defs", "def"), ("refs", "refs", "symbol"):
                expected = set(self.fields("path line", command, name))
                page = self.server.page(f"/search?{field}={quote(name)}")
                self.assertEqual(self.lines_linked(page, "#results table a.s"), expected)
                self.assertEqual(set(self.fields("path line", "search", f"{field}:{name}")), expected)
                results = json.loads(self.server.get(f"/api/v1/search?{api_field}={name}").body)["results"]
                rows = {(path.lstrip("/"), int(row["lineNumber"])) for path, rows in results.items() for row in rows}
                self.assertEqual(rows, expected)

    def test_every_link_and_form_keeps_an_assumption(self):
        seen, waiting = set(), ["/?assume=A"]
        while waiting and len(seen) < 150:
            target = waiting.pop(0)
            reply = self.server.get(target)
            if reply.status != 200 or "html" not in reply.headers["Content-Type"]:
                continue
            page = self.server.page(target)
            for form in page.all("form"):
                self.assertTrue([i for i in form.all("input") if i.attributes.get("name") == "assume"], target)
            for link in (link for link in page.links("a") if link[0] != "#"):
                self.assertEqual(link.count("assume="), 1, f"{link} on {target}")
                if link[0] == "/" and link not in seen:
                    seen.add(link)
                    waiting.append(link)
        self.assertGreater(len(seen), 50)


if __name__ == "__main__":
    unittest.main()
