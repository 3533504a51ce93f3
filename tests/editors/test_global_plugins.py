"""Global's own plugin for Vim, and ggtags for Emacs, on Sextant's links."""

import shutil
import unittest
from pathlib import Path

from drop_ins import LINKS, GlobalTest

GTAGS_VIM = Path("/usr/share/vim/addons/plugin/gtags.vim")
HAS_GGTAGS = any(Path("/usr/share/emacs/site-lisp/elpa").glob("ggtags-*"))
SOURCES = {
    "main.c": '#include "my lib/tank.h"\nint main(void)\n{\n    struct tank t;\n    fill(&t);\n'
    '    puts("full now");\n    return t.level;\n}\n',
    "my lib/tank.h": "struct tank {\n    int level;\n};\nvoid fill(struct tank *);\nint first;\n",
    "my lib/tank.c": '#include "tank.h"\n\nvoid fill(struct tank *tank)\n{\n    tank->level = 9;\n}\n',
}

VIM_SESSION = f"""
let g:Gtags_Auto_Update = 1
let g:Gtags_OpenQuickfixWindow = 0
source {GTAGS_VIM}
function Step(command)
    call setqflist([])
    execute a:command
    let places = map(getqflist(), 'bufname(v:val.bufnr) . ":" . v:val.lnum')
    call writefile([expand('%') . ':' . line('.') . ' of ' . join(places, ', ')], '../said', 'a')
endfunction
call Step('Gtags fill')
call Step('Gtags -r fill')
call Step('Gtags -s puts')
call Step('Gtags -g full')
call Step('Gtags -P tank')
call Step('Gtags -f main.c')
edit main.c
call search('level')
call Step('GtagsCursor')
call search('level')
call Step('GtagsCursor')
call writefile([join(getcompletion('Gtags fi', 'cmdline'))], '../said', 'a')
edit new.c
call setline(1, ['', 'void drain(void) {{}}'])
write
call Step('Gtags drain')
qall!
"""


class Plugins(GlobalTest):
    def setUp(self):
        super().setUp()
        self.write(SOURCES)

    def session(self, *command, **variables):
        result = self.run_program(*command, env={"HOME": str(self.outside)} | variables)
        self.assertEqual(result.returncode, 0, result.stderr + result.stdout)
        return result.stdout.decode().splitlines()

    @unittest.skipUnless(shutil.which("vim") and GTAGS_VIM.exists(), "needs vim and global")
    def test_vim(self):
        self.gtags()
        self.write({"session.vim": VIM_SESSION}, self.outside)
        self.session("vim", "--clean", "-es", "-S", "../session.vim", GTAGSGLOBAL=str(LINKS / "global"))
        self.assertEqual(
            (self.outside / "said").read_text().splitlines(),
            [
                "my lib/tank.c:3 of my lib/tank.c:3",
                "main.c:5 of main.c:5, my lib/tank.h:4",
                "main.c:6 of main.c:6",
                "main.c:6 of main.c:6",
                "my lib/tank.c:1 of my lib/tank.c:1, my lib/tank.h:1",
                "main.c:2 of main.c:2",
                "my lib/tank.h:2 of my lib/tank.h:2",
                "main.c:7 of main.c:7, my lib/tank.c:5",
                "fill first",
                "new.c:2 of new.c:2",
            ],
        )

    @unittest.skipUnless(shutil.which("emacs") and HAS_GGTAGS, "needs emacs-nox and elpa-ggtags")
    def test_emacs(self):
        script = Path(__file__).resolve().with_name("ggtags_session.el")
        # Otherwise Emacs compiles to machine code meanwhile.
        plain = "(setq native-comp-deferred-compilation nil comp-enable-subr-trampolines nil)"
        self.assertEqual(
            self.session("emacs", "--batch", "--eval", plain, "--load", script, LINKS=str(LINKS)),
            [
                "definition: 1 GTAGS my lib/tank.c:3:5",
                "references: 2 GRTAGS main.c:5:4",
                "member: 1 GTAGS my lib/tank.h:2:8",
                "symbol: 1 GSYMS main.c:6:4",
                "grep: 1 nil main.c:6:10",
                "file: 1 GPATH my lib/tank.h:1:0",
                "completion: (fill first)",
                "saved: 1 GTAGS main.c:9:5",
            ],
        )


if __name__ == "__main__":
    unittest.main()
