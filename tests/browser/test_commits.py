"""A commit's page, the links of diffs and annotations, and searches of messages."""

import json
import subprocess
import unittest
from urllib.parse import urldefrag

from repositories import Repository
from sample_tree import MARKUP
from serving import SEXTANT, Server
from test_crawl import crawl
from test_history import HistoryTestCase

OLD = b"#include \"tank.h\"\nint half(int n)\n{\n\treturn n / 2;\n}\nint main(void) { return half(1); }\n"
NEW = OLD.replace(b"int n)\n{\n", b"long n)\n{\n\tif (n < 0)\n\t\tfail();\n")
GONE = b"int gone(void) { return hidden_body; }\n"


def rows(page, table):
    return [[cell.text.strip() for cell in row.all("td")] for row in page.all(f"{table} tr") if row.all("td")]


class CommitTestCase(HistoryTestCase):
    def serve(self, *options):
        self.sextant("index", self.tree.root, *options)
        self.server = self.enterContext(Server(self.tree.db))

    def sextant(self, *arguments):
        subprocess.run([SEXTANT, *arguments, "--db", self.tree.db], check=True, capture_output=True)

    def line_at(self, link):
        """The text of the row of a diff, or the line of a listing, that a link leads to."""
        url, fragment = urldefrag(link)
        page = self.server.page(url)
        if url.startswith("/xref/"):
            return page.all(".line")[int(fragment) - 1].text.removeprefix(fragment).strip()
        row, = (row for row in page.all("tr") if any(td.attributes.get("id") == fragment for td in row.all("td")))
        return row.all("td")[-1].text.strip()


