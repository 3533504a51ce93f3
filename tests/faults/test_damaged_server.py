"""What a server gives, and says of its health, when its imports or its index are damaged."""

import os
import unittest

from operating import OperatingTest, version
from serving import Server
from tampering import flipped, run_sql, tamper

PAGE = 4096
SOURCE_PAGES = (
    "/xref/src/",
    "/xref/src/00.c",
    "/xref/src/00.c?import=unit",
    "/search?refs=shared",
    "/entity?name=run",
    "/callers?name=shared",
)
MEASURED_PAGES = ("/coverage/", "/hot", "/search?refs=shared&covered=yes")


class DamagedServer(OperatingTest):
    FILES = version(1, files=3) | {"src/run.c": "void run(void) { shared(); }\n"}

    def test_source_pages_outlast_their_imports_and_say_so(self):
        trace = "".join(f"SF:{path}\nDA:1,5\nend_of_record\n" for path in self.FILES)
        self.sextant("import", "-", "--name", "unit", input=trace.encode())
        self.sextant("import", "-", input=b"run 3\n")
        imports = self.db.with_name("index.db-imports")
        sound = imports.read_bytes()
        faults = {
            "a flipped bit": lambda: imports.write_bytes(flipped(sound, sound.index(b"folded"))),
            "half copied": lambda: imports.write_bytes(sound[: len(sound) // 2]),
            "foreign": lambda: imports.write_text("a shopping list\n" * 100),
            "newer": lambda: run_sql(imports, "PRAGMA user_version = 99"),
            "bad records": lambda: tamper(
                imports, "UPDATE file SET data = x'ff'; UPDATE record SET data = x'ff'"
            ),
        }
        server = self.enterContext(Server(self.db))
        for name, cause in faults.items():
            with self.subTest(name):
                imports.write_bytes(sound)
                self.assertIn(b"times run", server.get("/xref/src/00.c").body)
                cause()
                for target in SOURCE_PAGES:
                    server.page(target)
                page = server.page("/xref/src/00.c")
                self.assertRegex(page.one("p.legend").text, "not shown: .*import")
                for target in MEASURED_PAGES[name == "bad records" :]:
                    title = server.page(target, status=503).one("h1").text
                    self.assertEqual(title, "The imports cannot be read")
                self.assertEqual(server.get("/healthz").status, 200)

    def test_no_damaged_page_of_the_index_changes_a_web_page(self):
        self.sextant("index", "--projects")
        sound = self.db.read_bytes()
        targets = ["/", "/xref/", "/raw/src/00.c", "/api/v1/projects", "/find?q=run"]
        targets += [target for target in SOURCE_PAGES if "import" not in target]
        server = self.enterContext(Server(self.db))
        expected = {target: server.get(target) for target in targets}
        for start in range(0, len(sound), PAGE):
            self.db.with_name("next").write_bytes(flipped(sound, start + PAGE // 2))
            self.db.with_name("next").replace(self.db)
            is_healthy = server.get("/healthz").status == 200
            for target in targets:
                reply = server.get(target)
                if (reply.status, reply.body) != (expected[target].status, expected[target].body):
                    self.assertEqual((reply.status, is_healthy), (503, False), (start, target))

    def damage_text(self):
        sound = self.db.read_bytes()
        self.db.write_bytes(flipped(sound, sound.index(b"void run(void)")))
        return sound

    def test_health_finds_damage_in_a_small_index_before_a_page_does(self):
        sound = self.damage_text()
        server = self.enterContext(Server(self.db))
        self.assertIn(b"fails its checksum", server.get("/healthz").body)
        self.db.write_bytes(sound)
        self.assertEqual(server.get("/healthz").status, 200)

    def test_health_fails_once_a_page_of_a_large_index_has(self):
        # Before and after the damage, with text that cannot be packed.
        self.write({f"{name}.txt": os.urandom(4 << 20).hex(" ", 64) for name in "az"})
        self.sextant("index")
        self.damage_text()
        server = self.enterContext(Server(self.db))
        server.page("/xref/src/run.c", status=503)
        for _ in range(8):
            self.assertEqual(server.get("/healthz").status, 503)
        self.assertIn(b"\nsextant_index_up 0\n", server.get("/metrics").body)
        for path in self.tree.glob("*.txt"):
            path.unlink()
        self.sextant("index", "--force")
        self.assertEqual(server.get("/healthz").status, 200)


if __name__ == "__main__":
    unittest.main()
