/* Loading a source, and its lines and occurrences. */
#include "snapshot/source.h"

#include "snapshot/files.h"
#include "snapshot/snapshot_parts.h"
#include "snapshot/source_parts.h"
#include "store/entity_tables.h"
#include "util/lines.h"

/* The hits of a range take less memory than the file, unless that is small. */
enum { RANGE_HITS_MIN = 1 << 15, TEXT_BYTES_PER_HIT = 160 };

struct source *source_new(void)
{
    struct source *source = g_new0(struct source, 1);
    source->file.path = "";
    return source;
}

void source_free(struct source *source)
{
    if (!source)
        return;
    cache_clear(&source->derived);
    g_clear_error(&source->late_error);
    vector_release(&source->packed_text);
    vector_release(&source->packed_analysis);
    text_record_release(&source->text);
    analysis_record_release(&source->analysis);
    precise_release(&source->precise);
    g_free(source);
}

static void open_text(struct source *source, struct snapshot *snapshot,
                      const struct indexed_file *file)
{
    cache_clear(&source->derived);
    g_clear_error(&source->late_error);
    source->snapshot = snapshot;
    source->file = *file;
    source->whole_text = (struct slice){0};
    source->last_line = (struct line){0};
    source->precise.entities.count = source->precise.facts.count = 0;
    text_record_open(&source->text, slice_of_bytes(&source->packed_text));
}

void source_open_records(struct source *source, struct snapshot *snapshot,
                         const struct indexed_file *file)
{
    open_text(source, snapshot, file);
    analysis_record_open(&source->analysis, slice_of_bytes(&source->packed_analysis),
                         &source->text);
}

static void copy_bytes(byte_vector *to, const byte_vector *from)
{
    to->count = 0;
    put_bytes(to, from->items, from->count);
}

void source_load_overlay(struct source *source, struct snapshot *snapshot,
                         const struct indexed_file *file, const struct overlay_file *other)
{
    struct indexed_file loaded = other->file;
    loaded.path = file->path;
    loaded.flags = file->flags;
    copy_bytes(&source->packed_text, &other->text);
    copy_bytes(&source->packed_analysis, &other->analysis);
    copy_bytes(&source->precise.entity_tables, &other->entity_table);
    source_open_records(source, snapshot, &loaded);
    precise_open(&source->precise);
}

bool source_load(struct source *source, struct snapshot *snapshot, const struct indexed_file *file,
                 GError **error)
{
    const struct overlay_file *other = snapshot_check(snapshot, file);
    if (other) {
        source_load_overlay(source, snapshot, file, other);
        return source_check(source, error);
    }
    struct store *store = snapshot_store(snapshot);
    source->precise.entity_tables.count = 0;
    bool ok = store_read_content(store, file->content, &source->packed_text,
                                 &source->packed_analysis, error) &&
              (!snapshot_has_precision(snapshot) ||
               store_read_entity_tables(store, file, &source->precise.entity_tables, error));
    if (!ok)
        source->packed_text.count = source->packed_analysis.count = 0;
    source_open_records(source, snapshot, file);
    precise_open(&source->precise);
    return ok && source_check(source, error);
}

bool source_load_path(struct source *source, struct snapshot *snapshot, const char *path,
                      GError **error)
{
    g_autoptr(file_vector) found = snapshot_file(snapshot, path, error);
    return found &&
           (found->count || fail(error, ERROR_NOT_FOUND, "%s is not in the index", path)) &&
           source_load(source, snapshot, found->items, error);
}

bool source_load_text(struct source *source, struct snapshot *snapshot,
                      const struct indexed_file *file, GError **error)
{
    const struct overlay_file *other = snapshot_check(snapshot, file);
    bool ok = other || store_read_content(snapshot_store(snapshot), file->content,
                                          &source->packed_text, NULL, error);
    if (other)
        copy_bytes(&source->packed_text, &other->text);
    if (!ok)
        source->packed_text.count = 0;
    open_text(source, snapshot, file);
    analysis_record_release(&source->analysis);
    source->analysis = (struct analysis_record){.text = &source->text};
    return ok && source_check(source, error);
}

