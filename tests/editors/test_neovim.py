"""`sextant lsp` under Neovim's own client, with buffers that are edited and saved."""

import unittest
from pathlib import Path

from background import OrphansTest
from scripted import EditorTest


class Neovim(EditorTest, OrphansTest):
    FILES = {
        "tank.c": "/* Adds water. */\n/* 😀 */ int fill(int litres) { return litres; }\n",
        "main.c": 'int main(void)\n{\n    puts("€😀"); return fill(2);\n}\n',
    }

    def test_a_session(self):
        script = Path(__file__).with_name("neovim_session.lua")
        *notes, hover = self.edit(f"luafile {script}", editor=("nvim", "--headless"))
        self.assertEqual(notes, [
            "tank.c:2:fill",
            "tank.c:1:drain",
            "tank.c:4:fill",
            ["main.c:4:fill", "tank.c:1:fill", "tank.c:4:fill"],
            ["tank.c:1:drain", "main.c:4:main"],
            ["drain", "fill"],
            ["tank.c:1:[Function] drain", "tank.c:4:[Function] fill"],
            ["tank.c:1:drain"],
        ], hover)
        self.assertRegex(hover, r"function fill, tank.c:4 .*int fill\(int litres\)")
        self.await_orphans()
        self.sextant("def", "drain", "--as-indexed")


if __name__ == "__main__":
    unittest.main()
