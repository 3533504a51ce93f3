#include "measure/imports.h"

#include "measure/placed_file.h"
#include "snapshot/files.h"
#include "store/imports/imports.h"

/* The threads of a sweep share one, so that all see the same imports. */
struct open_imports {
    GMutex lock;
    struct store *store; /* NULL where there is no such file */
    import_vector *list; /* NULL until it is asked for */
    GError *failure;     /* why they are left out, or NULL */
    const struct import *used[IMPORT_KIND_COUNT];
};

static void close_imports(void *data)
{
    struct open_imports *open = data;
    store_close(open->store);
    import_vector_free(open->list);
    g_clear_error(&open->failure);
    g_mutex_clear(&open->lock);
}

static struct open_imports *imports_of(struct snapshot *snapshot)
{
    static const struct cache_slot slot = {sizeof(struct open_imports), close_imports};
    return snapshot_shared_cache(snapshot, &slot);
}

void measure_omit_imports(struct snapshot *snapshot, const GError *failure)
{
    struct open_imports *open = imports_of(snapshot);
    close_imports(open);
    *open = (struct open_imports){.list = import_vector_new(), .failure = g_error_copy(failure)};
}

/* Passes on what was read from the imports file. NULL is a failure, which gets its code here. */
static void *blame_imports(void *result, GError **error)
{
    if (!result && error)
        (*error)->code = ERROR_IMPORTS;
    return result;
}

const import_vector *measure_imports(struct snapshot *snapshot, GError **error)
{
    struct open_imports *open = imports_of(snapshot);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&open->lock);
    if (open->list)
        return open->list;
    if (!open->store && !imports_open(snapshot_store(snapshot), &open->store, error))
        return blame_imports(NULL, error);
    open->list = open->store ? imports_list(open->store, error) : import_vector_new();
    for (size_t i = 0; open->list && i < open->list->count; i++) {
        const struct import *import = &open->list->items[i];
        if (import->is_chosen)
            open->used[import->kind] = import;
    }
    return blame_imports(open->list, error);
}

const struct import *measure_import_named(struct snapshot *snapshot, const char *name,
                                          GError **error)
{
    const import_vector *list = measure_imports(snapshot, error);
    if (!list)
        return NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < list->count; i++) {
        const struct import *import = &list->items[i];
        if (strcmp(import->name, name) == 0)
            return import;
        g_string_append_printf(names, "%s%s", i ? ", " : "; choose from ", import->name);
    }
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "there is no import '%s'%s", name,
                names->str);
    return NULL;
}

const struct import *measure_baseline(struct snapshot *snapshot, const struct import *import,
                                      const char *name, GError **error)
{
    const struct import *baseline = measure_import_named(snapshot, name, error);
    if (!baseline || baseline->kind == import->kind)
        return baseline;
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                "the baseline '%s' is a %s import, not a %s one", name,
                import_kind_name(baseline->kind), import_kind_name(import->kind));
    return NULL;
}

bool measure_use_import(struct snapshot *snapshot, const char *name, GError **error)
{
    const struct import *import = measure_import_named(snapshot, name, error);
    if (import)
        imports_of(snapshot)->used[import->kind] = import;
    return import != NULL;
}

bool measure_import(struct snapshot *snapshot, enum import_kind kind, const struct import **import,
                    GError **error)
{
    bool ok = measure_imports(snapshot, error) != NULL;
    *import = ok ? imports_of(snapshot)->used[kind] : NULL;
    return ok;
}

const struct import *measure_require_import(struct snapshot *snapshot, enum import_kind kind,
                                            GError **error)
{
    const struct import *import;
    if (!measure_import(snapshot, kind, &import, error) || import)
        return import;
    if (imports_of(snapshot)->failure)
        g_propagate_error(error, g_error_copy(imports_of(snapshot)->failure));
    else
        g_set_error(
            error, SEXTANT_ERROR, ERROR_NOT_FOUND,
            "no %s has been imported; 'sextant import FILE' reads %s", import_kind_name(kind),
            kind == IMPORT_COVERAGE ? "an LCOV tracefile, or the JSON of gcov or llvm-cov"
                                    : "those of perf, callgrind, pprof and V8, and folded stacks");
    return NULL;
}

