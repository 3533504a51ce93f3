"""Logs, annotations, revisions, diffs and feeds, from real repositories."""

import os
import re
import shutil
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock
from urllib.parse import quote
from xml.etree import ElementTree

from repositories import Repository
from sample_tree import AWKWARD_FOLDER, AWKWARD_NAMES, MARKUP
from serving import Server, Tree

FIRST = b"".join(b"int line%d;\n" % number for number in range(1, 31))
SECOND = FIRST.replace(b"line2;", b"line2 = 2;")
THIRD = SECOND + b"int added(int n) { return n; }\n"


def origins(page):
    """For each line, the commit that its annotation leads to, or what it says instead."""
    found = []
    for cell in page.all("span.blame"):
        links = cell.links("a")
        found.append(re.search("=(.*)#", links[0])[1] if links else cell.text or found[-1])
    return found


class HistoryTestCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tree = Tree(str(self.folder))

    def serve(self):
        self.tree.index()
        self.server = self.enterContext(Server(self.tree.db))

    def log(self, path):
        return [row["id"] for row in self.server.page("/history/" + path).all("tbody tr")]

    def blame(self, path, more=""):
        return origins(self.server.page(f"/xref/{path}?a=true{more}"))


class OneFileTest(HistoryTestCase):
    def setUp(self):
        super().setUp()
        self.repository = repository = Repository(self.tree.root)
        self.first = repository.commit("Start", {"old/a.c": FIRST, "other.c": b"int other;\n"})
        self.second = repository.commit("Give a value\n\nIt was\nmissing.", {"old/a.c": SECOND}, "Bo")
        self.aside = repository.commit("Change another", {"other.c": b"long other;\n"})
        self.moved = repository.commit("Move it", {"old/a.c": None, "src/b.c": SECOND})
        self.third = repository.commit("Add a function", {"src/b.c": THIRD})

    def test_logs_cross_renames_and_are_paged(self):
        self.serve()
        self.assertEqual(self.log("src/b.c"), [self.third, self.moved, self.second, self.first])
        self.assertEqual(self.log("src/b.c?n=2&start=1"), [self.moved, self.second])
        self.assertEqual(self.log("src/"), [self.third, self.moved])
        self.assertEqual(len(self.log("")), 5)
        self.assertEqual(self.server.redirect("/history/src"), "/history/src/")
        page = self.server.page("/history/src/b.c?n=3")
        self.assertEqual(page.texts(".files"), ["Renamed from old/a.c"])
        self.assertEqual(page.texts("p.body"), ["It was\nmissing."])
        self.assertEqual(page.texts("td.author"), ["Ada", "Ada", "Bo"])
        self.assertEqual(page.links(".pager a"), ["/history/src/b.c?n=3&start=3"])
        self.assertEqual(
            self.server.page("/search?refs=added").links("td.q a"),
            ["/history/src/b.c", "/xref/src/b.c?a=true", "/download/src/b.c"],
        )

    def test_messages_are_searched_for_whole_words_across_renames(self):
        self.serve()
        for words, names in [("VALUE", ["b.c"]), ('"was missing"', ["b.c"]), ('"missing was"', []),
                             ("anoth", []), ("anoth*", ["other.c"]), ("start", ["b.c", "other.c"])]:
            page = self.server.page("/search?xrd=1&hist=" + quote(words))
            self.assertEqual(sorted(page.texts("td.f a")), names, words)

    def test_a_revision_under_its_old_name(self):
        self.serve()
        for commit, text in [(self.first, FIRST), (self.aside, SECOND), (self.third[:7], THIRD)]:
            for route in ["raw", "download"]:
                self.assertEqual(self.server.get(f"/{route}/src/b.c?r={commit}").body, text)
        page = self.server.page(f"/xref/src/b.c?r={self.second}")
        self.assertEqual(len(page.all("a.def.variable")), 30)
        self.assertEqual(page.one(".commit .subject").text, "Give a value")
        self.assertEqual(
            self.blame("src/b.c", f"&r={self.second}"), [self.first, self.second] + [self.first] * 28
        )

    def test_annotations_match_the_indexed_text_of_a_dirty_tree_that_moves_on(self):
        self.tree.write({b"src/b.c": b"int dirty;\n" + THIRD.replace(b"int line1;\n", b"", 1)
                         .replace(b"int line9;\n", b""), b"new.c": b"int untracked;\n"})
        self.serve()
        self.repository.commit("Later", {"src/b.c": b"int all_new;\n"})
        self.assertEqual(
            self.blame("src/b.c"), ["Not committed", self.second] + [self.first] * 27 + [self.third]
        )
        self.assertEqual(self.log("src/b.c")[0], self.third)
        self.assertEqual(self.blame("new.c"), ["Not committed"])
        self.assertIn("no commit", self.server.page("/history/new.c").one(".message").text)

    def test_a_commit_that_changes_no_file_of_the_index_is_seen(self):
        self.tree.write({b"src/b.c": THIRD + b"int late;\n"})
        self.serve()
        late = self.repository.commit("Late", {})
        self.tree.index()
        self.assertEqual(self.blame("src/b.c")[-1], late)

    def test_diffs(self):
        self.serve()
        opengrok = f"r1=/src/b.c@{self.first}&r2=/src/b.c@{self.third}"
        for layout in "su":
            page = self.server.page(f"/diff/src/b.c?{opengrok}&format={layout}")
            self.assertEqual(page.texts("td.removed"), ["int line2;"])
            self.assertEqual(page.texts("td.added"), ["int line2 = 2;", "int added(int n) { return n; }"])
            self.assertEqual(page.texts("mark"), [" = 2"])
            self.assertEqual(page.texts("tr.gap"), ["18 unchanged lines"])
        self.assertEqual(len(self.server.page(f"/diff/src/b.c?{opengrok}&full=1").all("tr")), 31)
        for arguments, tally in [
            (f"r2={self.first}", "+30 −0"),
            (f"r2={self.second}", "+1 −1"),
            (f"r2={self.moved}", "+0 −0"),
            (f"r1={self.second}", "+1 −0"),
        ]:
            self.assertEqual(self.server.page("/diff/src/b.c?" + arguments).one(".tally").text, tally)

    def test_a_revision_is_only_a_commit_of_the_indexed_history(self):
        self.repository.git("switch", "--create", "private")
        private = self.repository.commit("Private", {"src/b.c": b"int secret;\n"})
        blob = self.repository.git("rev-parse", "HEAD:src/b.c")
        self.repository.git("switch", "main")
        self.serve()
        written = self.folder / "written"
        expected = {f"--output={written}": 400, "private": 400, "HEAD~1": 400, ":/Private": 400,
                    private: 404, blob: 404, "0000000": 404}
        for target in ["/raw/src/b.c?r=", "/xref/src/b.c?a=true&r=", "/diff/src/b.c?r1=/src/b.c@"]:
            found = {name: self.server.get(target + quote(name)).status for name in expected}
            self.assertEqual(found, expected)
        self.assertFalse(written.exists())


