"""`sextant grep`: examples, and random patterns beside ripgrep."""

import os
import random
import subprocess
import unittest

from harness import SEXTANT, TreeTest, environment


class Examples(TreeTest):
    FILES = {
        "a.c": "int f(void)\n{\n    p->next = a[i];\n    return 0; /* TODO */\n}\n",
        "doc/notes.txt": "one\ntwo todo\nthree\nfour\nfive\nsix todos\nseven",
        "dos.txt": b"\xef\xbb\xbffirst\r\ncaf\xe9 end\r\n",
        "mac.txt": b"alpha\rbeta\r",
    }

    def test_literals_keep_their_punctuation(self):
        self.assertEqual(self.lines("grep", "-F", "--", "->next = a[i]"), ["a.c:3:    p->next = a[i];"])
        self.assert_finds_nothing("grep", "--", "->next = a[i]")

    def test_case_words_and_paths(self):
        self.assertEqual(self.fields("line", "grep", "todo"), [2, 6])
        self.assertEqual(self.fields("line", "grep", "-iw", "todo"), [4, 2])
        self.assertEqual(self.fields("path", "grep", "-i", "todo", "--path", "*.c"), ["a.c"])

    def test_anchors_see_no_bom_and_no_line_end(self):
        self.assertEqual(self.lines("grep", "^first$"), ["dos.txt:1:first"])
        self.assertEqual(self.lines("grep", "^beta$"), ["mac.txt:2:beta"])
        self.assertEqual(self.fields("text", "grep", "caf|end$"), ["caf\ufffd end"])
        self.assert_finds_nothing("grep", r"one\s+two")

    def test_context_is_merged_and_groups_are_parted(self):
        self.assertEqual(
            self.lines("grep", "-i", "-C1", "todo"),
            ["a.c-3-    p->next = a[i];", "a.c:4:    return 0; /* TODO */", "a.c-5-}", "--",
             "doc/notes.txt-1-one", "doc/notes.txt:2:two todo", "doc/notes.txt-3-three", "--",
             "doc/notes.txt-5-five", "doc/notes.txt:6:six todos", "doc/notes.txt-7-seven"],
        )
        self.assertIn("--context needs a number", self.refusal("grep", "-C", "x", "a"))

    def test_json(self):
        self.assertEqual(
            self.objects("grep", "-B1", "todo$"),
            [{"path": "doc/notes.txt", "line": 1, "context": True, "text": "one"},
             {"path": "doc/notes.txt", "line": 2, "column": 5, "text": "two todo"}],
        )

    def test_a_terminal_gets_marks_and_the_function(self):
        self.assertEqual(
            self.on_terminal("grep", "-A1", "next"),
            "a.c\n     3  p->next = a[i];  [in f()]\n     4  return 0; /* TODO */\n",
        )
        self.assertIn("\033[1;31mnext\033[0m", self.on_terminal("grep", "n.xt", colour=True))

    def test_bad_patterns_are_refused(self):
        self.assertIn("at byte 3 of the pattern", self.refusal("grep", "a(b"))
        self.assertIn("unmatched closing", self.refusal("grep", "-w", "a)(b"))
        self.assertIn("longer than 4096", self.refusal("grep", "a" * 4097))

    def test_a_pattern_that_explodes_says_so(self):
        self.index({"slow.txt": "a" * 60 + "!ab\n"})
        self.assertIn("too many steps on a line of slow.txt", self.refusal("grep", "^(a|aa)+b"))

    def test_a_long_line_gets_the_stack_that_it_needs(self):
        self.index({"long.txt": "ab" * 50_000 + "!\n"})
        self.assertEqual(self.fields("path", "grep", "^(a|b)+!"), ["long.txt"])

    def test_syntax_that_the_planner_skips_still_matches(self):
        for pattern in [r"\Qp->next\E", r"(?x) p - > n e x t", r"(?<n>ne)xt", r"\x6eext", r"\156ext",
                        r"(?#why)next", r"(?i)NEXT", r"(?i:N)ext", r"ne(?!zzz)xt", r"(?<=p->)next",
                        r"nez{0}xt", r"n[]e]xt", r"ne[[:alpha:]]t", r"(n)ext|\1zz", r"->\Knext"]:
            with self.subTest(pattern):
                self.assertEqual(self.fields("line", "grep", "--", pattern), [3])

    def test_large_files_are_told_apart_by_case(self):
        table = "#define GRID_SIZE__MASK 0x1\n" * 10_000
        self.index({"upper.h": table, "mixed.h": table + "grid_Size\n", "small.h": "grid_Size\n"})
        self.assertEqual(self.fields("path", "grep", "grid_Size"), ["mixed.h", "small.h"])
        for pattern in ["(?i)grid_size__mask", "SIZE__MASK 0x1", "[gG]RID_SIZE", "(?i)__ma\u017f\u212a"]:
            self.assertEqual(set(self.fields("path", "grep", pattern)), {"mixed.h", "upper.h"})
        self.sextant("check")

    def test_many_files_come_in_order_of_path(self):
        names = sorted(f"many/{number}.c" for number in range(700))
        self.index({name: f"int shared; // {name}\n" for name in names})
        expected = [f"{name}:1:int shared; // {name}" for name in names]
        self.assertEqual(self.lines("grep", "shared"), expected)
        self.assertEqual(self.lines("refs", "shared"), expected)


