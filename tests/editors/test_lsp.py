"""`sextant lsp`, by the protocol itself."""

import fcntl
import json
import unittest

from background import OrphansTest, eventually
from compiled import CompiledTest
from lsp_client import Client

TANK = {
    "tank.h": "/* Adds *water*. */\nint fill(int litres);\nstruct tank { int level; };\n",
    "tank.c": '#include "tank.h"\n#define TOP_UP() fill(1)\nint total;\n'
    "extern int\nfill(int litres)\n{\n    return total += litres;\n}\n",
    "main.c": '#include "tank.h"\nint first = fill(0);\nint main(void)\n{\n    fill(2);\n'
    "    TOP_UP();\n    return fill(total);\n}\nvoid hide(int (*fill)(int)) { fill(3); }\n",
}


class Served(OrphansTest):
    def serve(self, folder=None, *arguments, **options):
        client = Client(folder or self.tree, *arguments).start(**options)
        self.addCleanup(client.stop)
        return client


class Questions(Served):
    FILES = TANK

    def test_definition_and_declaration(self):
        client = self.serve()
        for marked in "|fill(2)", "fi|ll(2)", "fill|(2)":
            self.assertEqual(client.definitions("main.c", marked), ["tank.c:5:[fill](int litres)"])
        self.assertEqual(client.places("declaration", "main.c", "|fill(2)"), ["tank.h:2:int [fill](int litres);"])
        self.assertEqual(client.definitions("main.c", "|fill(3)"), ["main.c:9:void hide(int (*[fill])(int)) { fill(3); }"])
        self.assertEqual(client.definitions("main.c", '"ta|nk.h"'), ["tank.h:1:[]/* Adds *water*. */"])
        self.assertEqual(client.definitions("main.c", "ret|urn"), [])

    def test_references_leave_out_locals_of_the_name(self):
        client = self.serve()
        uses = ["tank.c:2:#define TOP_UP() [fill](1)", "main.c:2:int first = [fill](0);",
                "main.c:5:    [fill](2);", "main.c:7:    return [fill](total);"]
        self.assertEqual(client.references("tank.c", "|fill(int"), uses)
        self.assertEqual(len(client.references("tank.c", "|fill(int", declarations=True)), 6)
        self.assertEqual(client.references("tank.c", "int |litres"), ["tank.c:7:    return total += [litres];"])

    def test_hover_takes_the_comment_from_the_declaration(self):
        hover = self.serve().ask("hover", "main.c", "|fill(2)")
        self.assertEqual(hover["contents"]["value"],
                         "function fill, tank.c:5\n\n```c\nextern int\nfill(int litres)\n```\n\nAdds \\*water\\*.")
        plain = self.serve(capabilities={})
        self.assertEqual(plain.ask("hover", "main.c", "|total")["contents"],
                         {"kind": "plaintext", "value": "variable total, tank.c:3\n\nint total;"})
        self.assertIsNone(plain.ask("hover", "main.c", "ret|urn"))

    def test_document_symbols_nested_and_flat(self):
        self.index({"a.cc": "namespace n {\nclass A { void f(); int x; };\nvoid A::f() { int y; }\n}\n#define M 1"})

        def tree(symbols):
            return [(s["name"], s["kind"], s["range"]["end"]["line"], *tree(s["children"])) for s in symbols]

        client, flat = self.serve(), self.serve(capabilities={})
        asked = {"textDocument": client.document("a.cc")}
        self.assertEqual(tree(client.result("textDocument/documentSymbol", **asked)),
                         [("n", 3, 3, ("A", 5, 1, ("f", 12, 1), ("x", 8, 1)), ("f", 12, 2)), ("M", 14, 4)])
        self.assertEqual([s["containerName"] for s in flat.result("textDocument/documentSymbol", **asked)],
                         ["", "n", "n::A", "n::A", "n::A", ""])

    def test_only_the_symbol_kinds_that_the_client_declares(self):
        self.index({"a.c": "struct pipe { int bore; };\nenum { PIPE_OPEN };\n"})

        def kinds(document, workspace):
            declare = lambda values: {"symbolKind": {"valueSet": values}} if values else {}
            client = self.serve(capabilities={"textDocument": {"documentSymbol": declare(document)},
                                              "workspace": {"symbol": declare(workspace)}})
            answers = (client.result("textDocument/documentSymbol", textDocument=client.document("a.c")),
                       client.result("workspace/symbol", query="pipe"))
            return [[symbol["kind"] for symbol in answer] for answer in answers]

        every = [*range(1, 27)]
        self.assertEqual(kinds(every, None), [[23, 8, 22], [5, 14]])
        self.assertEqual(kinds(None, every), [[5, 8, 14], [23, 22]])
        self.assertEqual(kinds([5, 12, 13], [12, 99]), [[5, 13, 13], [12, 12]])

    def test_the_clients_language_counts_unless_it_is_vague_or_a_rule_says_otherwise(self):
        python, cxx = "def drain(): pass\n", "namespace n { int drain; }\n"
        self.index({"job.task": python, "job.inc": python, "b.c": cxx, "b.h": cxx, "ruled.x": python,
                    "sextant.conf": "language = python: *.x\n"})
        client = self.serve(None, "--stdio")
        for path, text, language, names in [
            ("job.task", None, "python", ["drain"]),
            ("job.task", None, "plaintext", []),
            ("job.inc", None, "python", ["drain"]),
            ("b.c", None, "cpp", ["n"]),
            ("b.h", None, "c", ["n"]),
            ("ruled.x", None, "rust", ["drain"]),
            ("new", "drain() { :; }\n", "shellscript", ["drain"]),
            ("new", "let a = <T>b;\nfunction drain() {}\n", "typescript", ["a", "drain"]),
        ]:
            client.open(path, text, language)
            symbols = client.result("textDocument/documentSymbol", textDocument=client.document(path))
            self.assertEqual([symbol["name"] for symbol in symbols], names, (path, language))

    def test_workspace_symbols_come_closest_first(self):
        self.index({"b.cc": "int refill, fill_up, Fill;\nstruct A { void fill() {} };\n"})
        client = self.serve()
        names = [symbol["name"] for symbol in client.result("workspace/symbol", query="fill")]
        self.assertEqual(names, ["fill", "fill", "Fill", "fill_up", "refill"])
        self.assertEqual(client.symbols("A::fi"), ["b.cc:2:struct A { void [fill]() {} };"])
        self.assertEqual((len(client.symbols("")), client.symbols("::(")), (13, []))

    def test_workspace_symbols_are_found_behind_very_many_words(self):
        self.index({"words.txt": "".join(f"a{n}\n" for n in range(410_000)), "z.c": "int z_last_word;"})
        client = self.serve()
        self.assertEqual(client.symbols("LAST_W"), ["z.c:1:int [z_last_word];"])
        # One write, so that the second request is there while the first is answered.
        body = b'{"id":0,"method":"workspace/symbol","params":{"query":"last_w"}}'
        client.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        client.send(body)
        self.assertEqual([len(client.receive()["result"]) for _ in range(2)], [0, 1])

    def test_call_hierarchy(self):
        client = self.serve()
        [fill] = client.ask("prepareCallHierarchy", "main.c", "|fill(2)")
        self.assertEqual(client.calls("incoming", fill), [("main.c", [2]), ("main", [5, 7]), ("TOP_UP", [2])])
        file, main, macro = (c["from"] for c in client.result("callHierarchy/incomingCalls", item=fill))
        self.assertEqual(client.calls("outgoing", main), [("fill", [5, 7])])
        self.assertEqual(client.calls("incoming", macro), [])  # main.c does not see it
        self.assertEqual(client.calls("incoming", file), [])
        self.assertEqual(client.ask("prepareCallHierarchy", "main.c", "|total"), [])

    def test_calls_through_a_pointer(self):
        self.index({"p.c": "struct ops { void (*go)(void); };\nvoid walk(void) {}\nstruct ops ops = { walk };\nvoid run(void) { ops.go(); }\n"})
        client = self.serve()
        self.assertEqual([place["range"]["start"]["line"] for place in client.ask("implementation", "p.c", "|go();")], [1])
        [walk] = client.ask("prepareCallHierarchy", "p.c", "|walk(void)")
        [run] = (call["from"] for call in client.result("callHierarchy/incomingCalls", item=walk))
        self.assertEqual(run["detail"], "run via ops::go")
        self.assertEqual([call["to"]["detail"] for call in client.result("callHierarchy/outgoingCalls", item=run)], ["ops::go", "walk via ops::go"])

    def test_the_hierarchy_has_the_calls_that_callers_and_callees_list(self):
        self.index({"h.cc": "#define LEAVE return\nstruct Box {\n  Box(int) {}\n  ~Box() {}\n};\n"
                            "void use() {\n  Box *box = new Box(1);\n  delete box;\n  LEAVE;\n}\n"})
        client = self.serve()
        [use] = client.ask("prepareCallHierarchy", "h.cc", "|use()")
        callees = {call["to"]["name"]: call["to"] for call in client.result("callHierarchy/outgoingCalls", item=use)}
        lines = {"Box": 7, "~Box": 8, "LEAVE": 9}
        self.assertEqual(dict(self.fields("name line", "callees", "use")), lines)
        self.assertEqual(dict(client.calls("outgoing", use)), {name: [line] for name, line in lines.items()})
        self.assertEqual(callees["Box"]["detail"], "Box::Box")
        for name, line in lines.items():
            self.assertEqual(client.calls("incoming", callees[name]), [("use", [line])])

    def test_a_tag_or_a_member_of_c_leads_to_its_own_kind(self):
        self.index({"t.h": "struct file { int n; };\nstruct a { int file; };\nint file(void) {}\n",
                    "u.c": "int f(struct file *p, struct a *q) { return q->file + file() + q->f; }\n"})
        client = self.serve()
        for is_edited in False, True:
            if is_edited:
                client.open("t.h", client.text("t.h") + "\n")
            lines = [[place.split(":")[1] for place in client.definitions("u.c", marked)]
                     for marked in ("|file *p", "->|file", "+ |file", "->|f;")]
            self.assertEqual(lines, [["1"], ["2"], ["3"], []])

    def test_namesakes_come_nearest_first(self):
        self.index(dict.fromkeys(["a/x.h", "b/w.h", "b/x.h"], "int n;") | {"b/x.c": "int m = n;"})
        self.assertEqual(self.serve().definitions("b/x.c", "|n;"),
                         [f"{path}:1:int [n];" for path in ("b/x.h", "b/w.h")])

    def test_a_qualifier_may_name_an_heir(self):
        self.index({"q.cc": "struct A { static int f() {} };\nstruct B { static int f() {} };\n"
                            "struct C : A {};\nint x = B::f(), y = C::f();\n"})
        client = self.serve()
        self.assertEqual(client.definitions("q.cc", "B::|f"), ["q.cc:2:struct B { static int [f]() {} };"])
        self.assertEqual(client.definitions("q.cc", "C::|f"), ["q.cc:1:struct A { static int [f]() {} };"])