class TimeLimitTest(HistoryTestCase):
    def test_a_git_that_hangs_is_given_up_and_the_page_says_so(self):
        repository = Repository(self.tree.root)
        repository.commit("Start", {"a.c": FIRST, "b.c": FIRST + b"int b;\n"})
        head = repository.commit("Change", {"a.c": SECOND})
        hangs, git = self.folder / "hangs", self.folder / "git"
        git.write_text(f"""#!/bin/sh
[ -e {hangs} ] && case "$*" in *" blame "* | *" log "*" a.c" | *--grep* | *" ls-tree "*" b.c") exec sleep 600 ;; esac
exec {shutil.which("git")} "$@"
""")
        git.chmod(0o755)
        hangs.touch()
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}"))
        self.serve()

        with ThreadPoolExecutor(4) as pool:
            log, blame, search, revision = pool.map(
                self.server.page,
                ["/history/a.c", "/xref/a.c?a=true", "/search?hist=change", f"/xref/b.c?r={head}"],
                [200, 200, 200, 503])
        self.assertIn("ran out of time", log.one("p.note").text)
        self.assertIn("ran out of time", blame.one("p.note").text)
        self.assertNotIn("Not committed", blame.texts("span.blame"))
        self.assertIn("cut short", search.one(".cut-short").text)
        self.assertIn("limit of time", revision.one(".message").text)

        hangs.unlink()
        self.assertEqual(len(self.log("a.c")), 2, "what was cut short is not cached")


class TextTest(HistoryTestCase):
    def test_awkward_names_and_messages_stay_text(self):
        names = [AWKWARD_FOLDER + name for name in AWKWARD_NAMES] + [b"--all", b":(top)*", b"a@b"]
        message = MARKUP.decode() + "\x01 größe"
        repository = Repository(self.tree.root)
        repository.commit("Other", {"other.c": b"int other;\n"})
        files = {os.fsdecode(name): b"/* %d */\n" % number for number, name in enumerate(names)}
        commit = repository.commit(message, files, "A &amp; \"B\" c")
        self.serve()
        for name in map(quote, names):
            with self.subTest(name):
                page = self.server.page("/history/" + name)
                self.assertEqual(page.texts(".subject"), [message])
                self.assertEqual(page.texts("td.author"), ['A &amp; "B" c'])
                diff = self.server.page(page.links("td.actions a")[-1])
                self.assertEqual((diff.texts(".subject"), len(diff.all("td.added"))), ([message], 1))
                self.assertEqual(self.blame(name), [commit])
        items = ElementTree.fromstring(self.server.get("/rss/").body).findall("channel/item")
        titles = [item.findtext("title") for item in items]
        self.assertEqual(titles[0], f"{commit[:8]} - " + message.replace("\x01", "\ufffd"))
        self.assertEqual(items[0].findtext("link"), f"{self.server.url}commit/{commit}")
        whole = self.server.page("/commit/" + commit)
        self.assertEqual((whole.texts(".subject"), len(whole.all("td.added"))), ([message], len(names)))
        self.assertEqual(items[1].findtext("pubDate"), "Tue, 14 Nov 2023 22:13:20 GMT")

    def test_line_ends_and_a_bom_do_not_shift_annotations(self):
        repository = Repository(self.tree.root)
        first = repository.commit("One", {"cr.c": b"a;\rb;\nc;\n", "crlf.c": b"a;\nb;"})
        second = repository.commit("Two", {"cr.c": b"a;\rb;\nd;\n"})
        self.tree.write({b"crlf.c": b"\xef\xbb\xbfa;\r\nb;\r\n"})
        self.serve()
        self.assertEqual(self.blame("cr.c"), [first, first, second])
        self.assertEqual(self.blame("crlf.c"), [first, first])


