#include "query/measured/imports.h"

#include "query/files.h"
#include "query/session.h"
#include "store/imports.h"

void query_forget_imports(struct query *query)
{
    struct open_imports *open = &query->own_imports;
    g_clear_pointer(&open->store, store_close);
    g_clear_pointer(&open->list, g_array_unref);
    memset(open->used, 0, sizeof open->used);
    g_clear_error(&open->failure);
}

void query_omit_imports(struct query *query, const GError *failure)
{
    query_forget_imports(query);
    query->own_imports.list = g_array_new(FALSE, FALSE, sizeof(struct import));
    query->own_imports.failure = g_error_copy(failure);
}

/* Passes on what was read from the imports file. NULL is a failure, which gets its code here. */
static void *blame_imports(void *result, GError **error)
{
    if (!result && error)
        (*error)->code = ERROR_IMPORTS;
    return result;
}

const GArray *query_imports(struct query *query, GError **error)
{
    struct open_imports *open = query->imports;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&open->lock);
    if (open->list)
        return open->list;
    if (!open->store && !imports_open(query->store, &open->store, error))
        return blame_imports(NULL, error);
    open->list = open->store ? imports_list(open->store, error)
                             : g_array_new(FALSE, FALSE, sizeof(struct import));
    for (guint i = 0; open->list && i < open->list->len; i++) {
        const struct import *import = &g_array_index(open->list, struct import, i);
        if (import->is_chosen)
            open->used[import->kind] = import;
    }
    return blame_imports(open->list, error);
}

const struct import *query_import_named(struct query *query, const char *name, GError **error)
{
    const GArray *list = query_imports(query, error);
    if (!list)
        return NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const struct import *import = &g_array_index(list, struct import, i);
        if (strcmp(import->name, name) == 0)
            return import;
        g_string_append_printf(names, "%s%s", i ? ", " : "; choose from ", import->name);
    }
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "there is no import '%s'%s", name,
                names->str);
    return NULL;
}

bool query_use_import(struct query *query, const char *name, GError **error)
{
    const struct import *import = query_import_named(query, name, error);
    if (import)
        query->imports->used[import->kind] = import;
    return import != NULL;
}

bool query_import(struct query *query, enum import_kind kind, const struct import **import,
                  GError **error)
{
    bool ok = query_imports(query, error) != NULL;
    *import = ok ? query->imports->used[kind] : NULL;
    return ok;
}

const struct import *query_need_import(struct query *query, enum import_kind kind, GError **error)
{
    const struct import *import;
    if (!query_import(query, kind, &import, error) || import)
        return import;
    if (query->imports->failure)
        g_propagate_error(error, g_error_copy(query->imports->failure));
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND,
                    "no %s has been imported; 'sextant import FILE' reads %s",
                    import_kind_name(kind),
                    kind == IMPORT_COVERAGE
                        ? "an LCOV tracefile"
                        : "the output of 'perf script', folded stacks or a callgrind file");
    return NULL;
}

bool query_content_hash(struct query *query, int64_t content, struct content_hash *hash,
                        GError **error)
{
    return store_content_hash(query->store, content, hash, error);
}

static bool mark_if_changed(struct query *query, struct import_file *file, GError **error)
{
    g_autoptr(GArray) indexed = query_file(query, file->path, error);
    struct content_hash hash = {0};
    if (!indexed ||
        (indexed->len &&
         !query_content_hash(query, g_array_index(indexed, struct indexed_file, 0).content, &hash,
                             error)))
        return false;
    if (memcmp(&hash, &file->hash, sizeof hash) != 0) {
        g_free(file->stale);
        file->stale = g_strdup(indexed->len ? "the file has changed since the import"
                                            : "the file is no longer in the index");
    }
    return true;
}

GArray *query_import_files(struct query *query, const struct import *import, const char *path,
                           bool with_records, GError **error)
{
    bool is_folder = !*path || g_str_has_suffix(path, "/");
    g_autoptr(GString) end =
        is_folder ? query_end_of_prefix(path) : g_string_new_len(path, (gssize)strlen(path) + 1);
    g_mutex_lock(&query->imports->lock);
    g_autoptr(GArray) files =
        imports_files(query->imports->store, import, slice_of(path),
                      (struct slice){end->str, end->len}, with_records, error);
    g_mutex_unlock(&query->imports->lock);
    if (!blame_imports(files, error))
        return NULL;
    for (guint i = 0; i < files->len; i++)
        if (!mark_if_changed(query, &g_array_index(files, struct import_file, i), error))
            return NULL;
    return g_steal_pointer(&files);
}

GBytes *query_import_record(struct query *query, const struct import *import, GError **error)
{
    return blame_imports(imports_record(query->imports->store, import, error), error);
}

bool import_check_record(const struct import *import, bool was_read, GError **error)
{
    return was_read ||
           fail(error, ERROR_IMPORTS, "the import '%s' is damaged; import it again", import->name);
}

const char *import_kind_name(enum import_kind kind)
{
    return kind == IMPORT_COVERAGE ? "coverage" : "profile";
}

const char *tally_name(enum tally_kind kind)
{
    static const char *const names[TALLY_COUNT] = {"lines", "functions", "branches"};
    return names[kind];
}

void tallies_add(struct tally sums[TALLY_COUNT], const struct tally more[TALLY_COUNT])
{
    for (int i = 0; i < TALLY_COUNT; i++) {
        sums[i].hit += more[i].hit;
        sums[i].total += more[i].total;
    }
}

struct percentage percentage_of(uint64_t part, uint64_t whole)
{
    struct percentage percentage = {"-"};
    if (whole == 0)
        return percentage;
    double rate = 100.0 * (double)part / (double)whole;
    rate = part == 0 ? 0 : part >= whole ? 100 : CLAMP(rate, 0.1, 99.9);
    g_snprintf(percentage.text, sizeof percentage.text, "%.1f%%", rate);
    return percentage;
}
