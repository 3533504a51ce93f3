"""Python's own word on which names are arguments and locals: ast places them, symtable binds them.

A function, class or module that a function defines or imports is a local to Python, but keeps its
own kind in Sextant; such names are left out, as are those that Python mangles.
"""

import ast
import symtable
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

Place = tuple[str, int, int]
Tables = tuple[symtable.SymbolTable, ...]  # outermost first

TABLE_NAMES: dict[type, str] = {
    ast.Lambda: "lambda",
    ast.ListComp: "listcomp",
    ast.SetComp: "setcomp",
    ast.DictComp: "dictcomp",
    ast.GeneratorExp: "genexpr",
}


def kind_of(name: str, tables: Tables) -> str | None:
    """argument, local or other; None if it is left out."""
    for table in reversed(tables[1:]):
        if name not in table.get_identifiers():
            if table is tables[-1]:
                return None
            continue
        symbol = table.lookup(name)
        if table.get_type() == "class" and table is not tables[-1] or symbol.is_free():
            continue
        if symbol.is_global() and table.get_name() != "top" or table.get_type() == "class":
            return "other"
        if symbol.is_namespace() or symbol.is_imported():
            return None
        return "argument" if symbol.is_parameter() else "local"
    return "other"


class Walker:
    """Visits a module in the order in which Python makes its tables."""

    def __init__(self) -> None:
        self.children: dict[int, list[symtable.SymbolTable]] = {}

    def enter(self, node: ast.AST, tables: Tables) -> Tables:
        waiting = self.children.setdefault(tables[-1].get_id(), tables[-1].get_children())
        wanted = TABLE_NAMES.get(type(node)) or getattr(node, "name"), getattr(node, "lineno")
        at = next(i for i, t in enumerate(waiting) if (t.get_name(), t.get_lineno()) == wanted)
        return *tables, waiting.pop(at)

    def names(self, node: ast.AST, tables: Tables) -> Iterator[tuple[int, int, str | None]]:
        outside: Sequence[ast.AST | None] = list(ast.iter_child_nodes(node))
        inside: Sequence[ast.AST] = []
        if isinstance(node, ast.Name | ast.arg):
            name = node.id if isinstance(node, ast.Name) else node.arg
            yield node.lineno, node.col_offset + 1, kind_of(name, tables)
            return
        if isinstance(node, ast.JoinedStr):
            outside = node.values if node.lineno == node.end_lineno else []  # else misplaced
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            arguments = [a for a in ast.iter_child_nodes(node.args) if isinstance(a, ast.arg)]
            outside = [*node.args.defaults, *node.args.kw_defaults]
            outside += [a.annotation for a in arguments] + getattr(node, "decorator_list", [])
            if isinstance(node, ast.Lambda):
                inside = [*arguments, node.body]
            else:
                inside = [*arguments, *node.body]
        elif isinstance(node, ast.ClassDef):
            outside, inside = [*node.bases, *node.keywords, *node.decorator_list], node.body
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            first, *others = node.generators
            results = [node.value, node.key] if isinstance(node, ast.DictComp) else [node.elt]
            outside, inside = [first.iter], [first.target, *first.ifs, *others, *results]
        for child in filter(None, outside):
            yield from self.names(child, tables)
        inner = self.enter(node, tables) if inside else tables
        for child in inside:
            yield from self.names(child, inner)


def compare(root: Path, paths: list[str], kinds: Mapping[Place, str | None], shown: int) -> str:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for path in paths:
        source = (root / path).read_text("utf-8-sig", errors="replace")
        try:
            module, table = ast.parse(source), symtable.symtable(source, path, "exec")
        except SyntaxError:
            continue
        for line, column, theirs in Walker().names(module, (table,)):
            if theirs is None:
                continue
            ours = kinds.get((path, line, column), "missing")
            is_same = ours == theirs or theirs == "other" and ours not in ("argument", "local", "missing")
            counts[theirs][0] += is_same
            counts[theirs][1] += 1
            if not is_same and (shown := shown - 1) >= 0:
                print(f"      {path}:{line}:{column}: {theirs} is our {ours}")
    return ", ".join(f"{kind} {same:,} of {all:,}" for kind, (same, all) in sorted(counts.items()))
