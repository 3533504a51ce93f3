"""`sextant cscope`, at the command line and under Vim's :cscope."""

import subprocess
import unittest

from scripted import LINKS, EditorTest

FILES = {
    "inc/util.h": "int add(int a, int b);\nextern int total;\nstruct pair { int left; };\nenum { ON = 1, OFF };\n",
    "lib/util.c": '#include "../inc/util.h"\nint   total = 3; /* sum */\n#define TWICE(x)  add(x,\tx)\n'
    'int add(int a, int b)\n{\n\tint c = a + b;\n\ttotal += c; puts("a   b");\n\treturn TWICE(c);\n}\n',
    "main.c": "#include <inc/util.h>\nstatic void (*pick(void (*f)(int)))(int)\n{\n"
    "    total = add(1, add(2, 3));\n}\nint later = add(0, 0);\n",
    "README": "add a + b\n",
}
ADD = "lib/util.c add 4 int add(int a, int b)"


class Built(EditorTest):
    def setUp(self):
        super().setUp()
        self.write(FILES)
        self.assertEqual(self.lines("cscope", "-bqkR"), [])

    def find(self, *arguments, **options):
        return self.lines("cscope", "-dL", *arguments, **options)

    def complaint(self, *arguments, **options):
        return self.sextant("cscope", *arguments, status=1, **options).stderr.decode()


class Queries(Built):
    def test_each(self):
        add_in_pick = "main.c pick 4 total = add(1, add(2, 3));"
        text = ["lib/util.c <unknown> 6 \tint c = a + b;"]
        for query, rows in {
            "0add": ["inc/util.h <global> 1 int add(int a, int b);", "main.c <global> 6 int later = add(0, 0);",
                     "lib/util.c TWICE 3 #define TWICE(x) add(x, x)", ADD, add_in_pick],
            "1add": [ADD], "1add ": [ADD], "1ad": [], "1c": [],
            "1left": ["inc/util.h left 3 struct pair { int left; };"],
            "1t.*|later": ["lib/util.c t.*|later 2 int total = 3;", "main.c t.*|later 6 int later = add(0, 0);"],
            "2add": ['lib/util.c puts 7 total += c; puts("a   b");', "lib/util.c TWICE 8 return TWICE(c);"],
            "2pi.k": ["main.c add 4 total = add(1, add(2, 3));"],
            "3add": ["lib/util.c TWICE 3 #define TWICE(x) add(x, x)", add_in_pick,
                     "main.c <global> 6 int later = add(0, 0);"],
            "4a + b": text, "5a + b": text, r"6= a \+ (b|z)": text,
            "7util": ["inc/util.h <unknown> 1 <unknown>", "lib/util.c <unknown> 1 <unknown>"],
            "8util.h": ['lib/util.c <global> 1 #include "../inc/util.h"', "main.c <global> 1 #include <inc/util.h>"],
            "8^inc/": ["main.c <global> 1 #include <inc/util.h>"],
            "9total": ["lib/util.c <global> 2 int total = 3;", 'lib/util.c add 7 total += c; puts("a   b");', add_in_pick],
            "9ON": ["inc/util.h <global> 4 enum { ON = 1, OFF };"], "9OFF": [],
            "9c": ["lib/util.c add 6 int c = a + b;"],
        }.items():
            self.assertEqual(self.find("-" + query), rows, query)

    def test_options(self):
        self.assertEqual(self.find("-1", "add", "-v"), ["cscope: 1 lines", ADD])
        self.assertEqual(self.find("-C", "-1ADD"), [ADD.replace(" add ", " ADD ")])
        self.assertEqual(self.find("-P", "/p", "-4later"), ["/p/main.c <unknown> 6 int later = add(0, 0);"])

    def test_names_of_cxx(self):
        self.index({"a.cc": "struct A {\n  operator bool() { return go(); }\n  A operator+(A) {}\n};\nint B::go() {}\n"})
        self.assertEqual(self.find("-3go"), ["a.cc operator_bool 2 operator bool() { return go(); }"])
        self.assertEqual(self.find("-1operator+"), ["a.cc operator+ 3 A operator+(A) {}"])
        self.assertEqual(self.find("-1B::go"), ["a.cc B::go 5 int B::go() {}"])

    def test_other_languages(self):
        self.index({"a.py": "def main():\n    n = add(1,  2)  # twice\n"})
        self.assertIn("a.py main 2 n = add(1, 2)", self.find("-3add"))
        self.assertEqual(self.find("-9n"), ["a.py main 2 n = add(1, 2)"])

    def test_files_as_people_save_them(self):
        self.index({"a.c": b"\xef\xbb\xbfint odd; /* \xe9 */\r\n\r\nchar *p = odd + \"\xe9\";\r\n"})
        self.assertEqual(self.sextant("cscope", "-dL0odd").stdout,
                         b'a.c <global> 1 int odd;\na.c <global> 3 char *p = odd + "\xe9";\n')

    def test_a_long_line_is_shown_around_each_call(self):
        self.index({"a.c": "".join(f"int f{n}(void) {{ g({n}); }} " for n in range(500))})
        rows = self.find("-3g")
        self.assertEqual([f"g({n});" in row and len(row) < 1100 for n, row in enumerate(rows)], [True] * 500)

    def test_a_conversation(self):
        result = self.sextant("cscope", "-dl", input=b"1add\n1ADD\nc\n1ADD\r\nx\n0a(\nr\nq\n1add\n")
        found, none = f"cscope: 1 lines\n{ADD}\n", "Unable to search database\n"
        self.assertEqual(result.stdout.decode().split(">> "),
                         ["", found, none, "", found.replace(" add ", " ADD "), "", none, "\n", ""])
        self.assertRegex(result.stderr.decode(), r"\Acscope: unknown command 'x'\nsextant: .*parenthesis\n\Z")

    def test_refusals(self):
        for flag in "-e", "-sx", "-Fx", "-a", "--frob":
            name = flag if flag.startswith("--") else flag[:2]
            self.assertIn(f"option '{name}' is not supported", self.complaint("-dL", flag, "-1add"))
        self.assertIn("'-1' needs a value", self.complaint("-dL", "-1"))
        self.assertIn("no screen mode", self.complaint("-d"))
        self.assertIn("not with -d", self.complaint("-dL", "-1add", "main.c"))
        self.assertIn("cannot open file none.out", self.complaint("-dL", "-fnone.out", "-1add"))


