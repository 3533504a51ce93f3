#include "query/projects.h"

#include "query/files.h"
#include "query/session.h"
#include "query/status.h"

char **query_projects(struct query *query, GError **error)
{
    struct settings settings = {0};
    bool ok = query_settings(query, &settings, error);
    bool has_projects = settings_number(&settings, SETTING_PROJECTS);
    settings_clear(&settings);
    g_autoptr(GArray) entries = !ok            ? NULL
                                : has_projects ? query_folder(query, "", error)
                                               : file_list_new();
    if (!entries)
        return NULL;
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < entries->len; i++) {
        const char *path = g_array_index(entries, struct indexed_file, i).path;
        if (g_str_has_suffix(path, "/"))
            g_ptr_array_add(names, g_strndup(path, strlen(path) - 1));
    }
    return (char **)g_ptr_array_free(names, FALSE);
}

static bool choose(GStrvBuilder *prefixes, char **projects, const char *name, GError **error)
{
    /* Shells complete a folder's name with a slash. */
    g_autofree char *bare = g_strndup(name, strlen(name) - g_str_has_suffix(name, "/"));
    if (!g_strv_contains((const char *const *)projects, bare)) {
        g_autofree char *known = g_strjoinv(", ", projects);
        return fail(error, ERROR_INVALID, "unknown project '%s'; choose from %s", name, known);
    }
    g_autofree char *prefix = g_strconcat(bare, "/", NULL);
    g_strv_builder_add(prefixes, prefix);
    return true;
}

bool query_choose_projects(struct query *query, const char *const *choices, GError **error)
{
    if (!*choices)
        return true;
    g_auto(GStrv) projects = query_projects(query, error);
    if (!projects)
        return false;
    if (!*projects)
        return fail(error, ERROR_INVALID,
                    "the index has no projects; make them with 'sextant index --projects'");
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    for (; *choices; choices++) {
        if (choose(prefixes, projects, *choices, NULL))
            continue;
        g_auto(GStrv) names = g_strsplit(*choices, ",", -1);
        for (char **name = names; *name; name++)
            if (!choose(prefixes, projects, *name, error))
                return false;
    }
    store_confine(query->store, g_strv_builder_end(prefixes));
    return true;
}
