// Prints, as JSON, where TypeScript's language service defines each imported name of a tree.
// NODE_PATH must lead to the `typescript` package.
const path = require("node:path");
const ts = require("typescript");

const root = process.argv[2];
const files = ts.sys.readDirectory(root, [".ts", ".tsx"]);
const settings = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile).config ?? {};
const options = {
  moduleResolution: ts.ModuleResolutionKind.Node10,
  ...ts.parseJsonConfigFileContent(settings, ts.sys, root).options,
};
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => files,
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
});
const program = service.getProgram();
const checker = program.getTypeChecker();
const OWNERS = ts.SymbolFlags.Module | ts.SymbolFlags.Class | ts.SymbolFlags.Enum;

function targetOf(node) {
  const symbol = checker.getSymbolAtLocation(node);
  return symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function isImported(name) {
  const { parent } = name;
  const owner = parent.right === name && ts.isQualifiedName(parent) ? parent.left
    : parent.name === name && ts.isPropertyAccessExpression(parent) ? parent.expression : null;
  if (!owner) return Boolean(checker.getSymbolAtLocation(name)?.flags & ts.SymbolFlags.Alias);
  const last = owner.right ?? owner.name ?? owner;
  return ts.isIdentifier(last) && Boolean(targetOf(last)?.flags & OWNERS) && isImported(last);
}

function placeOf(source, offset) {
  const { line, character } = source.getLineAndCharacterOfPosition(offset);
  const column = Buffer.byteLength(source.text.slice(offset - character, offset));
  return [path.relative(root, source.fileName), line + 1, column + 1];
}

const rows = [];
function visit(source, node) {
  if (ts.isIdentifier(node) && isImported(node)) {
    const found = service.getDefinitionAtPosition(source.fileName, node.getStart()) ?? [];
    if (found.length && !targetOf(node)?.declarations?.some(ts.isSourceFile)) {
      const inside = found.filter((each) => files.includes(each.fileName) && each.kind !== "alias");
      const lines = inside.map((each) => placeOf(program.getSourceFile(each.fileName), each.textSpan.start));
      // The service gives the signature of the overload that is called. Its body is the same function.
      const body = targetOf(node)?.declarations?.find((each) => ts.isFunctionDeclaration(each) && each.body && each.name);
      if (inside.length && body) lines.push(placeOf(body.getSourceFile(), body.name.getStart()));
      rows.push([placeOf(source, node.getStart()), lines.map((place) => place.slice(0, 2))]);
    }
  }
  ts.forEachChild(node, (child) => visit(source, child));
}
for (const source of files.map((file) => program.getSourceFile(file))) visit(source, source);
console.log(JSON.stringify(rows));
