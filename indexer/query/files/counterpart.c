#include "query/files/counterpart.h"

#include "query/symbols/lookup.h"
#include "snapshot/files.h"
#include "util/path.h"

enum { DEFINING_FILES_MAX = 500, LINES_SEARCHED = 300 };

struct definition_search {
    const char *path; /* that had it */
    struct location found;
    size_t files;
};

static bool note_definition(struct source *source, const struct indexed_file *file,
                            const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct definition_search *search = data;
    if (search->files++ == 0 || strcmp(file->path, search->path) == 0)
        search->found =
            (struct location){file->path, source_line_number(source, hits->items->offset),
                              .offset = hits->items->offset};
    return true;
}

/* The one in the same file, or else the only one. */
static bool find_definition(struct snapshot *snapshot, const char *qualified_name, enum kind kind,
                            const char *path, struct location *found, GError **error)
{
    struct definition_search search = {.path = path};
    struct lookup_request request = {.name = qualified_name,
                                     .roles = BIT(ROLE_DEF),
                                     .kinds = BIT(kind),
                                     .files_max = DEFINING_FILES_MAX};
    bool ok = lookup_each(snapshot, &request, note_definition, &search, error);
    bool is_sure = search.files == 1 || g_strcmp0(search.found.path, path) == 0;
    *found = is_sure ? search.found : (struct location){0};
    return ok;
}

/* Leaves `source` empty if the snapshot has no such file. */
static bool load_if_there(struct source *source, struct snapshot *snapshot, const char *path,
                          bool *is_there, GError **error)
{
    g_autoptr(file_vector) file = snapshot_file(snapshot, path, error);
    *is_there = file && file->count;
    return file && (!file->count || source_load(source, snapshot, file->items, error));
}

bool counterpart_of_symbol(struct snapshot *from, struct location place, struct snapshot *to,
                           struct location *found, GError **error)
{
    *found = (struct location){0};
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    bool is_there;
    if (!load_if_there(source, from, place.path, &is_there, error))
        return false;
    if (is_there)
        source_hits(source, hits);
    const struct hit *hit =
        vector_search(hits, &(struct hit){.offset = place.offset}, hit_compare_offsets);
    struct resolution meant = hit ? resolve_hit(source, hit) : (struct resolution){0};
    return source_check(source, error) &&
           (!meant.qualified_name || !meant.symbol.path ||
            find_definition(to, meant.qualified_name, meant.symbol.kind, meant.symbol.path, found,
                            error));
}

/* The function around the line, or else the last definition up to it; or NULL. */
static const struct hit *anchor_of(struct source *source, struct line line, hit_vector *outline)
{
    uint32_t end = line.offset + (uint32_t)line.text.length;
    struct extent function = source_function_at(source, end - (end > line.offset));
    uint32_t last = function.name.data ? function.name_offset : end;
    const struct hit *anchor = NULL;
    source_outline(source, outline);
    VECTOR_FOREACH (const struct hit, hit, outline)
        if (hit->role == ROLE_DEF && hit->offset <= last)
            anchor = hit;
    return anchor;
}

/* The line nearest to `guess` that has this text, or 0. */
static uint32_t nearest_equal_line(struct source *source, struct slice text, int64_t guess)
{
    int64_t best = 0, last = MIN(guess + LINES_SEARCHED, source_line_count(source));
    for (int64_t number = MAX(guess - LINES_SEARCHED, 1); number <= last; number++)
        if (slice_equal(source_line(source, (uint32_t)number).text, text) &&
            (!best || ABS(number - guess) < ABS(best - guess)))
            best = number;
    return (uint32_t)best;
}

static bool find_file(struct snapshot *snapshot, const char *path, const char **found,
                      GError **error)
{
    g_autoptr(file_vector) files = snapshot_file(snapshot, path, error);
    if (files && !files->count && *path_name(path)) {
        file_vector_free(files);
        if ((files = snapshot_files(snapshot, "", error)))
            VECTOR_KEEP(struct indexed_file, file, files,
                        strcmp(path_name(file->path), path_name(path)) == 0);
    }
    if (!files)
        return false;
    *found = files->count == 1 ? files->items->path : NULL;
    g_autofree char *folder = g_strdup(path);
    for (char *slash; !*found && (slash = strrchr(folder, '/'));) {
        *slash = 0;
        g_autoptr(file_vector) entries = snapshot_folder(snapshot, folder, error);
        if (!entries)
            return false;
        g_autofree char *with_slash = g_strconcat(folder, "/", NULL);
        *found = entries->count ? store_keep_path(snapshot_store(snapshot), with_slash) : NULL;
    }
    *found = *found ? *found : "";
    return true;
}

bool counterpart_of_line(struct snapshot *from, struct location place, struct snapshot *to,
                         struct location *found, GError **error)
{
    *found = (struct location){0};
    g_autoptr(Source) old = source_new();
    g_autoptr(hit_vector) outline = hit_vector_new();
    bool is_there = false;
    if (place.line && !load_if_there(old, from, place.path, &is_there, error))
        return false;
    struct line line = is_there ? source_line(old, place.line) : (struct line){0};
    const struct hit *anchor = line.number ? anchor_of(old, line, outline) : NULL;
    int64_t guess = line.number;
    if (anchor) {
        g_autoptr(GString) name = g_string_new(NULL);
        source_qualified_name(old, anchor, name);
        if (!find_definition(to, name->str, anchor->kind, place.path, found, error))
            return false;
        guess += found->path ? (int64_t)found->line - source_line_number(old, anchor->offset) : 0;
    }
    if (!found->path && !find_file(to, place.path, &found->path, error))
        return false;
    g_autoptr(Source) new = source_new();
    if (!line.number || !*path_name(found->path))
        return true;
    if (!source_load_path(new, to, found->path, error))
        return false;
    /* A line such as `}` is everywhere, so it says nothing once its function has gone. */
    uint32_t equal = anchor && !found->line ? 0 : nearest_equal_line(new, line.text, guess);
    found->line = equal ? equal : found->line;
    return source_check(old, error) && source_check(new, error);
}
