#include "query/editor/line_pairs.h"

#include "base/facts.h"
#include "base/lines.h"
#include "base/vector.h"

struct paired_line {
    uint32_t start, length;
    uint32_t partner; /* an index among the other side's lines, or NONE */
};

/* Each side has an empty line before its first and after its last, so that both ends are pairs. */
struct line_pairs {
    VECTOR(struct paired_line) lines[SIDE_COUNT];
};

struct tally {
    struct slice text;
    uint32_t count[SIDE_COUNT], last[SIDE_COUNT];
};

static void split(struct line_pairs *pairs, enum side side, struct slice text)
{
    *vector_push(&pairs->lines[side]) = (struct paired_line){0, 0, NONE};
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at)) {
        size_t start = at, end = line_end_from(text, at);
        while (start < end && g_ascii_isspace(text.data[start]))
            start++;
        while (start < end && g_ascii_isspace(text.data[end - 1]))
            end--;
        if (start < end)
            *vector_push(&pairs->lines[side]) =
                (struct paired_line){(uint32_t)start, (uint32_t)(end - start), NONE};
    }
    *vector_push(&pairs->lines[side]) = (struct paired_line){(uint32_t)text.length, 0, NONE};
}

static struct slice text_of(const struct line_pairs *pairs, const struct slice *texts,
                            enum side side, uint32_t index)
{
    const struct paired_line *line = &pairs->lines[side].items[index];
    return (struct slice){texts[side].data + line->start, line->length};
}

static void pair(struct line_pairs *pairs, uint32_t old, uint32_t new)
{
    pairs->lines[SIDE_OLD].items[old].partner = new;
    pairs->lines[SIDE_NEW].items[new].partner = old;
}

static guint hash_tally(const void *key)
{
    struct slice text = ((const struct tally *)key)->text;
    guint hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = hash * 1000003 + (unsigned char)text.data[i];
    return hash;
}

static gboolean tallies_equal(const void *a, const void *b)
{
    return slice_equal(((const struct tally *)a)->text, ((const struct tally *)b)->text);
}

static void pair_unique_lines(struct line_pairs *pairs, const struct slice *texts)
{
    g_autofree struct tally *tallies =
        g_new(struct tally, pairs->lines[SIDE_OLD].count + pairs->lines[SIDE_NEW].count);
    g_autoptr(GHashTable) by_text = g_hash_table_new(hash_tally, tallies_equal);
    size_t used = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t index = 0; index < pairs->lines[side].count; index++) {
            tallies[used] = (struct tally){.text = text_of(pairs, texts, side, index)};
            struct tally *tally = g_hash_table_lookup(by_text, &tallies[used]);
            if (!tally) {
                tally = &tallies[used++];
                g_hash_table_add(by_text, tally);
            }
            tally->count[side]++;
            tally->last[side] = index;
        }
    }
    for (size_t i = 0; i < used; i++)
        if (tallies[i].count[SIDE_OLD] == 1 && tallies[i].count[SIDE_NEW] == 1)
            pair(pairs, tallies[i].last[SIDE_OLD], tallies[i].last[SIDE_NEW]);
}

/* Pairs `old` with the line that is `step` away from the partner of its neighbour. */
static void follow_neighbour(struct line_pairs *pairs, const struct slice *texts, uint32_t old,
                             int step)
{
    const struct paired_line *line = &pairs->lines[SIDE_OLD].items[old];
    if (line->partner != NONE || line[-step].partner == NONE)
        return;
    uint32_t new = line[-step].partner + step;
    if (pairs->lines[SIDE_NEW].items[new].partner == NONE &&
        slice_equal(text_of(pairs, texts, SIDE_OLD, old), text_of(pairs, texts, SIDE_NEW, new)))
        pair(pairs, old, new);
}

struct line_pairs *line_pairs_new(struct slice old, struct slice new)
{
    const struct slice texts[SIDE_COUNT] = {old, new};
    struct line_pairs *pairs = g_new0(struct line_pairs, 1);
    split(pairs, SIDE_OLD, old);
    split(pairs, SIDE_NEW, new);
    uint32_t last = (uint32_t)pairs->lines[SIDE_OLD].count - 1;
    pair(pairs, 0, 0);
    pair(pairs, last, (uint32_t)pairs->lines[SIDE_NEW].count - 1);
    pair_unique_lines(pairs, texts);
    for (uint32_t index = 1; index < last; index++)
        follow_neighbour(pairs, texts, index, 1);
    for (uint32_t index = last - 1; index > 0; index--)
        follow_neighbour(pairs, texts, index, -1);
    return pairs;
}

void line_pairs_free(struct line_pairs *pairs)
{
    if (!pairs)
        return;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        vector_release(&pairs->lines[side]);
    g_free(pairs);
}

uint32_t line_pairs_carry(const struct line_pairs *pairs, enum side from, uint32_t offset)
{
    const struct paired_line *lines = pairs->lines[from].items;
    size_t low = 0;
    for (size_t high = pairs->lines[from].count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (lines[middle].start <= offset)
            low = middle;
        else
            high = middle;
    }
    uint32_t column = offset - lines[low].start;
    if (column >= lines[low].length || lines[low].partner == NONE)
        return NONE;
    return pairs->lines[from == SIDE_OLD ? SIDE_NEW : SIDE_OLD].items[lines[low].partner].start +
           column;
}
