#include "query/changes/symbol_history.h"

#include "git/line_log.h"
#include "query/files/file_history.h"
#include "query/files/repositories.h"
#include "snapshot/narrowing.h"
#include "snapshot/source_buffer.h"
#include "util/hash.h"

#include <inttypes.h>

struct history_reader {
    struct symbol_history *history;
    struct snapshot *snapshot; /* the caller's */
    const struct symbol_history_request *request;
    GHashTable *numbers; /* of the paths, from 1 */
    struct source *source;
};

static guint number_of_path(struct history_reader *reader, const char *path)
{
    GPtrArray *paths = reader->history->paths;
    if (!g_hash_table_contains(reader->numbers, path)) {
        g_ptr_array_add(paths, g_strdup(path));
        g_hash_table_insert(reader->numbers, paths->pdata[paths->len - 1],
                            GUINT_TO_POINTER(paths->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->numbers, path)) - 1;
}

/* What a macro makes has no text of its own, so the line of the macro's call stands for it. */
static struct hashed_definition made_definition(struct source *source, const struct hit *hit,
                                                guint file)
{
    struct line line = source_line_at(source, hit->offset);
    uint64_t hash = XXH3_64bits(line.text.data, line.text.length);
    return (struct hashed_definition){slice_dup(hit->name),
                                      g_strdup(hit->made_name),
                                      hit->kind,
                                      file,
                                      hit->offset,
                                      line.number,
                                      line.number,
                                      line.number,
                                      NONE,
                                      .hash = hash,
                                      .signature_hash = hash};
}

static void read_selected(struct history_reader *reader, struct lookup *lookup, guint file,
                          hashed_definition_vector *selected)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(hashed_definition_vector) all = hashed_definition_vector_new();
    lookup_hits(lookup, reader->source, hits);
    if (hits->count)
        definitions_read(reader->source, file, all);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        size_t before = selected->count;
        VECTOR_FOREACH (struct hashed_definition, definition, all) {
            if (definition->name && definition->offset == hit->offset) {
                *vector_push(selected) = *definition;
                *definition = (struct hashed_definition){0};
            }
        }
        if (selected->count == before && hit->made_by)
            *vector_push(selected) = made_definition(reader->source, hit, file);
    }
}

/* Most revisions have the very file that the one before had. NULL is failure. */
static const hashed_definition_vector *definitions_in(struct history_reader *reader,
                                                      struct snapshot *other, struct lookup *lookup,
                                                      const struct indexed_file *file,
                                                      GError **error)
{
    GHashTable *by_text = reader->history->by_text;
    g_autofree char *key = g_strdup_printf("%" PRId64 " %s", file->content, file->path);
    hashed_definition_vector *selected = g_hash_table_lookup(by_text, key);
    if (selected)
        return selected;
    if (reader->request->files_max && g_hash_table_size(by_text) >= reader->request->files_max) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "too many files define '%s'; give its owner or a path", lookup_name(lookup));
        return NULL;
    }
    if (!source_load(reader->source, other, file, error))
        return NULL;
    selected = hashed_definition_vector_new();
    g_hash_table_insert(by_text, g_steal_pointer(&key), selected);
    read_selected(reader, lookup, number_of_path(reader, file->path), selected);
    return source_check(reader->source, error) ? selected : NULL;
}

/* A tag of one project says nothing about another's definitions. */
static void find_standing(const struct symbol_history *history, struct snapshot *revision,
                          struct symbol_state *state)
{
    vector_append(&state->standing, state->definitions.items, state->definitions.count);
    if (!state->revision || state == history->states.items)
        return;
    VECTOR_FOREACH (const struct hashed_definition, earlier, &state[-1].standing)
        if (!query_repository_folder(revision, symbol_history_path(history, earlier)))
            *vector_push(&state->standing) = *earlier;
}

static bool read_state(struct history_reader *reader, struct symbol_state *state, GError **error)
{
    const struct lookup_request *asked = &reader->request->asked;
    struct lookup_request request = {.name = asked->name,
                                     .only_spelt = true,
                                     .roles = BIT(ROLE_DEF),
                                     .kinds = asked->kinds ? asked->kinds : ~(unsigned)LOCAL_KINDS,
                                     .paths = asked->paths};
    struct snapshot *other = snapshot_open_revision(reader->snapshot, state->revision, error);
    struct lookup *lookup = other ? lookup_new(other, &request, error) : NULL;
    reader->source = source_new();
    bool ok = lookup != NULL;
    for (size_t i = 0; ok && i < lookup_files(lookup)->count; i++) {
        const struct indexed_file *file = &lookup_files(lookup)->items[i];
        if (!snapshot_admits(reader->snapshot, file))
            continue;
        const hashed_definition_vector *found = definitions_in(reader, other, lookup, file, error);
        if ((ok = found != NULL))
            vector_append(&state->definitions, found->items, found->count);
    }
    if (ok)
        find_standing(reader->history, other, state);
    ok = ok && snapshot_confirm(other, error);
    source_free(reader->source);
    lookup_free(lookup);
    snapshot_free(other);
    return ok;
}

struct rival_search {
    const struct entity_info *info;
    bool is_found;
};