class OneCommitTest(CommitTestCase):
    def setUp(self):
        super().setUp()
        self.repository = repository = Repository(self.tree.root)
        self.first = repository.commit("Start", {"a.c": OLD, "tank.h": b"", "gone.c": GONE, "b.c": b"int moved;\n"})
        repository.git("tag", "v1")
        self.second = repository.commit(
            f"Refuse negative numbers\n\nA plain line.\nThey were {MARKUP} halved.",
            {"a.c": NEW, "gone.c": None, "b.c": None, "lib/b.c": b"int moved;\n", "logo.png": b"\0"}, "Bo")
        self.third = repository.commit("Move the halved", {"a.c": None, "src/a.c": b"int above;\n\n" + NEW})

    def test_the_message_the_files_and_the_definitions(self):
        self.serve()
        page = self.server.page("/commit/" + self.second[:7])
        self.assertEqual(page.one("h2.subject").text, "Refuse negative numbers")
        self.assertEqual(page.one("p.body").text, f"A plain line.\nThey were {MARKUP} halved.")
        self.assertEqual(page.links(".byline a"), ["/commit/" + self.first])
        self.assertEqual(rows(page, "#files"), [
            ["changed", "a.c", "+3 −1"], ["deleted", "gone.c", "No indexed revision holds its text"],
            ["renamed", "b.c → lib/b.c", "+0 −0"], ["added", "logo.png", "It is binary, too large or a link"]])
        self.assertEqual(rows(page, "#changed-definitions"), [
            ["changed", "half function signature changed", "a.c:2", "1 caller"],
            ["removed", "gone function", "gone.c:1", ""]])
        self.assertEqual(self.line_at("/commit/HEAD~" + page.links("td.where a")[0]), "int half(long n)")
        self.assertEqual(page.texts("td.added a.call"), ["fail"])
        self.assertEqual(self.server.redirect(page.links("a.call")[-1]), "/xref/src/a.c#4")
        for commit in self.first, self.second, "HEAD~2..HEAD", self.second + "?file=gone.c":
            self.assertNotIn(b"hidden_body", self.server.get("/commit/" + commit).body)

    def test_ids_lead_there_and_no_link_is_dead(self):
        self.serve()
        for target in "/history/", "/history/src/a.c", f"/diff/src/a.c?r2={self.second}", f"/xref/src/a.c?r={self.second}":
            self.assertIn("/commit/" + self.second, self.server.page(target).links("a"))
        self.assertEqual(crawl(self.server, ["/commit/HEAD"])[1], [])

    def test_an_indexed_revision_holds_a_deleted_file(self):
        self.serve("--revisions", "v*")
        page = self.server.page("/commit/v1..HEAD~")
        self.assertIn(GONE.decode().strip(), page.texts("td.removed"))
        self.assertIn("/xref/gone.c?r=v1", page.links(".file-bar a"))

    def test_only_the_indexed_history_is_reached(self):
        self.repository.git("switch", "--create", "release", self.first)
        release = self.repository.commit("Mend", {"mend.c": b"int mended;\n"})
        self.repository.git("switch", "--create", "draft")
        draft = self.repository.commit("Draft", {"draft.c": b"int draft;\n"})
        self.repository.git("switch", "main")
        self.serve("--revisions", "release")
        later = self.repository.commit("Later", {"later.c": b"int later;\n"})
        for name in draft, later, "draft", "v1", f"HEAD..{draft}", f"{draft}~1", "HEAD@{1}", "HEAD^{/Draft}", "--all":
            self.assertIn("choose from", self.server.page("/commit/" + name, 404).one(".message").text)
            self.assertEqual(self.server.get("/api/v1/sextant/changes?range=" + name).status, 404)
        for name in release, "release":
            self.assertEqual(self.server.page("/commit/" + name).texts("td.added"), ["int mended;"])
        self.assertEqual(json.loads(self.server.get("/api/v1/sextant/changes").body)["results"], [])

    def test_lines_carry_coverage(self):
        self.serve()
        (self.folder / "a.info").write_text("SF:src/a.c\nDA:6,7\nDA:7,0\nDA:8,7\nend_of_record\n")
        self.sextant("import", self.folder / "a.info")
        for layout in "us":
            page = self.server.page(f"/commit/{self.second}?format={layout}")
            measured = [(row.one(".runs").text, row.all("td")[-1].text.strip()) for row in page.all("tr") if row.all(".runs")]
            self.assertEqual(measured, [("7", "if (n < 0)"), ("✗ 0", "fail();"), ("7", "return n / 2;")])
        self.assertEqual(page.texts("td.lines"), ["Never ran: 5", ""])
        self.assertEqual(self.line_at("/commit/HEAD~" + page.links("td.lines a")[0]), "fail();")

    def test_a_diff_links_to_both_texts_and_an_annotation_to_its_line(self):
        self.serve()
        page = self.server.page(f"/diff/src/a.c?r2={self.second}&format=u")
        self.assertEqual(page.links("a.text"), [f"/xref/src/a.c?r={self.first}", f"/xref/src/a.c?r={self.second}"])
        for row in page.all("tr"):
            for link in row.links("td.n a"):
                self.assertEqual(self.line_at(link), row.all("td")[-1].text.strip())
        self.assertEqual(self.server.page(f"/diff/src/a.c?r1={self.first}").links("a.text")[1], "/xref/src/a.c")
        texts = (b"int above;\n\n" + NEW).decode().splitlines()
        landed = [(self.line_at(link), text.strip())
                  for cell, text in zip(self.server.page("/xref/src/a.c?a=true").all("span.blame"), texts)
                  for link in cell.links("a")]
        self.assertEqual(len(landed), 6)
        self.assertEqual(*zip(*landed))

    def test_a_search_of_messages_shows_the_commits(self):
        self.serve()
        page = self.server.page("/search?hist=HALVE*")
        self.assertEqual(page.links("#commits a"), ["/commit/" + self.third, "/commit/" + self.second])
        self.assertEqual(page.texts("#commits mark"), ["halved", "halved"])
        self.assertEqual(page.texts("#commits p.body"), [f"They were {MARKUP} halved."])
        found = {row.one("td.f").text: row.links(".found-commit a") for row in page.all("tr") if row.all("td.f")}
        self.assertEqual(found, {"a.c": page.links("#commits a"), "b.c": ["/commit/" + self.second]})
        page = self.server.page("/search?full=hist:halved+path:lib+-hist:absent")
        self.assertEqual(page.links("#commits a"), ["/commit/" + self.second])


