/* Whether the names around one use allow its receiver to be the struct. Most uses are judged
 * without their text, and nearly all without tokens. */
#include "resolve/receivers.h"

#include "facts/name.h"
#include "util/path.h"

/* Where one file has the names that lead to the struct. */
struct mentions {
    const struct receivers *receivers; /* that they were read for */
    u32_vector offsets;                /* in order */
    bool has_value_at_top; /* a value is named outside functions and macros, as in `typeof(a->b) c;`
                            */
};

static void clear_mentions(void *mentions)
{
    vector_release(&((struct mentions *)mentions)->offsets);
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* The macro or the function around an offset. */
static struct extent extent_around(struct source *source, uint32_t offset)
{
    struct extent macro = source_macro_at(source, offset);
    return macro.name.data ? macro : source_function_at(source, offset);
}

static const struct mentions *mentions_in(const struct receivers *receivers, struct source *source)
{
    static const struct cache_slot slot = {sizeof(struct mentions), clear_mentions};
    struct mentions *mentions = source_cache(source, &slot);
    if (mentions->receivers == receivers)
        return mentions;
    mentions->receivers = receivers;
    mentions->offsets.count = 0;
    mentions->has_value_at_top = false;
    GPtrArray *names = g_hash_table_lookup(receivers->names_by_path, source_file(source)->path);
    g_autoptr(hit_vector) hits = hit_vector_new();
    for (guint i = 0; names && i < names->len; i++) {
        source_written_hits_of(source, slice_of(names->pdata[i]), &HIT_RANGE_WHOLE, hits);
        bool is_type = receiver_flags(receivers, names->pdata[i]) & RECEIVER_TYPE;
        VECTOR_KEEP(struct hit, hit, hits,
                    is_type || (hit->binding == NONE && hit->role == ROLE_REF));
        VECTOR_FOREACH (const struct hit, hit, hits) {
            *vector_push(&mentions->offsets) = hit->offset;
            mentions->has_value_at_top |= !is_type && hit->access != ACCESS_WRITE &&
                                          !extent_around(source, hit->offset).name.data;
        }
    }
    vector_sort(&mentions->offsets, compare_offsets);
    return mentions;
}

/* Such as a list in a .def file, which may use the locals of the function that includes it. */
bool receivers_allow_file(const struct receivers *receivers, const struct indexed_file *file)
{
    return file->language != LANGUAGE_C || (file->flags & WORD_FEEDS_MACRO) ||
           path_is_included_text(file->path) ||
           g_hash_table_contains(receivers->names_by_path, file->path) ||
           vector_search(receivers->with_term, file, file_compare);
}

/* Whether the macro or function around a use, or else its file, has a name that leads there. */
static bool is_near_mention(const struct receivers *receivers, struct source *source,
                            uint32_t offset)
{
    const struct mentions *mentions = mentions_in(receivers, source);
    const u32_vector *offsets = &mentions->offsets;
    struct extent around = offsets->count && !mentions->has_value_at_top
                               ? extent_around(source, offset)
                               : (struct extent){0};
    if (!around.name.data)
        return offsets->count > 0;
    size_t next =
        vector_count_below(offsets->items, offsets->count, sizeof(uint32_t), 0, around.start);
    return next < offsets->count && offsets->items[next] < around.end;
}

/* Takes a `.` or `->` off the end of `text`. */
static bool drop_selector(struct slice *text)
{
    const char *end = text->data + text->length;
    bool is_arrow = text->length >= 3 && end[-3] != '-' && end[-2] == '-' && end[-1] == '>';
    size_t length = is_arrow ? 2 : text->length >= 1 && end[-1] == '.';
    text->length -= length;
    return length > 0;
}

/* The name in `name->hit`, where that is plain to see; else empty. Sets `*before` to the text
 * before it. */
static struct slice receiver_of(struct source *source, const struct hit *hit, struct slice *before)
{
    enum { LOOK_BACK = 128 };
    const struct text_frame *frame = text_record_frame_at(source_text_record(source), hit->offset);
    uint32_t length = frame ? MIN(LOOK_BACK, hit->offset - frame->start) : 0;
    *before = source_range(source, hit->offset - length, length);
    size_t end = drop_selector(before) ? before->length : 0;
    for (before->length = end; before->length && is_name_byte(before->data[before->length - 1]);)
        before->length--;
    return (struct slice){before->data + before->length, before->length ? end - before->length : 0};
}

/* Whether a name in a macro's body, which ends just before `end`, is one of its parameters. */
static bool is_parameter(struct source *source, struct slice name, uint32_t end)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_written_hits_of(source, name, &HIT_RANGE_WHOLE, hits);
    VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, end - name.length - strlen("->"), end)
        return hit->binding != NONE;
    return true;
}

bool receivers_allow_use(const struct receivers *receivers, struct source *source,
                         const struct hit *hit)
{
    if (path_is_included_text(source_file(source)->path) ||
        is_near_mention(receivers, source, hit->offset))
        return true;
    bool is_in_macro = source_macro_at(source, hit->offset).name.data;
    if (!is_in_macro && (hit->kind != KIND_MEMBER ||
                         !vector_search(receivers->with_term, source_file(source), file_compare)))
        return false;
    struct slice before, name = receiver_of(source, hit, &before);
    /* Braces need no name: `{ 1, { .lock = 0 } }` may fill any struct that holds this one. */
    if (!name.length)
        return is_in_macro || !before.length || !strchr(")>", before.data[before.length - 1]);
    /* A macro's body may use any local of the function that it is used in. */
    return is_in_macro && (!drop_selector(&before) || is_parameter(source, name, hit->offset));
}
