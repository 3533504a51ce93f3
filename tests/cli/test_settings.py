"""What an index remembers, sextant.conf, and projects."""

import shutil
import unittest

from operating import OperatingTest

SOURCES = {"one/a.c": "int a;\n", "one/b.c": "int b;\n", "two/c.c": "int c;\n"}


class SettingsTest(OperatingTest):
    def setUp(self):
        super().setUp()
        self.write(SOURCES)

    def names_after(self, *options, **how):
        self.sextant("index", *options, **how)
        return "".join(self.names())


class Remembered(SettingsTest):
    def test_a_bare_run_repeats_every_option(self):
        options = "--projects --no-gitignore --follow-links --max-file-size 2k --memory 8MiB"
        self.sextant("index", *options.split(), "--exclude", "b.c", "--exclude", ' "odd\\ ', "-j1")
        self.assertEqual(self.names_after(), "ac")
        expected = {
            "projects": True,
            "files-from": None,
            "exclude": ["b.c", ' "odd\\ '],
            "gitignore": False,
            "follow-links": True,
            "max-file-size": 2048,
            "memory": 8 << 20,
        }
        settings = self.status()["settings"]
        self.assertEqual({key: settings[key] for key in expected}, expected)
        self.assertRegex("\n".join(self.lines("status")), r"setting: +exclude = b\.c\n")

    def test_an_option_is_replaced_or_forgotten(self):
        self.assertEqual(self.names_after("--exclude", "a.c", "--projects"), "bc")
        self.assertEqual(self.names_after("--exclude", "b.c"), "ac")
        self.assertEqual(self.names_after("--forget", "exclude"), "abc")
        self.assertTrue(self.status()["settings"]["projects"])
        self.sextant("index", "--forget", "all")
        self.assertFalse(self.status()["settings"]["projects"])

    def test_bad_values_are_refused(self):
        self.assertIn("choose from all, projects", self.refusal("index", "--forget", "jobs"))
        for size in ("0", "-1", "1.5M", "12Q", "513M", "99999999999999999999G"):
            message = self.refusal("index", "--max-file-size", size)
            self.assertIn("--max-file-size needs a size", message)
        self.assertFalse(self.db.parent.exists())

    def test_a_list_is_read_again_and_moves_with_its_tree(self):
        self.write({"list": "one/a.c\n"})
        self.assertEqual(self.names_after("--files-from", "list"), "a")
        self.tree = shutil.move(self.tree, self.outside / "moved")
        self.write({"list": "one/a.c\ntwo/c.c\n"})
        self.assertEqual(self.names_after(cwd=self.tree / "one"), "ac")
        (self.tree / "list").unlink()
        self.assertRegex(self.refusal("index"), "cannot read .*list.*--forget files-from")
        self.assertEqual(self.names_after("--forget", "files-from"), "abc")

    def test_a_list_from_a_pipe_is_kept(self):
        for pipe in ("-", "/dev/stdin"):
            self.assertEqual(self.names_after("--files-from", pipe, input=b"two/c.c\n"), "c")
            self.assertIn("0 added, 0 changed, 0 removed", self.said("index"))


