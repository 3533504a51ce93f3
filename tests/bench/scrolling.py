#!/usr/bin/env python3
"""Times opening and scrolling a long file in Chromium, beside a short one.

The long file is the given sources joined end to end, and repeated if they are too few. The build
must have the tests, whose playwright-core this uses.
"""

import argparse
import itertools
import os
import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", metavar="SOURCE", type=Path, nargs="+", help="C or C++ files of one language")
    add("--build", type=Path, metavar="DIR", default=HERE.parents[1] / "build")
    add("--lines", type=int, metavar="N", nargs="+", default=[2000, 50000])
    add("--repeats", type=int, metavar="N", default=3)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    sextant = arguments.build.resolve() / "sextant"
    modules = sextant.parent / "tests/browser/node_modules"
    lines = [line for source in arguments.sources for line in source.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as tree:
        names = {count: f"{count}{arguments.sources[0].suffix}" for count in arguments.lines}
        for count, name in names.items():
            Path(tree, name).write_bytes(b"\n".join(itertools.islice(itertools.cycle(lines), count)))
        db = Path(tree, ".sextant/index.db")
        subprocess.run([sextant, "index", "--quiet", tree, "--db", db], check=True)
        command = [sextant, "serve", "--db", db, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = re.findall(r"http://\S+", server.stdout.readline())[0]
                for count, name in names.items():
                    print(f"\n{count:,} lines; frames as median / 95th percentile / worst:\n\n"
                          "| First paint | Ready | CPU | Six lines a frame | CPU | A jump a frame | CPU |\n"
                          "|--:|--:|--:|---|--:|---|--:|", flush=True)
                    subprocess.run(
                        ["node", HERE / "scrolling.mjs", f"{address}xref/{name}", str(arguments.repeats)],
                        env=os.environ | {"NODE_PATH": str(modules)}, check=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
