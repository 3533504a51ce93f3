"""Pages show the text of a file in another encoding, now and in its commits; downloads its bytes."""

import json
import unittest

from repositories import Repository
from serving import Server, indexed_tree

# The first letter has the byte of an LF in UTF-16.
OLD = "// 上下\r\nint first;\r\nint second;\r\n"
NEW = "// 上下\r\nint first;\r\nint third; // 上水\r\nint last;\r\n"
ENCODINGS = {"marked.c": "utf-16", "set.c": "cp932", "attribute.c": "euc-jp"}
# CP932 has two codes for the sign U+2235.
TWINS = {"twin1.c": b"// \x81\xe6\n", "twin2.c": b"// \x87\x9a\n"}


def saved(text):
    return {path: text.encode(encoding) for path, encoding in ENCODINGS.items()}


class EncodingsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = cls.enterClassContext(indexed_tree({
            b"sextant.conf": b"encoding = CP932: *.c\n",
            b".gitattributes": b"attribute.c working-tree-encoding=EUC-JP\n",
        }))
        repository = Repository(tree.root)
        cls.old = repository.commit("Start", saved(OLD) | TWINS, author="Ada")
        cls.new = repository.commit("Go on", saved(NEW), author="Bo")
        tree.index()
        cls.server = cls.enterClassContext(Server(tree.db))

    def test_a_download_is_the_saved_bytes(self):
        for path, content in (saved(NEW) | TWINS).items():
            for route in "/raw/", "/download/", "/api/v1/file/content?path=":
                self.assertEqual(self.server.get(route + path).body, content, route + path)

    def test_raw_text_names_its_encoding(self):
        for path in ENCODINGS:
            for argument, text in ("", NEW), (f"?r={self.old}", OLD):
                reply = self.server.get(f"/raw/{path}{argument}")
                charset = reply.headers.get_content_charset()
                self.assertEqual(reply.body.decode(charset).lstrip("\ufeff"), text, path)

    def test_pages_show_the_text(self):
        for path in ENCODINGS:
            for argument, name in ("", "third"), (f"?r={self.old}", "second"):
                page = self.server.get(f"/xref/{path}{argument}").body.decode()
                self.assertIn("// 上下", page, path)
                self.assertIn(f'name="{name}"', page, path)

    def test_a_diff_compares_the_text(self):
        for path in ENCODINGS:
            self.assertIn("No line differs", self.server.get(f"/diff/{path}?r1={self.new}").body.decode())
            self.assertIn("上水", self.server.get(f"/diff/{path}?r1={self.old}&r2={self.new}").body.decode())

    def test_each_line_has_its_commit(self):
        for path in ENCODINGS:
            lines = json.loads(self.server.get(f"/api/v1/annotation?path={path}").body)
            self.assertEqual([line["author"] for line in lines], ["Ada", "Ada", "Bo", "Bo"], path)
