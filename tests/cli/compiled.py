"""Trees with compile commands, for the tests that need libclang."""

import json
import unittest

from harness import SEXTANT, TreeTest

WORKER = SEXTANT.with_name("sextant-clang")


@unittest.skipUnless(WORKER.exists(), "sextant was built without libclang")
class CompiledTest(TreeTest):
    """Unless the files bring their own commands, each source gets a plain one."""

    def commands(self, *commands):
        """A database; the last word of each command is its file."""
        return json.dumps(
            [{"directory": str(self.tree), "command": c, "file": c.split()[-1]} for c in commands]
        )

    def build(self, files, *commands):
        plain = [f"cc -c {name}" for name in files if name.endswith((".c", ".cc"))]
        return self.index(files | {"compile_commands.json": self.commands(*commands or plain)})

    def at(self, path, before, name):
        """The place of `name` where it first follows the text `before`."""
        text = (self.tree / path).read_text()
        head = text[: text.index(before + name) + len(before)]
        return f"{path}:{head.count(chr(10)) + 1}:{len(head) - head.rfind(chr(10))}"

    def clang_status(self, *arguments):
        return self.objects("status", *arguments)[0]["clang"]
