/* Whether the names around one use allow its receiver to be the struct. Most uses are judged
 * without their text, and nearly all without tokens. */
#include "resolve/receivers.h"

#include "facts/name.h"
#include "util/path.h"

/* Where one file has the names that lead to the struct. */
struct leads {
    const struct receivers *receivers; /* that they were read for */
    u32_vector offsets;                /* in order */
    bool has_outer; /* a value is named outside functions and macros, as in `typeof(a->b) c;` */
};

static void clear_leads(void *leads)
{
    vector_release(&((struct leads *)leads)->offsets);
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

static const struct leads *leads_in(const struct receivers *receivers, struct source *source)
{
    static const struct cache_slot slot = {sizeof(struct leads), clear_leads};
    struct leads *leads = source_cache(source, &slot);
    if (leads->receivers == receivers)
        return leads;
    leads->receivers = receivers;
    leads->offsets.count = 0;
    leads->has_outer = false;
    GPtrArray *names = g_hash_table_lookup(receivers->names_by_path, source_file(source)->path);
    g_autoptr(hit_vector) hits = hit_vector_new();
    for (guint i = 0; names && i < names->len; i++) {
        source_written_hits_of(source, slice_of(names->pdata[i]), &HIT_RANGE_WHOLE, hits);
        VECTOR_KEEP(struct hit, hit, hits, hit->binding == NONE && hit->role == ROLE_REF);
        bool is_value = !(receiver_flags(receivers, names->pdata[i]) & RECEIVER_TYPE);
        VECTOR_FOREACH (const struct hit, hit, hits) {
            *vector_push(&leads->offsets) = hit->offset;
            leads->has_outer |= is_value && hit->access != ACCESS_WRITE &&
                                !extent_around(source, hit->offset).name.data;
        }
    }
    vector_sort(&leads->offsets, compare_offsets);
    return leads;
}

/* A fragment that another file includes may use the locals of that one. */
static bool is_fragment(const char *path)
{
    return !path_is_translation_unit(path) && !strstr(path_name(path), ".h");
}

bool receivers_allow_file(const struct receivers *receivers, const struct indexed_file *file)
{
    return file->language != LANGUAGE_C || (file->flags & WORD_FEEDS_MACRO) ||
           is_fragment(file->path) || g_hash_table_contains(receivers->names_by_path, file->path) ||
           vector_search(receivers->with_term, file, file_compare);
}

/* Whether the macro or function around a use, or else its file, has a name that leads there. */
static bool has_lead(const struct receivers *receivers, struct source *source, uint32_t offset)
{
    const struct leads *leads = leads_in(receivers, source);
    const u32_vector *offsets = &leads->offsets;
    struct extent around =
        offsets->count && !leads->has_outer ? extent_around(source, offset) : (struct extent){0};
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
    size_t length = text->length >= 2 && end[-2] == '-' && end[-1] == '>' ? 2
                    : text->length >= 1 && end[-1] == '.'                 ? 1
                                                                          : 0;
    text->length -= length;
    return length > 0;
}

/* Takes the name off the end of `text`, with any subscripts after it that hold no brackets. */
static struct slice drop_name(struct slice *text)
{
    size_t end = text->length;
    while (end && text->data[end - 1] == ']') {
        for (end--; end && !strchr("[]\"'", text->data[end - 1]);)
            end--;
        if (!end || text->data[--end] != '[')
            return (struct slice){0};
    }
    for (text->length = end; text->length && is_name_byte(text->data[text->length - 1]);)
        text->length--;
    return (struct slice){text->data + text->length, end - text->length};
}

/* The name that a member is selected from, where that is plain to see. */
struct receiver {
    struct slice name; /* empty after a call, and for a designator */
    uint32_t offset;
    bool is_member, may_be_designator;
};

static struct receiver receiver_of(struct source *source, const struct hit *hit)
{
    enum { LOOK_BACK = 128 };
    const struct text_frame *frame = text_record_frame_at(source_text_record(source), hit->offset);
    uint32_t length = frame ? MIN(LOOK_BACK, hit->offset - frame->start) : 0;
    struct slice before = source_range(source, hit->offset - length, length);
    if (!drop_selector(&before))
        return (struct receiver){.may_be_designator = true};
    bool may_be_designator = !before.length || strchr(" \t\r\n,{", before.data[before.length - 1]);
    struct slice name = drop_name(&before);
    if (!before.length)
        return (struct receiver){.may_be_designator = may_be_designator};
    uint32_t offset = hit->offset - length + (uint32_t)before.length;
    return (struct receiver){name, offset, drop_selector(&before), may_be_designator};
}

static bool is_selected_from(struct source *source, const struct hit *hit)
{
    uint32_t end = hit->offset + hit->length;
    struct slice next = source_range(source, end, end < source_size(source));
    return next.length && strchr("-.[", *next.data);
}

/* Of a receiver in a macro's body whose name does not lead to the struct. The resolver can say more
 * only if it is a parameter, or the body or the file may declare it. */
static enum receiver_fit fit_in_macro(struct source *source, struct receiver receiver)
{
    uint32_t body = source_macro_at(source, receiver.offset).start;
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_written_hits_of(source, receiver.name, &HIT_RANGE_WHOLE, hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        bool may_declare = hit->role == ROLE_REF
                               ? body <= hit->offset && hit->offset < receiver.offset &&
                                     !is_selected_from(source, hit)
                               : hit->kind == KIND_VARIABLE;
        if (hit->offset == receiver.offset ? hit->binding != NONE
                                           : may_declare && !receiver.is_member)
            return RECEIVER_MAY_FIT;
    }
    return receiver.is_member ? RECEIVER_IS_OTHER : RECEIVER_IS_UNKNOWN;
}

enum receiver_fit receiver_fit(const struct receivers *receivers, struct source *source,
                               const struct hit *hit)
{
    bool is_in_macro = source_macro_at(source, hit->offset).name.data;
    bool is_possible = is_in_macro || is_fragment(source_file(source)->path) ||
                       has_lead(receivers, source, hit->offset);
    /* Braces need no name: `{ 1, { .lock = 0 } }` may fill any struct that holds this one. */
    bool is_assigned = hit->kind == KIND_MEMBER && hit->access == ACCESS_WRITE;
    if (!is_possible && !is_assigned)
        return RECEIVER_IS_OTHER;
    struct receiver receiver = receiver_of(source, hit);
    if (!is_possible && !receiver.may_be_designator)
        return RECEIVER_IS_OTHER;
    if (!receiver.name.length)
        return RECEIVER_MAY_FIT;
    g_autofree char *name = slice_dup(receiver.name);
    if (receiver_flags(receivers, name) &
        (RECEIVER_TYPE | (receiver.is_member ? RECEIVER_MEMBER : RECEIVER_ORDINARY)))
        return RECEIVER_MAY_FIT;
    return is_in_macro          ? fit_in_macro(source, receiver)
           : receiver.is_member ? RECEIVER_IS_OTHER
                                : RECEIVER_MAY_FIT;
}
