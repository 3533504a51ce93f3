"""Sextant's own commands in the REST API."""

import json
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

from repositories import Repository
from serving import SEXTANT, Server, Tree

HERE = Path(__file__).parent
DOCUMENT = json.loads((HERE / "../../docs/openapi.json").read_text())
FILES = {
    b"tank.h": b"struct tank {\n\tint level;\n\tint (*drain)(void);\n};\n",
    b"src/tank.c": b'#include "../tank.h"\n/* Adds one, "\xff". */\nint fill(struct tank *tank)\n{\n'
                   b"\treturn tank->level += 1;\n}\nstatic int empty(void) { return 0; }\n"
                   b"struct tank spare = { .drain = empty };\nint main(void) { return fill(&spare); }\n",
    b"vague.c": b'struct dam { int level; };\n#include "tank.h"\n#define LEVEL(x) ((x)->level)\n',
    b"many.c": b"void run(void)\n{\n" + b"\ttick();\n" * 1100 + b"}\n",
    b"edited.c": b"int edited;\n",
}
IMPORTS = {"a.info": "SF:src/tank.c\nFN:3,fill\nFNDA:1,fill\nDA:5,1\nend_of_record\n", "a.folded": "main;fill 3\n"}

# For each command, the same questions as parameters and as a command line.
QUESTIONS = {
    "def": [("name=fill%2B0x1a/0x90", "fill"), ("at=src/tank.c:5:15", "--at src/tank.c:5:15")],
    "show": [("name=fill", "fill")],
    "refs": [("name=tank::level&context=1", "tank::level -C1"), ("name=level&files_with_matches=true", "level -l"),
             ("name=level&path=!src/&path=!tank.h&resolved=false", "level --path vague.c")],
    "callers": [("name=fill&depth=2&before_context=1", "fill --depth 2 -B1")],
    "callees": [("name=main", "main")],
    "implementations": [("name=tank::drain", "tank::drain")],
    "paths": [("to=fill&from=main&direct=true", "main fill --direct")],
    "includes": [("file=src/tank.c", "src/tank.c")],
    "includers": [("file=tank.h&path=src/&depth=2", "tank.h --path src/ --depth 2")],
    "info": [("name=tank", "tank")],
    "grep": [("pattern=ADDS&ignore_case=true&context=1", "ADDS -i -C1"), ("pattern=tick&max_count=2", "tick -m2")],
    "symbols": [("path=/src/tank.c&all=true", "src/tank.c --all")],
    "complete": [("prefix=t", "t")],
    "changes": [("range=HEAD&path=src/", "HEAD --path src/")],
    "revisions": [("", ""), ("name=fill&kind=function", "fill --kind function")],
    "hot": [("", ""), ("path=src&sort=total", "src --sort total")],
    "coverage": [("", ""), ("path=src/tank.c&functions=true", "src/tank.c --functions")],
}


