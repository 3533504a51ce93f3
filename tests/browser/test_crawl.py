"""Follows every link of a small tree that has every kind of page."""

import unittest
from collections.abc import Iterator
from urllib.parse import parse_qs, unquote, urldefrag, urlencode, urljoin, urlsplit

import dom
from measured_tree import load
from reading_tree import reading_tree
from serving import Server


def links_of(page: dom.Element) -> Iterator[str]:
    """Also what the scripts fetch: the file tree, and the card of each name."""
    for element in page.descendants():
        yield from (element[name] for name in ("href", "src", "data-url") if name in element.attributes)
    for listing in page.all("#src"):
        for number, line in enumerate(listing.all(".line"), 1):
            place = {"line": number} if "data-indexed" in listing.attributes else {}
            for name in (a.attributes.get("data-name", a.text) for a in line.all("a.intelliWindow-symbol")):
                yield listing["data-card"] + "?" + urlencode({"name": name, **place})


def anchors_of(page: dom.Element) -> set[str]:
    names = {e.attributes.get(key, "") for e in page.descendants() for key in ("id", "name")}
    return names | {"L" + name for name in names}


def is_followed(url: str) -> bool:
    """Each assumption would give another copy of every page."""
    address = urlsplit(url)
    return not address.scheme and not address.netloc and "assume" not in parse_qs(address.query)


def crawl(server: Server, starts: list[str]) -> tuple[set[str], list[str]]:
    """Gives the URLs that were fetched, and the links that lead nowhere."""
    anchors: dict[str, set[str] | None] = {}
    waiting = [(url, "the start") for url in starts]
    dead = []
    while waiting:
        link, source = waiting.pop()
        url, fragment = urldefrag(link)
        if url not in anchors:
            reply = server.get(url)
            is_page = reply.status == 200 and reply.headers["Content-Type"].startswith("text/html")
            page = dom.parse(reply.body) if is_page else None
            anchors[url] = anchors_of(page) if page else None
            found = list(links_of(page)) if page else reply.headers.get_all("Location", [])
            if reply.status >= 400:
                dead.append(f"{url} from {source}: {reply.status}")
            else:
                waiting += [(urljoin(url, each), url) for each in found if is_followed(each)]
        known = anchors[url]
        if fragment and known is not None and unquote(fragment) not in known:
            dead.append(f"{link} from {source}: no such anchor")
    return set(anchors), dead


class CrawlTest(unittest.TestCase):
    def test_no_link_is_dead(self) -> None:
        starts = ["", "tree/", "search?refs=depth", "search?defs=ring_psuh", "search?hist=ring", "find?name=r"]
        with reading_tree({}) as tree, Server(tree.db, "--base-path", "/source") as server:
            fetched, dead = crawl(server, ["/source/" + start for start in starts])
        self.assertEqual(dead, [])
        self.assertTrue(all(url.startswith("/source/") for url in fetched))
        routes = {urlsplit(url).path.split("/")[2] for url in fetched}
        expected = "s xref raw download coverage entity callers callees hot history diff rss include card"
        expected += " commit paths implementations includes includers"
        self.assertLessEqual(set(expected.split()), routes)

    def test_every_link_and_form_keeps_the_assumptions_and_the_import(self) -> None:
        sticky = {"assume": ["WIDE"], "import": ["old"]}
        pages = ["", "xref/", "xref/lib/vm.cpp", "xref/ring.c?a=true", "search?refs=step", "entity?name=run"]
        pages += ["hot", "hot?function=1", "coverage/", "coverage/main.cpp?baseline=unit", "callers?name=step"]
        pages += ["history/ring.c", "commit/", "includes/ring.c", "find?name=r", "paths?from=main&to=step"]
        with reading_tree({}) as tree:
            load(tree, "old", "SF:main.cpp\nFN:2,main\nFNDA:0,main\nDA:4,0\nend_of_record\n")
            with Server(tree.db) as server:
                for url in pages:
                    page = server.page(f"/{url}{'&' if '?' in url else '?'}{urlencode(sticky, True)}")
                    for link in (a.attributes.get("href", "") for a in page.all("main a")):
                        given = parse_qs(urlsplit(link).query)
                        if link.startswith("/"):
                            self.assertEqual({name: given.get(name) for name in sticky}, sticky, f"{link} on {url}")
                    for form in page.all("form"):
                        names = [field["name"] for field in form.all("input") + form.all("select")]
                        self.assertEqual([names.count(name) for name in sticky], [1, 1], f"{names} on {url}")


if __name__ == "__main__":
    unittest.main()
