"""`sextant search`: the query language."""

import os
import subprocess
import time
import unittest

from harness import SEXTANT, TreeTest, environment

FILES = {
    "lib/ring.c": """\
#include "ring.h"
int ring_count;
/* Push onto the ring; out of
 * memory is fatal. */
int ring_push(struct ring *ring)
{
    ring_count = 0x1F;
    ring->next = ring->slots[ring_count];
    return fail("out of memory\\nRing");
}
int ring_pop(void) { return ring_count; }
""",
    "lib/ring.h": "#define RING_SLOTS 8\nint ring_push(struct ring *ring);\n",
    "app/main.cc": """\
struct Queue { int pop(); Queue &operator+=(int); };
int Queue::pop() { return ring_pop(); }
Queue &Queue::operator+=(int) { return *this; }
int main() { ring_push(0); }
""",
    "app/queue.h": "namespace app { class Later; }\n",
    "a_test.c": "void check(void) { ring_push(0); }\n",
    "README": "Call ring_push. Größe, ÉCOLE.\n",
    "tool.py": "import os\n",
}
PUSHERS = ["README", "a_test.c", "app/main.cc", "lib/ring.c", "lib/ring.h"]


class Search(TreeTest):
    FILES = FILES

    def places(self, query, *options):
        return [f"{path}:{line}" for path, line in self.fields("path line", "search", *options, "--", query)]

    def files(self, query, *options):
        return list(dict.fromkeys(self.fields("path", "search", *options, "--", query)))

    def check(self, ask, expectations):
        for query, expected in expectations.items():
            with self.subTest(query):
                if expected:
                    self.assertEqual(ask(query), expected.split())
                else:
                    self.assert_finds_nothing("search", "--", query)

    def test_fields(self):
        self.check(self.files, {
            "ring_push": " ".join(PUSHERS),
            "refs:ring_push": " ".join(PUSHERS[1:]),
            "defs:ring_push": "lib/ring.c",
            "ring_pus": "",
            "defs:Queue::pop": "app/main.cc",
            "defs:Other::pop": "",
            "defs:operator+=": "app/main.cc",
            "path:RING": "lib/ring.c lib/ring.h",
            "path:/app/": "app/main.cc app/queue.h",
            "path:/ring/": "",
            "path:ma*": "app/main.cc",
            r"path:/\.(py|cc)$/": "app/main.cc tool.py",
            "ext:h,.PY": "app/queue.h lib/ring.h tool.py",
            "type:cxx": "app/main.cc app/queue.h",
            "type:c": "a_test.c lib/ring.c lib/ring.h",
            "type:python": "tool.py",
        })

    def test_other_names_of_fields(self):
        self.check(self.files, {
            "def:ring_push": "lib/ring.c",
            "Symbol:ring_pop LANG:c++": "app/main.cc",
            "ring_push file:.h": "lib/ring.h",
            "ring_push path: app": "app/main.cc",
            "file: ring": "",
            "file://ring": "",
        })
        self.assertIn("no projects", self.refusal("search", "project:lib"))

    def test_paths_as_they_are_pasted(self):
        self.check(self.files, dict.fromkeys(
            ["path:/APP/", "path:./app", "path:a*/", "path:../app//", "path:**/app/*"], "app/main.cc app/queue.h"))
        self.check(self.files, dict.fromkeys(["path:lib/ring.c:12", r"path:lib\ring.c", "path:/*/ring.c"], "lib/ring.c"))

    def test_names_as_they_are_pasted(self):
        self.check(self.places, dict.fromkeys(
            ["defs:ring_pop()", "defs:(int ring_pop(void);)", "defs:(static int *ring_pop(int a, int b))",
             "defs:(struct ring *ring_pop(int))", "defs:(size_t ring_pop(int))", "defs:ring_pop+0x1a/0x90",
             "defs:&ring_pop", "defs:ring->ring_pop", "defs:ring_pop[0]"], "lib/ring.c:11"))
        self.check(self.places, {
            "defs:(struct Queue)": "app/main.cc:1",
            "defs:(struct Que?e)": "app/main.cc:1",
            "defs:(#define RING_SLOTS)": "lib/ring.h:1",
            "defs:(struct OR main)": "app/main.cc:4",
        })

    def test_operators_and_groups(self):
        self.check(self.files, {
            "ring_push ring_pop": "app/main.cc lib/ring.c",
            "+ring_push && ring_pop": "app/main.cc lib/ring.c",
            "import OR check": "a_test.c tool.py",
            "ring_push -ring_pop !path:README": "a_test.c lib/ring.h",
            "ring_push NOT (ring_pop || check)": "README lib/ring.h",
            "import OR check AND main": "tool.py",
            "import OR check ext:c": "a_test.c",
            "defs:(main OR check)": "a_test.c app/main.cc",
            "-ring_push": "app/queue.h tool.py",
            'ring_pop -"out of memory"': "app/main.cc",
            'import OR NOT (NOT "out of memory")': "lib/ring.c tool.py",
        })

    def test_patterns_match_whole_words(self):
        self.check(self.places, {
            "defs:ring_p*": "lib/ring.c:5 lib/ring.c:11",
            "defs:*_p?p": "lib/ring.c:11",
            "defs:/ring_(pop|count)/": "lib/ring.c:2 lib/ring.c:11",
            "defs:/ringx?_pop/": "lib/ring.c:11",
            "defs:/ring_po/": "",
            "fat*": "lib/ring.c:4",
            "/memory.is/": "",
        })

    def test_fuzzy_words_ranges_and_boosts(self):
        self.check(self.places, {
            "defs:rnig_pop~1": "lib/ring.c:11",
            "defs:ring_posh~": "lib/ring.c:5 lib/ring.c:11",
            "defs:ring_posh~1^3": "lib/ring.c:5",
            "defs:ring_posh~0.8": "lib/ring.c:5",
            "defs:ring_posh~0": "",
            "defs:RING_pop~": "",
            "FATEL~1": "lib/ring.c:4",
            "defs:[ring_count TO ring_push]": "lib/ring.c:2 lib/ring.c:5 lib/ring.c:11",
            "defs:{ring_count TO ring_push}": "lib/ring.c:11",
            "defs:{ring_pop TO *]": "lib/ring.c:5",
            "[FAT TO fb]": "lib/ring.c:4",
            'fatal^2 OR (import)^0.5 OR fat*^2 OR "is fatal"^4': "lib/ring.c:4 tool.py:1",
            r"fatal\^2": "",
        })

    def test_words_near_each_other(self):
        self.check(self.places, {
            '"push ring"~2': "lib/ring.c:3",
            '"push ring"~1': "",
            '"memory of"~2': "lib/ring.c:3 lib/ring.c:4 lib/ring.c:9",
            '"memory of"~1': "",
            '"memory of"~2 in:string': "lib/ring.c:9",
            '"out, fatal is"~3': "lib/ring.c:3 lib/ring.c:4",
            '"out, fatal is"~2': "",
            '"out of"~0': "lib/ring.c:3 lib/ring.c:9",
        })

    def test_phrases_punctuation_and_numbers(self):
        self.check(self.places, {
            '"out of memory"': "lib/ring.c:3 lib/ring.c:9",
            '"memory of"': "",
            '"ut of"': "",
            '"next=ring"': "lib/ring.c:8",
            "->next": "lib/ring.c:8",
            "->nex": "",
            "ring_push(0)": "a_test.c:1 app/main.cc:4",
            "0x1f": "lib/ring.c:7",
            'text:"ots[ring_c"': "lib/ring.c:8",
            r"regex:/next = \w+->/": "lib/ring.c:8",
            r'regex:"\"out\b"': "lib/ring.c:9",
        })

    def test_case(self):
        self.check(self.places, {
            "ring_slots": "lib/ring.h:1",
            "ring_slots case:yes": "",
            "defs:ring_slots": "",
            "defs:ring_slots case:no": "lib/ring.h:1",
            "Ring case:yes": "lib/ring.c:9",
            "école": "README:1",
            "GRÖ*": "README:1",
        })
        self.assertEqual(self.places("defs:MAIN", "-i"), ["app/main.cc:4"])

    def test_narrowing(self):
        self.check(self.places, {
            "defs:ring* kind:function": "lib/ring.c:5 lib/ring.c:11",
            "defs:* kind:macro,variable": "lib/ring.c:2 lib/ring.h:1",
            "defs:ring* -kind:function,argument": "lib/ring.c:2",
            "ring_count access:write": "lib/ring.c:7",
            "refs:ring_count scope:ring_pop": "lib/ring.c:11",
            "refs:ring_count -scope:ring_p*": "lib/ring.c:2",
            "return scope:Queue::pop": "app/main.cc:2",
            "memory in:comment": "lib/ring.c:4",
            '"of memory" in:string': "lib/ring.c:9",
            "memory in:code": "",
            "refs:ring in:comment": "",
            "(fatal in:string) OR (fail in:code)": "lib/ring.c:9",
        })

    def test_history(self):
        for command in [["init"], ["add", "lib"], ["commit", "-m", "Grow the ring"]]:
            subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *command],
                           cwd=self.tree, env=environment(GIT_CONFIG_GLOBAL=os.devnull),
                           check=True, capture_output=True)
        self.index({"new.c": "int fresh;\n"})
        self.check(self.files, {"hist:grow": "lib/ring.c lib/ring.h", 'hist:"the ring" ring_pop': "lib/ring.c",
                                "hist:shrink": ""})

    def test_orders(self):
        self.assertEqual(self.files("ring_push", "--sort", "relevance"),
                         ["lib/ring.c", "lib/ring.h", "app/main.cc", "README", "a_test.c"])
        for age, path in enumerate(reversed(PUSHERS)):
            os.utime(self.tree / path, (0, 1e9 - age))
        self.sextant("index")
        self.assertEqual(self.files("ring_push", "--sort", "date"), PUSHERS[::-1])
        self.assertIn("unknown order 'size'", self.refusal("search", "x", "--sort", "size"))

    def test_output(self):
        self.assertEqual(self.lines("search", "ext:py"), ["tool.py"])
        self.assertEqual(self.objects("search", "ext:py"), [{"path": "tool.py", "line": None, "text": None}])
        self.assertEqual(self.lines("search", "-B1", "ring_push", "--path", "*.h"),
                         ["lib/ring.h-1-#define RING_SLOTS 8", "lib/ring.h:2:int ring_push(struct ring *ring);"])

    def test_a_fault_is_pointed_at(self):
        for query, column, reason in [
            ("a (b OR c", 2, "never closed"),
            ('größe "b', 6, "never closed"),
            ("a) b", 1, "closes nothing"),
            ("a OR", 4, "term is missing"),
            ("AND a", 0, "term is missing"),
            ("a defs:", 7, "nothing to search for"),
            ("a /x(y/", 6, "missing closing parenthesis"),
            ("regex:a[", 8, "missing terminating ]"),
            ("a kind:funktion", 7, "kind: takes function, macro"),
            ("a OR in:code", 8, "cannot stand alone"),
            ("kind:macro path:x", 5, "needs a name"),
            ("type:cobol", 5, "type: takes text, c, c++"),
            ("wo*d~2", 4, "plain word"),
            ("[a TO b", 7, "a range has the form"),
            ("[1 TO 5]", 0, "numbers"),
            ('defs:"a b"~2', 10, "only a phrase in full"),
            ('"a b A"~2', 1, "each once"),
            ("(" * 20 + "a" + ")" * 20, 17, "nested too deeply"),
        ]:
            with self.subTest(query):
                message, shown, caret = self.refusal("search", "--", query).splitlines()
                self.assertIn(reason, message)
                self.assertEqual(caret.index("^") - shown.index(query), column)

    def test_limits(self):
        self.assertIn("too many terms", self.refusal("search", "a " * 65))
        self.assertIn("too long", self.refusal("search", "a" * 2049))
        self.index({"slow.txt": "a" * 60 + "!ab\n"})
        self.assertIn("cut short", self.refusal("search", 'regex:"^(a|aa)+b"'))


