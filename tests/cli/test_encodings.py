"""A file in a declared encoding gives the same answers as its UTF-8."""

import base64
import hashlib
import subprocess
import unittest

from compiled import CompiledTest
from harness import TreeTest

# In CP932, the last byte of each comment and of the string is that of a backslash.
TEXT = '// 水位表\r\nint level(void) { return show("機能"); } // 可能\r\nchar quote = \'\\\'\', after;\r\n'


class Encodings(TreeTest):
    def facts(self, path):
        return [row | {"path": None} for row in self.objects("symbols", "--all", path)]

    def assert_read(self, *paths):
        for path in paths:
            self.assertEqual(self.facts(path), self.facts("plain.c"), path)
        self.assertEqual(self.fields("path", "grep", "水位表"), sorted([*paths, "plain.c"]))

    def problems(self):
        return {each["path"]: each["reason"] for each in self.objects("status")[0]["problems"]}

    def git(self, *arguments, folder="."):
        subprocess.run(["git", *arguments], cwd=self.tree / folder, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        self.write({"plain.c": "\ufeff" + TEXT})

    def test_a_bom_declares_it(self):
        files = {f"{name}.c": ("\ufeff" + TEXT).encode(name)
                 for name in ("utf-16le", "utf-16be", "utf-32le", "utf-32be")}
        self.index(files | {"empty.c": b"\xff\xfe", "data.bin": b"\xff\xfea\0\0\0"})
        self.assert_read(*files)
        self.assertEqual(self.problems(), {"data.bin": "binary file"})
        self.sextant("check")

    def test_the_setting_declares_it_unless_a_bom_does(self):
        self.index({
            "sextant.conf": "encoding = Shift_JIS: *\nencoding = utf-16le : wide/\n"
                            "encoding = UTF-8: ./new.c\n",
            "old.c": TEXT.encode("cp932"), "wide/a.c": TEXT.encode("utf-16le"), "new.c": TEXT,
            "marked.c": TEXT.encode("utf-16"), "a.png": b"\x89PNG\0\xff",
        })
        self.assert_read("old.c", "wide/a.c", "new.c", "marked.c")
        self.assertEqual(self.problems(), {"a.png": "binary file"})

    def test_a_changed_declaration_has_the_files_read_again(self):
        self.index({"a.c": TEXT.encode("cp932"), "b.c": TEXT.encode("utf-16le")})
        self.assert_read()
        self.sextant("index", "--encoding", "CP932:a.c", "--encoding", "UTF-16LE:b.c")
        self.assert_read("a.c", "b.c")
        self.sextant("index")
        self.assert_read("a.c", "b.c")
        self.sextant("index", "--forget", "encoding")
        self.assert_read()

    def test_git_declares_it_before_the_setting(self):
        self.write({
            ".gitattributes": "top.c working-tree-encoding=CP932\n",
            "top.c": TEXT.encode("cp932"),
            "sub/.gitattributes": "*.c working-tree-encoding=EUC-JP\n",
            "sub/a b.c": TEXT.encode("euc-jp"),
            "inner/top.c": TEXT.encode("utf-16be"),
        })
        self.git("init")
        self.git("init", folder="inner")
        self.write({"inner/.git/info/attributes": "* working-tree-encoding=UTF-16BE\n"})
        self.sextant("index", "--encoding", "Latin-1:*.c")
        self.assert_read("top.c", "sub/a b.c", "inner/top.c")
        self.write({".gitattributes": "top.c working-tree-encoding=NO-SUCH\n"})
        self.sextant("index")
        self.assertIn("unknown encoding 'NO-SUCH'", self.problems()["top.c"])

    def test_an_unknown_name_is_refused_and_not_remembered(self):
        self.sextant("index")
        for name in "klingon", "GBK//IGNORE":
            self.assertIn(f"unknown encoding '{name}'", self.refusal("index", "--encoding", f"{name}:*"))
        self.assertIn("an encoding and a pattern", self.refusal("index", "--encoding", "GBK"))
        self.sextant("index")

    def test_a_pattern_that_matches_nothing_is_named_once(self):
        self.write({"a.c": "int a;\n", "b.h": "", "sextant.conf": "encoding = GBK: *.{c,h}\nencoding = GBK: *.h\n"})
        said = self.sextant("index", "--quiet").stderr
        self.assertEqual(said, b"sextant: the encoding 'GBK: *.{c,h}' matches no file\n")
        self.assertNotIn(b"matches", self.sextant("index", "--only", "a.c").stderr)
        self.assertEqual(self.sextant("index", "--quiet").stderr, b"")

    def test_invalid_bytes_are_named_by_their_line(self):
        self.write({"a.c": b"int a;\n// \x81\n", "cut.c": "int a;\n\nb".encode("utf-16")[:-1]})
        result = self.sextant("index", "--encoding", "GBK:a.c")
        self.assertIn(b"a.c: line 2 is not valid GBK", result.stderr)
        self.assertEqual(self.problems()["cut.c"], "line 3 is not valid UTF-16LE")

    def test_global_reads_the_work_tree_in_it(self):
        self.write({"sextant.conf": "encoding = CP932: a.c\n", "a.c": b"", "b.c": b"\xff\xfe"})
        self.sextant("gtags")
        self.write({"a.c": TEXT.encode("cp932"), "b.c": TEXT.encode("utf-16")})
        for path in "a.c", "b.c":
            [row] = [row for row in self.lines("global", "-f", path) if row.startswith("level")]
            self.assertIn('show("機能")', row)

    def test_the_checksums_of_coverage_are_of_the_saved_lines(self):
        saved = TEXT.encode("cp932")
        self.index({"sextant.conf": "encoding = CP932: a.c\n", "a.c": saved})
        checksum = base64.b64encode(hashlib.md5(saved.splitlines()[1]).digest()).decode().strip("=")
        self.write({"run.info": f"SF:a.c\nDA:2,7,{checksum}\nend_of_record\n"}, self.outside)
        self.sextant("import", self.outside / "run.info")
        self.assertEqual(self.fields("line_hits", "def", "level", "--path", "a.c"), [7])


class Compiled(CompiledTest):
    def test_the_compiler_reads_the_same_text(self):
        files = {
            "sextant.conf": "encoding = CP932: *.c\n",
            "inc/wide.h": "/* 水位 */ struct tank { int level; };\n".encode("utf-16"),
            "a.c": '#include "wide.h"\n// 可能\nint f(struct tank *t) { /* 表 */ return t->level; }\n'
                   .encode("cp932"),
        }
        self.assertNotIn(b"clang", self.build(files, "cc -Iinc/../inc -c a.c").stderr)
        self.assertEqual(self.fields("path line precise", "refs", "level"),
                         [("a.c", 3, True), ("inc/wide.h", 1, True)])


if __name__ == "__main__":
    unittest.main()
