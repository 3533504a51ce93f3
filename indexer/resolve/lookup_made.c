/* When a lookup offers the definitions that macros make, and which of them. */
#include "resolve/lookup_parts.h"
#include "resolve/macros/made_names.h"
#include "snapshot/narrowing.h"

static bool has_hit(struct lookup *lookup, struct source *source, hit_vector *hits)
{
    lookup_hits(lookup, source, hits);
    return hits->count > 0;
}

static bool find_written(struct lookup *lookup, bool *is_found, GError **error)
{
    if (lookup_is_qualified(lookup))
        return lookup_any_file(lookup, lookup->files, has_hit, is_found, error);
    /* The locals of other functions are not what a place, or a kind that is not local, means. */
    bool counts_locals = lookup->entities.count || (!lookup->is_at && !lookup->kinds) ||
                         (lookup->kinds & (BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_LABEL)));
    *is_found = false;
    for (size_t i = 0; i < lookup->files->count && !*is_found; i++)
        *is_found = counts_locals || (lookup->files->items[i].flags & WORD_GLOBAL_DEF);
    return true;
}

/* Sets `made`, unless a written definition counts. Of a local, none elsewhere does. */
static bool find_made(struct lookup *lookup, GError **error)
{
    struct made_request request = {.name = lookup->name.name,
                                   .qualifier = lookup->name.qualifier,
                                   .skips_locals = lookup->is_at,
                                   .offset = lookup->at_offset};
    if (lookup->at_file) {
        request.file = (const struct indexed_file *)lookup->at_file->items;
        lookup->made = made_definitions_find(lookup->snapshot, &request, &lookup->cut_at, error);
        if (!lookup->made || lookup->made->count)
            return lookup->made != NULL;
        g_clear_pointer(&lookup->made, made_definition_vector_free);
        request.file = NULL;
    }
    bool is_written;
    if (!find_written(lookup, &is_written, error))
        return false;
    return is_written || (lookup->made = made_definitions_find(lookup->snapshot, &request,
                                                               &lookup->cut_at, error));
}

bool lookup_infer_definitions(struct lookup *lookup, GError **error)
{
    if (!find_made(lookup, error))
        return false;
    if (!lookup->made)
        return true;
    lookup->files->count = 0;
    for (size_t i = 0; i < lookup->made->count; i++) {
        const struct made_definition *made = &lookup->made->items[i];
        if (i > 0 && strcmp(made->file.path, made[-1].file.path) == 0)
            continue;
        struct indexed_file file = made->file;
        file.flags |= WORD_DEF | WORD_GLOBAL_DEF;
        if (snapshot_admits(lookup->snapshot, &file))
            *vector_push(lookup->files) = file;
    }
    return true;
}

static bool is_in_container(const struct lookup *lookup, const char *container)
{
    struct slice wanted = slice_of(lookup->name.qualifier);
    struct slice actual = slice_of(container);
    return (lookup->name.is_rooted ? actual.length == wanted.length
                                   : actual.length >= wanted.length) &&
           qualifiers_agree(actual, wanted);
}

void lookup_made_hits(const struct lookup *lookup, const struct source *source, hit_vector *hits)
{
    hits->count = 0;
    for (size_t i = 0; i < lookup->made->count && !lookup->access; i++) {
        const struct made_definition *made = &lookup->made->items[i];
        struct hit hit = {.name = slice_of(lookup->name.name),
                          .qualifier = slice_of(""),
                          .offset = made->offset,
                          .length = made->length,
                          .binding = NONE,
                          .role = ROLE_DEF,
                          .kind = made->kind,
                          .inferred = true,
                          .made_by = made->macros};
        if (strcmp(made->file.path, source_file(source)->path) == 0 &&
            (!lookup->kinds || (BIT(made->kind) & lookup->kinds)) &&
            (is_in_container(lookup, made->container) ||
             is_in_container(lookup, made->open_container)))
            *vector_push(hits) = hit;
    }
}
