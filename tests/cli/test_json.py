"""The fields of --json."""

import base64
import unittest

from harness import TreeTest

PROFILER = """\
namespace v8 { namespace internal {
void RuntimeProfiler::Optimize(JSFunction* function, const char* reason) {
  function->Mark();
}
} }
"""

CONFIGURED = """\
#ifndef GUARD_H
#define GUARD_H
#ifdef  A
#if B  >  1
int inner;
#else
int inner;
#endif
#endif
#define TWICE(x) (inner + x)
#endif
"""


class Fields(TreeTest):
    def test_a_whole_object_in_order(self):
        self.index({"src/profiler.cc": PROFILER})
        self.assertEqual(
            self.lines("def", "function", "--json"),
            [
                '{"name":"function","path":"src/profiler.cc","line":2,"column":44,"end_line":2,"role":"def",'
                '"kind":"argument","scope":"Optimize",'
                '"qualified_scope":"v8::internal::RuntimeProfiler::Optimize","macro":null,'
                '"conditions":[],"access":[],"precise":false,"resolved":true,"qualified_name":null,"line_hits":null,"function_hits":null,'
                '"text":"void RuntimeProfiler::Optimize(JSFunction* function, const char* reason) {"}'
            ],
        )

    def test_a_reference_has_a_kind_only_where_it_is_known(self):
        self.index({"a.cc": PROFILER})
        self.assertEqual(self.fields("role kind", "refs", "function")[1], ("ref", "argument"))
        self.assertEqual(self.fields("kind access", "refs", "Mark"), [(None, ["call"])])

    def test_a_definitions_head_is_in_its_scope_but_a_prototype_is_no_scope(self):
        self.index({"a.c": "size_type f(void);\nsize_type f(void) { return 0; }\n"})
        scopes = self.fields("scope qualified_scope", "refs", "size_type")
        self.assertEqual(scopes, [(None, None), ("f", "f")])

    def test_conditions_and_macro(self):
        self.index({"a.h": CONFIGURED})
        self.assertEqual(
            self.fields("conditions macro", "refs", "inner"),
            [(["defined(A)", "B > 1"], None), (["defined(A)", "!(B > 1)"], None), ([], "TWICE")],
        )

    def test_columns_count_bytes_after_a_bom(self):
        self.index({"a.c": "\ufeffint größe, x;\r\n\tint x;\rint x;"})
        self.assertEqual(self.fields("line column", "refs", "x"), [(1, 14), (2, 6), (3, 5)])
        self.assertEqual(self.fields("name", "refs", "--at", "a.c:1:5"), ["größe"])

    def test_text_that_is_not_utf8_gets_replacement_characters(self):
        self.index({"a.c": b'int x; /* caf\xe9 \xc3\xa9 "\\ \x1b */\n'})
        self.assertEqual(self.fields("text", "def", "x"), ['int x; /* caf\ufffd é "\\ \x1b */'])

    def test_only_a_path_that_is_not_utf8_also_comes_as_bytes(self):
        self.index({b"bad\xff.c": "int x;\n", 'new\nline "é":1:2.c': "int x;\n"})
        bad, good = self.objects("def", "x")
        self.assertEqual(bad["path"], "bad\ufffd.c")
        self.assertEqual(base64.b64decode(bad["path_bytes"]), b"bad\xff.c")
        self.assertEqual(good["path"], 'new\nline "é":1:2.c')
        self.assertNotIn("path_bytes", good)
        for name in (b"bad\xff.c", good["path"].encode()):
            self.assertEqual(len(self.objects("refs", "--at", name + b":1:5")), 1)


class LongLines(TreeTest):
    def test_a_line_of_1000_bytes_is_whole(self):
        line = "int x;".ljust(1000)
        self.index({"a.c": f"{line}\n{line} \n"})
        whole, cut = self.objects("refs", "x")
        self.assertEqual(whole["text"], line)
        self.assertNotIn("text_column", whole)
        self.assertEqual((cut["text"], cut["text_column"]), (line, 1))

    def test_a_window_holds_its_token_and_splits_no_character(self):
        filler = "/*" + "€" * 700 + "*/"
        line = f"int far;{filler}int far; {filler}int  far;  {filler}int far;".encode()
        self.index({"a.c": line})
        occurrences = self.objects("refs", "far")
        self.assertEqual(len(occurrences), 4)
        for occurrence in occurrences:
            text, start = occurrence["text"].encode(), occurrence["text_column"]
            self.assertIn(len(text), range(990, 1001))
            self.assertEqual(text, line[start - 1 :][: len(text)])
            self.assertEqual(text[occurrence["column"] - start :][:3], b"far")


if __name__ == "__main__":
    unittest.main()
