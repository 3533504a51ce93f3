"""`includes` and `includers`."""

import unittest

from harness import TreeTest


class Includes(TreeTest):
    FILES = {
        "src/main.c": '#include "util.h"\n#include <stdio.h>\n#ifdef NET\n#  include <lib/net.h>\n#endif\n',
        "src/util.h": '#ifndef UTIL_H\n#define UTIL_H\n#include <lib/base.h>\n#endif\n',
        "include/lib/net.h": '#include "base.h"\n#include <asm/io.h>\n',
        "include/lib/base.h": "#include <lib/net.h>\n",
        "arch/a/include/asm/io.h": "",
        "arch/b/include/asm/io.h": "",
        "tools/util.h": "",
        "include/lib/stdio.h": "",
        "tools/tool.c": '#include "util.h"\n// #include "../src/util.h"\n',
    }

    def test_each_directive_has_its_file_and_condition(self):
        self.assertEqual(
            self.fields("path line included depth condition", "includes", "src/main.c"),
            [("src/main.c", 1, "src/util.h", 1, None), ("src/main.c", 2, None, 1, None), ("src/main.c", 4, "include/lib/net.h", 1, "defined(NET)")],
        )
        self.assertEqual(
            self.lines("includes", "src/main.c"),
            ['src/main.c:1:#include "util.h"  [src/util.h]', "src/main.c:2:#include <stdio.h>  [outside the tree]"]
            + ["src/main.c:4:#  include <lib/net.h>  [include/lib/net.h; #if defined(NET)]"],
        )

    def test_a_cycle_ends_and_several_candidates_are_unsure(self):
        rows = self.fields("included depth resolved", "includes", "src/util.h", "--depth", "9")
        self.assertEqual(
            rows,
            [("include/lib/base.h", 1, True), ("include/lib/net.h", 2, True), ("include/lib/base.h", 3, True)]
            + [("arch/a/include/asm/io.h", 3, False), ("arch/b/include/asm/io.h", 3, False)],
        )
        self.assertEqual(len(self.objects("includes", "src/util.h", "--depth", "9", "--resolved")), 3)

    def test_includers_are_of_that_file_and_not_of_its_name(self):
        self.assertEqual(self.fields("path", "includers", "src/util.h"), ["src/main.c"])
        self.assertEqual(self.fields("path", "includers", "tools/util.h"), ["tools/tool.c"])

    def test_tree(self):
        self.assertEqual(
            self.lines("includers", "include/lib/base.h", "--depth", "2", "--tree"),
            ["include/lib/base.h", "  include/lib/net.h:1", "    include/lib/base.h:1", "    src/main.c:4  [#if defined(NET)]"]
            + ["  src/util.h:3", "    src/main.c:1"],
        )

    def test_filters(self):
        self.assertEqual(self.fields("line", "includes", "src/main.c", "--assume", "!NET"), [1, 2])
        self.assertEqual(self.fields("path", "includers", "include/lib/base.h", "--path", "src/"), ["src/util.h"])

    def test_nothing_and_mistakes(self):
        self.assert_finds_nothing("includers", "src/main.c")
        self.assertEqual(self.on_terminal("includes", "tools/util.h", status=1), "sextant: tools/util.h includes no file\n")
        self.assertIn("no.h", self.refusal("includes", "no.h"))


if __name__ == "__main__":
    unittest.main()