class Databases(Built):
    def test_paths_start_where_it_was_built_unless_no_file_is_in_sight(self):
        below = {"cwd": self.tree / "lib"}
        for file in "../cscope.out", self.db:
            self.assertEqual(self.find("-f", file, "-1add", **below), [ADD])
        self.assertEqual(self.find("-1add", **below), [ADD.removeprefix("lib/")])
        self.tree = self.tree.rename(self.outside / "moved")
        self.assertEqual(self.find("-1add"), [ADD])

    def test_it_updates_first_unless_told_not_to(self):
        self.write({"new.c": "int fresh;\n"})
        self.assertEqual(self.find("-1fresh"), [])
        self.assertEqual(self.lines("cscope", "-L1fresh", cwd=self.tree / "lib"), ["../new.c fresh 1 int fresh;"])
        self.assertEqual(self.lines("grep", "-F", "Sextant", status=1), [])

    def test_a_real_cross_reference_is_never_changed(self):
        (self.tree / "cscope.out").unlink()
        subprocess.run(["cscope", "-bkR"], cwd=self.tree, check=True)
        real = (self.tree / "cscope.out").read_bytes()
        self.assertIn(b"left as it is", self.sextant("cscope", "-b").stderr)
        self.sextant("cscope", "-l", input=b"r\n")
        self.assertEqual((self.find("-1add"), (self.tree / "cscope.out").read_bytes()), ([ADD], real))
        self.write({"cscope.out": real}, root=self.outside)
        self.assertIn("is not Sextant's", self.complaint("-dL1add", cwd=self.outside))

    def test_lists_of_files(self):
        self.write({"a b.c": "int blank;\n", "cscope.files": '\ufeff-k -q\r\n"a b.c"\r\n\r\n./main.c\r\n'})
        for arguments, paths in ([], ["a b.c", "main.c"]), (["lib/util.c"], ["lib/util.c"]):
            self.sextant("cscope", "-b", *arguments)
            self.assertEqual(self.find("-7."), [f"{path} <unknown> 1 <unknown>" for path in paths])
        (self.tree / "cscope.files").unlink()
        self.sextant("cscope", "-b")
        self.assertEqual(len(self.find("-7.")), 4)
        for option in "-Z", "-p":
            self.assertIn(f"option '{option}' in - is none", self.complaint("-bi-", input=f"{option} main.c\n".encode()))
        self.assertIn("lists no files", self.complaint("-bi-"))

    def test_options_in_a_list_and_the_headers_of_include_folders(self):
        self.write({"a.c": '#include <stdio.h>\n# include "one.h"\n', "my sdk/one.h": "#include <two.h>\n",
                    "my sdk/two.h": '#include "one.h"\n', "my sdk/unused.h": "int unused;\n"})
        for listed, arguments in [('-I "my sdk"\n-I/usr/include\n-p 2\n-p3 -c\n-kqT\na.c\n', []),
                                  ("a.c\n", ["-c", "-T", "-p2", "-I", "my sdk"])]:
            self.write({"cscope.files": listed})
            self.sextant("cscope", "-b", *arguments)
            self.assertEqual([row.split(" <")[0] for row in self.find("-7.")], ["a.c", "my sdk/one.h", "my sdk/two.h"])

    def test_databases_of_different_lists_do_not_undo_each_other(self):
        lists = {"main.out": "main.c", "lib/cscope.out": "lib/util.c", "../far.out": "inc/util.h"}
        for name, source in lists.items():
            self.sextant("cscope", "-bf", name, source)
        for name, source in lists.items():
            for mode in "-dL", "-L":
                self.assertEqual(self.lines("cscope", mode, "-7.", "-f", name), [f"{source} <unknown> 1 <unknown>"])
        self.assertEqual(len(self.find("-7.")), 3)

    def test_a_list_in_a_folder_apart_gives_absolute_paths(self):
        self.write({"apart/cscope.files": f"{self.tree}/lib/util.c\n{self.tree}/main.c\n"}, root=self.outside)
        self.sextant("cscope", "-b", cwd=self.outside / "apart")
        self.assertEqual(self.find("-1add", cwd=self.outside / "apart"), [f"{self.tree}/{ADD}"])


