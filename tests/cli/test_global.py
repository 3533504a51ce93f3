"""`global` beside the real one on one small tree: the same bytes and status for each command."""

import shlex
import unittest

from drop_ins import LINKS, REAL, GlobalTest

ADD = "static int add(void) { return 0; }\n"
SOURCES = {
    "main.c": '#include "lib/util.h"\n#define MAX 10\nstruct point;\nenum colour { RED, GREEN };\n'
    "int main(int argc, char **argv)\n{\n\tint total = add(1, add(2, MAX));   \n\n"
    '\t  printf("%d add\\n", total); /* add */\n\tgoto out;\nout:\n\treturn Add(RED) + addx;\n}\n',
    "lib/util.h": "int add(int a, int b);\n#ifdef MAX\n#endif\ntypedef int a_name_longer_than_its_column;\n",
    "lib/util.c": b"int add(int a, int b)\r\n{\r\n  return a + b; /* caf\xe9 */\r\n}\r\n"
    b"int Add(int a) { return add(a,a); }\nint loop(int n) { return loop(n); }\n",
    "lib/deep/d.c": ADD,
    "lib-old/o.c": ADD,
    "my dir/a%b.c": ADD,
    "z.c": ADD,
    "start.S": "\tnop /* add */\n",
    ".hidden/h.c": ADD,
    "doc/README": "add docs \\ (a|b)\n",
    "binary.dat": b"add\0",
}
FORMATS = "-t --result=ctags --result=ctags-x --result=ctags-mod --result=grep --result=cscope".split()

LOOKUPS = r"""
add ; -r add ; -s a ; -rs 'a.*' ; -ds 'a.*' ; -r loop ; -r MAX ; -s out ; -s add ; -r total ; nothing ; ''
'A|m' ; -i ADD ; '^a' ; '^add?' ; -i '^A' ; -r 'dd$' ; --literal a.d ; --literal -i ADD ; -e -a ; -G 'ad\{2\}'
-f z.c lib/util.c ; -fr lib/util.c ; -fs lib/util.c ; -frs lib/util.c ; -f lib/util.h
-g add ; -g 'int  *add' ; -go add ; -gO add ; -gi ADD z.c doc/README ; -gV a main.c ; -g 'a, i|%' ; -g '^$'
-P ; -Po ; -PO ; -P ^lib ; -P /m ; -PV lib ; -Pi UT ; -P --literal ^lib ; -P 'x|^m' ; -P '\.h$'
--from-here=1:lib/util.c add ; --from-here=7:main.c add ; --from-here=7:main.c total ; --from-here=1:z.c -i ADD
--color=always -r add ; --color=always -r loop ; --color=always -g A.d ; --color=always -P ut
"""
OTHERS = r"""
-c ; -c a ; -ci a ; -cr ; -cs a ; -crs a ; -cdr ; -c a. ; -c zz ; -cP ; -cP l ; -cP /l ; -cPo d ; -cPi U ; -cP l.
-cP --match-part=first d ; -cP --match-part=last d ; --print0 -c a ; --print0 -x Add
-tx add ; --result=grep -t add ; add -x ; --res grep --ref add ; -qre add ; -x -- add ; -iM ADD ; -GE 'ad+'
-a add ; --path-style=through -a add ; --path-style shorter add ; --path-style=abslib add ; -nx Add
'--encode-path= ' -x add ; --encode-path=/.a add ; '--encode-path= ' --color=always -xP 'y d'
-gx '\<a\>' ; -gx 'a\b' ; -gx 'b)' ; -gOx '[\]' ; -gx '[]a]d' ; -gx '[[:upper:]]{3}' ; -gx 'A\dd' ; -gx '(d)\1'
-gGOx '(a|b)' ; -gGx 'a\(d\)\+' ; -gGx '*a' ; -gGx '^{$' ; -gGx 'MAX\|RED' ; -gx --literal 'a,a)' ; -g ''
-p ; -pr ; --print root ; --print dbpath ; -S lib add ; -S lib -P ^u ; -S lib -f z.c ; -C lib add
--nearness=lib/deep -t '[aA]dd' ; --nearness=z.c add ; '--nearness=my dir' -P ; --nearness=lib-old -g add
 ; -f ; -g ; -cf x ; -pg x ; -p x ; -u x ; --bogus ; -Z ; --result=x add ; --color=x add ; --path-style=x add
'(' ; -g '(' ; -P '(' ; -q '(' ; -f none.c ; -f z.c none.c ; -f doc/README ; -f lib ; -f .. ; -g add none ; -g add lib
-S none add ; -S / add ; -S z.c add ; -C none add ; --nearness=none add ; --single-update ../x.c
--from-here=x add ; --from-here=1:none.c add ; --from-here=1:main.c a. ; --from-here=999:main.c add
"""
FROM_A_SUBFOLDER = """
add ; -x add ; -l add ; -lP ; -lP ^u ; -lg add ; -S .. add ; -N add ; -N '[aA]dd' ; -NP ; -Ng add ; -a add
--path-style=through add ; -f util.c ../z.c ; -gx add ../z.c ; --from-here=1:util.c add ; -p ; -cP u
"""
COUNTED = """
-x add ; add ; -r add ; -rs a ; -s a ; -s zz ; zz ; -x Add ; -g add ; -gx add ; -g zzz ; -P ut ; -xP z.c ; -P zzz
-f z.c ; -c a ; -q add ; --from-here=1:z.c add ; -T add
"""
WITH_LIBRARIES = """
outer ; add ; -T add ; -T outer ; -TF add ; -r outer ; -l outer ; -c out ; -cT a ; zz
--path-style=abslib -T add ; --path-style=through outer ; --from-here=1:main.c outer
"""


