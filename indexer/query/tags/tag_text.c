/* tags_of_text. Only the files that differ from the index are read from the disk. */
#include "query/tags/tag_parts.h"
#include "query/text/grep.h"
#include "snapshot/files.h"
#include "snapshot/sweep.h"
#include "util/stamp.h"

#include <fcntl.h>
#include <unistd.h>

/* In the `flags` of a file. */
enum { IS_CHANGED = 1 };

struct text_search {
    struct snapshot *snapshot;
    const struct tag_request *request;
    struct grep *grep;
    GError *error;
};

static void pack_other_lines(struct source *source, const hit_vector *hits, guint limit,
                             GString *found)
{
    guint next = 0;
    for (uint32_t number = 1; limit && number <= source_line_count(source); number++) {
        struct line line = source_line(source, number);
        if (next < hits->count && hits->items[next].offset <= line.offset + line.text.length) {
            next++;
        } else {
            tag_pack(found, 0, &(struct tag){.line = number, .text = line.text});
            limit--;
        }
    }
}

static bool pack_lines(const struct text_search *search, struct source *source, const char *path,
                       hit_vector *hits, GString *found, GError **error)
{
    const struct tag_request *request = search->request;
    guint limit = request->is_one_a_file ? 1 : G_MAXUINT;
    struct grep_options options = {.is_one_a_line = true,
                                   .line_limit = request->is_inverted ? 0 : limit};
    hits->count = 0;
    if (!grep_hits(search->grep, source, &options, hits))
        return fail(error, ERROR_INVALID, "the pattern takes too many steps on a line of %s", path);
    if (request->is_inverted)
        pack_other_lines(source, hits, limit, found);
    for (size_t i = 0; !request->is_inverted && i < hits->count; i++) {
        struct tag tag = tag_of_hit(source, &hits->items[i]);
        tag_pack(found, 0, &tag);
    }
    return true;
}

static bool visit_lines(const struct text_search *search, const char *path, struct slice found)
{
    struct tag tag;
    for (uint32_t unused; tag_unpack(&found, &unused, &tag);) {
        tag.path = path;
        if (!search->request->visit(&tag, search->request->data))
            return false;
    }
    return true;
}

/* Whether to go on. A file that is no longer text has no lines. */
static bool search_present(struct text_search *search, const char *path, bool must_be_text)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(GString) found = g_string_new(NULL);
    g_autoptr(Source) source = source_new();
    if (tag_load_present(source, search->snapshot, search->request, path,
                         must_be_text ? &search->error : NULL))
        pack_lines(search, source, path, hits, found, &search->error);
    return !search->error && visit_lines(search, path, slice_of_string(found));
}

static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *search, GError **error)
{
    return file->flags == IS_CHANGED || pack_lines(search, source, file->path, hits, found, error);
}

static bool take(const struct indexed_file *file, struct slice found, void *search)
{
    return file->flags == IS_CHANGED ? search_present(search, file->path, false)
                                     : visit_lines(search, file->path, found);
}

/* Appends to `chosen` those of `files` that have changed, or whose contents may match. */
static void choose_files(int root, file_vector *files, const id_vector *contents,
                         file_vector *chosen)
{
    g_autoptr(GHashTable) candidates = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; contents && i < contents->count; i++)
        g_hash_table_add(candidates, &contents->items[i]);
    for (size_t i = 0; i < files->count; i++) {
        struct indexed_file file = files->items[i];
        struct stat status;
        bool is_changed = root >= 0 && (fstatat(root, file.path, &status, 0) != 0 ||
                                        status.st_size != file.size ||
                                        nanoseconds_of(status.st_mtim) != file.mtime);
        file.flags = is_changed ? IS_CHANGED : 0;
        if (is_changed || !contents || g_hash_table_contains(candidates, &file.content))
            *vector_push(chosen) = file;
    }
}

static bool search_index(struct text_search *search, GError **error)
{
    const struct tag_request *request = search->request;
    g_autoptr(id_vector) contents = NULL;
    g_autoptr(file_vector) files = snapshot_files(search->snapshot, request->folder, error);
    if (!files ||
        (!request->is_inverted && !grep_contents(search->grep, search->snapshot, &contents, error)))
        return false;
    tag_arrange_files(request, request->files, files);
    g_autoptr(file_vector) chosen = file_vector_new();
    /* An index may be used without its tree. */
    int root = open(tag_root(search->snapshot, request), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    choose_files(root, files, contents, chosen);
    if (root >= 0)
        close(root);
    struct sweep_job job = {examine, take, search, .is_text_enough = true};
    return sweep_files(search->snapshot, chosen, &job, error);
}

bool tags_of_text(struct snapshot *snapshot, const struct tag_request *request,
                  const char *const *paths, GError **error)
{
    if (!*request->pattern)
        return true;
    g_autofree char *expression = tag_expression(request);
    size_t place;
    struct text_search search = {
        .snapshot = snapshot,
        .request = request,
        .grep = grep_new(expression, request->ignores_case ? GREP_IGNORE_CASE : 0, &place, error)};
    bool ok = search.grep && (paths || search_index(&search, error));
    for (bool goes_on = ok; goes_on && paths && *paths; paths++)
        goes_on =
            !g_str_has_prefix(*paths, request->folder) || search_present(&search, *paths, true);
    grep_free(search.grep);
    if (search.error)
        g_propagate_error(error, search.error);
    return ok && !search.error;
}