bool query_encoding(struct snapshot *snapshot, const char *path, struct encoding *encoding,
                    GError **error)
{
    g_autoptr(file_vector) found = snapshot_file(snapshot, path, error);
    g_autoptr(Source) source = source_new();
    bool ok =
        found && (found->count == 0 || source_load(source, snapshot, &found->items[0], error));
    *encoding = source_encoding(source);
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
                source->file.path);
}

const struct indexed_file *source_file(const struct source *source)
{
    return &source->file;
}

struct snapshot *source_snapshot(const struct source *source)
{
    return source->snapshot;
}

void *source_cache(struct source *source, const struct cache_slot *slot)
{
    return cache_get(&source->derived, slot);
}

GError **source_late_error(struct source *source)
{
    return source->late_error ? NULL : &source->late_error;
}

struct slice source_range(struct source *source, uint32_t offset, uint32_t length)
{
    return text_record_range(&source->text, offset, length);
}

struct text_record *source_text_record(struct source *source)
{
    return &source->text;
}

uint32_t source_size(const struct source *source)
{
    return (uint32_t)source->text.text.count;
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

uint32_t source_line_number(struct source *source, uint32_t offset)
{
    struct line resume = source->last_line;
    uint32_t number = source_line_at(source, offset).number;
    source->last_line = resume;
    return number;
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
                      hit_vector *hits)
{
    hits->count = 0;
    analysis_record_hits_in(&source->analysis, name, range, hits);
    if (!name.data)
        vector_sort(hits, compare_hits);
    if (source->precise.entities.count)
        precise_merge(&source->precise, name, (uint32_t)source->text.text.count, range, hits);
}

void source_hits_in(struct source *source, struct hit_range *range, hit_vector *hits)
{
    read_hits(source, (struct slice){0}, range, hits);
}

void source_hits_of_in(struct source *source, struct slice name, struct hit_range *range,
                       hit_vector *hits)
{
    read_hits(source, name.data ? name : slice_of(""), range, hits);
}

void source_outline_in(struct source *source, struct hit_range *range, hit_vector *hits)
{
    source_hits_in(source, range, hits);
    VECTOR_KEEP(struct hit, hit, hits,
                (hit_infer_head(hit), hit->role != ROLE_REF && hit->binding == NONE));
}

void source_hits(struct source *source, hit_vector *hits)
{
    source_hits_in(source, &HIT_RANGE_WHOLE, hits);
}

void source_outline(struct source *source, hit_vector *hits)
{
    source_outline_in(source, &HIT_RANGE_WHOLE, hits);
}

void source_hits_of(struct source *source, struct slice name, hit_vector *hits)
{
    source_hits_of_in(source, name, &HIT_RANGE_WHOLE, hits);
}

void source_written_hits_of(struct source *source, struct slice name, struct hit_range *range,
                            hit_vector *hits)
{
    hits->count = 0;
    analysis_record_hits_in(&source->analysis, name, range, hits);
}

const struct span *source_spans(struct source *source, size_t *count)
{
    analysis_record_read_spans(&source->analysis);
    *count = source->analysis.spans.count;
    return source->analysis.spans.items;
}

const module_clause_vector *source_clauses(struct source *source)
{
    analysis_record_read_clauses(&source->analysis);
    return &source->analysis.clauses;
}

const struct span *source_span_at(struct source *source, uint32_t offset)
{
    analysis_record_read_spans(&source->analysis);
    VECTOR_FOREACH_BETWEEN (struct span, span, &source->analysis.spans, end, offset + 1, NONE)
        return span->start <= offset ? span : NULL;
    return NULL;
}

const arm_vector *source_arms(struct source *source)
{
    analysis_record_read_conditions(&source->analysis);
    return &source->analysis.conditions;
}

const struct precise_fact *source_facts_of(struct source *source, const struct hit *hit,
                                           size_t *count)
{
    return precise_facts_of(&source->precise, hit, count);
}
