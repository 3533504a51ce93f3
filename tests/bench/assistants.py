#!/usr/bin/env python3
"""Counts the bytes that answer five questions about Linux 6.1: by MCP, and by ripgrep and sed.

LINUX has an index. MCP's bytes are the text of all its pages. sed is given the exact lines of a
definition, which an assistant would have to guess.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple


class Question(NamedTuple):
    text: str
    tool: str
    arguments: dict[str, str]
    shell: str


def definition(name: str, path: str) -> str:
    return rf"rg -n -tc '^\w.*\b{name}\(' .; sed -n '/^\w.*\b{name}(/,/^}}/p' {path}"


QUESTIONS = [
    Question(
        "What does `vfs_read` do?",
        "show",
        {"name": "vfs_read"},
        definition("vfs_read", "fs/read_write.c"),
    ),
    Question(
        "Who calls `vfs_write`?", "callers", {"name": "vfs_write"}, r"rg -n -tc '\bvfs_write\(' ."
    ),
    Question(
        "What does `kernel_clone` call?",
        "callees",
        {"name": "kernel_clone"},
        definition("kernel_clone", "kernel/fork.c"),
    ),
    Question(
        "Who writes `file::f_pos`?",
        "refs",
        {"name": "file::f_pos", "access": "write"},
        r"rg -n -tc '(->|\.)f_pos\s*([-+|&]?=[^=]|\+\+|--)' .",
    ),
    Question(
        "Who uses `perf_event_context::lock`?",
        "refs",
        {"name": "perf_event_context::lock", "path": "kernel/events/"},
        r"rg -n -tc '(->|\.)lock\b' kernel/events/",
    ),
]


def mcp_text(sextant: Path, tree: Path, question: Question, cursor: str = "") -> str:
    parameters = {"name": question.tool, "arguments": question.arguments | {"cursor": cursor}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters})
    reply = subprocess.check_output([sextant, "mcp"], cwd=tree, input=request, text=True)
    result = json.loads(reply)["result"]
    text: str = result["content"][0]["text"]
    if result["isError"]:
        raise SystemExit(text)
    more = re.search(r'repeat with cursor "(\d+)"', text)
    return text + (mcp_text(sextant, tree, question, more[1]) if more else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", metavar="LINUX", type=Path)
    parser.add_argument("--sextant", type=Path, default=Path(__file__).parents[2] / "build/sextant")
    arguments = parser.parse_args()
    print("| Question | Tool | Bytes | ripgrep and `sed` | Ratio |\n|---|---|--:|--:|--:|")
    for question in QUESTIONS:
        ours = len(mcp_text(arguments.sextant.resolve(), arguments.tree, question).encode())
        theirs = len(subprocess.check_output(question.shell, shell=True, cwd=arguments.tree))
        print(f"| {question.text} | `{question.tool}` | {ours:,} | {theirs:,} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
