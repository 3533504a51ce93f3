#include "query/files.h"

#include "query/session.h"
#include "store/terms.h"

#include <fnmatch.h>

GString *query_end_of_prefix(const char *prefix)
{
    GString *end = g_string_new(prefix);
    while (end->len && (uint8_t)end->str[end->len - 1] == 0xff)
        g_string_truncate(end, end->len - 1);
    if (end->len)
        end->str[end->len - 1] = (char)((uint8_t)end->str[end->len - 1] + 1);
    else /* longer than a name can be */
        for (int i = 0; i <= NAME_MAX; i++)
            g_string_append_c(end, (char)0xff);
    return end;
}

static struct slice slice_of_string(const GString *string)
{
    return (struct slice){string->str, string->len};
}

GArray *query_file(struct query *query, const char *path, GError **error)
{
    /* With its NUL, a path sorts just after itself. */
    return store_files_between(query->store, slice_of(path), (struct slice){path, strlen(path) + 1},
                               1, error);
}

GArray *query_files(struct query *query, const char *prefix, GError **error)
{
    g_autoptr(GString) end = query_end_of_prefix(prefix);
    GArray *files =
        store_files_between(query->store, slice_of(prefix), slice_of_string(end), -1, error);
    if (files)
        store_keep_admitted(query->store, files, 0);
    return files;
}

GArray *query_files_with_word(struct query *query, const char *word, unsigned flags, GError **error)
{
    return query_files_with_rare_word(query, word, flags, SIZE_MAX, error);
}

GArray *query_files_with_rare_word(struct query *query, const char *word, unsigned flags,
                                   size_t limit, GError **error)
{
    struct slice name = slice_of(word);
    struct terms *terms = terms_open(query->store, name);
    posting_vector postings = {0};
    for (struct slice term; terms_next(terms, &term) && term.length == name.length;) {
        if (slice_equal(term, name)) {
            terms_postings(terms, &postings);
            break;
        }
    }
    bool ok = terms_close(terms, error);
    size_t count = 0;
    VECTOR_FOREACH (const struct posting, posting, &postings)
        count += (posting->flags & flags) != 0;
    GArray *files = file_list_new();
    VECTOR_FOREACH (const struct posting, posting, &postings)
        if (ok && count <= limit && (posting->flags & flags))
            ok = store_files_with(query->store, posting->content, posting->flags, files, error);
    vector_release(&postings);
    if (!ok)
        g_clear_pointer(&files, g_array_unref);
    return files;
}

GArray *query_folder(struct query *query, const char *folder, GError **error)
{
    g_autofree char *prefix = *folder ? g_strconcat(folder, "/", NULL) : g_strdup("");
    g_autoptr(GString) end = query_end_of_prefix(prefix);
    g_autoptr(GString) from = g_string_new(prefix);
    g_autoptr(GArray) entries = file_list_new();
    /* One seek an entry, so that the files below a subfolder cost nothing. */
    for (;;) {
        g_autoptr(GArray) next = store_files_between(query->store, slice_of_string(from),
                                                     slice_of_string(end), 1, error);
        if (!next)
            return NULL;
        if (next->len == 0)
            return g_steal_pointer(&entries);
        struct indexed_file entry = g_array_index(next, struct indexed_file, 0);
        const char *slash = strchr(entry.path + strlen(prefix), '/');
        if (slash)
            entry = (struct indexed_file){.path = g_strndup(entry.path, slash + 1 - entry.path)};
        else
            entry.path = g_strdup(entry.path);
        g_array_append_val(entries, entry);
        g_string_assign(from, entry.path);
        if (slash)
            from->str[from->len - 1]++;
        else
            g_string_append_c(from, 0);
    }
}

bool query_choose_types(struct query *query, const char *const *types, GError **error)
{
    uint64_t languages = 0;
    for (; *types; types++) {
        uint64_t named = languages_of_type(*types);
        if (!named) {
            g_autofree char *known = language_list();
            return fail(error, ERROR_INVALID, "unknown type '%s'; choose from %s", *types, known);
        }
        languages |= named;
    }
    store_confine_languages(query->store, languages);
    return true;
}

bool query_path_matches(const char *filter, const char *path)
{
    while (g_str_has_prefix(filter, "./"))
        filter += 2;
    filter += *filter == '/';
    return g_str_has_prefix(path, filter) ||
           (strpbrk(filter, "*?[") && fnmatch(filter, path, FNM_LEADING_DIR) == 0);
}

bool query_path_passes(const char *const *filters, const char *path)
{
    if (!filters || !*filters)
        return true;
    for (; *filters; filters++)
        if (query_path_matches(*filters, path))
            return true;
    return false;
}

void query_keep_paths(GArray *files, const char *const *filters)
{
    guint kept = 0;
    for (guint i = 0; i < files->len; i++) {
        struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        if (!query_path_passes(filters, file->path))
            continue;
        struct indexed_file dropped = g_array_index(files, struct indexed_file, kept);
        g_array_index(files, struct indexed_file, kept++) = *file;
        *file = dropped;
    }
    g_array_set_size(files, kept);
}
