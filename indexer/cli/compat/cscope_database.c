/* cscope.out, which Vim insists on, and the index that it stands for.
 *
 * Ours names the index, as our GTAGS does. One that cscope wrote is never changed: it stands for
 * the index in its folder. */
#include "cli/compat/cscope.h"
#include "cli/compat/drop_in.h"
#include "cli/compat/tag_files.h"
#include "config/index_location.h"
#include "util/message.h"
#include "util/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char default_file[] = "cscope.out";

static const char *reference_file(const struct cscope_options *options)
{
    return options->reference_file ? options->reference_file : default_file;
}

static bool is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    bool is_one = file && fgets(start, sizeof start, file) && strcmp(start, magic) == 0;
    if (file)
        fclose(file);
    return is_one;
}

static char *index_of_file(const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (is_database(absolute))
        return g_steal_pointer(&absolute);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *named = tag_file_named(absolute);
    if (named) {
        g_autofree char *index = g_canonicalize_filename(named, folder);
        return tag_file_check_index(index, folder, error) ? g_steal_pointer(&index) : NULL;
    }
    char *index = tag_files_index(folder, NULL);
    if (!index)
        g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX,
                    "%s is not Sextant's; run 'sextant cscope -b' to make an index beside it",
                    path);
    return index;
}

static char *locate(const struct cscope_options *options, bool *has_file, GError **error)
{
    const char *path = reference_file(options);
    *has_file =
        options->reference_file || (!index_is_named(drop_in_index) && access(path, F_OK) == 0);
    if (!*has_file)
        return index_locate(drop_in_index, error);
    if (access(path, R_OK) == 0)
        return index_of_file(path, error);
    g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX, "cannot open file %s: %s", path,
                g_strerror(errno));
    return NULL;
}

/* The real one passes over -f. Following it helps an editor whose folder is another. */
static char *locate_as_global(const struct cscope_options *options, GError **error)
{
    g_autofree char *named =
        options->reference_file && !g_getenv("GTAGSROOT") && !index_is_named(drop_in_index)
            ? tag_files_index(options->reference_file, NULL)
            : NULL;
    struct tag_place place = {0};
    g_autoptr(GError) problem = NULL;
    bool ok = tag_files_locate(&place, &problem);
    if (!ok && !named)
        g_propagate_error(error, g_steal_pointer(&problem));
    if (named && g_strcmp0(named, place.index_path) != 0)
        drop_in_index.db = g_intern_string(named);
    char *path = named ? g_strdup(named) : ok ? g_strdup(place.index_path) : NULL;
    tag_place_clear(&place);
    return path;
}

bool cscope_database_open(struct cscope_database *database, const struct cscope_options *options,
                          GError **error)
{
    bool has_file = false;
    database->index_path =
        options->is_global ? locate_as_global(options, error) : locate(options, &has_file, error);
    database->is_seen_from_here = !has_file;
    if (!database->index_path)
        return false;
    database->snapshot = snapshot_new(database->index_path);
    bool ok = snapshot_begin(database->snapshot, false, error);
    snapshot_end(database->snapshot);
    return ok;
}

void cscope_database_clear(struct cscope_database *database)
{
    snapshot_free(database->snapshot);
    g_free(database->index_path);
}

/* The working directory if it holds all of `files`, else the deepest folder that does. */
static char *root_for(const GPtrArray *files)
{
    g_autofree char *working = g_canonicalize_filename(".", NULL);
    g_autofree char *root = g_path_get_dirname(files->len ? files->pdata[0] : working);
    bool are_here = true;
    for (guint i = 0; i < files->len; i++) {
        are_here &= path_inside(working, files->pdata[i]) != NULL;
        while (!path_inside(root, files->pdata[i])) {
            g_autofree char *inner = root;
            root = g_path_get_dirname(inner);
        }
    }
    return g_strdup(are_here ? working : root);
}

/* Not by stdin, which may carry an editor's queries. */
static bool index_tree(const char *root, const char *index_path, const GPtrArray *files,
                       GError **error)
{
    int list = memfd_create("files", 0);
    bool ok = list >= 0;
    for (guint i = 0; ok && i < files->len; i++)
        ok = dprintf(list, "./%s\n", path_inside(root, files->pdata[i])) > 0;
    ok = ok || fail(error, ERROR_FAILED, "cannot pass on the list of files: %s", g_strerror(errno));
    g_autofree char *option = g_strdup_printf("--files-from=/dev/fd/%d", list);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--quiet", "--wait", "--db", index_path, root, NULL);
    g_strv_builder_add(builder, files->len ? option : "--forget=files-from");
    /* Editors wait for each rebuild. */
    if (access(index_path, F_OK) != 0)
        g_strv_builder_add(builder, "--no-clang");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    ok = ok && indexing_run((const char *const *)arguments);
    if (list >= 0)
        close(list);
    return ok;
}

static bool write_reference_file(const struct cscope_options *options, const char *index_path,
                                 GError **error)
{
    g_autofree char *path = g_canonicalize_filename(reference_file(options), NULL);
    if (!tag_file_is_foreign(path))
        return tag_file_write(path, index_path, 0, error);
    if (options->builds_only && !is_database(path))
        message_print("%s is not Sextant's, so it is left as it is; the index is %s",
                      reference_file(options), index_path);
    return true;
}

/* Each further file that is made from a list needs an index of its own, or the lists would undo
 * each other. NULL means the working directory's. */
static char *index_apart(const char *path, const GPtrArray *files)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *usual = g_canonicalize_filename(default_file, NULL);
    if (files->len == 0 || strcmp(absolute, usual) == 0 || index_is_named(drop_in_index) ||
        tag_file_is_foreign(absolute))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_strconcat(folder, "/.sextant/", path_name(absolute), ".db", NULL);
}

static bool build_anew(const struct cscope_options *options, const GPtrArray *files, GError **error)
{
    const char *path = reference_file(options);
    g_autofree char *root = root_for(files);
    g_autofree char *index = is_database(path) ? g_strdup(path) : index_apart(path, files);
    struct update_location location = {0};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    bool ok = (!index || is_database(path) || index_check_found(index, folder, error)) &&
              index_locate_for_update(
                  &location,
                  (struct index_choice){index ? index : drop_in_index.db, drop_in_index.config},
                  ".", error) &&
              index_tree(root, location.index_path, files, error) &&
              write_reference_file(options, location.index_path, error);
    update_location_clear(&location);
    return ok;
}

bool cscope_database_build(const struct cscope_options *options, GError **error)
{
    g_autoptr(GPtrArray) files = cscope_listed_files(options, error);
    if (!files)
        return false;
    bool has_file;
    g_autofree char *known =
        options->builds_only || files->len ? NULL : locate(options, &has_file, NULL);
    if (!known || access(known, F_OK) != 0)
        return build_anew(options, files, error);
    return indexing_run((const char *[]){"--quiet", "--wait", "--db", known, NULL});
}
