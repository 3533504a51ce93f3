"""Options, Kbuild and device trees on the pages."""

import html
import re
import sys
import unittest
from pathlib import Path

from serving import Server, indexed_tree

sys.path.append(str(Path(__file__).parents[1] / "cli"))
import kernel_tree  # noqa: E402


class BuildFilePages(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        files = {path.encode(): text.encode() for path, text in kernel_tree.FILES.items()}
        cls.tree = cls.enterClassContext(indexed_tree(files))
        cls.server = cls.enterClassContext(Server(cls.tree.db))

    def page(self, url: str) -> str:
        return self.server.get(url).body.decode()

    def built_if(self, path: str) -> str:
        notes = re.findall(r'<p class="note built-if">(.*)</p>', self.page(f"/xref/{path}"))
        return re.sub("<[^>]*>", "", "".join(notes))

    def link(self, path: str, text: str) -> str:
        links = re.findall(rf'href="([^"]*)">{text}</a>', self.page(f"/xref/{path}"))
        return html.unescape(links[0])

    def test_a_page_says_what_builds_its_file(self) -> None:
        pump = "Built if CONFIG_NET and CONFIG_PUMP"
        for path, note in {
            "init/main.c": "Built whatever the options (init/Makefile:1).",
            "net/core.c": f"{pump} (net/Makefile:2).",
            "net/parts/valve.c": f"{pump} and CONFIG_VALVE (net/Makefile:4).",
            "net/gauge.c": f"{pump} and CONFIG_GAUGE=y (net/Makefile:6); "
            "or if CONFIG_NET and CONFIG_CARD (net/Makefile:8).",
            "net/board.dts": "Built if CONFIG_NET and CONFIG_CARD (net/Makefile:9).",
            "net/spare.c": "",
        }.items():
            self.assertEqual(self.built_if(path), note)

    def test_links_cross_the_languages(self) -> None:
        for path, text, target in (
            ("drivers/net/Kconfig", "PUMP", "/xref/net/Kconfig#4"),
            ("net/core.c", "CONFIG_PUMP", "/xref/net/Kconfig#4"),
            ("init/main.c", "CONFIG_PUMP", "/xref/net/Kconfig#4"),
            ("net/Makefile", "CONFIG_PUMP", "/xref/net/Kconfig#4"),
            ("net/board.dts", "acme,card", "/xref/net/card.c#1"),
            ("net/board.dts", "start", "/xref/net/card.c#1"),
        ):
            with self.subTest(path=path, text=text):
                self.assertEqual(self.server.redirect(self.link(path, text)), target)

    def test_a_visitor_can_name_a_set_but_no_file(self) -> None:
        self.assertIn("rule this file out", self.page("/xref/net/card.c?assume=@small"))
        path = self.tree.root / "configs/small_defconfig"
        for page in "/xref/net/card.c?", "/api/v1/sextant/def?name=start&", "/api/v1/sextant/def?name=start&type=c&":
            for named in path, "configs/small_defconfig", "/no/such/.config":
                reply = self.server.get(f"{page}assume={named}")
                self.assertEqual(reply.status, 400, page)
                self.assertIn(b"a server reads no file", reply.body)


if __name__ == "__main__":
    unittest.main()
