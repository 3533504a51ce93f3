"""`rev=` on pages, the picker, diffs between revisions, and permanent links."""

import json
import subprocess
import tempfile
import unittest
from urllib.parse import parse_qs, quote, urljoin, urlsplit
from xml.etree import ElementTree

import dom
from repositories import Repository
from revision_tree import revision_tree
from serving import SEXTANT, Server, Tree

BRANCH = quote("stable/<b>@1", safe="")


class RevisionPages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = cls.enterClassContext(revision_tree())
        cls.server = cls.enterClassContext(Server(cls.tree.db))

    def commit_of(self, name):
        return Repository(self.tree.root).git("rev-parse", name)

    def changed_lines(self, target):
        page = self.server.page(target)
        return page.texts("td.removed"), page.texts("td.added")

    def test_pages_show_the_revision(self):
        self.assertEqual(self.server.get("/raw/old/gone.c?rev=v1").body, b"int gone;\n")
        self.server.page("/xref/old/gone.c", 404)
        self.assertEqual(self.server.page("/search?defs=drain&rev=v2").texts("td.f"), ["tank.c"])
        self.assertEqual(self.server.page("/search?defs=drain").texts("td.f"), ["pump.c"])
        self.assertEqual(self.server.page("/search?defs=mended&rev=" + BRANCH).texts("td.f"), ["pump.c"])
        self.assertEqual(self.server.page("/history/pump.c?rev=" + BRANCH).texts(".subject"), ["Mend #1 on the branch?", "Start"])
        self.assertEqual(self.server.page("/?rev=v1").texts("main dd"), ["4", "2023-11-14"])
        for revision, path in {"v2": "tank.c", "v3": "pump.c"}.items():
            answer = json.loads(self.server.get(f"/api/v1/sextant/def?name=drain&rev={revision}").body)
            self.assertEqual([row["path"] for row in answer["results"]], [path])

    def test_every_link_keeps_the_revision_and_leads_somewhere(self):
        waiting, seen = ["/?rev=" + BRANCH], set()
        while waiting and len(seen) < 250:
            target = waiting.pop(0)
            reply = self.server.get(target)
            self.assertIn(reply.status, (200, 302), target)
            links = [reply.headers["Location"]] if reply.status == 302 else []
            if reply.status == 200 and "html" in reply.headers["Content-Type"]:
                page = dom.parse(reply.body)
                self.assertEqual(page.texts("#revision summary"), ["stable/<b>@1"], target)
                links = [a["href"] for a in page.all("body a") if not a.attributes.get("href", "#").startswith("#")]
            for link in (urljoin(target, link).partition("#")[0] for link in links):
                self.assertIn("rev", parse_qs(urlsplit(link).query, keep_blank_values=True), f"{link} on {target}")
                # A symbol's list of changes leads to other revisions.
                if link not in seen and "rev=" + BRANCH in link:
                    seen.add(link)
                    waiting.append(link)
        self.assertGreater(len(seen), 60)

    def test_a_feed_keeps_the_revision(self):
        feed = ElementTree.fromstring(self.server.get("/rss/pump.c?rev=" + BRANCH).body)
        self.assertEqual(
            [link.text.removeprefix(self.server.url) for link in feed.iter("link")],
            [f"history/pump.c?rev={BRANCH}"]
            + [f"diff/pump.c?r2={self.commit_of(name)}&rev={BRANCH}" for name in ("stable/<b>@1", "v1")],
        )

    def test_the_picker(self):
        form = self.server.page("/xref/tank.c?rev=v2&a=true").one("#revision form")
        self.assertEqual(form["action"], "/switch/xref/tank.c")
        self.assertEqual(form.texts("option"), ["Work tree", "v3", "v2", "stable/<b>@1", "v1"])
        self.assertEqual({each["name"]: each["value"] for each in form.all("input")}, {"a": "true", "from_rev": "v2"})

    def test_an_unknown_revision_gets_the_close_names_and_a_way_back(self):
        page = self.server.page("/xref/tank.c?rev=v4", 404)
        self.assertIn("unknown revision 'v4'; choose from v3, v2, v1", page.one(".message").text)
        self.assertEqual(page.texts("#revision option"), ["Work tree"])
        self.assertIn("choose from", self.server.page("/diff/tank.c?r1=v4", 400).one(".message").text)

    def test_a_switch_keeps_the_file_and_the_symbol(self):
        for asked, target in {
            "xref/tank.c?from_rev=v1&from_line=3&rev=v2": "/xref/tank.c?rev=v2#123",
            "xref/tank.c?from_rev=v1&from_line=4&rev=": "/xref/tank.c#121",
            "xref/tank.c?from_rev=v1&from_line=8&rev=v3&a=true": "/xref/pump.c?a=true&rev=v3#4",
            "xref/pump.c?from_line=1&rev=v1": "/xref/pump.c?rev=v1#1",
            "xref/tank.c?from_line=50&rev=v1": "/xref/tank.c?rev=v1",
            "xref/old/gone.c?from_rev=v1&from_line=1&rev=v2": "/xref/?rev=v2",
            "xref/old/?from_rev=v1&rev=" + BRANCH: "/xref/old/?rev=" + BRANCH,
            "search?q=a+b&project=&start=25&rev=v1": "/search?q=a%20b&project=&rev=v1",
            "entity?name=helper&at=pump.c:11&rev=v1": "/entity?name=helper&at=pump.c:11&rev=v1",
            "callers?name=fill&at=tank.c:4&from_rev=v1&rev=v2": "/callers?name=fill&at=tank.c:1694&rev=v2",
            "?from_rev=v1&rev=": "/",
        }.items():
            self.assertEqual(self.server.redirect("/switch/" + asked), target)
        for elsewhere in "/example.test", "%2F/example.test", "%5Cexample.test":
            self.assertRegex(self.server.get("/switch/" + elsewhere).headers.get("Location", "/none"), "^/[a-z]")

    def test_diffs_take_names(self):
        self.assertEqual(self.changed_lines(f"/diff/pump.c?r1=v1&r2={BRANCH}"), ([], ["int mended;"]))
        self.assertEqual(self.changed_lines(f"/diff/pump.c?r1=/pump.c@v1&rev={BRANCH}"), ([], ["int mended;"]))
        self.assertEqual(self.changed_lines("/diff/pump.c?r2=v2"), (["int mended;"], []))
        self.assertEqual(self.changed_lines("/diff/old/gone.c?r1=v1&r2=v2&rev=v1"), (["int gone;"], []))
        self.assertEqual(self.changed_lines("/diff/second.c?r1=v1&r2=v2"), ([], []))
        self.assertEqual(self.server.page("/diff/tank.c?r1=v1&r2=v3").texts(".sides .tag"), ["v1", "v3"])
        self.server.page("/diff/never.c?r1=v1&r2=v2", 404)

    def test_a_deleted_file_is_shown_in_a_revision_that_has_it(self):
        for asked in "/xref/old/gone.c?r=v1", "/xref/old/gone.c?r=v1&a=true", "/diff/old/gone.c?r1=v1&r2=v2":
            self.assertEqual(self.server.redirect(asked), asked + "&rev=v1")
            self.assertEqual(self.server.redirect(asked + "&rev=v3"), asked + "&rev=v1")
            for link in self.server.page(asked + "&rev=v1").links(".path-bar a"):
                self.assertEqual(self.server.get(link).status, 200, f"{link} on {asked}")

    def test_a_diff_passes_over_the_revisions_of_another_repository(self):
        tree = Tree(self.enterContext(tempfile.TemporaryDirectory()))
        app, lib = Repository(tree.root / "app"), Repository(tree.root / "lib")
        for day, (repository, tag) in enumerate([(app, "v1"), (lib, "v2"), (app, "v3")]):
            repository.commits = day
            repository.commit(tag, {"a.c": b"int same;\nint in_%s;\n" % tag.encode()})
            repository.git("tag", tag)
        subprocess.run([SEXTANT, "index", tree.root, "--db", tree.db, "--revisions", "v*"], check=True)
        with Server(tree.db) as server:
            page = server.page("/diff/app/a.c?r2=v3")
            self.assertEqual(page.texts(".sides .tag"), ["v1", "v3"])
            self.assertEqual(page.texts("td.added"), ["int in_v3;"])
            self.assertEqual(server.page("/diff/lib/a.c?r2=v2").texts(".sides .tag"), ["v2"])

    def test_a_pages_own_arguments_stay_out_of_the_search_form(self):
        for target in "/diff/tank.c?r2=v2&full=1", "/revisions?name=helper&path=pump.c":
            fields = self.server.page(target).all("form.compact input")
            self.assertEqual({field["value"] for field in fields}, {""}, target)

    def test_only_indexed_branches_can_be_reached(self):
        self.assertIn(b"mended", self.server.get("/raw/pump.c?r=" + self.commit_of("stable/<b>@1")).body)
        hidden = self.commit_of("unindexed")
        for argument in "r=unindexed", "rev=unindexed", f"r={hidden}", f"rev={hidden}", f"rev={BRANCH}&r={hidden}":
            self.assertIn(self.server.get("/raw/pump.c?" + argument).status, (400, 404))

    def test_a_snapshot_without_git_compares_them_too(self):
        copy = self.tree.db.with_name("copy.db")
        subprocess.run([SEXTANT, "snapshot", copy, "--db", self.tree.db, "--quiet"], check=True)
        away = self.tree.root.rename(self.tree.root.with_name("away"))
        self.addCleanup(away.rename, self.tree.root)
        with Server(copy) as server:
            self.assertEqual(server.page(f"/diff/pump.c?r1=v1&r2={BRANCH}").texts("td.added"), ["int mended;"])

    def test_a_symbols_page_lists_its_changes(self):
        page = self.server.page("/entity?name=fill")
        self.assertEqual(page.texts("#symbol-revisions li a"), ["Changed in v2", "tank.c:121", "Present in v1", "tank.c:1"])
        diff, place = page.links("#symbol-revisions li a")[:2]
        self.assertEqual(self.changed_lines(diff), (["    return level + 1;"], ["    return level + 2;"]))
        self.assertEqual(place, "/xref/tank.c?rev=v2#121")

    def test_a_static_is_not_mixed_with_another_of_its_name(self):
        page = self.server.page("/entity?name=helper&at=pump.c:11")
        self.assertEqual(page.texts("#symbol-revisions li a")[::2], ["Changed in v3", "Present in v1"])
        offset = self.server.get("/raw/tank.c?rev=v1").body.index(b"helper")
        page = self.server.page(f"/entity?name=helper&at=tank.c:{offset}&rev=v1")
        self.assertEqual(page.texts("#symbol-revisions li a"), ["Present in v1", "tank.c:10"])

    def test_a_removed_symbol_is_still_found(self):
        page = self.server.page("/entity?name=gone")
        self.assertEqual(page.texts("#symbol-revisions li a")[::2], ["Removed in v2", "Present in v1"])
        self.assertEqual(self.changed_lines(page.links("#symbol-revisions a")[0]), (["int gone;"], []))
        self.server.page("/entity?name=never", 404)
        self.server.page("/revisions?name=never", 404)

    def test_a_symbol_between_any_two_and_its_commits(self):
        page = self.server.page("/revisions?name=fill&r1=.&r2=v1")
        self.assertEqual((page.texts("td.removed"), page.texts("td.added")), (["    return level + 2;"], ["    return level + 1;"]))
        self.assertEqual(page.links("td.n a")[:2], ["/xref/tank.c#121", "/xref/tank.c?rev=v1#1"])
        self.assertNotIn("filler", page.one("main").text)
        self.assertEqual(page.texts("#symbol-commits .subject"), ["Fill more", "Start"])
        self.assertEqual(self.server.page("/revisions?name=fill&rev=v1").texts("#symbol-commits .subject"), ["Start"])
        self.assertIn("the same in both", self.server.page("/revisions?name=drain&r1=v1&r2=v3").one(".note").text)
        self.assertIn("the last commit does not have", self.server.page("/revisions?name=edited").one("#symbol-commits .note").text)
        self.server.page("/revisions?name=fill&r1=v9", 404)

    def test_permanent_links(self):
        self.assertEqual(self.server.redirect("/permalink/tank.c"), "/xref/tank.c?r=" + self.commit_of("v3"))
        self.assertEqual(
            self.server.redirect("/permalink/old/gone.c?rev=v1"), f"/xref/old/gone.c?r={self.commit_of('v1')}&rev=v1"
        )
        self.assertEqual(self.server.redirect("/permalink/tank.c?r=v1"), "/xref/tank.c?r=" + self.commit_of("v1"))
        self.assertIn("not committed", self.server.page("/permalink/second.c", 404).one(".message").text)


if __name__ == "__main__":
    unittest.main()
