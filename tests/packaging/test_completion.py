"""Completion, in a real bash, zsh and fish."""

import os
import pty
import subprocess
import unittest
from contextlib import suppress

from serving import indexed_tree
from shipped import PACKAGING, PATH_WITH_SEXTANT, commands, options_of, run

# Escape and * put all completions on the line, control-A goes to its start.
SHOW_COMPLETED = "\x1b*\x01printf '%s\\n' >&3 \n"
# Tab puts all completions on the line, and READY tells that the line editor has the terminal.
ZSHRC = """
fpath=(~/functions $fpath); autoload compinit; compinit -u -D; bindkey -e; exec 3>~/completed
zle -C all complete-word _generic; bindkey '^I' all
zstyle ':completion:all:*' completer _all_matches _complete; zstyle ':completion:all:*' insert true
zstyle ':completion:*' verbose no
show() { print -r -- "$@" >&3 }
zle-line-init() { print READY }; zle -N zle-line-init
"""


class Bash(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        files = {b"lib/tank.c": b"int tank_fill, tank_drain, valve;\n", b"notes.txt": b"none\n"}
        cls.tree = cls.enterClassContext(indexed_tree(files))

    def environment(self):
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "ZDOTDIR"))}
        return inherited | {"HOME": str(self.tree.root.parent), "PATH": PATH_WITH_SEXTANT, "TERM": "dumb"}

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
            env=self.environment(), start_new_session=True, text=True,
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
        lines = ["sextant def --db ~/db/index.db ta", f"sextant --db={self.tree.db} refs --json ta",
                 "sextant paths --db ~/db/index.db ta", "sextant paths --db ~/db/index.db valve ta"]
        self.assertEqual(self.complete(*lines), [{"tank_fill", "tank_drain"}] * 4)

    def test_files_and_folders(self):
        self.assertEqual(
            self.complete("sextant symbols lib/", "sextant index ", "sextant def --db no"),
            [{"lib/tank.c"}, {"lib"}, {"notes.txt"}],
        )

    def test_a_number_is_no_folder(self):
        self.assertLessEqual(self.complete("sextant index -j l")[0], {"l"})


class Zsh(Bash):
    def complete(self, *lines):
        home = self.tree.root.parent
        (home / "functions").mkdir(exist_ok=True)
        (home / "functions/_sextant").write_text((PACKAGING / "sextant.zsh").read_text())
        (home / ".zshrc").write_text(ZSHRC)
        keyboard, device = pty.openpty()
        with subprocess.Popen(["zsh", "-d", "-i"], cwd=self.tree.root, env=self.environment(),
                              stdin=device, stdout=device, stderr=device, start_new_session=True):
            os.close(device)
            for keys in [line + "\t\x01 show \n" for line in lines] + ["exit\n"]:
                shown = b""
                while b"READY" not in shown:
                    shown += os.read(keyboard, 65536)
                os.write(keyboard, keys.encode())
            with suppress(OSError):  # how Linux says that the other side has closed
                while os.read(keyboard, 65536):
                    pass
        os.close(keyboard)
        results = (home / "completed").read_text().splitlines()
        return [{word.rstrip("/") for word in r.split()[line.count(" "):]} for r, line in zip(results, lines)]


class Fish(Bash):
    def complete(self, *lines):
        script = f"source '{PACKAGING}/sextant.fish'; for line in $argv; complete -C $line; echo END; end"
        output = run("fish", "--no-config", "-c", script, *lines, cwd=self.tree.root, env=self.environment())
        results = [{row.split("\t")[0].rstrip("/") for row in part.splitlines()} for part in output.split("END\n")]
        # Fish adds what matches in the middle of a word.
        return [{word for word in words if word.startswith(line.split(" ")[-1])} for words, line in zip(results, lines)]


if __name__ == "__main__":
    unittest.main()
