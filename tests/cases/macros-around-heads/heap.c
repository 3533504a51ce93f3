HEAP_EXPORT(void heap_init(struct heap *heap));
int legacy PARAMS((int size, char *name));
extern int EXPORTED deflate OF((stream_p stream));
LIB_DATA(int) lib_flags;
extern DECLARE_MASK(features) __read_only;
static __initdata DECLARE_COMPLETION(done);
DEFINE_PER_CPU(int, ticks) = 1;

MAYBE_UNUSED(static int heap_min(const struct heap *heap))
{
    return heap->min;
}

static noinline void notrace __enter(struct frame *frame, int UNUSED(spare)) __acquires(lock)
{
    STACK_OF(CERT) *chain = frame->chain;
    size_t length __maybe_unused = 0;
}

static void FUNC(predict)(int depth)
{
    depth++;
}
