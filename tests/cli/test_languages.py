"""Trees of many languages: which one a file is in, and lookups across them."""

import unittest

from harness import TreeTest
from tampering import tamper

PYTHON = "class Table:\n    def grow(self, by):\n        '''Calls résumé.'''\n        return resize(by)\n"


class Mixed(TreeTest):
    FILES = {
        "core.c": "void resize(int by) {}\n",
        "core.h": "class Shelf { void resize(); };\n",
        "table.py": PYTHON,
        "TOOL.PY": "def shout():\n    resize(1)\n",
        "bin/run": "#! /usr/bin/env -S LC_ALL=C bash -e\nstart() {\n  resize 2\n}\nv1.2() { :; }\n",
        "view.tsx": "const View = () => <p>{resize()}</p>;\n",
        "lit.cfg": "def configure():\n    resize(3)\n",
        "notes.rb": "def resize; end\n",
    }

    def paths(self, *arguments):
        return sorted(set(self.fields("path", *arguments)))

    def analysed(self):
        self.sextant("index")
        return self.objects("status")[0]["last_run"]["analysed"]

    def test_callers_cross_languages(self):
        self.assertEqual(
            self.fields("path scope", "callers", "resize"),
            [("TOOL.PY", "shout"), ("bin/run", "start"), ("table.py", "grow"), ("view.tsx", "View")],
        )

    def test_type_filters_every_question(self):
        python = ["TOOL.PY", "table.py"]
        self.assertEqual(self.paths("refs", "resize", "--type", "Python"), python)
        self.assertEqual(self.paths("callers", "resize", "--type", "py"), python)
        self.assertEqual(self.paths("search", "resize type:python"), python)
        self.assertEqual(self.paths("grep", "resize", "--type=c++,sh"), ["bin/run", "core.h"])
        self.assertEqual(self.paths("search", "resize type:typescript"), ["view.tsx"])
        self.assertEqual(self.paths("search", "resize type:ruby"), ["notes.rb"])
        self.assertIn("unknown type 'cobol'; choose from", self.refusal("def", "x", "--type=cobol"))

    def test_a_dot_qualifies_unless_a_name_has_it(self):
        self.assertEqual(self.fields("path line", "def", "Table.grow"), [("table.py", 2)])
        self.assert_finds_nothing("def", "Shelf.grow")
        self.assertEqual(self.fields("name", "def", "v1.2"), ["v1.2"])

    def test_words_are_found_where_they_stand(self):
        self.assertEqual(self.paths("search", "résumé in:string"), ["table.py"])
        self.assertEqual(self.paths("search", "return in:code"), ["table.py"])
        self.assert_finds_nothing("refs", "Calls")

    def test_the_configuration_maps_patterns(self):
        self.write({"sextant.conf": "language = python: *.cfg\nlanguage = text:/TOOL.*\n"})
        self.sextant("index")
        self.assertEqual(self.paths("refs", "resize", "--type=python"), ["lit.cfg", "table.py"])
        self.write({"sextant.conf": ""})
        self.sextant("index")
        self.assertEqual(self.paths("refs", "resize", "--type=python"), ["TOOL.PY", "table.py"])
        self.assertIn("names no language", self.refusal("index", "--language", "cobol:*.cob"))
        self.assertIn("a language and a pattern", self.refusal("index", "--language", "*.cob"))

    def test_an_upgrade_analyses_only_the_languages_that_changed(self):
        self.assertEqual(self.analysed(), 0)
        for language, files in (("python", 2), ("bash", 1)):
            for table in ("file", "content"):
                tamper(self.db, f"UPDATE {table} SET analyser = 1 WHERE language = '{language}'")
            self.assertEqual(self.analysed(), files)
        self.sextant("check")


class Comments(TreeTest):
    FILES = {
        "a.py": 'def grow(by: int = ":",\n         to={1: 2}) -> int:  # noqa\n    r"""Grows.\n\n    Twice."""\n'
        "# Shrinks.\ndef shrink():\n    'no docstring'.strip()\n",
        "a.rs": "/// A shelf.\n#[derive(Debug)]\n  #[repr(C)]\nstruct Shelf;\n",
        "a.lua": "--- Opens.\n-- - twice\nfunction open() end\n--[=[ Shuts\n  a[1]. ]=]\nlocal function shut() end\n",
    }

    def test_each_language_has_its_place_for_them(self):
        comments = {"grow": "Grows.\n\nTwice.", "shrink": "Shrinks.", "Shelf": "A shelf.",
                    "open": "Opens.\n- twice", "shut": "Shuts\na[1]."}
        for name, comment in comments.items():
            self.assertEqual(self.fields("comment", "info", name), [comment])


