enum { IDLE, BUSY = IDLE + 1 };

typedef struct {
    union {
        int whole;
        float part;
    } value;
    unsigned ready : 1, : 2, width : 3;
    u8 : 0;
    u8 __unused_bits : 4;
} cell_t, *cell_ptr;

static const struct {
    char *text;
} messages[] = {{"none"}};

struct __packed {
    int tight;
} packet;

struct header {
    char name[] __counted_by(length);
} __packed;

int pick(void)
{
    enum { LEFT, RIGHT } side = RIGHT;
    struct { int base; } best = {.base = side};
    return best.base;
}
