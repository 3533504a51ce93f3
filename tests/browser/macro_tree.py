"""A tree made of macros and #if. As a script, runs a command while it is served at $SEXTANT_URL."""

from serving import indexed_tree, run_while_serving

FILES = {
    b"sextant.conf": b"assume = wide: WIDE, !NARROW\n",
    b"cpu.h": (
        b"#if defined(NARROW)\n"
        b'#include "narrow.h"\n'
        b"#elif defined(WIDE)\n"
        b'#include "wide.h"\n'
        b"#endif\n"
        b"#if LEVEL < 2\n"
        b"int slow_path;\n"
        b"#endif\n"
    ),
    b"narrow.h": b'#define count_entry() probe("narrow")\n',
    b"wide.h": (
        b"#ifdef COUNTING\n"
        b'#define count_entry() probe("wide")\n'
        b'#define count_spill() probe("spill")\n'
        b"#endif\n"
    ),
    b"options.h": b"#define SWITCH(name) bool OPT_##name = false;\nSWITCH(trace)\n",
    b"engine.cc": (
        b'#include "cpu.h"\n'
        b"void Fast::Build() { if (OPT_trace) count_entry(); }\n"
        b"void Slow::Build() {}\n"
        b"void vague(Engine *engine) { engine->Build(); }\n"
        b"HANDLER(int, on_start) { Fast::Build(); }\n"
        b"int main() { vague(0); return on_start(); }\n"
    ),
}

if __name__ == "__main__":
    with indexed_tree(FILES) as served:
        run_while_serving(served)
