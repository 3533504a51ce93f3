"""path:line:text, and what happens when it cannot be written."""

import os
import select
import subprocess
import unittest

from harness import SEXTANT, TIMEOUT, TreeTest, environment


class Format(TreeTest):
    def test_each_line_comes_once(self):
        self.index({"a.c": "int twice, *again = &twice;\n"})
        self.assertEqual(self.lines("refs", "twice"), ["a.c:1:int twice, *again = &twice;"])
        self.assertEqual(self.lines("symbols", "a.c"), ["a.c:1:int twice, *again = &twice;"])

    def test_the_order_is_bytewise_by_path_then_by_line(self):
        paths = ["B.c", "a-b.c", "a.c", "a/b.c", "a0.c", "é.c"]
        self.index({path: "\nint x;" + "\n" * 8 + "int x;\n" for path in reversed(paths)})
        expected = [f"{path}:{line}:int x;" for path in paths for line in (2, 10)]
        self.assertEqual(self.lines("refs", "x"), expected)

    def test_text_and_names_keep_their_bytes(self):
        line = b"\tint odd; /* \xe9 \x1b[0m %s */ " + b" " * 3000
        self.index({b"sp ace\xff%n.c": line + b"\n"})
        self.assertEqual(self.sextant("def", "odd").stdout, b"sp ace\xff%n.c:1:" + line + b"\n")

    def test_line_ends_and_a_bom_are_no_part_of_the_text(self):
        self.index({"a.c": b"\xef\xbb\xbfint x;\r\nint x;\rint x;\nint x;"})
        self.assertEqual(self.lines("refs", "x"), [f"a.c:{n}:int x;" for n in (1, 2, 3, 4)])

    def test_the_text_is_what_was_indexed(self):
        self.index({"a.c": "int before;\n"})
        self.write({"a.c": "/* edited */\n"})
        self.assertEqual(self.lines("def", "before", "--as-indexed"), ["a.c:1:int before;"])


class MuchOutput(TreeTest):
    FILES = {f"{n:02}.c": f"void f{n}(void) {{\n" + "    busy();\n" * 500 + "}\n" for n in range(40)}
    EXPECTED = [f"{n:02}.c:{line}:    busy();" for n in range(40) for line in range(2, 502)]

    def start(self, **options):
        command = [SEXTANT, "refs", "busy"]
        return self.enterContext(
            subprocess.Popen(command, cwd=self.tree, env=environment(), **options)
        )

    def test_a_closed_pipe_is_no_error(self):
        process = self.start(stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.stderr.read(), process.wait(TIMEOUT)), (b"", 0))

    def test_a_full_disk_is_an_error(self):
        for arguments in (["refs", "busy"], ["def", "f1"], ["complete", "f"], ["status"], ["-h"]):
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                self.assertIn("No space left", self.refusal(*arguments, stdout=full))

    def test_a_pipe_that_does_not_block_loses_nothing(self):
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        self.start(stdout=writing)
        os.close(writing)
        with open(reading) as pipe:
            self.assertEqual(pipe.read().splitlines(), self.EXPECTED)

    def test_a_stalled_reader_holds_up_no_update_and_keeps_its_generation(self):
        # The pipe is smaller than the first write, so the lookup is stalled as soon as any of that has come.
        process = self.start(stdout=subprocess.PIPE, text=True, pipesize=4096)
        self.assertTrue(select.select([process.stdout], [], [], TIMEOUT)[0])
        self.index({"39.c": "int idle;\n"})
        log = self.db.with_name("index.db-wal")
        self.assertEqual(log.stat().st_size, 0)
        self.assertEqual(process.stdout.read().splitlines(), self.EXPECTED)
        self.assertEqual(process.wait(TIMEOUT), 0)


if __name__ == "__main__":
    unittest.main()
