"""Bash completion, typed at a real interactive bash."""

import os
import subprocess
import unittest

from serving import indexed_tree
from shipped import PACKAGING, PATH_WITH_SEXTANT, commands, options_of

# Escape and * put all completions on the line, control-A goes to its start.
SHOW_COMPLETED = "\x1b*\x01printf '%s\\n' >&3 \n"


class Completion(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        files = {b"lib/tank.c": b"int tank_fill, tank_drain, valve;\n", b"notes.txt": b"none\n"}
        cls.tree = cls.enterClassContext(indexed_tree(files))

    def complete(self, *lines):
        """For each line, the words that its last word is completed to."""
        home = self.tree.root.parent
        (home / "rc").write_text(
            "source /usr/share/bash-completion/bash_completion\n"
            f"source '{PACKAGING}/sextant.bash'\nexec 3>~/completed\n"
        )
        with subprocess.Popen(
            ["bash", "--rcfile", home / "rc", "-i"],
            cwd=self.tree.root, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": str(home), "PATH": PATH_WITH_SEXTANT, "TERM": "dumb"},
            start_new_session=True, text=True,
        ) as bash:
            bash.communicate("".join(line + SHOW_COMPLETED + "echo >&3\n" for line in lines))
        results = (home / "completed").read_text().split("\n\n")[:-1]
        self.assertEqual(len(results), len(lines))
        return [set(r.split("\n")[line.count(" "):]) for r, line in zip(results, lines)]

    def test_commands(self):
        self.assertEqual(
            self.complete("sextant ", "sextant sym", "sextant help sym", "sextant --db def sym"),
            [set(commands()), {"symbols"}, {"symbols"}, {"symbols"}],
        )

    def test_options_of_every_command(self):
        names = [name for name in commands() if options_of(name)]
        completed = self.complete(*(f"sextant {name} --" for name in names))
        self.assertEqual(completed, [set(options_of(name)) for name in names])
        self.assertIn("--listen", completed[names.index("serve")])

    def test_names_come_from_the_index(self):
        lines = ["sextant def --db ~/db/index.db ta", f"sextant --db={self.tree.db} refs --json ta"]
        self.assertEqual(self.complete(*lines), [{"tank_fill", "tank_drain"}] * 2)

    def test_files_and_folders(self):
        self.assertEqual(
            self.complete("sextant symbols lib/", "sextant index ", "sextant def --db no"),
            [{"lib/tank.c"}, {"lib"}, {"notes.txt"}],
        )

    def test_a_number_is_no_folder(self):
        self.assertEqual(self.complete("sextant index -j l"), [{"l"}])


if __name__ == "__main__":
    unittest.main()
