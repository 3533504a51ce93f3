#include "extract/c/passes.h"

/* Any file gets the first number of passes; a smaller one as many as read so many tokens. */
enum { PASSES_MIN = 12, PASSES_MAX = 200, TOKENS_MAX = 2000000 };

enum arm_state {
    ARM_EXCLUSIVE = 1, /* it cannot be in a run with the other arms of its #if */
    ARM_READ = 2,      /* it has been in a run, or has no tokens */
    ARM_PENDING = 4,   /* it, or an arm inside it, has yet to be read */
    ARM_CHOSEN = 8,    /* it is in this run */
    ARM_LATER = 16,    /* it is not the first of its #if */
};

static bool ends_item(enum token_kind kind)
{
    return kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE || kind == TOKEN_COMMA ||
           kind == TOKEN_OPEN_BRACE || kind == TOKEN_COLON || kind == TOKEN_END;
}

/* Whether the arms from `first` on can be read in a row. */
static bool is_self_contained(const struct scan *scan, uint32_t first)
{
    const struct token *tokens = scan->code.items;
    bool starts_item = ends_item(tokens[scan->arms.items[first].first - 1].kind);
    bool is_whole = true;
    unsigned with_tokens = 0;
    for (uint32_t at = first; at != NONE; at = scan->arms.items[at].next) {
        const struct arm *arm = &scan->arms.items[at];
        if (arm->first == arm->end)
            continue;
        with_tokens += arm->never ? 2 : 1;
        is_whole &= starts_item && arm->balance == 0 && ends_item(tokens[arm->end - 1].kind);
    }
    return is_whole || with_tokens <= 1;
}

void passes_start(struct passes *passes, struct scan *scan)
{
    passes->scan = scan;
    passes->number = 0;
    vector_resize(&passes->states, scan->arms.count);
    uint8_t *states = passes->states.items;
    for (uint32_t at = 0; at < scan->arms.count; at++)
        states[at] = scan->arms.items[at].first == scan->arms.items[at].end ? ARM_READ : 0;
    for (uint32_t first = 0; first < scan->arms.count; first++) {
        if (states[first] & ARM_LATER)
            continue;
        uint8_t exclusive = is_self_contained(scan, first) ? 0 : ARM_EXCLUSIVE;
        for (uint32_t at = first; at != NONE; at = scan->arms.items[at].next)
            states[at] |= exclusive | (at == first ? 0 : ARM_LATER);
    }
}

/* Returns whether any arm is pending. */
static bool mark_pending(struct passes *passes)
{
    uint8_t *states = passes->states.items;
    bool any = false;
    for (size_t at = 0; at < passes->states.count; at++)
        states[at] &= ~(ARM_PENDING | ARM_CHOSEN);
    for (size_t at = passes->states.count; at-- > 0;) {
        if ((states[at] & ARM_READ) && !(states[at] & ARM_PENDING))
            continue;
        any = true;
        states[at] |= ARM_PENDING;
        if (passes->scan->arms.items[at].outer != NONE)
            states[passes->scan->arms.items[at].outer] |= ARM_PENDING;
    }
    return any;
}

/* The arm of an exclusive #if for this run, or NONE. Once all are read it keeps in step with the
 * others, as an #if that opens a brace must with the one that closes it. */
static uint32_t choose_arm(const struct passes *passes, uint32_t first)
{
    uint32_t in_step = NONE;
    unsigned position = 0;
    for (uint32_t at = first; at != NONE; at = passes->scan->arms.items[at].next) {
        bool never = passes->scan->arms.items[at].never;
        if ((passes->states.items[at] & ARM_PENDING) && !(never && passes->number == 0))
            return at;
        if (!never && position++ <= passes->number)
            in_step = at;
    }
    return in_step;
}

/* Returns whether every arm is chosen. */
static bool choose_arms(struct passes *passes)
{
    const struct arm *arms = passes->scan->arms.items;
    uint8_t *states = passes->states.items;
    bool all = true;
    for (uint32_t first = 0; first < passes->states.count; first++) {
        if ((states[first] & ARM_LATER) ||
            (arms[first].outer != NONE && !(states[arms[first].outer] & ARM_CHOSEN)))
            continue;
        bool is_exclusive = states[first] & ARM_EXCLUSIVE;
        uint32_t only = is_exclusive ? choose_arm(passes, first) : NONE;
        for (uint32_t at = first; at != NONE; at = arms[at].next) {
            if (!is_exclusive || at == only)
                states[at] |= ARM_CHOSEN | ARM_READ;
            else
                all = false;
        }
    }
    return all;
}

/* Appends code tokens to the run; later runs will find them settled. */
static void take(struct passes *passes, uint32_t first, uint32_t end)
{
    struct token *tokens = passes->scan->code.items;
    for (uint32_t at = first; at < end; at++) {
        passes->run.items[passes->run.count++] = tokens[at];
        tokens[at].flags |= TOKEN_SETTLED;
    }
}

token_vector *passes_next(struct passes *passes)
{
    struct scan *scan = passes->scan;
    bool is_pending = mark_pending(passes);
    passes->is_cut = is_pending &&
                     passes->number >= CLAMP(TOKENS_MAX / scan->code.count, PASSES_MIN, PASSES_MAX);
    if (passes->number > 0 && (!is_pending || passes->is_cut))
        return NULL;
    bool takes_all = choose_arms(passes);
    if (passes->number++ == 0 && takes_all)
        return &scan->code;

    passes->run.count = 0;
    vector_reserve(&passes->run, scan->code.count);
    uint32_t from = 0;
    for (size_t at = 0; at < scan->arms.count; at++) {
        const struct arm *arm = &scan->arms.items[at];
        if (!(passes->states.items[at] & ARM_CHOSEN) && arm->first >= from) {
            take(passes, from, arm->first);
            from = arm->end;
        }
    }
    take(passes, from, (uint32_t)scan->code.count);
    return &passes->run;
}

void passes_release(struct passes *passes)
{
    vector_release(&passes->states);
    vector_release(&passes->run);
}
