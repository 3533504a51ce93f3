#include "cli/compat/tag_files.h"

#include "cli/compat/drop_in.h"
#include "config/index_location.h"
#include "snapshot/snapshot.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "Sextant keeps the tags that this file stands for in:\n"

/* Plugins read sizes: they update only saved files where GTAGS is large, and list every name to see
 * whether there are references where GRTAGS is small. Holes give the sizes, and take no space. */
enum { INDEX_BYTES_PER_GTAGS_BYTE = 4, GTAGS_BYTES_MAX = 64 << 20, GRTAGS_BYTES = 33 << 10 };

static const char *const names[] = {"GTAGS", "GRTAGS", "GPATH"};

char *tag_file_named(const char *path)
{
    char text[sizeof HEADING + PATH_MAX];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[MAX(length, 0)] = 0;
    if (!g_str_has_prefix(text, HEADING))
        return NULL;
    return g_strdup(g_strchomp(text + strlen(HEADING)));
}

/* An empty file, as `touch GTAGS` leaves, holds nobody's tags. */
bool tag_file_is_foreign(const char *path)
{
    struct stat status;
    g_autofree char *named = tag_file_named(path);
    return !named && stat(path, &status) == 0 && status.st_size > 0;
}

static bool configured_in(const char *folder, char **index, GError **error)
{
    struct configuration configuration = {0};
    /* Whoever reads the file next reports a fault in it. */
    bool ok = !configuration_read_in(&configuration, folder, NULL) ||
              index_configured(&configuration, index, error);
    configuration_clear(&configuration);
    return ok;
}

/* Also true of an index that cannot be read: whoever opens it next says why. */
static bool is_about(const char *index, const char *folder, const char *working)
{
    struct snapshot *snapshot = snapshot_new(index);
    bool answer = !snapshot_begin(snapshot, true, NULL) ||
                  path_inside(snapshot_root(snapshot), working) ||
                  path_inside(folder, snapshot_root(snapshot));
    snapshot_end(snapshot);
    snapshot_free(snapshot);
    return answer;
}

bool tag_file_check_index(const char *index, const char *folder, GError **error)
{
    if (path_inside(folder, index))
        return index_check_found(index, folder, error);
    g_autofree char *working = getcwd(NULL, 0);
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *named =
        index_is_named(drop_in_index) ? index_locate(drop_in_index, NULL) : NULL;
    g_autofree char *chosen = named ? g_canonicalize_filename(named, NULL) : NULL;
    return !working || !real || !path_inside(real, working) || g_strcmp0(chosen, index) == 0 ||
           is_about(index, real, working) ||
           fail(error, ERROR_INVALID,
                "a tag file in %s names %s, the index of another tree; if you trust it, name that "
                "index with $SEXTANT_DB",
                folder, index);
}

static char *index_of_folder(const char *folder, GError **error)
{
    g_autofree char *gtags = g_build_filename(folder, names[0], NULL);
    g_autofree char *named = tag_file_named(gtags);
    if (!named && !configured_in(folder, &named, error))
        return NULL;
    g_autofree char *index = g_canonicalize_filename(named ? named : TAG_FILES_INDEX, folder);
    if (!tag_file_check_index(index, folder, error))
        return NULL;
    if (access(index, F_OK) == 0 || (errno == EACCES && access(folder, X_OK) == 0))
        return g_steal_pointer(&index);
    if (g_file_test(gtags, G_FILE_TEST_IS_REGULAR) && tag_file_is_foreign(gtags))
        g_set_error(error, SEXTANT_ERROR, ERROR_FOREIGN,
                    "%s is not Sextant's; run 'sextant gtags' to make an index beside it", gtags);
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_NO_INDEX,
                    "%s has no index; run 'sextant gtags' to make one", folder);
    return NULL;
}

char *tag_files_index(const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    bool is_file =
        !g_file_test(absolute, G_FILE_TEST_IS_DIR) && strcmp(path_name(absolute), names[0]) == 0;
    g_autofree char *folder = is_file ? g_path_get_dirname(absolute) : g_strdup(absolute);
    return index_of_folder(folder, error);
}

bool tag_files_exist(const char *folder)
{
    g_autofree char *gtags = g_build_filename(folder, names[0], NULL);
    g_autofree char *named = tag_file_named(gtags);
    return named != NULL;
}

/* The value of GTAGS`name`, else of MAKE`name`. */
static const char *object_variable(const char *name, const char *fallback)
{
    g_autofree char *own = g_strconcat("GTAGS", name, NULL);
    g_autofree char *of_make = g_strconcat("MAKE", name, NULL);
    return g_getenv(own) ? g_getenv(own) : g_getenv(of_make) ? g_getenv(of_make) : fallback;
}

