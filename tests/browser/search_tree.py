"""Two projects with shared names. As a script, runs a command while they are at $SEXTANT_URL."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator

from serving import SEXTANT, Tree, run_while_serving

FILES = {
    b"os/arch/arm/mm/fault.c": b"struct job { int complete; int device; };\n",
    b"os/arch/x86/mm/fault.c": b"static void complete(void) {}\nvoid fault(void) { complete(); }\n",
    b"os/arch/x86/entry.S": b"\tcall kmalloc\n",
    b"os/drivers/netlink.h": b"int device(void);\n",
    b"os/drivers/net/card.c": b"void probe(struct device *d) { kmalloc(1); complete(); ticks = 1; }\n",
    b"os/drivers/odd (dir)/disk.c": b"void spin(struct device *d) { kmalloc(ticks); }\n",
    b"os/include/device.h": b"struct device { int id; };\nvoid complete(void);\nextern int ticks;\n",
    b"os/fs/read.c": b"#define SYSCALL(name) long sys_##name(void)\nSYSCALL(read) { return 0; }\n",
    b"os/fs/table.c": b"long sys_read(void);\nvoid *table[] = {sys_read};\n",
    b"os/tools/test.c": b"static int sys_read(void) { return 1; }\n",
    b"os/fs/write.c": b"SYSCALL(write) { return 0; }\n",
    b"db/calls.c": b"void *calls[] = {sys_write};\n",
    b"os/tools/a.c": b"static int sys_write(void) { return 1; }\n",
    b"os/tools/b.c": b"static int sys_write(void) { return 2; }\n",
    b"os/include/a/shim/stand_ins.h": b"#define PAGE 1\n#define clock now()\nint p = PAGE + PAGE;\n",
    b"os/include/a/page.h": b"#define PAGE 4096\nextern int clock;\n",
    b"os/arch/x86/link.S": b"clock = clock_64\n",
    **{b"os/lib/%d.c" % n: b"int h%d(void) { return clock / PAGE; }\n" % n for n in range(12)},
    b"os/um/os/fs/real.c": b"int real;\n",
    b"os/init/a.c": b"/* the root of it */\n/* unable */\n/* mount to go */\n",
    b"os/init/notes.txt": b"def: no alarm\n",
    b"os/init/main.c": b"/* root */\n" * 12 + b"""void start(void)
{
\tif (ticks) \n\t\tpanic("Try passing init= option to kernel. "
\t\t      "See Linux Documentation");
\tpanic("unable to mount root");
\tiffy(&ticks);
}
""",
    b"os/kernel/fork.c": b"int ticks;\nvoid fork(void) { complete(); }\n",
    b"os/kernel/sched/completion.c": b"void complete(void) {}\n",
    b"os/mm/slab.c": b"\n" * 404 + b"void *kmalloc(int size) { return 0; }\n" + b"\n" * 100,
    b"os/tools/os/kernel/fork.c": b"int forked;\n",
    b"db/db.cc": b"struct DBImpl { int Get(); };\nint DBImpl::Get() { return 0; }\n"
                 b"struct Table { int Get() { return 1; } };\nint f(Other *o) { return o->Get(); }\n",
    b"db/open.cc": b"int Open(int mode) { return 0; }\nint Open(const char *name) { return 1; }\n",
    **{b"db/many/%02d.c" % n: b"void g%d(void) { %s; }\n" % (n, b"sum++" if n > 37 else b"use(sum)")
       for n in range(40)},
}


@contextlib.contextmanager
def search_tree() -> Iterator[Tree]:
    with tempfile.TemporaryDirectory() as folder:
        tree = Tree(folder)
        tree.write(FILES)
        subprocess.run([SEXTANT, "index", tree.root, "--db", tree.db, "--projects"], check=True)
        yield tree


if __name__ == "__main__":
    with search_tree() as served:
        run_while_serving(served)
