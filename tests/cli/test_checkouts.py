"""What comes with a checkout reaches no further than the checkout's own sources."""

import unittest

from operating import OperatingTest


class Checkout(OperatingTest):
    def setUp(self):
        super().setUp()
        self.git("init")
        self.write({"src/a.c": "int kept;\n", ".gitignore": "gen/\n", "gen/sub/g.c": "int secret;\n"})

    def test_a_found_file_cannot_reach_into_git(self):
        (self.tree / "link").symlink_to(".git")
        for line in ("root = .git", "root = link/hooks", "db = .git/hooks/x", "db = .hg/x", "files-from = .git/config"):
            with self.subTest(line):
                self.write({"sextant.conf": line})
                self.assertIn("is refused", self.refusal("index"))
        self.assertEqual(list((self.tree / ".git").rglob("*-lock")), [])

    def test_only_the_user_may_choose_an_ignored_root(self):
        for root in ("gen", "gen/sub"):
            self.write({"sextant.conf": f"root = {root}"})
            self.assertIn("git ignores", self.refusal("index"))
            self.assertIn("git ignores", self.refusal("index", env={"PATH": "/nonexistent"}))
        self.sextant("index", "--config", "sextant.conf")
        self.assertEqual(self.names(), ["secret"])
        self.index({"sextant.conf": "root = src"})
        self.assertEqual(self.names(), ["kept"])

    def test_an_ignored_file_in_a_found_list_is_named(self):
        self.write({"list": "src/a.c\ngen/sub/g.c\n", "sextant.conf": "files-from = list"})
        self.assertIn("gen/sub/g.c: git ignores it", self.said("index", "--quiet"))
        self.assertEqual(list(self.problems()), ["gen/sub/g.c"])

    def test_a_broken_link_for_a_repository_keeps_the_rules_and_warns_once(self):
        (self.tree / ".git").rename(self.outside / "moved")
        (self.tree / ".git").symlink_to("nowhere")
        self.write({"inner/.gitignore": "*.c\n", "inner/i.c": "int inner;\n"})
        (self.tree / "inner/.git").symlink_to("nowhere")
        self.assertIn("even if they are tracked", self.said("index", "--quiet"))
        self.assertEqual(self.said("index", "--quiet"), "")
        self.assertEqual(self.names(), ["kept"])

    def test_an_encoding_that_only_git_knows_is_not_dropped(self):
        self.write({"inner/.gitattributes": "*.c working-tree-encoding=CP932\n"})
        self.git("init", "inner")
        self.index({"inner/j.c": "// \u8868\nint after;\n".encode("cp932")})
        self.assertIn("working-tree-encoding", self.refusal("index", env={"PATH": "/nonexistent"}))
        self.assertEqual(self.fields("path", "grep", "\u8868"), ["inner/j.c"])

    def test_a_tag_file_cannot_name_the_index_of_another_tree(self):
        other = self.outside / "other"
        self.write({"v.c": "int victim(void) { return 0; }\n"}, other)
        self.sextant("index", cwd=other)
        text = "Sextant keeps the tags that this file stands for in:\n../other/.sextant/index.db\n"
        self.write({"GTAGS": text, "cscope.out": text})
        for command, status in ((("global", "-x", "victim"), 1), (("cscope", "-d", "-L", "-1", "victim"), 1)):
            result = self.sextant(*command, status=status)
            self.assertIn(b"the index of another tree", result.stderr)
            named = self.sextant(*command, env={"SEXTANT_DB": str(other / ".sextant/index.db")})
            self.assertIn(b"v.c", named.stdout)


if __name__ == "__main__":
    unittest.main()
