#include "snapshot/narrowing.h"

#include "snapshot/files.h"
#include "snapshot/revisions.h"
#include "snapshot/snapshot_parts.h"

char **snapshot_projects(struct snapshot *snapshot, GError **error)
{
    struct settings settings = {0};
    bool ok = snapshot_settings(snapshot, &settings, error);
    bool has_projects = settings_number(&settings, SETTING_PROJECTS);
    settings_clear(&settings);
    g_autoptr(file_vector) entries = !ok            ? NULL
                                     : has_projects ? snapshot_folder(snapshot, "", error)
                                                    : file_vector_new();
    if (!entries)
        return NULL;
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < entries->count; i++) {
        const char *path = entries->items[i].path;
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

static bool choose_projects(struct snapshot *snapshot, const char *const *choices, GError **error)
{
    if (!choices || !*choices)
        return true;
    g_auto(GStrv) projects = snapshot_projects(snapshot, error);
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
            if (!choose(prefixes, projects, *name, error)) {
                if (snapshot_revision(snapshot))
                    g_prefix_error(error, "in revision %s: ", snapshot_revision(snapshot)->name);
                return false;
            }
    }
    g_strfreev(snapshot->prefixes);
    snapshot->prefixes = g_strv_builder_end(prefixes);
    return true;
}

static bool choose_types(struct snapshot *snapshot, const char *const *types, GError **error)
{
    for (; types && *types; types++) {
        uint64_t named = languages_of_type(*types);
        if (!named) {
            g_autofree char *known = language_list();
            return fail(error, ERROR_INVALID, "unknown type '%s'; choose from %s", *types, known);
        }
        snapshot->languages |= named;
    }
    return true;
}

struct snapshot *snapshot_narrow(struct snapshot *snapshot, const char *const *projects,
                                 const char *const *types, GError **error)
{
    struct snapshot *narrowed = snapshot_derive(snapshot);
    bool ok = choose_projects(narrowed, projects, error) && choose_types(narrowed, types, error);
    return ok ? narrowed : NULL;
}

struct snapshot *snapshot_whole(const struct snapshot *snapshot)
{
    return snapshot->whole;
}

bool snapshot_admits(const struct snapshot *snapshot, const struct indexed_file *file)
{
    if (snapshot->languages && !(snapshot->languages & BIT(file->language)))
        return false;
    for (char **prefix = snapshot->prefixes; prefix && *prefix; prefix++)
        if (g_str_has_prefix(file->path, *prefix))
            return true;
    return !snapshot->prefixes;
}
