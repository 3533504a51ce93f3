"""What the commands say of a name that finds nothing, and of rows that are unsure."""

import unittest

from harness import TreeTest


class Messages(TreeTest):
    FILES = {
        "linux/fs.h": """struct inode { int lock; };
struct file { int lock; };
#define LOCKED(x) ((x)->lock)
int H, inodes;
""",
        "fs.c": '#include "linux/fs.h"\nvoid grow(struct inode *i) { i->lock = 1; }\n',
    }
    COMMANDS = "def", "refs", "callers", "callees", "info"

    def test_an_unknown_owner_is_named_with_close_owners(self):
        for command in self.COMMANDS:
            with self.subTest(command):
                self.assertEqual(
                    self.on_terminal(command, "inod::lock", status=1),
                    "sextant: no type or namespace 'inod' in the index; did you mean inode?\n",
                )
                self.assert_finds_nothing(command, "inod::lock")

    def test_a_known_owner_is_not_blamed(self):
        self.assertIn("no calls of", self.on_terminal("callers", "inode::lock", status=1))
        self.assertIn("no definition or", self.on_terminal("info", "inode::size", status=1))

    def test_a_path_is_not_taken_for_its_extension(self):
        for command in self.COMMANDS:
            for path in "linux/fs.h", "fs.h":
                self.assertIn(f"'{path}' in the index; that is a file", self.on_terminal(command, path, status=1))
        self.assertEqual(
            self.on_terminal("refs", "linux/pe.h", status=1), "sextant: no name 'linux/pe.h' in the index\n"
        )

    def test_a_search_counts_the_unsure_rows_that_it_lists(self):
        self.assertIn(b"1 unsure: it may mean another symbol", self.sextant("search", "refs:inode::lock").stderr)
        self.assertIn("[unsure", self.on_terminal("search", "refs:inode::lock"))
        self.assertEqual(len(self.lines("search", "refs:inode::lock grow")), 1)
        self.assertEqual(len(self.lines("search", "refs:lock")), 4)

    def test_a_tree_marks_an_unsure_call(self):
        self.index({"a.cc": "struct A { void go(); };\ntemplate <class T> void any(T t) { t.go(); }\n"})
        self.assertIn("any  a.cc:2  [unsure]", self.lines("callers", "A::go", "--tree")[1])


if __name__ == "__main__":
    unittest.main()
