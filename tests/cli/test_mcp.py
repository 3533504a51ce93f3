"""What `sextant mcp` makes of bad messages, and which tree it takes. tests/mcp/ drives the tools."""

import json
import unittest

from harness import TreeTest

META = "io.modelcontextprotocol/"


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


class Server(TreeTest):
    def setUp(self):
        super().setUp()
        self.write({"src/a.c": "int tank;\n"})

    def replies(self, lines, *arguments, **options):
        output = self.sextant("mcp", *arguments, input="\r\n".join(lines).encode(), **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def call(self, given, *arguments, **options):
        result = self.replies([request("tools/call", name="def", arguments=given)], *arguments, **options)[0]["result"]
        return result["isError"], result["content"][0]["text"]

    def test_bad_messages_are_refused_one_by_one(self):
        refusals = {
            "{": -32700, "[]": -32600, "7": -32600, '{"id": null, "method": "ping"}': -32600, request("prompts/list"): -32601,
            request("tools/call"): -32602, request("tools/call", name="def", arguments=[1]): -32602,
            request("tools/list", _meta={META + "protocolVersion": "2026-07-28"}): -32602,
            request("tools/list", _meta={META + "protocolVersion": "2999-01-01"}): -32022,
        }
        unanswered = ["", '{"method": "notifications/cancelled"}', '{"id": 1, "result": {}}', '{"error": {}}']
        *refused, last = self.replies([*refusals, *unanswered, "\ufeff" + request("ping")])
        self.assertEqual([reply.get("id", "none") for reply in refused], ["none"] * 4 + [1] * 5)
        self.assertEqual([reply["error"]["code"] for reply in refused], list(refusals.values()))
        self.assertEqual(refused[-1]["error"]["data"], {"supported": ["2026-07-28"], "requested": "2999-01-01"})
        self.assertEqual(last["result"], {})

    def test_versions_of_initialize(self):
        replies = self.replies([request("initialize", protocolVersion=v) for v in ("2024-11-05", "1999-01-01")])
        self.assertEqual([reply["result"]["protocolVersion"] for reply in replies], ["2024-11-05", "2025-11-25"])

    def test_bad_arguments_are_results(self):
        for given, cause in [({}, "needs a NAME"), ({"name": {}}, "type string"), ({"name": "a\0b"}, "NUL"),
                             ({"name": "a", "limit": 1.5}, "needs a number"), ({"name": "a", "cursor": "x"}, "cursor"),
                             ({"name": "a", "resolved": "maybe"}, "type boolean"), ({"name": "a", "db": "x"}, "no parameter"),
                             ({"name": "a", "access": "read"}, "no parameter")]:
            is_error, text = self.call(given)
            self.assertTrue(is_error)
            self.assertIn(cause, text)
        self.assertFalse(self.call({"name": "tank", "at": None, "path": ["src"], "limit": "5", "resolved": False})[0])

    def test_paths_start_at_the_root(self):
        expected = (False, f"src/a.c\n1: int tank;  [variable]\n[paths are relative to {self.tree}]\n")
        self.assertEqual(self.call({"name": "tank"}, "tree", "--db", "x.db", cwd=self.outside), expected)
        self.assertFalse(self.db.exists())
        self.assertEqual(self.call({"name": "tank"}, "tree", cwd=self.outside), expected)
        self.assertEqual(self.call({"name": "tank"}, cwd=self.tree / "src"), expected)
        self.assertIn("cannot enter", self.refusal("mcp", "absent"))

    def test_the_home_folder_is_not_indexed_unasked(self):
        is_error, text = self.call({"name": "tank"}, env={"HOME": str(self.tree)})
        self.assertTrue(is_error and not self.db.exists())
        self.assertIn("sextant mcp DIR", text)

    def test_a_run_that_fails_says_why(self):
        self.write({"sextant.conf": "files-from = absent.txt\n"})
        is_error, text = self.call({"name": "tank"})
        self.assertTrue(is_error)
        self.assertIn("absent.txt", text)


if __name__ == "__main__":
    unittest.main()
