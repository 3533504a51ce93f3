"""`paths`: the shortest chains of calls."""

import random
import unittest

from harness import TreeTest


class Paths(TreeTest):
    FILES = {
        "a.c": """struct ops { void (*log)(void); void (*unset)(void); };
void format(void) { malloc(1); }
void to_file(void) { format(); }
struct ops file_ops = { to_file };
void report(struct ops *ops) { ops->log(); }
void trace(void) { to_file(); }
void handler(struct ops *ops) {
    report(ops);
#ifdef TRACE
    trace();
#endif
}
void safe(struct ops *ops) { write(1); ops->unset(); mystery()->go(); }
void again(void) { twice(); }
""",
        "lib/b.c": "void twice(void) { again(); }\nvoid self(void) { self(); }\nvoid top(void) { trace(); }\n",
    }

    def chains(self, *arguments):
        return [[call["found"] for call in chain["calls"]] for chain in self.objects("paths", *arguments)]

    def no_path(self, *arguments):
        result = self.sextant("paths", *arguments, status=1)
        self.assertEqual(result.stdout, b"")
        return result.stderr.decode()

    def test_the_goal_may_lie_outside_the_tree(self):
        self.assertEqual(
            self.lines("paths", "handler", "malloc"),
            ["handler", "  -> report  a.c:8", "  -> to_file  a.c:5  [via ops::log]", "  -> format  a.c:3", "  -> malloc  a.c:2", ""]
            + ["handler", "  -> trace  a.c:10", "  -> to_file  a.c:6", "  -> format  a.c:3", "  -> malloc  a.c:2"],
        )

    def test_json_has_the_call_sites_in_order(self):
        calls = self.objects("paths", "report", "format")[0]["calls"]
        self.assertEqual(
            [(call["name"], call["line"], call["from"], call["found"], call["via"]) for call in calls],
            [("log", 5, "report", "to_file", "ops::log"), ("format", 3, "to_file", "format", None)],
        )

    def test_filters_apply_to_every_call(self):
        self.assertEqual(self.chains("handler", "format", "--direct"), [["trace", "to_file", "format"]])
        self.assertEqual(self.chains("handler", "format", "--assume", "!TRACE"), [["report", "to_file", "format"]])
        self.assertIn("no path", self.no_path("handler", "format", "--assume", "!TRACE", "--direct"))
        self.assertIn("no path", self.no_path("top", "format", "--path", "lib/"))

    def test_limit_counts_the_rest(self):
        result = self.sextant("paths", "handler", "malloc", "--limit", "1", "--json")
        self.assertEqual((len(result.stdout.splitlines()), result.stderr), (1, b"sextant: 1 more left out by --limit, of 2\n"))

    def test_dot_has_each_function_once(self):
        lines = self.lines("paths", "handler", "malloc", "--dot")
        self.assertEqual((sum(" -> " in line for line in lines), sum("[label=" in line and " -> " not in line for line in lines)), (6, 6))

    def test_no_path_says_what_could_not_be_followed(self):
        self.assertEqual(
            self.no_path("safe", "malloc"),
            "sextant: no path from safe to malloc; 2 calls could not be followed\n"
            "sextant: it reaches these functions outside the tree: mystery, write\n",
        )

    def test_calls_that_are_written_oddly(self):
        self.index({
            "odd.c": """#define GET calloc
void renamed(void) { GET(1); }
void in_parentheses(void) { (renamed)(); }
void dead(void) {
#if 0
    calloc(1);
#endif
}
void sorts(void) { qsort(renamed); }
""",
            "pool.cc": "struct Pool { void calloc() {} };\n",
        })
        self.assertEqual(self.chains("in_parentheses", "calloc"), [["renamed", "GET", "calloc"]])
        self.assertIn("; 0 calls could not", self.no_path("dead", "calloc"))
        self.assertIn("; 1 call could not", self.no_path("sorts", "calloc"))

    def test_a_program_with_its_own_copies_of_the_headers_is_not_entered(self):
        self.index({
            "include/sys/heap.h": "void release(void);\n",
            "include/arch/cpu.h": "",
            "core/heap.c": "void release(void) {}\n",
            "core/user.c": "#include <sys/heap.h>\nvoid user(void) { release(); }\n",
            "tools/include/sys/heap.h": '#include "../../../include/sys/heap.h"\n',
            "tools/include/arch/cpu.h": "",
            "tools/lib/heap.c": "#include <sys/heap.h>\nvoid release(void) { munmap(); }\n",
        })
        self.assertIn("no path", self.no_path("user", "munmap"))

    def test_a_function_may_reach_itself(self):
        self.assertEqual(self.chains("again", "again"), [["twice", "again"]])
        self.assertEqual(self.chains("self", "self"), [["self"]])
        self.assertIn("no path", self.no_path("top", "top"))

    def test_either_end_may_be_a_place(self):
        self.assertEqual(self.chains("lib/b.c:3", "a.c:3"), [["trace", "to_file"]])
        self.assertEqual(self.chains("lib/b.c:3:", "a.c:3:"), [["trace", "to_file"]])

    def test_mistakes_are_named(self):
        self.assertIn("did you mean handler?", self.no_path("handlr", "malloc"))
        self.assertIn("did you mean malloc?", self.no_path("handler", "maloc"))
        self.assertIn("'malloc' is not defined in the tree", self.no_path("malloc", "format"))
        self.assertIn("needs", self.refusal("paths", "handler"))


class RandomGraphs(TreeTest):
    """Whichever end the search grows from, it finds what a plain search by levels does."""

    FILES = {"empty.c": ""}
    SIZE = 40

    def shortest(self, edges, start, goal):
        chains, seen = [[start]], set()
        while chains:
            chains = [chain + [callee] for chain in chains for callee in edges[chain[-1]] if callee not in seen]
            seen |= {chain[-1] for chain in chains}
            if goal in seen:
                break
        return sorted([f"f{n}" for n in chain[1:]] for chain in chains if chain[-1] == goal)

    def test_chains_are_all_the_shortest(self):
        for seed in range(3):
            chance = random.Random(seed)
            edges = [chance.sample(range(self.SIZE), chance.choice([0, 1, 2, 2, 3])) for _ in range(self.SIZE)]
            files = {"all.h": "".join(f"void f{n}(void);\n" for n in range(self.SIZE))}
            for n, callees in enumerate(edges):
                by_pointer = [callee for callee in callees if chance.random() < 0.3]
                files[f"f{n}.c"] = '#include "all.h"\nstatic void (*table[])(void) = { %s };\nvoid f%d(void) { table[0](); %s }\n' % (
                    ", ".join(f"f{callee}" for callee in by_pointer), n, " ".join(f"f{callee}();" for callee in callees if callee not in by_pointer))
            self.index(files)
            for _ in range(25):
                start, goal = chance.randrange(self.SIZE), chance.randrange(self.SIZE)
                with self.subTest(seed=seed, start=start, goal=goal):
                    found = self.objects("paths", f"f{start}", f"f{goal}", "--limit", "1000", status=None)
                    self.assertEqual(sorted([call["found"] for call in chain["calls"]] for chain in found), self.shortest(edges, start, goal))


if __name__ == "__main__":
    unittest.main()
