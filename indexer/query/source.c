/* Loading a source, and its lines and occurrences. */
#include "query/source.h"

#include "base/lines.h"
#include "query/files.h"
#include "query/session.h"
#include "query/source_parts.h"
#include "store/views.h"

/* The hits of a range take less memory than the file, unless that is small. */
enum { RANGE_HITS_MIN = 1 << 15, TEXT_BYTES_PER_HIT = 160 };

struct source *source_new(void)
{
    struct source *source = g_new0(struct source, 1);
    source->path = g_string_new(NULL);
    return source;
}

void source_free(struct source *source)
{
    if (!source)
        return;
    source_forget_measures(source);
    g_free(source->included_if);
    g_string_free(source->path, TRUE);
    vector_release(&source->packed_text);
    vector_release(&source->packed_analysis);
    text_record_release(&source->text);
    analysis_record_release(&source->analysis);
    precise_release(&source->precise);
    g_free(source);
}

static void open_text(struct source *source, struct query *query, const char *path)
{
    source_forget_measures(source);
    g_clear_pointer(&source->included_if, g_free);
    source->query = query;
    g_string_assign(source->path, path);
    source->whole_text = (struct slice){0};
    source->last_line = (struct line){0};
    source->precise.entities.count = source->precise.facts.count = 0;
    text_record_open(&source->text, slice_of_bytes(&source->packed_text));
}

void source_open_records(struct source *source, struct query *query, const char *path)
{
    open_text(source, query, path);
    analysis_record_open(&source->analysis, slice_of_bytes(&source->packed_analysis),
                         &source->text);
}

bool source_load(struct source *source, struct query *query, const struct indexed_file *file,
                 GError **error)
{
    bool ok = store_read_content(query->store, file->content, &source->packed_text,
                                 &source->packed_analysis, error);
    if (!ok)
        source->packed_text.count = source->packed_analysis.count = 0;
    source_open_records(source, query, file->path);
    if (ok && query->has_views) {
        ok = store_read_views(query->store, file, &source->precise.views, error);
        precise_open(&source->precise);
    }
    return ok && source_check(source, error);
}

bool source_load_text(struct source *source, struct query *query, const struct indexed_file *file,
                      GError **error)
{
    bool ok = store_read_content(query->store, file->content, &source->packed_text, NULL, error);
    if (!ok)
        source->packed_text.count = 0;
    open_text(source, query, file->path);
    analysis_record_release(&source->analysis);
    source->analysis = (struct analysis_record){.text = &source->text};
    return ok && source_check(source, error);
}

bool query_encoding(struct query *query, const char *path, struct encoding *encoding,
                    GError **error)
{
    g_autoptr(GArray) found = query_file(query, path, error);
    struct source *source = source_new();
    bool ok =
        found && (found->len == 0 ||
                  source_load(source, query, &g_array_index(found, struct indexed_file, 0), error));
    *encoding = source_encoding(source);
    source_free(source);
    return ok;
}

bool source_check(const struct source *source, GError **error)
{
    if (source->late_error) {
        g_propagate_error(error, g_error_copy(source->late_error));
        return false;
    }
    if (!source->text.is_damaged && !source->analysis.is_damaged)
        return true;
    return fail(error, ERROR_CORRUPT,
                "the index is damaged (the record of %s cannot be read); rebuild it with "
                "'sextant index --force'",
                source->path->str);
}

enum language source_language(struct source *source)
{
    return source->analysis.language;
}

struct slice source_text(struct source *source)
{
    if (!source->whole_text.data)
        source->whole_text = text_record_range(&source->text, 0, (uint32_t)source->text.text.count);
    return source->whole_text;
}

struct encoding source_encoding(const struct source *source)
{
    return source->analysis.saved.declared;
}

size_t source_saved_size(const struct source *source)
{
    return source->analysis.saved.size ? source->analysis.saved.size : source->text.text.count;
}

void source_append_saved(struct source *source, GString *out)
{
    if (source->analysis.saved.size)
        source->analysis.is_damaged |= !saved_form_unpack(&source->analysis.saved, out);
    else
        g_string_append_len(out, source_text(source).data, (gssize)source->text.text.count);
}

uint32_t source_line_count(struct source *source)
{
    return source->text.lines;
}

/* The text up to the end of `frame`; only the frame's part of it is sure to be there. */
static struct slice text_through(const struct source *source, const struct text_frame *frame)
{
    return (struct slice){(const char *)source->text.text.items, frame->end};
}