class AssemblyData(TreeTest):
    FILES = {
        "a.S": "DATA_START(marked)\nstep = 1\n\tROW(1)\nDATA_END(marked)\n"
        "filled:\n\t.long 1\n.rept 2\n\t.long 2\n.endr\n\t.globl last\n"
        "last:\n\t.long 3\n\t.text\n\tnop\n",
        "b.asm": "bits 64\ntable db 1\n      db 2\nsize equ $ - table\n",
    }

    def test_it_ends_at_its_marked_end_or_its_last_value(self):
        for name, end in ("marked", 4), ("filled", 9), ("last", 12), ("table", 3):
            self.assertEqual(self.fields("end_line", "def", name), [end], name)

    def test_a_constant_among_it_is_no_member(self):
        self.assertEqual(self.fields("qualified_name end_line", "def", "step"), [("step", 2)])


class AsSaved(TreeTest):
    def test_line_ends_and_encodings_change_nothing(self):
        script = "#!/bin/sh\n# café\nrun() {\n  local a=1 \\\n    b=2\n  echo $b\n}\n"
        lua = "#!/usr/bin/lua\n--[[ café\n]]\nfunction M.run(a) -- b\n  return a .. 'x\\\ny', b\nend\n"
        for suffix, text in ((".py", PYTHON), ("", script), (".lua", lua)):
            forms = {
                "crlf": text.replace("\n", "\r\n").encode(),
                "cr": text.replace("\n", "\r").encode(),
                "bom": text.encode("utf-8-sig"),
                "latin": text.encode("latin-1"),
            }
            self.index({name + suffix: saved for name, saved in (forms | {"clean": text}).items()})
            facts = "name line column role kind scope access"
            clean = self.fields(facts, "symbols", "--all", "clean" + suffix)
            self.assertGreater(len(clean), 4)
            for name in forms:
                self.assertEqual(self.fields(facts, "symbols", "--all", name + suffix), clean, name)


class Continuations(TreeTest):
    def test_python_ignores_indentation_inside_brackets(self):
        statements = ["x = (a +{}b)", "f(a.{}b)", "x = (a if{}b else c)", "return (not{}b)", "f(')', k={}b)",
                      "x = [i for i in{}b]", "x = {{'''(\n''':{}b}}", "x = (a +  # it's a remark ({}b)"]
        for rest in "", "broken = (\n":
            facts = []
            for indent in 12, 4, 0:
                self.index({
                    f"{i}.py": "class K:\n    def f(self, b):\n        " + statement.format("\n" + " " * indent)
                    + f"\n    def after(self):\n        pass\n{rest}" for i, statement in enumerate(statements)
                })
                facts.append([self.fields("name line role kind scope", "symbols", "--all", f"{i}.py")
                              for i in range(len(statements))])
                self.assertEqual(self.fields("name", "def", "K.after"), ["after"] * len(statements))
                self.assertEqual(self.fields("path", "search", "remark"), ["7.py"])
            self.assertEqual(facts[1:], facts[:1] * 2)


class Limits(TreeTest):
    def test_hard_files_keep_their_names_and_are_reported(self):
        hard = {
            "lib.min.js": ("function needle(a){return a(1)};" * 200, "minified"),
            "table.go": ("var needle = 1\n" + "\n" * (2 << 20), "over 2 MB"),
            "slow.py": ("def needle():\n    pass\n" + "    #\n" * 4000 + "    pass\n", "too many steps"),
            "list.js": ("needle = [" + "1," * 900_000 + "]", "too much memory"),
            "junk.py": ("needle $\n" + "a $\n" * 5000, "too many steps"),
            "open.ts": ("needle = " + "[" * 20_000, "too many steps"),
        }
        self.index({name: text for name, (text, _) in hard.items()})
        self.assertEqual(set(self.fields("path role", "refs", "needle")), {(n, "ref") for n in hard})
        status = self.sextant("status").stdout.decode()
        for name, (_, reason) in hard.items():
            self.assertRegex(status, f"{name}.*{reason}")

    def test_what_overruns_a_grammars_scanner_is_harmless(self):
        blocks = "".join("\t" * (depth // 8) + " " * (depth % 8) + "if a:\n" for depth in range(520))
        self.index({"deep.py": blocks + "\t" * 65 + "needle('')\n", "range.sh": "needle {\U0010ffff"})
        self.assertEqual(self.fields("path", "refs", "needle"), ["deep.py", "range.sh"])

    def test_a_long_line_of_data_is_not_minified(self):
        self.index({"data.py": f"def needle():\n    return '{'ab' * 5000}'\n"})
        self.assertEqual(self.fields("kind", "def", "needle"), ["function"])


if __name__ == "__main__":
    unittest.main()