class OtherLanguages(Served):
    FILES = {
        "tank.py": "class Tank:\n    # Adds water.\n    def fill(self, litres):\n        return litres\n",
        "use.py": "def main(tank):\n    tank.fill(1)\n",
        "pump.rs": "trait Flow {}\nfn pump() {}\nfn run() { pump(); }\n",
        "empty.go": "",
    }

    def test_they_get_the_same_answers_from_edited_buffers(self):
        client = self.serve()
        for path in self.FILES:
            client.open(path)
        self.assertIsNone(client.ask("hover", "empty.go", "|"))
        client.replace("tank.py", "class", "import os\n\nclass")
        client.replace("pump.rs", "fn pump", "\n/* 😀 */ fn pump")
        client.replace("empty.go", "", "package p\nfunc Go() { pump() }\n")
        self.assertEqual(client.definitions("use.py", ".|fill"), ["tank.py:5:    def [fill](self, litres):"])
        self.assertEqual(client.references("tank.py", ", |litres"), ["tank.py:6:        return [litres]"])
        self.assertEqual(client.ask("hover", "use.py", ".|fill")["contents"]["value"],
                         "function Tank::fill, tank.py:5\n\n```python\ndef fill(self, litres):\n```\n\nAdds water.")
        self.assertEqual(client.symbols("Tank.fi"), ["tank.py:5:    def [fill](self, litres):"])
        [pump] = client.ask("prepareCallHierarchy", "pump.rs", "{ |pump")
        self.assertEqual(client.calls("incoming", pump), [("run", [4])])
        symbols = client.result("textDocument/documentSymbol", textDocument=client.document("pump.rs"))
        self.assertEqual([(s["name"], s["kind"]) for s in symbols], [("Flow", 11), ("pump", 12), ("run", 12)])