class Vim(Built):
    def test_cscope_commands_from_another_folder(self):
        notes = self.edit(f"""
            set cscopequickfix=s-,c-,d-,t-,e-,i-,a-
            cscope add {self.tree}/cscope.out {self.tree}
            cscope find g add
            call Note(Here())
            for query in ['c add', 'd pick', 's left', 't a + b', 'e lat.r', 'i ^inc', 'a c']
                execute 'cscope find' query
                call Note(Listed())
            endfor
            cscope find f main
            call Note(Here())
            call writefile(['int fresh;'], 'tree/new.c')
            call system('cd tree && cscope -b')
            set cscopetag
            tag fresh
            call Note(Here())
            cscope find g none
        """, cwd=self.outside, links=True)
        self.assertEqual(notes[:-1], [
            "tree/lib/util.c:4",
            ["tree/lib/util.c:3:<<TWICE>> #define TWICE(x) add(x, x)",
             "tree/main.c:4:<<pick>> total = add(1, add(2, 3));", "tree/main.c:6:<<global>> int later = add(0, 0);"],
            ["tree/main.c:4:<<add>> total = add(1, add(2, 3));"],
            ["tree/inc/util.h:3:<<global>> struct pair { int left; };"],
            ["tree/lib/util.c:6:<<<unknown>>> \tint c = a + b;"],
            ["tree/main.c:6:<<<unknown>>> int later = add(0, 0);"],
            ["tree/main.c:1:<<global>> #include <inc/util.h>"],
            ["tree/lib/util.c:6:<<add>> int c = a + b;"],
            "tree/main.c:1",
            "tree/new.c:1",
        ])
        self.assertRegex(notes[-1], "E259|E567")

    def test_the_lines_in_the_manual(self):
        script = "set cscopeprg=sextant\\ cscope\ncscope add .sextant/index.db\ncscope find g add\ncall Note(Here())"
        self.assertEqual(self.edit(script), ["lib/util.c:4"])


class AsGlobal(EditorTest):
    """Under the name gtags-cscope, beside the real one."""

    def setUp(self):
        super().setUp()
        self.real = self.outside / "real"
        for root, program in (self.tree, LINKS / "gtags-cscope"), (self.real, "gtags-cscope"):
            self.write(FILES | {"a b.c": "int blank(void) { return add(5, 6); }\n"}, root)
            self.sextant("-b", program=program, cwd=root)

    def test_the_same_answers(self):
        queries = ["0add", "0puts", "1add", "1^ad", "1none", "2add:4:util.c", "2add:3:util.c", "3add", "4a + b",
                   "5sum", r"6a \+", "7util", "7a b", "8util.h", "c", "1ADD", "q"]
        for arguments in ["-dl"], ["-dal"], ["-dLv", "-1add"], ["-dLv", "-1none"]:
            ours, real = (
                self.sextant(*arguments, program=program, cwd=root / "lib", input="\n".join(queries).encode())
                .stdout.replace(bytes(root), b"ROOT").decode().splitlines()
                for root, program in [(self.tree, LINKS / "gtags-cscope"), (self.real, "gtags-cscope")]
            )
            self.assertEqual(ours, real, arguments)

    def test_an_update_from_a_subfolder_is_of_the_whole_tree(self):
        self.write({"new.c": "int fresh(void) {}\n"})
        self.assertEqual(
            self.sextant("-dl", program=LINKS / "gtags-cscope", cwd=self.tree / "lib", input=b"r\n1fresh\n").stdout,
            b">> \n>> cscope: 1 lines\n../new.c fresh 1 int fresh(void) {}\n>> ")

    def test_assignments_too(self):
        self.index({"a b.c": "void f(void) { flag = 1; }\n"})
        self.assertEqual(self.lines("-dL9flag", program=LINKS / "gtags-cscope"),
                         ["a%20b.c flag 1 void f(void) { flag = 1; }"])

    def test_in_vim(self):
        script = "set cscopeprg=gtags-cscope\ncscope add tree/GTAGS\ncscope find g add\ncall Note(Here())"
        self.assertEqual(self.edit(script, cwd=self.outside, links=True), ["tree/lib/util.c:4"])


if __name__ == "__main__":
    unittest.main()
