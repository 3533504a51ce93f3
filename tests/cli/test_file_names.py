"""Sources whose names do not end as most do."""

import unittest

from harness import TreeTest


class FileNames(TreeTest):
    def defining(self, files):
        self.index(files)
        return set(self.fields("path", "def", "probe"))

    def test_other_suffixes_and_templates(self):
        names = {"a.ino", "a.cxxm", "a.ccm", "a.c++m", "a.h.in", "a.cpp.in", "A.HPP.IN", "a.c.in",
                 "a.h.cmake", "a.h.cmake.in", "a.h.meson", "a.hxx.cmake", "a.h.in.cmake", "a.h.tmpl",
                 "a.h.template", "a.hin", "a.pde", "a.ii"}
        others = {"Makefile.in", "a.c.cmake", "a.txt.in"}
        self.assertEqual(self.defining(dict.fromkeys(names | others, "int probe;\n")), names)

    def test_what_a_build_fills_in(self):
        self.index({"a.h.in": "#cmakedefine HAS_A 1\n#cmakedefine01 HAS_B\n#define V @V@\n"
                              "typedef @SIZE@ size;\n@EXPORT@ int f(size n);\n"})
        self.assertEqual(self.fields("name kind", "symbols", "a.h.in"), [
            ("HAS_A", "macro"), ("HAS_B", "macro"), ("V", "macro"), ("size", "typedef"),
            ("f", "function")])

    def test_a_header_without_a_suffix(self):
        starts = {
            "Guard": "/* A\n * licence */\n\n// More\n#ifndef GUARD_H\n#define GUARD_H\n#endif\n",
            "Once": "\ufeff#pragma once\r\n", "Forward": '#include "forward.h"\n',
            "Test": "#if !defined(A)\n#endif\n", "Space": "namespace a {\n}\n",
            "Template": "template <class T> class A;\n",
            "Class": "class A {};\n", "Struct": "struct A;\n", "Extern": 'extern "C" {\n}\n',
            "Using": "using namespace a;\n", "Inline": "inline namespace a {}\n", "If": "#if HAVE_A\n#endif\n",
            "Next": "#include_next <a>\n", "Define": "#define a_h\n", "Push": '#pragma push_macro("a")\n',
        }
        others = {
            "python": "class A:\n", "lessons": "class is at nine; bring a pen\n", "todo": "#if I can\n",
            "Makefile": "# include the rules\n", "rules": "# define what to build\n",
            "notes": "#if this fails, try again\n", "README": "namespace rules are these\n",
            "Guard.txt": starts["Guard"], "remark": "// A remark\nand prose\n",
        }
        files = {name: start + "class probe {};\n" for name, start in (starts | others).items()}
        self.assertEqual(self.defining(files), set(starts))


if __name__ == "__main__":
    unittest.main()
