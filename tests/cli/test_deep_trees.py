"""A chain or a sum makes a syntax tree as deep as it is long. No name in it is lost unreported."""

import unittest

from harness import TreeTest

# Around an expression, in a function whose argument is x; and a function after it.
FRAMES = {
    "go": "package p\nfunc f(x T) T {{ return {} }}\nfunc after() {{}}\n",
    "java": "class C {{ T f(T x) {{ return {}; }}\nvoid after() {{}} }}\n",
    "js": "function f(x) {{ return {}; }}\nfunction after() {{}}\n",
    "py": "def f(x):\n    return {}\ndef after():\n    pass\n",
    "rs": "fn f(x: T) -> T {{ {} }}\nfn after() {{}}\n",
    "sh": "f() {{ local x; echo $(({})); }}\nafter() {{ :; }}\n",
    "ts": "function f(x: T) {{ return {}; }}\nfunction after() {{}}\n",
    "tsx": "function f(x: T) {{ return {}; }}\nfunction after() {{}}\n",
}


class DeepTrees(TreeTest):
    def index_each(self, expression, suffixes):
        self.index({f"a.{suffix}": FRAMES[suffix].format(expression) for suffix in suffixes})
        self.assertEqual(self.objects("status")[0]["problems"], [])
        paths = [f"a.{suffix}" for suffix in suffixes]
        self.assertEqual(self.fields("path", "def", "after"), paths)
        return paths

    def test_the_deepest_term_of_a_long_sum(self):
        paths = self.index_each("first" + " +\n1" * 66_000, ["go", "js", "sh"])
        self.assertEqual(self.fields("path scope", "refs", "first"), [(path, "f") for path in paths])

    def test_the_deepest_call_of_a_long_chain(self):
        self.index_each("x.first(x)" + ".\na()" * 34_000, ["js"])
        self.assertEqual(self.fields("access", "refs", "first"), [["call"]])
        self.assertEqual(self.fields("kind", "refs", "x"), ["argument"] * 3)

    def test_depth_changes_no_fact(self):
        suffixes = [suffix for suffix in FRAMES if suffix != "sh"]
        paths = self.index_each("(x" + ".\n     a(x)" * 1200 + ")", suffixes)
        for path in paths:
            facts = self.fields("name kind access scope", "symbols", "--all", path)
            calls, uses = ([fact for fact in facts if fact[0] == name] for name in "ax")
            self.assertEqual(calls, [("a", None, ["call"], "f")] * 1200, path)
            self.assertEqual(uses[1:], [("x", "argument", ["read"], "f")] * 1201, path)

    def test_a_function_at_any_depth_has_one_scope(self):
        self.index({"a.js": "0" + " +\nfunction (x) { var y = x; }" * 1200})
        facts = self.fields("name role kind", "symbols", "--all", "a.js")
        each = [("x", "def", "argument"), ("y", "def", "local"), ("x", "ref", "argument")]
        self.assertEqual(facts, each * 1200)

    def test_scopes_past_the_limit_are_reported(self):
        self.index({"a.js": "function f() {\n" * 150 + "inner();" + "}\n" * 150})
        [problem] = self.objects("status")[0]["problems"]
        self.assertEqual(problem["reason"], "scopes are nested too deep; the innermost count as one")
        self.assertEqual(self.fields("line", "refs", "inner"), [151])


if __name__ == "__main__":
    unittest.main()