class RepositoryFormsTest(HistoryTestCase):
    def upstream(self):
        repository = Repository(self.folder / "upstream")
        return repository, [repository.commit("Edit", {"a.c": text}) for text in (FIRST, SECOND)]

    def test_without_a_repository(self):
        self.tree.write({b"a.c": FIRST})
        self.serve()
        self.assertEqual(self.server.page("/xref/").texts("td.q span"), ["H", "A"])
        for target in ["/history/a.c", "/xref/a.c?a=true", "/raw/a.c?r=abcd", "/rss/"]:
            self.assertIn("no git repository", self.server.page(target, 404).one(".message").text)

    def test_submodules_worktrees_and_nested_repositories(self):
        upstream, commits = self.upstream()
        outer = Repository(self.tree.root)
        outer.git("submodule", "add", upstream.top, "module")
        own = outer.commit("Outer", {"a.c": THIRD})
        upstream.git("worktree", "add", "--detach", self.tree.root / "work tree", commits[0])
        nested = Repository(self.tree.root / "x/y", "--object-format=sha256").commit("In", {"a.c": FIRST})
        self.serve()
        for path, expected in [("a.c", [own]), ("module/a.c", commits[::-1]),
                               ("work%20tree/a.c", commits[:1]), ("x/y/a.c", [nested])]:
            self.assertEqual(self.log(path), expected)
            self.assertEqual(set(self.blame(path)), set(expected))

    def test_a_shallow_clone_says_so(self):
        upstream, commits = self.upstream()
        upstream.git("clone", "--depth=1", upstream.top.as_uri(), self.tree.root)
        self.serve()
        self.assertEqual(self.log("a.c"), commits[1:])
        self.assertIn("shallow", self.server.page("/history/a.c").one(".note").text)
        self.assertIn("shallow", self.server.page("/xref/a.c?a=true").texts(".blame")[0])

    def test_a_repository_without_commits_and_one_that_is_gone(self):
        Repository(self.tree.root / "empty")
        self.tree.write({b"empty/a.c": FIRST})
        Repository(self.tree.root / "gone").commit("Start", {"a.c": FIRST})
        self.serve()
        shutil.rmtree(self.tree.root / "gone/.git")
        self.assertIn("no commits", self.server.page("/history/empty/a.c").one(".message").text)
        self.assertIn("no commits", self.server.page("/xref/empty/a.c?a=true").one(".note").text)
        self.server.page("/history/empty/absent.c", 404)
        self.assertIn("not a git repo", self.server.page("/history/gone/", 503).one(".message").text)

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a repository away")
    def test_another_user_s_repository_needs_trust(self):
        commit = Repository(self.tree.root).commit("Start", {"a.c": FIRST})
        os.chown(self.tree.root, 54321, 54321)
        settings = self.folder / "gitconfig"
        self.enterContext(
            mock.patch.dict(os.environ, GIT_CONFIG_GLOBAL=str(settings), GIT_CONFIG_NOSYSTEM="1"))
        self.serve()
        self.assertIn("safe.directory", self.server.page("/history/a.c", 503).one(".message").text)
        settings.write_text(f"[safe]\ndirectory = {self.tree.root}\n")
        self.assertEqual(self.log("a.c"), [commit])

    def test_nothing_that_the_index_leaves_out_is_reached(self):
        repository = Repository(self.folder)
        secret = b"int secret;\n"
        other = THIRD.replace(b"line", b"row")
        first = repository.commit("Start", {
            "outside.c": secret + FIRST, "sample/hidden/b.c": secret + other,
            "sample/hidden/stays.c": secret, "sample/sextant.conf": b"exclude = hidden/\n"})
        moved = repository.commit("Move in", {
            "outside.c": None, "sample/a.c": FIRST, "sample/hidden/b.c": None, "sample/b.c": other})
        self.serve()
        for name in ["a.c", "b.c"]:
            self.assertEqual(self.log(name), [moved, first])
            self.assertEqual(self.server.get(f"/raw/{name}?r={first}").status, 404)
            self.assertEqual(self.server.page(f"/diff/{name}?r2={moved}").texts("td.removed"), [])
        self.assertNotIn("hidden", self.server.page("/history/").text)
        for path in ["hidden/stays.c", "hidden/", "../outside.c", "../", "/hidden/"]:
            for target in [f"/raw/{path}?r={first}", f"/history/{path}", f"/rss/{path}",
                           f"/diff/a.c?r1=/{path}@{first}"]:
                self.assertEqual(self.server.get(target).status, 404, target)