class Columns(Served):
    LINE = "/* é € 😀 */ int wide = 1; /* 😀 */ int *p = &wide;"

    def test_files_as_people_save_them(self):
        text = f"{self.LINE}\n\nint q = wide;\n"
        for name, saved in {
            "plain": text.encode(), "bom": text.encode("utf-8-sig"),
            "crlf": text.replace("\n", "\r\n").encode(), "cr": text.replace("\n", "\r").encode(),
            "latin": text.replace("😀", "ü").replace("€", "ß").encode("latin-1"),
        }.items():
            path = f"a b%é/{name}.c"
            self.index({path: saved.replace(b"wide", name.encode())})
            client = self.serve()
            line = client.text(path).splitlines()[0]
            expected = [f"{path}:1:{line.replace(f'int {name}', f'int [{name}]')}",
                        f"{path}:1:{line.replace(f'&{name}', f'&[{name}]')}", f"{path}:3:int q = [{name}];"]
            self.assertEqual(client.references(path, f"&|{name}", declarations=True), expected)
            client.open(path)
            self.assertEqual(client.references(path, f"&{name}|", declarations=True), expected)

    def test_edits_count_units_too(self):
        self.index({"a.c": self.LINE})
        client = self.serve()
        client.open("a.c")
        client.replace("a.c", "*p = ", "*𝒫 = 0, *r = ")
        self.assertEqual(client.references("a.c", "int |wide"),
                         ["a.c:1:/* é € 😀 */ int wide = 1; /* 😀 */ int *𝒫 = 0, *r = &[wide];"])

    def test_text_that_is_not_unicode_keeps_its_columns(self):
        self.index({"a.c": "int a;\n"})
        client = self.serve()
        for odd in b"\xff", rb"\ud83d", rb"\udE00", rb"\u0000":
            item = client.document("a.c") | {"text": "/*@*/ int b;"}
            message = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
            client.send(json.dumps(message).encode().replace(b"*@*", b"*" + odd + b"*"))
            [symbol] = client.result("textDocument/documentSymbol", textDocument=item)
            self.assertEqual(symbol["range"]["start"], {"line": 0, "character": 10})


