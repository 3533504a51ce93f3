"""Calls through pointers. As a script, runs a command while they are served at $SEXTANT_URL."""

from serving import indexed_tree, run_while_serving

FILES = {
    b"ops.h": b"struct ops { int (*fetch)(void); };\nint dispatch(struct ops *ops);\n",
    b"disk.c": (
        b'#include "ops.h"\n'
        b"static int disk_fetch(void) { return allocate(); }\n"
        b"static void on_signal(int n) {}\n"
        b"struct ops disk_ops = { .fetch = disk_fetch };\n"
        b"void set_up(void) { signal(2, on_signal); }\n"
    ),
    b"io.c": (
        b"#ifdef IO\n"
        b'#include "ops.h"\n'
        b"#endif\n"
        b"int dispatch(struct ops *ops) { return ops->fetch(); }\n"
        b"int serve(struct ops *ops) { return dispatch(ops); }\n"
        b"int start(void) { return serve(0); }\n"
    ),
}

# One caller of `hub` has more callers than a page has rows, and comes before the other.
WIDE = {
    b"wide.c": b"void hub(void) {}\nvoid busy(void) { hub(); }\nvoid quiet(void) { hub(); }\n"
    + b"".join(b"void c%d(void) { busy(); }\n" % number for number in range(1200)),
    b"odd.cc": b'struct A { bool operator<(A); };\nCASE("</text><script>&amp;") { odd(); }\nvoid odd() {}\n',
}

if __name__ == "__main__":
    with indexed_tree(FILES | WIDE) as served:
        run_while_serving(served)