class SplitMessages(TreeTest):
    def test_a_phrase_runs_over_the_joins(self):
        files = {
            "literals.c": 'char *s = "no disk. "\n\t"Try: again";\n',
            "crlf.c": 'char *s = "no disk. Try:"\r\n\t" again";\r\n',
            "escapes.c": 'char *s = "\\nno\\n" "disk.\\n"\n\t"\\tTry: again";\n',
            "macro.c": '#define S L"no disk" \\\n\tL". Try: again"\n',
            "comment.c": "/* no disk.\n * Try:\n * again */\n",
            "lines.c": "// no disk.\n// Try: again\n",
            "script.py": "s = ('no disk. ' +\n     'Try: again')\n",
        }
        self.index(files | {"other.c": 'f("no disk. ", "Try: again");\nx = no, disk. * Try: again;\n'})
        self.assertEqual(self.fields("path", "search", '"no disk. Try: again"'), sorted(files))

    def test_a_long_phrase(self):
        words = ", ".join(f"w{number}" for number in range(100))
        self.index({"a.txt": words})
        self.assertEqual(self.fields("path", "search", f'"{words}"'), ["a.txt"])


class TimeLimit(TreeTest):
    def test_it_is_for_all_files_together(self):
        # Each file takes far less than the limit, and each line far fewer steps than it may.
        slow = ("a" * 24 + "!ab\n") * 100
        self.index({f"{number}.txt": slow for number in range(3000)} | {"last.txt": "ab\n"})
        self.assertIn("--time-limit", self.refusal("search", "--time-limit=1", 'regex:"^(a|aa)+b"'))
        self.assertIn("--time-limit", self.refusal("grep", "--time-limit=1", "^(a|aa)+b"))

    def test_it_stops_within_a_file(self):
        self.index({"slow.txt": ("a" * 24 + "!ab\n") * 300_000 + "ab\n"})
        self.assertIn("cut short", self.refusal("search", "--time-limit=1", 'regex:"^(a|aa)+b"'))
        self.assertIn("--time-limit", self.refusal("grep", "--time-limit=1", "^(a|aa)+b"))

    def test_waiting_for_a_pager_does_not_count(self):
        # More files than are read ahead, and more output than a pipe holds.
        self.index({f"{number}.txt": "a[i] " + "x" * 500 for number in range(1000)})
        with subprocess.Popen([SEXTANT, "search", "--time-limit=3", "text:a[i]"], cwd=self.tree,
                              env=environment(), stdout=subprocess.PIPE) as process:
            process.stdout.peek()
            time.sleep(3.1)
            self.assertEqual(len(process.stdout.readlines()), 1000)
        self.assertEqual(process.returncode, 0)

    def test_a_bad_value(self):
        self.index({"a.txt": "a\n"})
        self.assertIn("--time-limit needs a number from 1", self.refusal("search", "a", "--time-limit=0"))


if __name__ == "__main__":
    unittest.main()
