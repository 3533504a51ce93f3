"""Names that are imported, in each language that imports. Each tree has decoys of the same names."""

import unittest

from marked import Marked


class Python(Marked):
    FILES = {
        "src/net/__init__.py": "from .http import /*get*/get as /*get*/fetch\nfrom .tls import *\n",
        "src/net/http.py": """
/*=limit*/LIMIT = 3
def /*=get*/get(url): return /*limit*/LIMIT
class /*=client*/Client:
    def /*=connect*/connect(self): pass
    def retry(self): self./*connect*/connect()
    class /*=error*/Error: pass
""",
        "src/net/tls.py": """
from . import http
from .http import (
    /*client*/Client,
)
def /*=wrap*/wrap(): return http./*get*/get("")
class Secure(/*client*/Client):
    def open(self): self./*connect*/connect()
""",
        "src/net/json.py": "def /*=loads*/loads(): pass\n",
        "tools/run.py": """
import json
import net.http
import net.http as web
from net import /*get*/fetch, /*wrap*/wrap
from net.http import /*client*/Client as /*client*/Peer

def main(peer):
    net.http./*get*/get(web./*limit*/LIMIT)
    /*get*/fetch(/*wrap*/wrap())
    web./*client*/Client./*connect*/connect(/*client*/Peer./*error*/Error)
    peer./*?connect*/connect()
    json.loads()

def shadow(/*=argument*/wrap): return /*argument*/wrap
""",
        "other/decoy.py": "LIMIT = 1\ndef get(): pass\ndef wrap(): pass\nclass Client: pass\nclass Error: pass\n",
        "loop/a.py": "from b import *\nfrom b import turn\nclass A(B): pass\nturn(A.size, missing)\n",
        "loop/b.py": "from a import *\nfrom a import turn\nclass B(A): pass\n",
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_a_module_outside_the_tree_has_no_definitions(self):
        self.assert_finds_nothing("def", "--at", "tools/run.py:13:10")
        self.assertEqual(self.ask("refs", ("src/net/json.py", 1, 5)), {("src/net/json.py", 1, 5): True})

    def test_a_cycle_ends(self):
        for column in (1, 8, 14):
            self.assert_finds_nothing("def", "--at", f"loop/a.py:4:{column}")

    def test_callers_are_found_under_an_alias(self):
        found = self.fields("path line", "callers", "--at", "src/net/http.py:3:5")
        self.assertEqual(found, [("src/net/tls.py", 6), ("tools/run.py", 9), ("tools/run.py", 10)])

    def test_as_saved_on_windows(self):
        self.index({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in self.FILES.items()})
        self.assertEqual(self.ask("def", ("tools/run.py", 10, 5)), {("src/net/http.py", 3, 5): True})


class Scripts(Marked):
    FILES = {
        "tsconfig.json": '{\n  // aliases\n  "compilerOptions": {"paths": {"@lib/*": ["lib/*"],}}\n}\n',
        "lib/grid.ts": """
export default class /*=table*/Table { static /*=make*/make() {} /*=grow*/grow() {} }
export function /*=cell*/cell() {}
export interface /*=row*/Row {}
export enum Side { /*=left*/Left }
const /*=hidden*/hidden = 1;
export { /*hidden*/hidden as shown };
export interface /*=box*/Box<in out A, out B = never> { (): A }
const glob = "lib/*";
export const /*=both*/both: {
  <A>(self: A): Box<A>
  <A>(self: A[]): "many"
  /** With two. */
  <A, B>(self: A, other: B): Box<A, B>
} = cell
""",
        "lib/index.ts": 'export * from "./grid";\nexport { default as Grid } from "./grid.js";\n',
        "packages/ui/package.json": '{"name": "@acme/ui", "main": "dist/index.js"}',
        "packages/ui/src/index.ts": "export const /*=theme*/theme = 1;\n",
        "app/main.ts": """
import /*table*/Sheet, { /*cell*/cell as /*cell*/at, type /*row*/Row } from "../lib/grid";
import * as lib from "../lib";
import { /*hidden*/shown, Side } from "@lib/grid";
import { /*theme*/theme } from "@acme/ui";
import { map } from "lodash";
class Wide extends /*table*/Sheet { widen(row: /*row*/Row) { this./*grow*/grow(); } }
/*cell*/at(lib./*cell*/cell, lib./*table*/Grid./*make*/make(), /*hidden*/shown, Side./*left*/Left);
map(/*theme*/theme);
const box: lib./*box*/Box<number> = lib./*both*/both(1);
""",
        "old/sum.js": "function /*=sum*/sum() {}\nmodule.exports = { /*sum*/sum };\n",
        "old/one.js": "module.exports = function /*=one*/one() {};\n",
        "old/many.js": "exports./*=each*/each = function () {};\n",
        "old/all.js": 'module.exports = { first: require("./one"), /*=odd*/odd: not(even) };\n',
        "old/use.js": """
const { sum } = require("./sum");
const all = require("./all");
all./*one*/first(all./*odd*/odd);
const first = require("./one"), many = require("./many");
/*sum*/sum(/*one*/first(), many./*each*/each());
""",
        "decoy.ts": "export function cell() {}\nexport function sum() {}\nexport function each() {}\n"
        "export function map() {}\nexport class Row { grow() {} make() {} }\nexport const theme = 2;\n",
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_a_module_that_is_passed_on_leads_to_its_value(self):
        self.index({"old/on.js": 'exports.only = require("./one");\n', "old/far.js": 'require("./on").only();\n'})
        self.assertEqual(self.fields("path", "def", "--at", "old/far.js:1:17"), ["old/one.js"])

    def test_a_cut_keeps_the_definitions_before_it(self):
        text = self.FILES["lib/grid.ts"]
        files = {f"cut/{n}.ts": text[:n] for n in range(text.index("const glob"), len(text))}
        self.index(files)
        self.assertEqual(set(self.fields("path", "def", "Box", "--path", "cut/")), set(files))

    def test_a_package_outside_the_tree_has_no_definitions(self):
        self.assert_finds_nothing("def", "--at", "app/main.ts:9:1")


class Exports(Marked):
    FILES = {
        "keys.ts": "export function /*=keys*/ownKeys() {}\nfunction hidden() {}\n",
        "traps.ts": "const traps = { ownKeys() {} };\nexport const size = 1;\n",
        "all.ts": 'export * from "./keys";\nexport * from "./traps";\n',
        "use.ts": 'import { /*keys*/ownKeys } from "./all";\n',
        "one.js": "module.exports = function /*=one*/one() {};\n",
        "fill.js": "module./*=fill*/exports = (text) => text;\n",
        "both.js": 'const fill = require("./fill");\nexports.only = require("./one");\nexports.fill = fill;\n',
        "main.js": 'const { only, fill } = require("./both");\n/*one*/only();\n/*fill*/fill();\n',
        "m.lua": "local M = {}\nlocal function g() end\nreturn M\n",
        "u.lua": 'require("m").g()\n',
        "a.py": "def _hidden(): pass\n",
        "b.py": "from a import *\n_hidden()\n",
        "private.ts": 'import { hidden } from "./keys";\n',
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_what_is_private_is_never_resolved_to(self):
        for place in "u.lua:1:14", "b.py:2:1", "private.ts:1:10":
            self.assert_finds_nothing("def", "--resolved", "--at", place)


class Java(Marked):
    FILES = {
        "core/src/net/Socket.java": """package net;
public class /*=socket*/Socket {
    public static final int /*=port*/PORT = 1;
    public static void /*=open*/open() {}
    public static void /*=open2*/open(int a, int b) {}
    protected void /*=close*/close() {}
    public static class /*=peer*/Peer {}
}
""",
        "core/src/net/Pool.java": "package net;\npublic class /*=pool*/Pool { /*socket*/Socket first; }\n",
        "app/src/app/Main.java": """package app;
import net.*;
import net./*socket*/Socket;
import static net.Socket./*port*/PORT;
class Main extends /*socket*/Socket {
    /*pool*/Pool pool;
    net.Socket./*peer*/Peer peer;
    void run() { Socket./*open*/open(); Socket./*open2*/open(/*port*/PORT, 2); /*close*/close(); }
}
""",
        "app/src/web/Socket.java": "package web;\nclass Socket { int PORT; void open() {} void close() {} }\n"
        "class Pool {}\nclass Peer {}\n",
    }

    def test_marks(self):
        self.assert_marks_hold()


class Go(Marked):
    FILES = {
        "go.mod": "module example.org/shop\n\ngo 1.21\n",
        "store/db.go": "package store\nfunc /*=open*/Open() { /*reset*/reset() }\ntype /*=db*/DB struct{}\n",
        "store/util.go": "package store\nfunc /*=reset*/reset() {}\nfunc (d /*db*/DB) /*=close*/Close() {}\n",
        "go-cart/cart.go": "package basket\nconst /*=size*/Size = 1\n",
        "vendor/example.com/log/log.go": "package log\nfunc /*=print*/Print() {}\n",
        "main.go": """package main
import (
    "example.com/log"
    "example.org/shop/go-cart"
    kept "example.org/shop/store"
    "os"
)
func main() {
    kept./*open*/Open()
    log./*print*/Print(basket./*size*/Size, kept./*db*/DB./*close*/Close)
    os.Open()
}
""",
        "decoy/decoy.go": "package decoy\nfunc Open() {}\nfunc reset() {}\nfunc Print() {}\ntype DB int\nvar Size int\n",
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_the_standard_library_has_no_definitions(self):
        self.assert_finds_nothing("def", "--at", "main.go:11:8")


class Rust(Marked):
    FILES = {
        "core/Cargo.toml": '[package]\nname = "shop-core"\n',
        "core/src/lib.rs": "pub mod net;\nmod util;\npub use util::/*clamp*/clamp;\npub fn /*=start*/start() {}\n",
        "core/src/util.rs": "pub fn /*=clamp*/clamp() { crate::/*start*/start() }\n",
        "core/src/net.rs": "pub mod tcp;\npub struct /*=socket*/Socket;\npub enum State { /*=idle*/Idle }\n",
        "core/src/net/tcp.rs": """
use super::{/*socket*/Socket, State::*};
impl /*socket*/Socket {
    pub fn /*=new*/new() { Self::/*bind*/bind(/*idle*/Idle) }
    fn /*=bind*/bind() {}
}
mod tests { use super::*; fn run() { Socket::/*new*/new() } }
""",
        "app/src/main.rs": """
use shop_core::{/*clamp*/clamp as /*clamp*/limit, net::{self, /*socket*/Socket}};
fn main() { /*clamp*/limit(); Socket::/*new*/new(); net::State::/*idle*/Idle; shop_core::/*start*/start(); }
""",
        "decoy/src/lib.rs": "pub struct Socket;\nimpl Socket { fn new() {} fn bind() {} }\nfn clamp() {}\nfn start() {}\n"
        "enum E { Idle }\n",
    }

    def test_marks(self):
        self.assert_marks_hold()


class RustItemsInMacros(Marked):
    FILES = {
        "src/lib.rs": r"""
const ODD: [char; 3] = ['{', '"', '\'']; // {
const RAW: &'static str = r#"" {"#; /* /* */ { */
cfg_net! {
    /// Sockets.
    #[cfg(unix)]
    pub mod net;
    crate::cfg_io!{ pub use net::/*socket*/Socket; }
    bitflags! { struct /*=mode*/Mode: u8 { const READ = 1; } }
}
trait Read { readers! { fn /*=byte*/byte(&self); } }
fn run(mode: /*mode*/Mode) { crate::/*socket*/Socket::/*open*/open(1); Read::/*byte*/byte() }
""",
        "src/net.rs": """
pub struct /*=socket*/Socket;
impl Socket { cfg_io! { pub fn /*=open*/open(/*=port*/port: u16) { bind(/*port*/port) } } }
""",
        "decoy/src/lib.rs": "pub struct Socket;\nimpl Socket { fn open() {} }\nconst port: u16 = 1;\n",
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_any_cut_or_depth_keeps_the_names(self):
        text = "fn first() {}\n" + self.FILES["src/lib.rs"]
        files = {f"cut/{n}.rs": text[:n] for n in range(text.index("\n"), len(text))}
        files["cut/deep.rs"] = "fn first() {}\n" + "m! {\n" * 2000 + "fn last() {}\n" + "}\n" * 2000
        self.index(files)
        self.assertEqual(set(self.fields("path", "def", "first")), set(files))
        self.assertEqual(self.fields("path", "def", "last"), ["cut/deep.rs"])


class Lua(Marked):
    FILES = {
        "lua/net/http.lua": "local M = {}\nfunction M./*=get*/get() end\nM./*=port*/port = 80\nreturn M\n",
        "lua/net/init.lua": "local function /*=open*/open() end\nreturn { open = /*open*/open }\n",
        "lua/main.lua": """
local http = require("net.http")
local net = require "net"
local get = require("net.http").get
http./*get*/get(net./*open*/open(), http./*port*/port)
/*get*/get()
""",
        "decoy.lua": "local M = {}\nfunction M.get() end\nfunction M.open() end\nM.port = 1\nreturn M\n",
    }

    def test_marks(self):
        self.assert_marks_hold()


if __name__ == "__main__":
    unittest.main()
