"""The source tree that the web tests browse, as a map from path to bytes."""

RING_H = b"""\
#define RING_SLOTS 8
struct ring {
    int depth;
};
int ring_push(struct ring *ring, int depth);
"""

RING_C = b"""\
#include "ring.h"

/* Counts depth
   over two lines. */
static int
is_full(const struct ring *ring)
{
    return ring->depth == RING_SLOTS;
}

int ring_push(struct ring *ring, int depth)
{
    if (is_full(ring))
        goto full;
    {
        int depth = 0x1F;
        trace("depth", depth);
    }
    ring->depth = depth;
    return 1;
full:
    return 0;
}
"""

MAIN_C = b"""\
#include "lib/ring.h"
int main(void)
{
    struct ring queue = {0};
    return ring_push(&queue, 1);
}
"""

METERS_CC = b"""\
struct Gas { int read(); };
int Gas::read() { return 1; }
struct Sum { int operator()(int amount) { return amount; } };
"""

MARKUP = b"</pre></code><script>document.title='ran'</script><img src=x onerror=alert(1)>&amp;"

AWKWARD_NAMES = [
    b"a#b.c",
    b"100%25.c",
    b"a+b c.c",
    b"why?x=1&y.c",
    b"two\nlines.c",
    b"split\r\nX-Injected: yes.c",
    b"latin\xe9.c",
    "größe.c".encode(),
    b"back\\slash.c",
    b"\"><img src=x onerror=alert(1)>'.c",
]
AWKWARD_FOLDER = b"odd <i>#%?\xff/"


def awkward_content(number: int) -> bytes:
    return b"int awkward = %d; /* %s \xff\xfe */\n" % (number, MARKUP)


def repeated_uses(name: bytes, count: int) -> bytes:
    return b"void use_%s(void)\n{\n" % name + b"    %s();\n" % name * count + b"}\n"


FILES = {
    b"lib/ring.h": RING_H,
    b"lib/ring.c": RING_C,
    b"lib/meters.cc": METERS_CC,
    b"lib/water.cc": b"struct Water { int read() { return 2; } };\n",
    b"lib/ten.c": repeated_uses(b"tick", 10),
    b"lib/twelve.c": repeated_uses(b"tick", 12),
    b"main.c": MAIN_C,
    b"order/a.c": b"int ordered;\n",
    b"order/m/inner.c": b"int ordered;\n",
    b"order/z.c": b"int ordered;\n",
    b"text/page.html": MARKUP + b"\n",
    b"text/image.svg": b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>\n",
    b"text/empty.c": b"",
    b"text/ends.c": b"\xef\xbb\xbfint first;\r\nint second;\rint spl\\\nit;\nint last;",
    b"text/long.c": "/* {0} */ int needle; /* {0} */\n".format("é" * 3000).encode(),
    **{b"many/f%02d.c" % n: b"int common = %d;\n" % n for n in range(60)},
    **{AWKWARD_FOLDER + name: awkward_content(n) for n, name in enumerate(AWKWARD_NAMES)},
}
