#include "query/editor/draft.h"

#include "query/editor/line_pairs.h"
#include "query/files.h"
#include "query/source_buffer.h"

struct draft {
    GString *text;
    uint64_t languages;     /* as draft_new got them */
    enum language language; /* what they change the file's language to, else LANGUAGE_TEXT */
    struct query *query;    /* these two are NULL until the first refresh */
    char *path;
    struct source *own, *stored;
    struct line_pairs *pairs; /* from `stored` to `own`; NULL until they are needed */
    bool is_analysed;         /* `own` has the text */
    bool is_compared, is_edited;
    int64_t generation, content, mtime; /* of what is in `stored`; the content is 0 if nothing is */
};

struct draft *draft_new(uint64_t languages)
{
    struct draft *draft = g_new(struct draft, 1);
    *draft =
        (struct draft){g_string_new(NULL), languages, .own = source_new(), .stored = source_new()};
    return draft;
}

void draft_free(struct draft *draft)
{
    if (!draft)
        return;
    g_string_free(draft->text, TRUE);
    g_free(draft->path);
    source_free(draft->own);
    source_free(draft->stored);
    line_pairs_free(draft->pairs);
    g_free(draft);
}

struct slice draft_text(const struct draft *draft)
{
    return (struct slice){draft->text->str, draft->text->len};
}

void draft_edit(struct draft *draft, size_t start, size_t end, struct slice text)
{
    g_string_erase(draft->text, (gssize)start, (gssize)(end - start));
    g_string_insert_len(draft->text, (gssize)start, text.data, (gssize)text.length);
    draft->is_analysed = draft->is_compared = false;
}

bool draft_replace_by_saved(struct draft *draft, struct slice bytes)
{
    const char *encoding = encoding_choose(bytes, source_encoding(draft->stored).name);
    g_autoptr(GBytes) text = encoding ? encoding_decode(encoding, bytes, NULL) : NULL;
    if (encoding && !text)
        return false;
    draft_edit(draft, 0, draft_text(draft).length, text ? slice_of_gbytes(text) : bytes);
    return true;
}

bool draft_refresh(struct draft *draft, struct query *query, const char *path, GError **error)
{
    g_autoptr(GArray) found = query_file(query, path, error);
    if (!found)
        return false;
    struct indexed_file file =
        found->len ? g_array_index(found, struct indexed_file, 0) : (struct indexed_file){0};
    draft->query = query;
    if (g_strcmp0(draft->path, path) != 0) {
        g_free(draft->path);
        draft->path = g_strdup(path);
        draft->language = source_buffer_override(query, path, draft_text(draft), draft->languages);
        draft->is_analysed = draft->is_compared = false;
    }
    if (draft->is_compared && draft->generation == query_generation(query) &&
        draft->content == file.content && draft->mtime == file.mtime)
        return true;

    g_clear_pointer(&draft->pairs, line_pairs_free);
    draft->generation = query_generation(query);
    draft->content = file.content;
    draft->mtime = file.mtime;
    draft->is_compared = !file.content || source_load(draft->stored, query, &file, error);
    draft->is_edited = !file.content || draft->language != LANGUAGE_TEXT ||
                       !slice_equal(source_text(draft->stored), draft_text(draft));
    return draft->is_compared;
}

const char *draft_path(const struct draft *draft)
{
    return draft->path;
}

bool draft_is_edited(const struct draft *draft)
{
    return draft->is_edited;
}

struct source *draft_source(struct draft *draft)
{
    if (!draft->is_edited)
        return draft->stored;
    if (!draft->is_analysed)
        source_load_buffer_as(draft->own, draft->query, draft->path, draft_text(draft),
                              draft->language);
    draft->is_analysed = true;
    return draft->own;
}

static uint32_t carry(struct draft *draft, enum side from, uint32_t offset)
{
    if (!draft->pairs)
        draft->pairs = line_pairs_new(source_text(draft->stored), draft_text(draft));
    return line_pairs_carry(draft->pairs, from, offset);
}

uint32_t draft_carry(struct draft *draft, uint32_t offset)
{
    return carry(draft, SIDE_OLD, offset);
}

/* The one of `stored_hits` that `hit` was, if the compiler resolved it; else NULL. */
static const struct hit *resolved_as(struct draft *draft, const struct hit *hit,
                                     GArray *stored_hits)
{
    if (stored_hits->len == 0)
        return NULL;
    struct hit key = {.offset = carry(draft, SIDE_NEW, hit->offset)};
    guint index;
    if (!g_array_binary_search(stored_hits, &key, hit_compare_offsets, &index))
        return NULL;
    const struct hit *stored = &g_array_index(stored_hits, struct hit, index);
    return stored->entity ? stored : NULL;
}

bool draft_resolved_place(struct draft *draft, const struct hit *hit, uint32_t *line,
                          uint32_t *column)
{
    g_autoptr(GArray) stored_hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    /* An edit elsewhere may have made a local of the name. */
    if (draft->is_edited && draft->content && hit->binding == NONE)
        source_hits_of(draft->stored, hit->name, stored_hits);
    const struct hit *stored = draft->is_edited ? resolved_as(draft, hit, stored_hits) : hit;
    /* ... or have taken its local away. */
    if (!stored || !stored->entity || (draft->is_edited && stored->binding != NONE))
        return false;
    struct line stored_line = source_line_at(draft->stored, stored->offset);
    *line = stored_line.number;
    *column = stored->offset - stored_line.offset + 1;
    return true;
}

static void add_made(struct draft *draft, const GArray *wanted, GArray *hits)
{
    for (guint i = 0; i < wanted->len; i++) {
        struct hit hit = g_array_index(wanted, struct hit, i);
        hit.offset = hit.made_by ? draft_carry(draft, hit.offset) : NONE;
        if (hit.offset != NONE)
            g_array_append_val(hits, hit);
    }
    g_array_sort(hits, hit_compare_offsets);
}

void draft_hits(struct draft *draft, struct lookup *lookup, struct lookup *by_name, unsigned roles,
                GArray *hits)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct hit));
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(struct hit));
    if (draft->content) {
        source_hits_of(draft->stored, slice_of(lookup_name(lookup)), all);
        lookup_hits(lookup, draft->stored, wanted);
    }
    lookup_hits(by_name, draft_source(draft), hits);
    guint kept = 0;
    for (guint i = 0; i < hits->len; i++) {
        struct hit hit = g_array_index(hits, struct hit, i);
        const struct hit *was = resolved_as(draft, &hit, all);
        if (was && was->binding == NONE) {
            was = resolved_as(draft, &hit, wanted);
            if (!was)
                continue;
            hit.entity = was->entity;
            hit.role = was->role;
            hit.kind = was->kind;
            hit.access = was->access;
        } else if (!(roles & BIT(ROLE_REF))) {
            hit_infer_head(&hit);
        }
        if (hit.binding == NONE && (roles & BIT(hit.role)))
            g_array_index(hits, struct hit, kept++) = hit;
    }
    g_array_set_size(hits, kept);
    add_made(draft, wanted, hits);
}
