"""Indexes that are truncated, corrupt, foreign or newer."""

import shutil
import unittest

from operating import OperatingTest, version
from tampering import flipped, run_sql, tamper

PAGE = 4096
FIRST = "(SELECT min(id) FROM content)"
LAST = "(SELECT max(id) FROM content)"

# What SQLite cannot see, and how `check` names it.
TAMPERING = {
    f"UPDATE text SET data = (SELECT data FROM text WHERE id = {LAST}) WHERE id = {FIRST}": "hash",
    f"UPDATE analysis SET data = substr(data, 2) WHERE id = {FIRST}": "checksum",
    f"UPDATE content SET occurrences = 1 WHERE id = {FIRST}": "cannot be read",
    "UPDATE block SET data = substr(data, 1, 20) WHERE id = 1": "checksum",
    "UPDATE block_key SET key = CAST('zz' AS BLOB) WHERE block = 1": "key does not lead",
    "DELETE FROM block_key WHERE block = 1": "do not tally",
    "DELETE FROM segment": "no segment",
    f"DELETE FROM content WHERE id = {FIRST}": "no content",
    f"DELETE FROM text WHERE id = {FIRST}": "lacks a record",
    f"UPDATE content SET text = NULL WHERE id = {FIRST}": "lacks a record",
    f"DELETE FROM file WHERE content = {FIRST}": "files are missing",
    "INSERT INTO analysis VALUES (0, '')": "belongs to no content",
    "UPDATE meta SET value = 'nonsense' WHERE key = 'options'": "key = value",
    "DROP TABLE block": "no such table",
    # Two sound contents trade places, so that each has the postings of the other.
    """UPDATE content SET id = -id WHERE id < 3; UPDATE content SET id = 3 + id WHERE id < 0;
       UPDATE analysis SET id = -id WHERE id < 3; UPDATE analysis SET id = 3 + id WHERE id < 0
    """: "disagrees with its postings",
}


class Damage(OperatingTest):
    def setUp(self):
        super().setUp()
        self.write(version(1, names=60) | {"out/left.c": "int shared;\n"})
        self.sextant("index", "--exclude", "out/")
        self.sound = self.db.read_bytes()

    def replace_index(self, content):
        shutil.rmtree(self.db.parent)
        self.write({self.db: content})

    def assert_rebuilds(self, *options):
        self.assertIn("is damaged", self.said("index", "--force", *options))
        self.assertEqual(self.version_shown(), 1)
        self.assert_sound()

    def test_check_finds_what_sqlite_cannot_and_force_rebuilds(self):
        for script, finding in TAMPERING.items():
            with self.subTest(script):
                self.replace_index(self.sound)
                tamper(self.db, script)
                self.assertRegex(self.refusal("check"), f"damaged .*{finding}.*index --force")
                self.assert_rebuilds("--exclude", "out/")

    def test_a_truncated_index_is_rebuilt_as_it_was_made(self):
        for size in (len(self.sound) - PAGE, len(self.sound) // 2):
            self.replace_index(self.sound[:size])
            for command in (["def", "shared"], ["status"], ["check"], ["index"], ["snapshot", "x"]):
                self.assertIn("damaged", self.refusal(*command))
            self.assert_rebuilds()

    def test_an_index_that_has_lost_its_root_is_not_rebuilt_from_a_guess(self):
        named = self.outside / "named.db"
        named.write_bytes(self.sound[:200])
        self.assertIn("name the tree", self.refusal("index", "--force", "--db", named))
        self.assertIn("is lost", self.said("index", "src", "--force", "--db", named))
        self.assertEqual(self.version_shown("--db", named), 1)

    def test_damaged_settings_fail_check_and_stop_the_next_run(self):
        self.replace_index(flipped(self.sound, self.sound.rindex(b"out/")))
        for command in ("check", "index", "status"):
            self.assertIn("a page fails its checksum", self.refusal(command))

    def test_a_rebuild_keeps_the_settings_of_a_damaged_page(self):
        for at in (self.sound.rindex(b"duration_ms"), PAGE // 4):
            self.replace_index(flipped(self.sound, at))
            self.assert_rebuilds()

    def test_a_bare_rebuild_does_not_go_on_without_the_settings(self):
        self.replace_index(flipped(self.sound, self.sound.rindex(b"out/")))
        self.assertIn("give its options again", self.refusal("index", "--force"))
        self.assert_rebuilds("--exclude", "out/")

    def test_a_page_that_is_zeroed_misplaced_cut_or_from_another_index(self):
        shutil.rmtree(self.db.parent)
        self.sextant("index", "--exclude", "out/")
        twin = self.db.read_bytes()
        at = self.sound.index(b"src/03.c") // PAGE * PAGE
        for page in (bytes(PAGE), self.sound[at + PAGE :][:PAGE], twin[at:][:PAGE]):
            self.replace_index(self.sound[:at] + page + self.sound[at + PAGE :])
            self.assertIn("fails its checksum", self.refusal("symbols", "src/03.c"))
        self.replace_index(self.sound[:-100])
        self.assertIn("damaged", self.refusal("check"))

    def test_a_header_that_denies_the_checksums_or_is_not_sqlites(self):
        for at, bit in ((20, 4), (0, 0), (16, 0)):
            self.replace_index(flipped(self.sound, at, bit))
            self.assertIn("is damaged", self.refusal("def", "shared"))
            self.assert_rebuilds(".", "--exclude", "out/")

    def test_an_older_format_is_not_called_newer(self):
        run_sql(self.db, "PRAGMA user_version = 0")
        for command in ("status", "index"):
            self.assertIn("format 0, older than", self.refusal(command))

    def test_force_leaves_a_sound_index_alone(self):
        self.assertIn("0 added, 0 changed", self.said("index", "--force"))

    def test_what_is_not_ours_is_never_written(self):
        folder = self.outside / "others"
        self.write({"notes": "a shopping list\n" * 50, "tiny": "x", "newer": self.sound}, folder)
        run_sql(folder / "newer", "PRAGMA journal_mode = DELETE; PRAGMA user_version = 99")
        run_sql(folder / "theirs", "CREATE TABLE meta(key, value)")
        before = {path: path.read_bytes() for path in folder.iterdir()}
        for path in before:
            reason = "format 99, from a newer" if path.name == "newer" else "not a sextant index"
            for command in (["def", "shared"], ["check"], ["index", "."], ["index", "--force"]):
                self.assertIn(reason, self.refusal(*command, "--db", path))
            self.assertIn("not an earlier snapshot", self.refusal("snapshot", path))
        self.assertIn("not a sextant index", self.refusal("index", "--force", "--db", folder))
        self.assertEqual({path: path.read_bytes() for path in folder.iterdir()}, before)


if __name__ == "__main__":
    unittest.main()