class Edits(Served):
    FILES = TANK

    def test_every_answer_has_the_present_positions(self):
        client = self.serve()
        client.open("tank.c")
        client.open("main.c")
        [fill] = client.ask("prepareCallHierarchy", "main.c", "|fill(2)")
        client.replace("tank.c", "extern int\n", "\n\nvoid drain(void) { fill(-1); }\nlong ")
        client.replace("main.c", "    fill(2);\n", "    int total = 0;\n\n  drain();\n")
        self.assertEqual(client.definitions("main.c", "|fill(total"), ["tank.c:7:long [fill](int litres)"])
        self.assertEqual(client.definitions("main.c", "(|total"), ["main.c:5:    int [total] = 0;"])
        self.assertEqual(client.references("tank.c", "int |total"), ["tank.c:9:    return [total] += litres;"])
        drain = ["tank.c:6:void [drain](void) { fill(-1); }"]
        self.assertEqual((client.definitions("main.c", "|drain"), client.symbols("rain")), (drain, drain))
        self.assertIn("long fill", client.ask("hover", "main.c", "|fill(0")["contents"]["value"])
        self.assertEqual(sorted(client.calls("incoming", fill)),
                         [("TOP_UP", [2]), ("drain", [6]), ("main", [9]), ("main.c", [2])])
        [main] = client.ask("prepareCallHierarchy", "main.c", "|main")
        self.assertEqual(client.calls("outgoing", main), [("drain", [7]), ("fill", [9])])

    def test_what_is_deleted_is_gone_until_the_buffer_is_dropped(self):
        client = self.serve()
        client.open("tank.c", "")
        self.assertEqual(client.definitions("main.c", "|fill(2"), ["tank.h:2:int [fill](int litres);"])
        self.assertEqual(client.symbols("total"), [])
        client.close("tank.c")
        self.assertEqual(client.symbols("total"), ["tank.c:3:int [total];"])

    def test_buffers_that_the_index_lacks(self):
        client = self.serve()
        for path in "new.c", "../outside.c":
            client.open(path, "int own;\nint x = own + total;\n")
            self.assertEqual(client.definitions(path, "|total"), ["tank.c:3:int [total];"])
            self.assertEqual(client.definitions(path, "= |own")[0], f"{path}:1:int [own];")

    def test_a_definition_that_a_macro_makes_moves_with_its_line(self):
        self.index({"f.c": "#define FLAG(n) int FLAG_##n;\nFLAG(quick)\nint u = FLAG_quick;\n"})
        client = self.serve()
        client.open("f.c")
        client.replace("f.c", "FLAG(quick)", "\n\n  FLAG(quick)")
        self.assertEqual(client.definitions("f.c", "|FLAG_quick"), ["f.c:4:  FLAG([quick])"])

    def test_a_save_updates_that_file_alone(self):
        client = self.serve()
        self.write({"other.c": "int saved_elsewhere;\n"})
        client.open("new.c", "int saved;\n")
        client.save("new.c")
        client.close("new.c")
        self.assertEqual(client.symbols("saved"), ["new.c:1:int [saved];"])
        eventually(lambda: self.sextant("def", "saved", "--as-indexed", status=None).stdout)
        self.assertEqual((client.symbols("saved"), client.warnings), (["new.c:1:int [saved];"], []))

    def test_a_closed_file_is_read_in_its_encoding_until_it_is_indexed(self):
        self.index({"sextant.conf": "encoding = CP932: old.c\n", "old.c": "int a;\n"})
        client = self.serve()
        text = "// 可能\nint /* 表 */ saved;\n"
        for path, encoding in ("old.c", "cp932"), ("wide.c", "utf-16"):
            client.open(path, text)
            self.assertTrue(client.result("workspace/symbol", query="saved"))
            self.write({path: text.encode(encoding)})
            client.notify("textDocument/didSave", textDocument=client.document(path))
            client.close(path)
            found = client.result("workspace/symbol", query="saved")
            self.assertEqual(found[-1]["location"]["range"]["start"], {"line": 1, "character": 12})
        self.assertEqual(len(found), 2)

    def test_a_save_does_not_wait_for_another_run(self):
        client = self.serve()
        client.open("new.c", "int queued;\n")
        queue = self.db.with_name("index.db-queue")
        with open(self.db.with_name("index.db-lock"), "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            client.save("new.c")
            self.assertEqual(client.symbols("queued"), ["new.c:1:int [queued];"])
            eventually(lambda: queue.exists() and b"new.c" in queue.read_bytes())
        self.sextant("index", "--only", "main.c", "--wait")
        self.sextant("def", "queued", "--as-indexed")

    def test_a_save_that_fails_is_reported(self):
        client = self.serve()
        self.db.with_name("index.db-queue").mkdir()
        client.open("tank.c")
        client.save("tank.c")
        [warning] = eventually(lambda: client.symbols("total") and client.warnings)
        self.assertRegex(warning, "a saved file was not indexed: .*index.db-queue")


class WithTheCompiler(Served, CompiledTest):
    def test_its_facts_outlast_edits_of_other_lines(self):
        self.build({"a.cc": "struct A { int size; };\nstruct B { long size; };\n"
                            "int f(A a, B b) {\n  int n = a.size;\n  return n + b.size;\n}\n"})
        client = self.serve()
        client.open("a.cc")
        self.assertEqual(client.definitions("a.cc", "b.|size"), ["a.cc:2:struct B { long [size]; };"])
        self.assertIn("8 bytes, aligned to 8", client.ask("hover", "a.cc", ", |B")["contents"]["value"])
        client.replace("a.cc", "struct A", "// note\n\nstruct A")
        client.replace("a.cc", "  return", "  n += a.size + 1;\n\treturn")
        self.assertEqual(client.definitions("a.cc", "b.|size"), ["a.cc:4:struct B { long [size]; };"])
        self.assertEqual(client.references("a.cc", "int |size"),
                         ["a.cc:6:  int n = a.[size];", "a.cc:7:  n += a.[size] + 1;"])
        self.assertEqual(len(client.definitions("a.cc", "|size + 1")), 1)
        self.assertEqual(len(client.references("a.cc", "int |n ")), 2)

    def test_callers_through_a_virtual_function(self):
        self.build({"a.cc": "struct A { virtual void run(); };\nstruct B : A { void run() override {} };\n"
                            "struct C { void run() {} };\nvoid f(A *a) { a->run(); }\nvoid g(C c) { c.run(); }\n"})
        client = self.serve()
        [run] = client.ask("prepareCallHierarchy", "a.cc", "|run() override")
        self.assertEqual(client.calls("incoming", run), [("f", [4])])
        client.open("a.cc")
        client.replace("a.cc", "void f", "\nvoid f")
        self.assertEqual(client.calls("incoming", run), [("f", [5])])


class Protocol(Served):
    def test_it_starts_without_an_index_and_finds_one_that_comes_later(self):
        self.write(TANK)
        client = self.serve()
        self.assertIn("run 'sextant index'", client.request("workspace/symbol", query="t")["error"]["message"])
        self.sextant("index")
        self.assertEqual(client.symbols("total"), ["tank.c:3:int [total];"])
        self.index({"more.c": "int total2;\n"})
        self.assertEqual(len(client.symbols("total")), 2)

    def test_paths_keep_the_clients_spelling(self):
        self.write(TANK)
        self.sextant("index", ".", "--db", self.outside / "apart.db")
        (self.outside / "way").symlink_to(self.tree)
        client = self.serve(self.outside / "way", "--db", self.outside / "apart.db")
        client.open("main.c", "\n" + TANK["main.c"])
        self.assertEqual(client.references("main.c", "(|total"),
                         ["main.c:8:    return fill([total]);", "tank.c:7:    return [total] += litres;"])

    def test_mistakes_are_refused_and_it_goes_on(self):
        self.index(TANK)
        client = Client(self.tree)
        self.assertEqual(client.request("workspace/symbol")["error"]["code"], -32002)
        client.start()
        self.addCleanup(client.stop)
        main = {"textDocument": client.document("main.c")}
        for method, params, code in [
            ("textDocument/rename", main, -32601), ("initialize", {}, -32600),
            ("workspace/symbol", {}, -32602), ("textDocument/hover", {}, -32602),
            ("textDocument/hover", main | {"position": {"line": -1, "character": 0}}, -32602),
            ("callHierarchy/incomingCalls", {"item": 1}, -32602),
            ("textDocument/documentSymbol", {"textDocument": client.document("none.c")}, -32803),
        ]:
            self.assertEqual(client.request(method, **params)["error"]["code"], code, method)
        for body, code in (b"{", -32700), (b"[]", -32600):
            client.send(body)
            self.assertEqual(client.receive()["error"]["code"], code)
        client.notify("$/cancelRequest", id=1)
        client.notify("textDocument/didChange", **main)
        self.assertIsNone(client.result("textDocument/hover", **main, position={"line": 2**40, "character": 9}))
        self.assertRegex("".join(client.warnings), "main.c is not open")

    def test_input_that_ends_or_is_no_message(self):
        self.sextant("lsp", status=1)
        for data, message in {
            b"hello\n": "expected a header", b"Content-Length: 9\r\n\r\n{}": "ends inside a message",
            b"Content-Length: 99999999999\r\n\r\n": "must be from 1 to", b"A: b\r\n\r\n": "no Content-Length",
        }.items():
            self.assertIn(message, self.refusal("lsp", input=data))


if __name__ == "__main__":
    unittest.main()