static bool note_rival(struct source *source G_GNUC_UNUSED, const struct indexed_file *file,
                       const hit_vector *hits G_GNUC_UNUSED, void *data,
                       GError **error G_GNUC_UNUSED)
{
    struct rival_search *search = data;
    VECTOR_FOREACH (const struct entity_place, place, &search->info->places)
        if (strcmp(place->path, file->path) == 0)
            return true;
    return search->is_found = true;
}

bool symbol_history_telling_path(struct snapshot *snapshot, const struct entity_info *info,
                                 const char **path, GError **error)
{
    struct rival_search rivals = {.info = info};
    struct lookup_request defined = {.name = info->name,
                                     .only_spelt = true,
                                     .roles = BIT(ROLE_DEF),
                                     .kinds = BIT(info->kind),
                                     .only_written = true};
    bool ok = lookup_each(snapshot, &defined, note_rival, &rivals, error);
    *path = rivals.is_found ? entity_main_place(info)->path : NULL;
    return ok;
}

struct symbol_history *symbol_history_new(struct snapshot *snapshot,
                                          const struct symbol_history_request *request,
                                          GError **error)
{
    const revision_vector *revisions = snapshot_revisions(snapshot, error);
    if (!revisions)
        return NULL;
    g_autoptr(SymbolHistory) history = g_new(struct symbol_history, 1);
    *history = (struct symbol_history){
        .paths = g_ptr_array_new_with_free_func(g_free),
        .by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify)hashed_definition_vector_free)};
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    struct history_reader reader = {history, snapshot, request, .numbers = numbers};
    static const hashed_definition_vector nothing;
    for (size_t i = 0; i < revisions->count + request->ends_with_work_tree; i++) {
        struct symbol_state *state = vector_push(&history->states);
        *state =
            (struct symbol_state){.revision = i < revisions->count ? &revisions->items[i] : NULL};
        if (!read_state(&reader, state, error))
            return NULL;
        definitions_compare(i ? &state[-1].standing : &nothing, &state->standing, &state->changes);
    }
    return g_steal_pointer(&history);
}

void symbol_history_free(struct symbol_history *history)
{
    VECTOR_FOREACH (struct symbol_state, state, &history->states) {
        vector_release(&state->definitions);
        vector_release(&state->standing);
        vector_release(&state->changes);
    }
    vector_release(&history->states);
    g_ptr_array_unref(history->paths);
    g_hash_table_unref(history->by_text);
    g_free(history);
}

/* The work tree's text may not be the commit's, so its lines are found again there. */
static bool find_committed_lines(struct snapshot *snapshot, const struct repository *repository,
                                 const char *path, struct hashed_definition *definition,
                                 GError **error)
{
    g_autoptr(FileHistory) history = file_history_new(snapshot, path, error);
    g_autoptr(Revision) head =
        history ? file_history_revision(history, repository->head, error) : NULL;
    if (!head)
        return false;
    g_autoptr(Source) source = source_new();
    g_autoptr(hashed_definition_vector) all = hashed_definition_vector_new();
    source_load_buffer(source, snapshot, path, git_output(head->text));
    definitions_read(source, 0, all);
    const struct hashed_definition *nearest = NULL;
    VECTOR_FOREACH (const struct hashed_definition, each, all)
        if (each->kind == definition->kind &&
            strcmp(each->qualified_name, definition->qualified_name) == 0 &&
            (!nearest || ABS((int64_t)each->line - definition->line) <
                             ABS((int64_t)nearest->line - definition->line)))
            nearest = each;
    if (!nearest)
        return history_fail(error, HISTORY_ABSENT, "the last commit does not have this definition");
    definition->first_line = nearest->first_line;
    definition->last_line = nearest->last_line;
    return true;
}

const struct symbol_state *symbol_state_before(const struct symbol_history *history,
                                               const struct symbol_state *state,
                                               const struct hashed_definition *old)
{
    for (size_t i = 0; !old && i < state->changes.count; i++)
        old = state->changes.items[i].old;
    for (const struct symbol_state *earlier = state; old && earlier > history->states.items;) {
        earlier--;
        VECTOR_FOREACH (const struct hashed_definition, own, &earlier->definitions)
            if (own->file == old->file)
                return earlier;
    }
    return state - (state > history->states.items);
}

struct log *symbol_history_commits(const struct symbol_history *history, struct snapshot *snapshot,
                                   const struct symbol_state *state,
                                   const struct hashed_definition *definition, guint limit,
                                   GError **error)
{
    const char *path = symbol_history_path(history, definition);
    struct snapshot *other = snapshot_open_revision(snapshot, state->revision, error);
    snapshot_pause(snapshot);
    int64_t deadline = git_deadline();
    g_autoptr(Repository) repository =
        other ? query_repository_of(other, path, deadline, error) : NULL;
    struct hashed_definition committed = *definition;
    bool ok = repository &&
              (state->revision || find_committed_lines(other, repository, path, &committed, error));
    snapshot_free(other);
    g_autofree char *name = ok ? repository_name_of(repository, path) : NULL;
    return ok ? log_of_lines(repository, name, committed.first_line, committed.last_line, limit,
                             deadline, error)
              : NULL;
}