static import_file_vector *stored_files(struct snapshot *snapshot, const struct import *import,
                                        const char *path, bool with_records, GError **error)
{
    bool is_folder = !*path || g_str_has_suffix(path, "/");
    g_autoptr(GString) end =
        is_folder ? end_of_prefix(path) : g_string_new_len(path, (gssize)strlen(path) + 1);
    struct open_imports *open = imports_of(snapshot);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&open->lock);
    return blame_imports(imports_files(open->store, import, slice_of(path), slice_of_string(end),
                                       with_records, error),
                         error);
}

/* Of a text in the overlay, only its bytes can tell. */
static bool is_stored_with(struct snapshot *snapshot, const struct indexed_file *indexed,
                           const struct import_file *file)
{
    struct content_hash hash;
    return indexed->content > 0 &&
           store_content_hash(snapshot_store(snapshot), indexed->content, &hash, NULL) &&
           memcmp(&hash, &file->hash, sizeof hash) == 0;
}

static bool compare_with_text(struct import_file *file, const struct import *import,
                              struct source *source, GError **error)
{
    struct content_hash hash = content_hash_of(source_text(source));
    if (memcmp(&hash, &file->hash, sizeof hash) == 0)
        return true;
    if (!file->record) {
        g_autoptr(import_file_vector) whole =
            stored_files(source_snapshot(source), import, file->path, true, error);
        if (!whole || !import_check_record(import, whole->count == 1, error))
            return false;
        file->record = g_bytes_ref(whole->items->record);
    }
    return import_file_compare(file, import, source, error);
}

static bool mark_if_changed(struct snapshot *snapshot, const struct import *import,
                            struct import_file *file, GError **error)
{
    g_autoptr(file_vector) indexed = snapshot_file(snapshot, file->path, error);
    if (indexed && indexed->count == 0) {
        g_free(file->stale);
        file->stale = g_strdup("the file is no longer in the index");
    }
    if (!indexed || indexed->count == 0 || is_stored_with(snapshot, indexed->items, file))
        return indexed != NULL;
    g_autoptr(Source) source = source_new();
    return source_load(source, snapshot, indexed->items, error) &&
           compare_with_text(file, import, source, error) && source_check(source, error);
}

import_file_vector *measure_import_files(struct snapshot *snapshot, const struct import *import,
                                         const char *path, bool with_records, GError **error)
{
    g_autoptr(import_file_vector) files = stored_files(snapshot, import, path, with_records, error);
    for (size_t i = 0; files && i < files->count; i++)
        if (!mark_if_changed(snapshot, import, &files->items[i], error))
            return NULL;
    return g_steal_pointer(&files);
}

import_file_vector *measure_source_file(struct snapshot *snapshot, const char *path,
                                        struct source *source, const struct import *import,
                                        GError **error)
{
    const struct indexed_file *loaded = source_file(source);
    g_autoptr(import_file_vector) files = stored_files(snapshot, import, path, true, error);
    if (files && files->count == 1 && !is_stored_with(snapshot, loaded, files->items) &&
        !compare_with_text(files->items, import, source, error))
        return NULL;
    return g_steal_pointer(&files);
}

GBytes *measure_import_record(struct snapshot *snapshot, const struct import *import,
                              GError **error)
{
    return blame_imports(imports_record(imports_of(snapshot)->store, import, error), error);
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
    if (part > 0 && rate < 0.1)
        return (struct percentage){"<0.1%"};
    rate = part == 0 ? 0 : part >= whole ? 100 : MIN(rate, 99.9);
    g_snprintf(percentage.text, sizeof percentage.text, "%.1f%%", rate);
    return percentage;
}