class ConfigurationFile(SettingsTest):
    def test_it_names_the_root_and_the_index_for_every_command(self):
        text = "\ufeff# caf\u00e9\r\n\r\n root = ../tree \r\ndb=made/x.db\r\n"
        text += "exclude = a.c\r\nexclude = b.c"
        self.write({"etc/sextant.conf": text, "etc/below/empty": ""}, self.outside)
        below = self.outside / "etc/below"
        self.sextant("index", "--config", "../sextant.conf", cwd=below)
        self.assertTrue((self.outside / "etc/made/x.db").is_file())
        self.assertEqual(self.names("--config", "../etc/sextant.conf"), ["c"])
        self.assertEqual(self.names(env={"SEXTANT_CONFIG": "../etc/sextant.conf"}), ["c"])
        self.assertIn("cannot read absent", self.refusal("status", "--config", "absent"))
        # Without the file, the index repeats it.
        self.assertIn("0 added", self.said("index", "--db", "../etc/made/x.db"))

    def test_a_tree_s_own_file_is_found_from_anywhere(self):
        self.write({"sextant.conf": "exclude = a.c\n"})
        self.assertEqual(self.names_after("tree", cwd=self.outside), "bc")
        self.write({"sextant.conf": "exclude = b.c\n"})
        self.assertEqual(self.names_after("--db", self.db, cwd=self.outside), "ac")
        self.write({"sextant.conf": ""})
        self.assertEqual(self.names_after(cwd=self.tree / "one"), "abc")

    def test_a_file_about_another_tree_does_not_count(self):
        self.write({"sextant.conf": "exclude = a.c\ndb = top.db\n"})
        self.sextant("index", "one")
        self.assertEqual(self.names(cwd=self.tree / "one"), ["a", "b"])
        self.sextant("index", "--db", "one/.sextant/index.db")
        self.assertEqual(self.names(cwd=self.tree / "one"), ["a", "b"])

    def test_an_option_adds_to_it_or_overrules_it_until_it_changes(self):
        self.write({"sextant.conf": "exclude = a.c\nmemory = 4M\n"})
        self.assertEqual(self.names_after("--exclude", "b.c", "--memory", "2M"), "c")
        self.sextant("index")
        self.assertEqual(self.status()["settings"]["memory"], 2 << 20)
        self.write({"sextant.conf": "memory = 8M\n"})
        self.assertEqual(self.names_after(), "ac")
        self.assertEqual(self.status()["settings"]["memory"], 8 << 20)

    def test_a_bad_line_is_named(self):
        for line, complaint in {
            "exclud = x": "unknown setting 'exclud'; choose from root, db",
            "[index]": "expected 'key = value'",
            "projects = maybe": "projects needs yes or no",
            "memory = lots": "memory needs a size",
            "root =": "root needs a value",
            "jobs = 3": "jobs is already set on line 2",
        }.items():
            self.write({"sextant.conf": f"# first\r\njobs = 2\r\n{line}\n"})
            for command in ("index", "status", "serve"):
                self.assertIn(f"{self.tree}/sextant.conf:3: {complaint}", self.refusal(command))
        self.write({"sextant.conf": "jobs = 2\n".encode("utf-16")})
        self.assertIn("save it as UTF-8", self.refusal("index"))

    def test_the_server_takes_its_settings(self):
        self.index({"sextant.conf": "listen = 127.0.0.1:0\nbase-path = /source\n"})
        server = self.start("serve", "--config", "sextant.conf")
        self.assertRegex(server.stdout.readline(), r"http://127\.0\.0\.1:(?!8080/)\d+/source/")
        server.terminate()
        self.finish(server)
        for line in ("listen = 127.0.0.1:port", "base-path = no slash"):
            self.write({"sextant.conf": f"\n{line}\n"})
            self.assertIn("sextant.conf:2: ", self.refusal("serve", "--config", "sextant.conf"))


class Projects(SettingsTest):
    def setUp(self):
        super().setUp()
        self.write({"top.c": "int a;\n"})
        self.sextant("index", "--projects")

    def test_a_copy_is_neither_analysed_nor_stored_again(self):
        before = self.status()
        shutil.copytree(self.tree / "one", self.tree / "one,more")
        self.sextant("index")
        after = self.status()
        self.assertEqual(after["projects"], ["one,more", "one", "two"])
        self.assertEqual((after["files"], after["last_run"]["analysed"]), (6, 0))
        self.assertEqual(after["contents"], before["contents"])
        self.assertEqual(self.fields("path", "def", "a", "--project", "one,more"), ["one,more/a.c"])

    def test_queries_choose_them(self):
        self.assertEqual(self.fields("path", "refs", "a", "--project", "one/"), ["one/a.c"])
        self.assert_finds_nothing("def", "a", "--project", "two")
        self.assert_finds_nothing("def", "a", "--project", "one", "--path", "*/b.c")
        self.assertEqual(self.names("--project", "two"), ["c"])
        self.assertEqual(self.names("--project", "two,one"), ["a", "b", "c"])
        for pattern in ("int", "."):
            self.assertEqual(self.fields("path", "grep", pattern, "--project", "two"), ["two/c.c"])

    def test_an_unknown_one_is_refused(self):
        self.assertIn("'on'; choose from one, two", self.refusal("def", "a", "--project", "on"))
        self.sextant("index", "--forget", "projects")
        self.assertIn("has no projects", self.refusal("def", "a", "--project", "one"))


if __name__ == "__main__":
    unittest.main()
