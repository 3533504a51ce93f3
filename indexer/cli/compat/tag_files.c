#include "cli/compat/tag_files.h"

#include "base/path.h"
#include "cli/index_location.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "Sextant keeps the tags that this file stands for in:\n"

static const char *const names[] = {"GTAGS", "GRTAGS", "GPATH"};

/* The path that a file of ours names, as written; NULL for any other file. */
static char *named_in(const char *path)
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
static bool is_foreign(const char *path)
{
    struct stat status;
    g_autofree char *named = named_in(path);
    return !named && stat(path, &status) == 0 && status.st_size > 0;
}

static char *index_of_folder(const char *folder, GError **error)
{
    g_autofree char *gtags = g_build_filename(folder, names[0], NULL);
    g_autofree char *named = named_in(gtags);
    g_autofree char *index = g_canonicalize_filename(named ? named : ".sextant/index.db", folder);
    if (access(index, F_OK) == 0 || (errno == EACCES && access(folder, X_OK) == 0))
        return g_steal_pointer(&index);
    if (g_file_test(gtags, G_FILE_TEST_IS_REGULAR) && is_foreign(gtags))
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
        place->folder = g_strdup(place->root);
    place->index_path = index_of_folder(place->folder, error);
    return place->index_path != NULL;
}

/* Finding nothing is no failure. */
static bool locate_upward(struct tag_place *place, GError **error)
{
    g_autofree char *folder = getcwd(NULL, 0);
    for (char *end = folder ? folder + strlen(folder) : NULL; end; end = strrchr(folder, '/')) {
        *end = 0;
        g_autoptr(GError) problem = NULL;
        place->index_path = index_of_folder(*folder ? folder : "/", &problem);
        if (place->index_path) {
            place->folder = g_strdup(*folder ? folder : "/");
            return true;
        }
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
    if (!index_is_named() && !locate_upward(place, error))
        return false;
    if (!place->index_path)
        place->index_path = index_locate(NULL, error);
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
        if (is_foreign(path))
            return true;
    }
    return false;
}

bool tag_files_write(const char *folder, const char *index_path, GError **error)
{
    if (tag_files_are_foreign(folder))
        return true;
    g_autofree char *index = g_canonicalize_filename(index_path, NULL);
    const char *inside = path_inside(folder, index);
    g_autofree char *text = g_strconcat(HEADING, inside ? inside : index, "\n", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        g_autofree char *named = named_in(path);
        bool is_touched = g_strcmp0(named, inside ? inside : index) == 0 &&
                          utimensat(AT_FDCWD, path, NULL, 0) == 0;
        if (!is_touched && !g_file_set_contents(path, text, -1, error))
            return false;
    }
    return true;
}
