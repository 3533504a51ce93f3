"""OpenGrok's REST API, under the base path that its clients expect."""

import html
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

import sample_tree
from repositories import FIRST_DAY, Repository
from serving import SEXTANT, Server, Tree, indexed_tree

HERE = Path(__file__).parent
RING = "/one/lib/ring.c"
FILES = {
    **{b"one/" + name: text for name, text in sample_tree.FILES.items()},
    b"two/wide.c": '/* \U0001f600é */ int after; int pair(int a,\n    int b) { return a < b; }\n'.encode(),
    b"two/ blank .c": b"#define TWICE(x) (2 * (x))\r\n#define ONE (1)\r\n\r\n/* a\r\n b */ int c;\r\n",
}


class ApiTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = Tree(cls.enterClassContext(tempfile.TemporaryDirectory()))
        tree.write(FILES)
        repository = Repository(tree.root / "one")
        old = sample_tree.RING_C.replace(b"return 0", b"return -1")
        cls.first = repository.commit("Start", {"lib/ring.c": old, "gone.c": b"int gone;\n"})
        cls.second = repository.commit(
            "Refuse\n\nWith zero.", {"lib/ring.c": sample_tree.RING_C, "gone.c": None}, "Bo")
        tree.write({b"one/main.c": sample_tree.MAIN_C + b"int dirty;\n"})
        os.utime(tree.root / "two/wide.c", (FIRST_DAY, FIRST_DAY))
        subprocess.run([SEXTANT, "index", tree.root, "--db", tree.db, "--projects"], check=True)
        cls.server = cls.enterClassContext(Server(tree.db, "--base-path", "/source"))

    def get(self, target, **headers):
        return self.server.get("/source/api/v1" + target, **headers)

    def ask(self, target, status=200):
        reply = self.get(target)
        self.assertEqual((reply.status, reply.headers["Content-Type"]), (status, "application/json"))
        return json.loads(reply.body)

    def test_a_slash_at_the_end_changes_nothing(self):
        for endpoint in "/annotation", "/history", "/file/defs", "/projects", "/projects/indexed", "/projects/one/files":
            self.assertEqual(self.ask(f"{endpoint}/?path={RING}"), self.ask(f"{endpoint}?path={RING}"))
        self.assertEqual(self.ask("/search/?symbol=depth")["results"], self.ask("/search?symbol=depth")["results"])
        self.ask("/", 404)

    def test_replies_fit_the_openapi_file(self):
        samples = {
            "/search": ["?symbol=depth", "?path=ring", "?def=nowhere", "?full=awkward", "", "?full=(",
                        "?full=%00"],
            "/suggest": ["?field=defs&defs=ring", ""],
            "/annotation": ["?path=one/main.c", "?path=two/wide.c"],
            "/history": ["?path=one&withFiles=true", f"?path={RING}", ""],
            "/file/content": [f"?path={RING}", "?path=none"],
            "/file/defs": [f"?path={RING}", "?path=one/text/empty.c", "?path=one/text/ends.c"],
            "/file/genre": [f"?path={RING}"],
            "/list": ["?path=/", "?path=one/text", "?path=none"],
            "/projects": [""], "/projects/indexed": [""], "/projects/{project}/files": [""],
            "/system/ping": [""], "/system/indextime": [""],
        }
        document = json.loads((HERE / "../../docs/openapi.json").read_text())
        self.assertEqual(set(samples), {path for path in document["paths"] if not path.startswith("/sextant")})
        replies = []
        for endpoint, queries in samples.items():
            for query in queries:
                reply = self.get(endpoint.format(project="one") + query)
                self.assertTrue(reply.status == 200 or query != queries[0], endpoint)
                replies.append({"endpoint": endpoint, "status": reply.status,
                                "type": reply.headers.get_content_type(), "body": reply.body.decode()})
        replies.append({**replies[0], "body": replies[0]["body"].replace('"8"', "8")})
        check = subprocess.run(["/usr/bin/python3", HERE / "openapi_check.py"], check=True, text=True,
                               input=json.dumps(replies), stdout=subprocess.PIPE)
        self.assertEqual(check.stdout, "/search: 8 is not of type 'string'\n")

    def test_the_api_and_the_page_give_the_same_hits(self):
        for query in ["refs=depth", "defs=read", "full=depth+-path:ring.h", "refs=tick", "path=order",
                      "full=%22over+two%22", "defs=common&sort=lastmodtime&start=7", "hist=refuse",
                      "full=int&project=two", "regex=ret.*%5Cd%3B&type=c", "full=DEPTH&case=yes"]:
            with self.subTest(query):
                page = self.server.page(f"/source/search?{query}&n=5")
                answer = self.ask(f"/search?{query}&maxresults=5&maxhitsperfile=10")
                shown = {unquote(link).removeprefix("/source/xref"): [] for link in page.links("td.f a")}
                for link in page.all("a.s"):
                    path, _, number = link["href"].removeprefix("/source/xref").partition("#")
                    shown[unquote(path)].append((link.text, link.texts("b")))
                given = {
                    path: [(f"{hit['lineNumber']} {html.unescape(re.sub('</?b>', '', hit['line'])).lstrip()}",
                            [html.unescape(mark) for mark in re.findall("<b>(.*?)</b>", hit["line"])])
                           for hit in hits if hit["lineNumber"]]
                    for path, hits in answer["results"].items()}
                self.assertEqual(given, shown)
                total = re.search(r" of (\d+)\)", page.one("p.pagetitle").text)
                self.assertEqual(answer["resultCount"], int(total[1]) if total else 0)

    def test_a_hit_is_escaped_marked_and_tagged(self):
        self.assertEqual(self.ask("/search?symbol=b&projects=two")["results"], {"/two/wide.c": [
            {"line": "    int <b>b</b>) { return a &lt; <b>b</b>; }", "lineNumber": "2",
             "tag": "argument in pair"}]})
        results = self.ask("/search?def=read+OR+main")["results"]
        self.assertEqual([hit["tag"] for hits in results.values() for hit in hits],
                         ["function in Gas", "function in Water", "function"])
        self.assertEqual(self.ask("/search?path=wide")["results"],
                         {"/two/wide.c": [{"line": "...", "lineNumber": "", "tag": None}]})

    def test_paging_counts_files(self):
        def figures(paging):
            answer = self.ask(f"/search?def=common&{paging}")
            return [answer["resultCount"], answer["startDocument"], answer["endDocument"],
                    len(answer["results"])]

        self.assertEqual(figures(""), [60, 0, 59, 60])
        self.assertEqual(figures("start=58&maxresults=5"), [60, 58, 59, 2])
        self.assertEqual(figures("start=70"), [60, 70, 69, 0])
        self.assertEqual(figures("maxresults=0"), [60, 0, -1, 0])
        for limit, lines in [(0, 12), (3, 3), (2**31 - 1, 12)]:
            results = self.ask(f"/search?symbol=tick&maxhitsperfile={limit}")["results"]
            self.assertEqual(len(results["/one/lib/twelve.c"]), lines)

    def test_the_aliases_that_clients_send(self):
        for query, count in [("def=pair", 1), ("defs=pair&def=", 1), ("def=&defs=pair", 1),
                             ("refs=pair+OR+main&projects=one,two", 2), ("symbol=pair&unknown=1", 1),
                             ("refs=pair+OR+main&projects=one&projects=two", 2),
                             ("refs=pair&projects=one", 0)]:
            self.assertEqual(self.ask("/search?" + query)["resultCount"], count, query)
        for choice, phrases in [("projects[]=two", ["pair"]), ("projects%5B%5D=one", [])]:
            suggestions = self.ask(f"/suggest?field=defs&defs=pai&caret=3&{choice}")["suggestions"]
            self.assertEqual([each["phrase"] for each in suggestions], phrases)

    def test_failures_name_their_cause(self):
        for target, status, cause in [
            ("/search?nothing=1", 400, "at least one of"), ("/search?def=a+(b", 400, "defs, at column 3"),
            ("/search?full=a&projects=three", 400, "unknown project"), ("/list", 400, "'path'"),
            ("/file/content?path=../db/index.db", 404, "no file"), ("/list?path=" + RING, 404, "no folder"),
            ("/file/genre?path=one", 404, "no file"), ("/history?path=two/wide.c", 404, "repository"),
            ("/projects/three/files", 404, "no project"), ("/projects/one/tags", 404, "no endpoint"),
            ("/configuration", 404, "no endpoint"),
        ]:
            self.assertIn(cause, self.ask(target, status)["message"], target)

    def test_content_is_text_or_bytes(self):
        for accept, media_type in [("*/*", "text/plain"), ("text/plain", "text/plain"),
                                   ("application/octet-stream", "application/octet-stream")]:
            reply = self.get("/file/content?path=one/text/ends.c", Accept=accept)
            self.assertEqual((reply.headers.get_content_type(), reply.body),
                             (media_type, FILES[b"one/text/ends.c"]))
        self.assertIn(b"return -1", self.get(f"/file/content?path={RING}&revision={self.first}").body)

    def test_definitions(self):
        def rows(path, *keys):
            return [tuple(each[key] for key in keys) for each in self.ask(f"/file/defs?path={path}")]

        self.assertEqual(
            rows("/two/wide.c", "symbol", "type", "line", "lineStart", "lineEnd", "signature", "namespace"),
            [("after", "variable", 1, 14, 19, None, None), ("pair", "function", 1, 25, 29, "(int a, int b)", None),
             ("a", "argument", 1, 34, 35, None, "pair"), ("b", "argument", 2, 8, 9, None, "pair")])
        self.assertEqual(rows("two/+blank+.c", "symbol", "signature", "text")[::2],
                         [("TWICE", "(x)", "#define TWICE(x) (2 * (x))"), ("ONE", None, "#define ONE (1)")])

    def test_a_folder_is_listed(self):
        blank, wide = self.ask("/list?path=two")
        self.assertEqual((blank["path"], blank["numLines"], blank["loc"]), ("/two/ blank .c", 5, 3))
        self.assertEqual((wide["date"], wide["size"]), (FIRST_DAY * 1000, len(FILES[b"two/wide.c"])))
        one, two = self.ask("/list?path=/")
        self.assertEqual((one["path"], one["isDirectory"], one["size"]), ("/one", True, None))
        self.assertEqual(two["date"], blank["date"])
        self.assertEqual(self.ask("/list?path=/two/"), [blank, wide])

    def test_projects_and_the_time_of_the_index(self):
        for target in ["/projects", "/projects/", "/projects/indexed"]:
            self.assertEqual(self.ask(target), ["one", "two"])
        self.assertEqual(self.ask("/projects/two/files"), ["/two/ blank .c", "/two/wide.c"])
        finished = datetime.fromisoformat(self.ask("/system/indextime")).timestamp()
        self.assertAlmostEqual(finished, time.time(), delta=600)

    def test_history(self):
        self.assertEqual(self.ask(f"/history?path={RING}&max=1"), {
            "entries": [{"revision": self.second, "date": (FIRST_DAY + 86400) * 1000, "author": "Bo",
                         "tags": None, "message": "Refuse\n\nWith zero.", "files": []}],
            "start": 0, "count": 1, "total": 2})
        (entry,) = self.ask(f"/history?path={RING}&start=1")["entries"]
        self.assertEqual(entry["revision"], self.first)
        self.assertEqual(self.ask("/history?path=/one&withFiles=true")["entries"][0]["files"], [RING])

    def test_annotation(self):
        lines = self.ask(f"/annotation?path={RING}")
        self.assertEqual([line["version"] for line in lines], ["1/2"] * 21 + ["2/2", "1/2"])
        self.assertEqual((lines[21]["revision"], lines[21]["author"]), (self.second, "Bo"))
        self.assertIn("summary: Refuse\n", lines[21]["description"])
        old = self.ask(f"/annotation?path={RING}&revision={self.first[:8]}")
        self.assertEqual({line["revision"] for line in old}, {self.first})
        self.assertEqual(self.ask("/annotation?path=one/main.c")[-1],
                         {"revision": "", "author": "", "description": "Not committed", "version": "0/1"})


class LimitTest(unittest.TestCase):
    def test_a_reply_that_is_too_large_says_where_to_go_on(self):
        wide = (b"mark " + b"&" * 990 + b"\n") * 3500
        with indexed_tree({b"a.txt": wide, b"b.txt": b"mark\n"}) as tree, Server(tree.db) as server:
            first, second = (json.loads(server.get(f"/api/v1/search?full=mark&start={start}").body)
                             for start in (0, 1))
        self.assertEqual((first["resultCount"], first["endDocument"], first["partialResult"]), (2, 0, True))
        self.assertEqual((list(second["results"]), "partialResult" in second), (["/b.txt"], False))
