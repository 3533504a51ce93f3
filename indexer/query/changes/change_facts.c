/* change_facts_read. */
#include "measure/imports.h"
#include "measure/measures.h"
#include "query/calls/calls.h"
#include "query/changes/change_list.h"

static bool find_place(struct change_list *list, const struct definition_change *change,
                       struct location *place, GError **error)
{
    const char *path = change_file(list, change)->present_path;
    if (!path)
        return true;
    if (path != list->present_path) {
        g_autoptr(Source) source = source_new();
        if (!source_load_path(source, list->files->snapshot, path, error))
            return false;
        hashed_definition_vector_free(list->present);
        definitions_read(source, 0, list->present = hashed_definition_vector_new());
        list->present_path = path;
    }
    const struct hashed_definition *subject = change_subject(change);
    int best = change->new ? 0 : 1; /* another overload must not stand in for a removed one */
    VECTOR_FOREACH (const struct hashed_definition, now, list->present) {
        int likeness =
            1 + (now->signature_hash == subject->signature_hash) + (now->hash == subject->hash);
        if (likeness > best && now->kind == subject->kind &&
            strcmp(now->qualified_name, subject->qualified_name) == 0) {
            best = likeness;
            *place = (struct location){path, .offset = now->offset};
        }
    }
    return true;
}

static bool count_hits(struct source *source G_GNUC_UNUSED,
                       const struct indexed_file *file G_GNUC_UNUSED, const hit_vector *hits,
                       void *count, GError **error G_GNUC_UNUSED)
{
    *(size_t *)count += hits->count;
    return true;
}

static bool count_callers(struct snapshot *snapshot, const struct definition_change *change,
                          struct change_facts *facts, GError **error)
{
    const struct hashed_definition *subject = change_subject(change);
    unsigned callable = BIT(KIND_FUNCTION) | BIT(KIND_MACRO);
    if (!(BIT(subject->kind) & callable))
        return true;
    struct call_request request = {{.at = facts->place}, CALLERS, .depth = 1};
    if (!facts->place.path) {
        /* One definition elsewhere is taken for this one, moved since; unless it was removed. */
        size_t others = 0;
        struct lookup_request defined = {subject->qualified_name, .only_written = true,
                                         .roles = BIT(ROLE_DEF), .kinds = callable};
        if (!lookup_each(snapshot, &defined, count_hits, &others, error))
            return false;
        if (others > (change->new != NULL))
            return true;
        request.function.name = subject->qualified_name;
    }
    struct call_graph graph;
    bool ok = query_calls(snapshot, &request, &graph, error);
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    VECTOR_FOREACH (const struct call_site, site, &graph.sites)
        g_hash_table_add(callers, GSIZE_TO_POINTER(site->found));
    facts->callers = g_hash_table_size(callers);
    call_graph_release(&graph);
    return ok;
}

static bool load(struct change_list *list, guint number, GError **error)
{
    struct changeset_file *file = &list->files->files.items[number];
    if (list->loaded == file)
        return true;
    list->loaded = file;
    return changeset_file_load(list->files, file, list->sources, error);
}

static struct slice lines_of(struct source *source, const struct hashed_definition *definition)
{
    uint32_t start = source_line(source, definition->first_line).offset;
    struct line last = source_line(source, definition->last_line);
    return (struct slice){source_text(source).data + start, last.offset + last.text.length - start};
}

static bool is_in_hunk(const struct diff *diff, uint32_t new_index)
{
    VECTOR_FOREACH (const struct hunk, hunk, diff->hunks)
        if (new_index - hunk->start[SIDE_NEW] < hunk->count[SIDE_NEW])
            return true;
    return false;
}

/* Compares the two definitions alone, since a diff of the file would not follow a move. */
static bool drop_kept_lines(struct change_list *list, const struct definition_change *change,
                            u32_vector *lines, GError **error)
{
    if (!load(list, change->old->file, error))
        return false;
    g_autoptr(GString) old =
        append_slice(g_string_new(NULL), lines_of(list->sources[SIDE_OLD], change->old));
    if (!load(list, change->new->file, error))
        return false;
    g_autoptr(Diff) diff =
        diff_new(slice_of_string(old), lines_of(list->sources[SIDE_NEW], change->new),
                 git_deadline(), error);
    if (diff)
        VECTOR_KEEP(uint32_t, line, lines, is_in_hunk(diff, *line - change->new->first_line));
    return diff != NULL;
}

static bool find_unrun_lines(struct change_list *list, const struct definition_change *change,
                             struct change_facts *facts, GError **error)
{
    const struct hashed_definition *new = change->new;
    const struct import *import;
    if (!measure_import(list->files->snapshot, IMPORT_COVERAGE, &import, error))
        return false;
    if (!import || !new)
        return true;
    if (!load(list, new->file, error))
        return false;
    struct source *source = list->sources[SIDE_NEW];
    const struct measures *measures = source_measures(source);
    bool is_current = measures->coverage.lines.count > 0;
    VECTOR_FOREACH (const uint32_t, stale, &measures->stale_functions[IMPORT_COVERAGE])
        is_current &= *stale != new->offset;
    /* A type's lines include those of its methods, which have rows of their own. */
    for (uint32_t line = new->first_line; new->kind == KIND_FUNCTION &&line <= new->last_line;
         line++)
        if (source_line_coverage(source, line).hits == 0)
            *vector_push(&facts->unrun_lines) = line;
    if (!source_check(source, error) ||
        (change->old && facts->unrun_lines.count &&
         !drop_kept_lines(list, change, &facts->unrun_lines, error)))
        return false;
    facts->has_coverage = is_current || facts->unrun_lines.count;
    return true;
}

bool change_facts_read(struct change_list *list, const struct definition_change *change,
                       struct change_facts *facts, GError **error)
{
    *facts = (struct change_facts){0};
    return find_place(list, change, &facts->place, error) &&
           count_callers(list->files->snapshot, change, facts, error) &&
           find_unrun_lines(list, change, facts, error);
}
