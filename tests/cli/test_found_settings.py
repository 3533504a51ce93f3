"""What came with a checkout cannot reach beyond it."""

import shutil
import unittest

from operating import OperatingTest

REMEDY = r"--config or \$SEXTANT_CONFIG"


class FoundSettings(OperatingTest):
    def setUp(self):
        super().setUp()
        self.write({"a.c": "int inside;\n"})
        self.away = self.outside / "away"
        self.write({"b.c": "int outside;\n", "list": "a.c\n", "commands.json": "[]"}, self.away)
        (self.tree / "link").symlink_to("../away")
        (self.tree / "broken").symlink_to("../away/new.db")

    def assert_nothing_written(self):
        self.assertEqual({path.name for path in self.away.iterdir()}, {"b.c", "list", "commands.json"})

    def test_each_wider_setting_is_refused(self):
        for line in (
            "root = ..",
            "root = link",
            "db = ../away/new.db",
            "db = link/sub/new.db",
            "db = broken",
            "follow-links = yes",
            "gitignore = no",
            "files-from = link/list",
            "files-from = -",
            "compile-commands = ../away/commands.json",
        ):
            with self.subTest(line):
                self.write({"sextant.conf": line})
                self.assertRegex(self.refusal("index"), f"'{line.split()[0]}' is refused.*{REMEDY}")
                self.assert_nothing_written()

    def test_every_program_refuses(self):
        self.index({"sextant.conf": ""})
        self.write({"sextant.conf": "db = link/new.db\n"})
        for command in ("def a", "serve", "index --only a.c", "gtags", "global a", "cscope -b"):
            result = self.start(*command.split())
            self.assertRegex(result.communicate()[1], REMEDY, command)
            self.assertNotEqual(result.returncode, 0)
        self.assert_nothing_written()
        self.write({"sextant.conf": "listen = 127.0.0.1:0\n"})
        self.assertRegex(self.refusal("serve"), f"sextant.conf:1: .*{REMEDY}.*--listen")
        self.assertEqual(self.names(), ["inside"])

    def test_it_may_narrow_and_describe(self):
        self.write({"src/c.c": "int narrow;\n", "src/d.c": "int unlisted;\n", "list": "c.c\n"})
        lines = "root = src\ndb = made/x.db\nfiles-from = list\nclang = no\nclang-flags = -Iinc -DP=/a"
        self.index({"sextant.conf": lines})
        self.sextant("index", "--only", "src/c.c")
        self.assertEqual(self.names(), ["narrow"])

    def test_a_named_file_is_trusted_until_it_changes(self):
        self.write({"sextant.conf": "follow-links = yes\n"})
        for options in (["--config", "sextant.conf"], [], ["--only", "a.c"]):
            self.sextant("index", *options)
            self.assertEqual(self.names(), ["inside", "outside"])
        self.write({"sextant.conf": "follow-links = yes\nprojects = yes\n"})
        self.assertRegex(self.refusal("index"), REMEDY)

    def test_an_option_stands_in(self):
        self.write({"sextant.conf": "follow-links = yes\ndb = ../away/new.db\n"})
        self.sextant("index", "--follow-links", "--db", self.db)
        self.sextant("index", "--db", self.db)
        self.assertEqual(self.names("--db", self.db), ["inside", "outside"])
        self.assert_nothing_written()

    def test_it_undoes_neither_an_option_nor_a_named_file(self):
        self.write({".hidden.c": "int hidden;\n"})
        self.sextant("index", "--no-dotfiles")
        self.index({"sextant.conf": "dotfiles = yes\n"})
        self.assertEqual(self.names(), ["inside"])
        self.write({"named.conf": "exclude = .hidden.c\n"}, self.outside)
        self.sextant("index", "--forget", "all", "--config", "../named.conf")
        self.assertIn("sextant.conf is not used", self.said("index"))
        self.assertEqual(self.names(), ["inside"])

    def test_its_list_does_not_overrule_git(self):
        self.git("init")
        self.write({".gitignore": "own.c\n", "own.c": "int own;\n", "list": "a.c\nown.c\n"})
        self.index({"sextant.conf": "files-from = list\n"})
        self.assertEqual(self.names(), ["inside"])
        (self.tree / "sextant.conf").unlink()
        (self.tree / "list").unlink()
        (self.tree / "list").symlink_to("../away/list")
        self.assertIn("--forget files-from", self.refusal("index"))

    def test_links_in_place_of_the_file_or_the_index(self):
        for name, target in {
            "sextant.conf": self.away / "list",
            ".sextant": self.away,
            ".sextant/index.db": self.away / "new.db",
            ".sextant/index.db-imports": self.away / "new.db",
        }.items():
            (self.tree / name).parent.mkdir(exist_ok=True)
            (self.tree / name).symlink_to(target)
            for operand in ([], ["."]):
                self.assertRegex(self.refusal("index", *operand), f"link.*{REMEDY}")
            (self.tree / name).unlink()
        self.assert_nothing_written()

    def test_an_index_that_is_checked_in(self):
        self.git("init")
        self.sextant("index", "--follow-links")
        self.git("add", "--force", ".sextant/index.db")
        self.assertIn("came with the checkout", self.refusal("index"))
        shutil.rmtree(self.db.parent)
        self.sextant("index")


if __name__ == "__main__":
    unittest.main()