class Commands(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = cls.tree = Tree(cls.enterClassContext(tempfile.TemporaryDirectory()))
        tree.write(FILES)
        Repository(tree.root).commit("Start", {})
        cls.sextant("index", ".", "--revisions", "main")
        for name, text in IMPORTS.items():
            (tree.db.parent / name).write_text(text)
            cls.sextant("import", tree.db.parent / name)
        tree.write({b"edited.c": b"\nint edited;\n", b"unindexed.c": b"int unindexed;\n"})
        cls.server = cls.enterClassContext(Server(tree.db))

    @classmethod
    def sextant(cls, *arguments):
        return subprocess.run([SEXTANT, *arguments, "--db", cls.tree.db], cwd=cls.tree.root, check=True,
                              capture_output=True).stdout

    def ask(self, target, status=200):
        reply = self.server.get("/api/v1/sextant" + target)
        self.assertEqual((reply.status, reply.headers["Content-Type"]), (status, "application/json"), reply.body)
        return json.loads(reply.body)

    def test_each_command_gives_the_terminals_json_and_fits_the_openapi_file(self):
        self.assertEqual({command["name"] for command in self.ask("")}, set(QUESTIONS))
        replies = [("/sextant", 200, self.ask("/")), ("/sextant/def", 400, self.ask("/def", 400))]
        for command, questions in QUESTIONS.items():
            for query, arguments in questions:
                page = self.ask(f"/{command}?{query}")
                printed = self.sextant(command, *arguments.split(), "--json")
                self.assertEqual(page["results"], [json.loads(line) for line in printed.splitlines()], query)
                replies.append((f"/sextant/{command}", 200, page))
        replies.append(("/sextant/show", 200, self.ask("/def?name=fill")))
        replies = [{"endpoint": endpoint, "status": status, "type": "application/json", "body": json.dumps(body)}
                   for endpoint, status, body in replies]
        check = subprocess.run(["/usr/bin/python3", HERE / "openapi_check.py"], check=True, text=True,
                               input=json.dumps(replies), stdout=subprocess.PIPE)
        self.assertEqual(check.stdout.splitlines(),
                         [f"/sextant/show: '{key}' is a required property" for key in ("body", "body_line")])

    def test_the_openapi_file_has_the_parameters_of_the_table(self):
        documented = {}
        for path, item in DOCUMENT["paths"].items():
            if path.startswith("/sextant/"):
                parameters = [DOCUMENT["components"]["parameters"][each["$ref"].rpartition("/")[2]] if "$ref" in each
                              else each for each in item["get"]["parameters"]]
                documented[path.removeprefix("/sextant/")] = {
                    each["name"]: (each["schema"]["type"], each["description"], each.get("required", False))
                    for each in parameters}
        for command in self.ask(""):
            schema = command["inputSchema"]
            self.assertEqual(documented.pop(command["name"], None), {
                name: (each["type"], each["description"], name in schema.get("required", []))
                for name, each in schema["properties"].items()}, command["name"])
        self.assertEqual(documented, {})

    def test_a_cursor_leads_through_the_whole_answer(self):
        for question in "/refs?name=tick", "/callers?name=tick", "/grep?pattern=tick":
            first = self.ask(question)
            last = self.ask(f"{question}&cursor={first['cursor']}")
            self.assertEqual((len(first["results"]), first["count"], last["cursor"]), (1000, 1100, None))
            self.assertEqual([row["line"] for row in first["results"] + last["results"]], list(range(3, 1103)))
        self.assertEqual(self.ask("/def?name=absent"), {"count": 0, "cursor": None, "notes": [], "results": []})

    def test_each_reply_has_its_own_notes(self):
        with ThreadPoolExecutor(4) as pool:
            pages = list(pool.map(self.ask, ["/refs?name=tank::level", "/refs?name=fill"] * 10))
        self.assertEqual([len(page["notes"]) for page in pages], [1, 0] * 10)
        self.assertIn("1 unsure", pages[0]["notes"][0])

    def test_it_answers_as_indexed_and_tells_nothing_of_the_disk(self):
        self.assertEqual(self.ask("/def?name=edited")["results"][0]["line"], 1)
        for path in "unindexed.c", "absent.c", "../index.db", str(self.tree.root / "tank.h"):
            for question in "/symbols?" + urlencode({"path": path}), "/def?" + urlencode({"at": path + ":1"}):
                self.assertEqual(self.ask(question, 404), {"message": f"the index has no file '{path}'"})
        self.assertEqual(self.ask("/def?" + urlencode({"name": "fill", "path": self.tree.root / "src"}))["count"], 0)

    def test_a_note_has_paths_from_the_root(self):
        self.assertRegex(self.ask("/callers?name=empty")["notes"][0], r" at src/tank\.c:8,")

    def test_bad_requests(self):
        for target, cause in [("/def", "needs a NAME"), ("/def?name=a&name=b", "takes one"), ("/grep", "'pattern'"),
                              ("/paths?to=a", "'from'"), ("/paths?from=a&from=b", "takes one value"),
                              ("/def?name=a&db=other.db", "no parameter 'db'"), ("/def?name=a&limit=x", "a number"),
                              ("/def?name=a&limit=1&limit=2", "takes one value"), ("/grep?pattern=(", "pattern"),
                              ("/def?name=a&resolved=1", "boolean"), ("/def?name=a&%ff=1", "no parameter"),
                              ("/def?name=a&path=x&path=%00", "NUL")]:
            self.assertIn(cause, self.ask(target, 400)["message"])
        self.assertIn("choose from def, ", self.ask("/index", 404)["message"])


if __name__ == "__main__":
    unittest.main()