def commands(table):
    return [shlex.split(command) for line in table.strip("\n").split("\n") for command in line.split(" ; ")]


@unittest.skipUnless(all(REAL.values()), "GNU Global is not installed")
class BesideGlobal(GlobalTest):
    def setUp(self):
        super().setUp()
        self.tag(SOURCES, self.tree)

    def tag(self, files, root):
        self.write(files, root)
        self.run_program(REAL["gtags"], cwd=root).check_returncode()
        self.gtags(cwd=root)

    def assert_alike(self, table, *flags, **options):
        for arguments in commands(table):
            with self.subTest(shlex.join([*flags, *arguments])):
                real, ours = (
                    self.run_program(program, *flags, *arguments, **options)
                    for program in (REAL["global"], LINKS / "global")
                )
                self.assertEqual((ours.returncode, ours.stdout), (real.returncode, real.stdout))
                self.assertEqual(bool(ours.stderr), bool(real.stderr), ours.stderr)
                if "-v" in flags:
                    self.assertEqual(ours.stderr, real.stderr)

    def test_lookups_in_every_format(self):
        self.assertEqual(len(self.found("add")), 5)
        self.assert_alike(LOOKUPS, "-x")
        self.assert_alike(LOOKUPS, "--result=path")
        for flag in FORMATS:
            self.assert_alike("-r add ; -f z.c ; -g '^$|b;' ; -P z", flag)

    def test_other_options_and_mistakes(self):
        self.assert_alike(OTHERS)
        self.assert_alike("-f -L - z.c ; -gx add -L -", input=b"lib/deep/d.c\nz.c\n")
        self.assert_alike("-f -L - ; -f -L - z.c ; -gx add -L -", input=b"")

    def test_from_a_subfolder(self):
        self.assert_alike(FROM_A_SUBFOLDER, cwd=self.tree / "lib")

    def test_the_count_that_ggtags_reads(self):
        self.assert_alike(COUNTED, "-v")

    def test_libraries(self):
        for name in "one", "two":
            self.tag({"l.c": ADD + "int outer() { return add(); }\n"}, self.outside / name)
        folders = f"{self.outside}/one:{self.outside}/none:{self.tree}:{self.outside}/two"
        self.assert_alike(WITH_LIBRARIES, "-v", env={"GTAGSLIBPATH": folders})
        self.assert_alike("add", env={"GTAGSLIBPATH": folders, "GTAGSTHROUGH": ""})

    def test_variables(self):
        tree, outside = str(self.tree), str(self.outside)
        for env in (
            {},
            {"GTAGSROOT": tree},
            {"GTAGSROOT": "tree"},
            {"GTAGSROOT": outside},
            {"GTAGSROOT": f"{outside}/none"},
            {"GTAGSDBPATH": tree},
            {"GTAGSROOT": tree, "GTAGSDBPATH": outside},
            {"GTAGSROOT": tree, "GTAGSDBPATH": tree, "GTAGSBLANKENCODE": ""},
            {"GTAGSROOT": tree, "GREP_COLOR": "32"},
            {"GTAGSROOT": tree, "GREP_COLOR": "32", "GREP_COLORS": "sl=1:ms=33"},
        ):
            with self.subTest(env):
                table = "--color=always -x add ; -l add ; -q add"
                self.assert_alike(table, cwd=self.outside, env=env)

    def test_files_and_text_are_read_as_they_are_now(self):
        self.write({"z.c": "\nint later(void) { return add(); }\n"})
        self.assert_alike("-f z.c ; -fr z.c ; -gx later ; -gx add")


if __name__ == "__main__":
    unittest.main()
