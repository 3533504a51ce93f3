"""Runs a script in Vim or Neovim, with nobody's configuration."""

import json
import os
import subprocess

from harness import SEXTANT, TIMEOUT, TreeTest, environment

LINKS = SEXTANT.with_name("compat")

# Note(VALUE) reports a value; Here() is the cursor's place, and Listed() the quickfix list.
PRELUDE = """
set nocompatible nomore hidden encoding=utf-8
let g:notes = []
function Note(value)
  call add(g:notes, a:value)
endfunction
function Here()
  return expand('%:.') . ':' . line('.')
endfunction
function Listed()
  return map(getqflist(), {_, e -> fnamemodify(bufname(e.bufnr), ':.') . ':' . e.lnum . ':' . e.text})
endfunction
"""


class EditorTest(TreeTest):
    def edit(self, script, editor=("vim", "-es"), cwd=None, links=False):
        """What the script noted, then the error that ended it, if one did."""
        notes, source = self.outside / "notes.json", self.outside / "script.vim"
        source.write_text(
            f"{PRELUDE}\ntry\n{script}\ncatch\n  call Note(v:exception)\nendtry\n"
            f"call writefile([json_encode(g:notes)], '{notes}')\nqall!\n"
        )
        path = os.pathsep.join([str(LINKS if links else SEXTANT.parent), os.environ["PATH"]])
        home = {name: str(self.outside) for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}
        subprocess.run(
            [*editor, "-u", "NONE", "-i", "NONE", "-n", "-S", source],
            cwd=cwd or self.tree, env=environment(PATH=path, SHELL="/bin/sh", **home),
            stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT,
        )
        return json.loads(notes.read_text())