static struct line take_line(struct source *source, const struct text_frame *frame, uint32_t number,
                             size_t start)
{
    struct slice text = text_through(source, frame);
    if (start == 0)
        start = bom_length(text);
    source->last_line = (struct line){
        number, (uint32_t)start, {text.data + start, line_end_from(text, start) - start}};
    return source->last_line;
}

static bool last_line_is_in(const struct source *source, const struct text_frame *frame)
{
    return source->last_line.number >= frame->first_line && source->last_line.offset < frame->end;
}

struct line source_line_at(struct source *source, uint32_t offset)
{
    const struct line *last = &source->last_line;
    if (last->number && offset >= last->offset && offset - last->offset < last->text.length)
        return *last;
    const struct text_frame *frame = text_record_frame_at(&source->text, offset);
    if (!frame)
        return (struct line){.text = slice_of("")};
    bool goes_on = last_line_is_in(source, frame) && last->offset <= offset;
    uint32_t from = goes_on ? last->offset : frame->start;
    uint32_t number = goes_on ? last->number : frame->first_line;

    const char *text = text_through(source, frame).data;
    uint32_t start = offset;
    if (start > from && text[start] == '\n' && text[start - 1] == '\r')
        start--;
    while (start > from && text[start - 1] != '\n' && text[start - 1] != '\r')
        start--;
    number += line_end_count((struct slice){text + from, start - from});
    return take_line(source, frame, number, start);
}

struct line source_line(struct source *source, uint32_t number)
{
    const struct text_frame *frame = text_record_frame_of_line(&source->text, number);
    if (!frame)
        return (struct line){.text = slice_of("")};
    bool goes_on = last_line_is_in(source, frame) && source->last_line.number <= number;
    size_t start = goes_on ? source->last_line.offset : frame->start;
    for (uint32_t at = goes_on ? source->last_line.number : frame->first_line; at < number; at++)
        start = next_line_from(text_through(source, frame), start);
    return take_line(source, frame, number, start);
}

static int compare_hits(const void *a, const void *b)
{
    const struct hit *left = a;
    const struct hit *right = b;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return slice_compare(left->name, right->name);
}

struct hit_range source_ranges(const struct source *source)
{
    return (struct hit_range){
        .limit = MAX(RANGE_HITS_MIN, (guint)(source->text.text.count / TEXT_BYTES_PER_HIT))};
}

/* Those of every name if `name` has no data. */
static void read_hits(struct source *source, struct slice name, struct hit_range *range,
                      GArray *hits)
{
    g_array_set_size(hits, 0);
    analysis_record_hits_in(&source->analysis, name, range, hits);
    if (!name.data)
        g_array_sort(hits, compare_hits);
    if (source->precise.entities.count)
        precise_merge(&source->precise, name, (uint32_t)source->text.text.count, range, hits);
}

void source_hits_in(struct source *source, struct hit_range *range, GArray *hits)
{
    read_hits(source, (struct slice){0}, range, hits);
}

void source_hits_of_in(struct source *source, struct slice name, struct hit_range *range,
                       GArray *hits)
{
    read_hits(source, name.data ? name : slice_of(""), range, hits);
}

void source_outline_in(struct source *source, struct hit_range *range, GArray *hits)
{
    source_hits_in(source, range, hits);
    guint kept = 0;
    for (guint i = 0; i < hits->len; i++) {
        struct hit *hit = &g_array_index(hits, struct hit, i);
        hit_infer_head(hit);
        if (hit->role != ROLE_REF && hit->binding == NONE)
            g_array_index(hits, struct hit, kept++) = *hit;
    }
    g_array_set_size(hits, kept);
}

void source_hits(struct source *source, GArray *hits)
{
    source_hits_in(source, &HIT_RANGE_WHOLE, hits);
}

void source_outline(struct source *source, GArray *hits)
{
    source_outline_in(source, &HIT_RANGE_WHOLE, hits);
}

void source_hits_of(struct source *source, struct slice name, GArray *hits)
{
    source_hits_of_in(source, name, &HIT_RANGE_WHOLE, hits);
}

const struct span *source_spans(struct source *source, size_t *count)
{
    analysis_record_read_spans(&source->analysis);
    *count = source->analysis.spans.count;
    return source->analysis.spans.items;
}
