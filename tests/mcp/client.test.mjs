// Drives every tool of `sextant mcp` with the official SDK's client, in both eras of the protocol.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

// Only require() looks in $NODE_PATH.
const require = createRequire(import.meta.url);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const SEXTANT = process.env.SEXTANT;
const FILES = {
  "tank.h": "struct tank {\n\tint level;\n\tint (*drain)(void);\n};\n",
  "src/tank.c":
    '#include "../tank.h"\n\n/* Adds one. */\nint fill(struct tank *tank)\n{\n\treturn tank->level += 1;\n}\n' +
    "static int empty(void) { return 0; }\nstruct tank spare = { .drain = empty };\n" +
    "int main(void) { return fill(&spare); }\n",
  "many.c": `void tick(void);\nvoid run(void)\n{\n${"\ttick();\n".repeat(120)}}\n`,
  "vague.c": "struct dam { int level; };\n#include \"tank.h\"\n#define LEVEL(x) ((x)->level)\n",
  "long.c": `int table[] = {\n${"\t1234567890,\n".repeat(5000)}};\n`,
};

// For each tool, its arguments and its whole answer.
const CALLS = {
  def: [{ name: "fill+0x1a/0x90" }, "src/tank.c\n4: int fill(struct tank *tank)  [function]\n"],
  show: [
    { name: "fill" },
    "src/tank.c:3-7  [function]\n/* Adds one. */\nint fill(struct tank *tank)\n{\n\treturn tank->level += 1;\n}\n",
  ],
  refs: [{ name: "tank::level", access: "write" }, "src/tank.c\n6: return tank->level += 1;  [in fill(); run 1x]\n"],
  callers: [{ name: "fill" }, /^src\/tank.c\n10: int main.*\[in main\(\); 100.0% of its cost\]\n$/],
  callees: [{ name: "run", limit: 1 }, /^many.c\n4: tick\(\); {2}\[in run\(\)\]\n\[1-1 of 120; /],
  implementations: [{ name: "tank::drain" }, /^src\/tank.c\n8: static int empty.*\[function, in spare\b.*\]\n$/],
  paths: [{ from: "main", to: "fill" }, /^main\n +-> fill +src\/tank.c:10\b.*\n$/],
  symbols: [{ path: "vague.c", limit: 1 }, /^vague.c\n1: struct dam .*\[struct, member\]\n\[1-1 of 2; /],
  grep: [{ pattern: "ADDS", ignore_case: true, context: 1 }, "src/tank.c\n2- \n3: /* Adds one. */\n4- int fill(struct tank *tank)\n"],
  changes: [{ path: "src", kind: "function", limit: 1 }, /^src\/tank.c:4: added function fill {2}\[1 caller\]\n\[1-1 of 3; /],
  revisions: [{ name: "fill" }, /the index has no revisions/],
  hot: [{ limit: 1 }, /75\.0% +3 .* fill +src\/tank.c:4\n\[1-1 of 2; /],
  coverage: [{ path: "src" }, /1\/2 +50\.0%.* src\/tank.c\n$/],
};

function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

async function connect(context, mode) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), "sextant-")));
  const root = join(outside, "tree");
  write(root, FILES);
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  context.after(async () => {
    await client.close();
    rmSync(outside, { recursive: true });
  });
  await client.connect(new StdioClientTransport({ command: SEXTANT, args: ["mcp"], cwd: root, env: process.env }));
  const call = async (name, given, fails = false) => {
    const result = await client.callTool({ name, arguments: given });
    assert.equal(result.isError, fails, result.content[0].text);
    return result.content[0].text;
  };
  return { client, call, root, outside };
}

for (const [version, mode] of [["2026-07-28", "auto"], ["2025-11-25", "legacy"]]) {
  test(`every tool answers in ${version}`, async (context) => {
    const { client, call, root, outside } = await connect(context, mode);
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    assert.equal(client.getServerVersion().name, "sextant");
    assert.match(client.getInstructions(), /unsure/);
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(CALLS).sort());

    assert.ok(!existsSync(join(root, ".sextant")));
    assert.match(await call("hot", {}, true), /profile/);
    write(outside, { "a.info": "SF:src/tank.c\nDA:6,1\nDA:8,0\nend_of_record\n", "a.folded": "main;fill 3\nmain 1\n" });
    for (const file of ["a.info", "a.folded"])
      execFileSync(SEXTANT, ["import", join(outside, file)], { cwd: root, stdio: "pipe" });

    for (const tool of tools) {
      const [given, expected] = CALLS[tool.name];
      assert.equal(tool.annotations.readOnlyHint, true);
      for (const key of [...Object.keys(given), "limit", "cursor"]) assert.ok(tool.inputSchema.properties[key], key);
      (typeof expected === "string" ? assert.equal : assert.match)(await call(tool.name, given), expected);
    }
  });
}

test("answers are bounded, fresh, and say what is unsure", async (context) => {
  const { client, call, root } = await connect(context, "auto");
  const lines = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await call("refs", { name: "tick", access: "call", cursor });
    const rows = [...page.matchAll(/^(\d+): /gm)].map((row) => Number(row[1]));
    assert.ok(rows.length <= 50);
    assert.match(page, / of 120/);
    lines.push(...rows);
    cursor = page.match(/cursor "(.*)"/)?.[1];
  }
  assert.deepEqual(lines, Array.from({ length: 120 }, (_, i) => i + 4));
  assert.doesNotMatch(await call("grep", { pattern: "fill", context: 0 }), /^--$/m);
  assert.match(await call("show", { name: "table" }), /\[lines \d+-5002 are left out\]\n$/);
  assert.ok((await call("grep", { pattern: "123", limit: 5000, context: 5000 })).length < 25000);
  assert.match(await call("refs", { name: "tank::level" }), /\[unsure in macro LEVEL\]\n\[1 unsure/);
  assert.match(await call("def", { name: "fil" }), /nothing found.*did you mean fill/s);

  write(root, { "vague.c": "\nint guess(void) { return 1; }\n", "new.c": "int added;\n" });
  assert.match(await call("def", { name: "guess" }), /^2: int guess\(void\) \{ return 1; \}/m);
  assert.match(await call("symbols", { path: join(root, "new.c") }), /^1: int added;/m);

  assert.match(await call("def", { symbol: "fill" }, true), /no parameter 'symbol'; choose from name, /);
  assert.match(await call("grep", { pattern: "(" }, true), /of the pattern/);
  await assert.rejects(client.callTool({ name: "index", arguments: {} }), { code: -32602 });
});