static char *object_folder_in(const char *tree)
{
    return g_build_filename(tree, object_variable("OBJDIR", "obj"), NULL);
}

static char *object_folder_outside(const char *tree)
{
    return g_build_filename(object_variable("OBJDIRPREFIX", "/usr/obj"), tree, NULL);
}

char *tag_files_make_object_folder(const char *tree)
{
    g_autofree char *inside = object_folder_in(tree);
    if (g_file_test(inside, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&inside);
    g_autofree char *top = object_folder_outside("/");
    g_autofree char *outside = object_folder_outside(tree);
    return g_file_test(top, G_FILE_TEST_IS_DIR) && g_mkdir_with_parents(outside, 0777) == 0
               ? g_steal_pointer(&outside)
               : NULL;
}

/* Sets the index and the folder of `place`, if `tree` or an object folder of it has them. */
static bool locate_in(struct tag_place *place, const char *tree, GError **error)
{
    g_autofree char *inside = object_folder_in(tree);
    g_autofree char *outside = object_folder_outside(tree);
    const char *folder = tag_files_exist(tree)      ? tree
                         : tag_files_exist(inside)  ? inside
                         : tag_files_exist(outside) ? outside
                                                    : tree;
    place->index_path = index_of_folder(folder, error);
    place->folder = place->index_path ? g_strdup(folder) : NULL;
    return place->index_path != NULL;
}

static bool read_variable(const char *name, char **folder, GError **error)
{
    const char *value = g_getenv(name);
    if (!value)
        return true;
    if (!g_path_is_absolute(value))
        return fail(error, ERROR_INVALID, "%s must be an absolute path", name);
    if (!g_file_test(value, G_FILE_TEST_IS_DIR) || !(*folder = realpath(value, NULL)))
        return fail(error, ERROR_INVALID, "%s names '%s', which is no folder", name, value);
    return true;
}

static bool locate_by_variables(struct tag_place *place, GError **error)
{
    if (!read_variable("GTAGSROOT", &place->root, error) ||
        !read_variable("GTAGSDBPATH", &place->folder, error))
        return false;
    if (!place->folder)
        return locate_in(place, place->root, error);
    place->index_path = index_of_folder(place->folder, error);
    /* As in Global, whose status says "no tags" only after a search. */
    if (!place->index_path)
        (*error)->code = ERROR_FAILED;
    return place->index_path != NULL;
}

/* Finding nothing is no failure. */
static bool locate_upward(struct tag_place *place, GError **error)
{
    g_autofree char *folder = getcwd(NULL, 0);
    for (char *end = folder ? folder + strlen(folder) : NULL; end; end = strrchr(folder, '/')) {
        *end = 0;
        g_autoptr(GError) problem = NULL;
        if (locate_in(place, *folder ? folder : "/", &problem))
            return true;
        if (problem->code != ERROR_NO_INDEX) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
    }
    return true;
}

bool tag_files_locate(struct tag_place *place, GError **error)
{
    if (g_getenv("GTAGSROOT"))
        return locate_by_variables(place, error);
    if (!index_is_named(drop_in_index) && !locate_upward(place, error))
        return false;
    if (!place->index_path)
        place->index_path = index_locate(drop_in_index, error);
    return place->index_path != NULL;
}

void tag_place_clear(struct tag_place *place)
{
    g_free(place->index_path);
    g_free(place->folder);
    g_free(place->root);
    *place = (struct tag_place){0};
}

bool tag_files_are_foreign(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (tag_file_is_foreign(path))
            return true;
    }
    return false;
}

/* Does not write through a link, and leaves no moment without the file. */
bool tag_file_write(const char *path, const char *index_path, off_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(index_path, NULL);
    const char *index = path_inside(folder, absolute) ? path_inside(folder, absolute) : absolute;
    g_autofree char *text = g_strconcat(HEADING, index, "\n", NULL);
    g_autofree char *named =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : tag_file_named(path);
    if (g_strcmp0(named, index) != 0 && !g_file_set_contents(path, text, -1, error))
        return false;
    return (truncate(path, MAX(size, (off_t)strlen(text))) == 0 &&
            utimensat(AT_FDCWD, path, NULL, 0) == 0) ||
           fail_to_write(path, error);
}

bool tag_files_write(const char *folder, const char *index_path, GError **error)
{
    if (tag_files_are_foreign(folder))
        return true;
    struct stat status;
    off_t index_size = stat(index_path, &status) == 0 ? status.st_size : 0;
    const off_t sizes[] = {MIN(index_size / INDEX_BYTES_PER_GTAGS_BYTE, GTAGS_BYTES_MAX),
                           GRTAGS_BYTES, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (!tag_file_write(path, index_path, sizes[i], error))
            return false;
    }
    return true;
}