WORDS = ["next", "Next", "NEXT", "lock", "loc\u212a", "mask", "ma\u017fk", "größe", "GRÖẞE", "σοφός",
         "ΣΟΦΌΣ", "привет", "ПРИВЕТ", "日本語", "µs", "μs", "a", "ab", "abab", "aab", "i", "0x1f", "x_1",
         "tcp_v4_send", "TCP_V4_SEND", "task_lock", "tas\u212a_loc\u212a", "ö_größe"]
SIGNS = [" ", " ", " ", "\t", "->", "[", "]", " = ", "(", ")", ".", "*", "::", "+", "{", "\\", ""]
CLASSES = [".", r"\w", r"\W", r"\s", r"\d", "[a-c]", "[kx]", "[^a]", "[öÖo]", "[a-z]", r"[\]t]", r"\p{Han}"]
REPEATS = ["?", "*", "+", "{2}", "{1,2}", "{0,1}", "+?"]


def random_file(rng):
    line_end = rng.choice([b"\n", b"\n", b"\r\n"])
    words = rng.sample(WORDS, 4)  # few, so that trigrams rule most files out
    lines = [
        "".join(rng.choice(words) + rng.choice(SIGNS) for _ in range(rng.randrange(5))).encode()
        for _ in range(rng.choice([1, 3, 8]))
    ]
    return rng.choice([b"", b"", b"\xef\xbb\xbf"]) + line_end.join(lines) + rng.choice([line_end, b"."])


def escape(text):
    return "".join("\\" + c if c in "\\.+*?()|[]{}^$" else c for c in text)


def random_literal(rng):
    text = rng.choice(WORDS) + rng.choice(["", "", rng.choice(SIGNS), rng.choice(SIGNS) + rng.choice(WORDS)])
    return text[rng.choice([0, 0, rng.randrange(len(text))]):]


def random_sequence(rng, depth):
    pieces = [escape(random_literal(rng))]  # never empty: ripgrep 13 mishandles empty matches
    for _ in range(rng.randrange(3)):
        kind = rng.random()
        if kind < 0.3 and depth:
            piece = rng.choice(["(", "(?:", "(?i:"]) + random_pattern(rng, depth - 1) + ")"
        else:
            piece = rng.choice(CLASSES) if kind < 0.7 else escape(random_literal(rng))
        pieces.insert(rng.randint(0, len(pieces)), piece + rng.choice(["", rng.choice(REPEATS)]))
    return "".join(pieces)


def random_pattern(rng, depth):
    return "|".join(random_sequence(rng, depth) for _ in range(rng.choice([1, 1, 2, 3])))


class BesideRipgrep(TreeTest):
    SEED = int(os.environ.get("GREP_SEED", 1))
    ROUNDS = int(os.environ.get("GREP_ROUNDS", 200))

    def output(self, *command):
        result = subprocess.run(command, cwd=self.tree, env=environment(), capture_output=True,
                                stdin=subprocess.DEVNULL)
        self.assertIn(result.returncode, (0, 1), (command, result.stderr))
        return result.stdout.replace(b"\r", b"").split(b"\n")

    def compare(self, options, pattern):
        """Returns whether anything was found."""
        ours = self.output(SEXTANT, "grep", *options, "--", pattern)
        theirs = self.output("rg", "--no-config", "--no-ignore", "--crlf", "-n", "--sort=path",
                             *options, "--", pattern)
        self.assertTrue(ours == theirs, f"{options} {pattern!r}: {sorted(set(ours) ^ set(theirs))[:4]}")
        return len(ours) > 1

    def test_random_patterns(self):
        rng = random.Random(self.SEED)
        self.index({f"{n:03}.{rng.choice(['c', 'txt'])}": random_file(rng) for n in range(120)})
        found = 0
        for _ in range(self.ROUNDS):
            options = [option for option in ("-i", "-w", "-F", "-C1") if rng.random() < 0.25]
            if "-F" in options:
                pattern = random_literal(rng)
            else:
                edges = ["{}", "{}", "{}", r"\b{}", "{}$"] + ["^{}"] * ("-w" not in options)
                pattern = rng.choice(edges).format(random_pattern(rng, 2))
            found += self.compare(options, pattern)
        self.assertGreater(found, self.ROUNDS // 3)

    def test_no_trigrams_other_encodings_and_several_frames(self):
        self.index({
            "big.txt": "".join(f"line {n} of many\n" for n in range(9000)),
            "latin1.c": b"/* caf\xe9 au lait */\nint \xff\xfe x;\n\n\xe9\nend\xe2\x82\n",
        })
        for pattern in [r"\d{4} of", "9 o|^in", "f.", r"caf.", r"caf\b", "lait", "x;$", "^$", r"^\w+$",
                        r"[^ -~]", r"\bau\b", "end$", "^end", r"8\d?9\d "]:
            self.compare([], pattern)


if __name__ == "__main__":
    unittest.main()