class OtherRepositoriesTest(CommitTestCase):
    def test_what_the_index_leaves_out_does_not_show(self):
        repository = Repository(self.tree.root)
        files = {name: b"".join(b"int secret_%s%d;\n" % (name[:4].encode(), n) for n in range(30))
                 for name in ("excluded.key", "ignored.c", "private.c", "stubbed.c", "overwrites.c", "from.key")}
        repository.commit("Start", files | {"a.c": OLD, "target.key": b"other text\n" * 60})
        repository.git("rm", "--cached", "ignored.c")
        repository.commit("Hide", {
            ".gitignore": b"ignored.c\n", "stubbed.c": b"", "real.key": files["stubbed.c"], "overwrites.c": b"",
            "target.key": files["overwrites.c"], "from.key": None, "to.c": files["from.key"].replace(b"secret_from7", b"x")})
        (self.tree.root / "private.c").chmod(0o600)
        self.folder.chmod(0o755)
        self.serve("--exclude", "*.key")
        for name in "HEAD", "HEAD~", "HEAD~..HEAD", "HEAD..HEAD~", "HEAD~?file=private.c":
            for route in "/commit/", "/api/v1/sextant/changes?range=":
                body = self.server.get(route + name).body.decode().partition("</header>" if route == "/commit/" else "{")[2]
                body = body.replace("file=private.c", "")
                self.assertNotRegex(body, r"secret_(?!from)|secret_from7|\.key|private\.c|ignored\.c(?!</td>)")
        page = self.server.page("/commit/HEAD~")
        self.assertEqual(page.one("main p.hint").text, "Not shown: 5 files that the index leaves out.")
        self.assertEqual(["withheld" in row[2] for row in rows(page, "#files")], [False, True, True])

    def test_a_revision_shows_no_text_that_came_after_it(self):
        repository = Repository(self.tree.root)
        start = repository.commit("Start", {"gone.c": OLD, "moved.c": GONE * 9, "a.c": b""})
        repository.commit("Widen", {"gone.c": NEW})
        repository.git("tag", "v1")
        slip = repository.commit("Slip", {"gone.c": NEW + b"// secret\n", "moved.c": GONE * 9 + b"// secret\n"})
        repository.commit("Hide", {"gone.c": None, "moved.c": None, "moved.key": GONE * 9 + b"// secret\n"})
        self.serve("--exclude", "*.key", "--revisions", "v1")
        for name in slip, "HEAD", "v1..HEAD~":
            self.assertNotIn(b"secret", self.server.get("/commit/" + name).body)
        self.assertEqual(self.server.redirect(f"/commit/{slip}?rev=v1"), f"/commit/{slip}?rev=")
        self.assertEqual(self.server.get(f"/api/v1/sextant/changes?range={slip}&rev=v1").status, 404)
        for target in start, start + "?rev=v1":
            self.assertIn("int half(int n)", self.server.page("/commit/" + target).texts("td.added"))

    def test_a_search_of_messages_finds_a_commit_whose_files_are_gone(self):
        repository = Repository(self.tree.root)
        repository.commit("Start", {"a.c": OLD, "gone.c": GONE})
        drop = repository.commit("Drop the zebra", {"gone.c": None})
        self.serve()
        self.assertEqual(self.server.page("/search?hist=zebra").links("#commits a"), ["/commit/" + drop])
        for query in "hist=zebra+horse", "hist=zebra&path=a.c", "hist=zebra&type=c", "hist=zebra+-drop":
            self.assertEqual(self.server.page("/search?" + query).all("#commits"), [])

    def test_a_name_that_another_branch_had_given_up_withholds_nothing(self):
        repository = Repository(self.tree.root)
        repository.commit("Start", {"a.c": OLD})
        repository.git("branch", "upstream")
        repository.commit("Generate it", {"a.c": None, "a.key": OLD})
        repository.commit("Do not", {"a.c": OLD, "a.key": None})
        repository.git("switch", "upstream")
        repository.commit("Other work", {"b.c": b""})
        change = repository.commit("Widen", {"a.c": NEW})
        repository.git("switch", "main")
        repository.git("merge", "--no-edit", "upstream")
        self.serve("--exclude", "*.key")
        for target in f"/commit/{change}", f"/diff/a.c?r2={change}":
            self.assertEqual(self.server.page(target).texts("td.removed"), ["int half(int n)"])

    def clone(self, option):
        origin = Repository(self.folder / "origin")
        origin.git("config", "uploadpack.allowFilter", "true")
        commits = [origin.commit(f"Change {n}", {"a.c": b"int a = %d;\n" % n, "b.c": b"int b;\n"}) for n in range(3)]
        origin.git("clone", option, origin.top.as_uri(), self.tree.root)
        self.serve()
        return commits

    def test_the_oldest_commit_of_a_shallow_clone_adds_nothing(self):
        _, oldest, newest = self.clone("--depth=2")
        for target in f"/commit/{oldest}", f"/diff/b.c?r2={oldest}":
            page = self.server.page(target)
            self.assertIn("the clone is shallow", page.one(".note").text)
            self.assertEqual((page.all(".difftable"), page.all(".changes")), ([], []))
        self.assertEqual(self.server.page("/commit/" + newest).texts("td.added"), ["int a = 2;"])
        self.assertEqual(self.server.page("/history/").texts(".files a"), ["a.c"])
        self.assertEqual(self.server.page("/search?hist=change").texts("td.f a"), ["a.c"])
        self.assertEqual(self.server.page("/xref/b.c?a=true").links(".blame a"), [f"/xref/b.c?r={oldest}#1"])

    def test_a_partial_clone_says_what_it_lacks(self):
        newest = self.clone("--filter=blob:none")[-1]
        self.assertEqual(rows(self.server.page("/commit/" + newest), "#files"),
                         [["changed", "a.c", "It needs objects that this partial clone lacks"]])

    def test_projects_and_submodules(self):
        inner = Repository(self.tree.root / "two/lib")
        inner.commit("Start", {"l.c": b"int inner;\n"})
        one, two = Repository(self.tree.root / "one"), Repository(self.tree.root / "two")
        first = one.commit("Start one", {"a.c": OLD})
        two.commit("Start two", {"a.c": OLD})
        inner.commit("Widen", {"l.c": b"long inner;\n"})
        bump = two.commit("Take the new lib", {})
        self.serve("--projects")
        self.assertEqual(self.server.page("/history/one/").links("td.id a"), [f"/commit/{first}?repository=one"])
        self.assertIn("project=one", self.server.page("/commit/" + first).links("a.call")[0])
        for target in bump, "HEAD?repository=two", "HEAD?project=two":
            self.assertEqual(rows(self.server.page("/commit/" + target), "#files"), [["changed", "two/lib/l.c", "+1 −1"]])
        self.assertIn("both have", self.server.page("/commit/HEAD", 400).one(".message").text)

    def test_a_large_diff_is_behind_a_link(self):
        Repository(self.tree.root).commit("Start", {"a b.txt": b"line\n" * 6000, "b.c": b"int b;\n"})
        self.serve()
        page = self.server.page("/commit/HEAD")
        self.assertEqual(page.texts("td.added"), ["int b;"])
        self.assertEqual(len(self.server.page(urldefrag(page.links("#files a")[0]).url).all("td.added")), 6000)


if __name__ == "__main__":
    unittest.main()
