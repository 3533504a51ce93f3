"""A small tree with coverage and a profile. As a program, it serves them as with_server.py does."""

import contextlib
import subprocess
from collections.abc import Iterator

from serving import SEXTANT, Tree, indexed_tree, run_while_serving

FILES = {
    b"lib/vm.cpp": b"""\
namespace {
int step(int n)
{
    return n ? n - 1 : 0;
}
}
int run(int n) { return step(n); }
int idle(int n)
{
    return step(n);
}
""",
    b"main.cpp": b"int run(int);\nint main()\n{\n    return run(3);\n}\n",
    b"a.cpp": b"int again() { return run(1); }\n",
}
STEP = "_ZN12_GLOBAL__N_14stepEi"
MARKUP = "<script>alert(1)</script>\"&"
COVERAGE = f"""\
TN:{MARKUP}
SF:/ci/lib/vm.cpp
FN:2,{STEP}
FN:7,_Z3runi
FN:8,_Z4idlei
FNDA:1234567,{STEP}
FNDA:5,_Z3runi
BRDA:4,0,0,1234567
BRDA:4,0,1,0
DA:2,1234567
DA:4,1234567
DA:7,5
DA:8,0
DA:10,0
end_of_record
SF:/ci/main.cpp
FN:2,main
FNDA:1,main
DA:4,1
end_of_record
"""
STEP_FRAME = f"\t 1 {STEP}+0x1 (/app)\n  vm.cpp:4\n"
RUN, MAIN, AGAIN = (f"\t 2 {name}+0x1 (/app)\n" for name in ("run", "main", "again"))
PROFILE = "".join(
    f"app 1 1.0: {period} cycles:\n{frames}\n"
    for period, frames in [
        (60, STEP_FRAME + RUN + MAIN),
        (20, RUN + AGAIN),
        (20, f"\t 3 {MARKUP} (/tmp/perf-1.map)\n" + MAIN),
    ]
)


def load(tree: Tree, name: str, text: str) -> None:
    command = [SEXTANT, "import", "-", "--name", name, "--db", str(tree.db)]
    subprocess.run(command, input=text, text=True, check=True)


@contextlib.contextmanager
def measured_tree() -> Iterator[Tree]:
    with indexed_tree(FILES) as tree:
        load(tree, "old", "SF:main.cpp\nDA:4,0\nend_of_record\n")
        load(tree, "unit", COVERAGE)
        load(tree, "cpu", PROFILE)
        yield tree


if __name__ == "__main__":
    with measured_tree() as served:
        run_while_serving(served)
