#include "store/remembered.h"

#include "store/database.h"
#include "util/path.h"

/* The settings of a sextant.conf start with a comment that says how it was come by, and its path.
 * Those that format 1 stored have none, and count as found. */
#define NAMED "# named "
#define FOUND "# found "

static void read_origin(struct store *store, struct saved_settings *saved_settings)
{
    g_autofree char *text = db_meta_string(store, "configuration");
    saved_settings->is_named = text && g_str_has_prefix(text, NAMED);
    if (!saved_settings->is_named && !(text && g_str_has_prefix(text, FOUND)))
        return;
    text[strcspn(text, "\n")] = 0;
    saved_settings->file = g_strcompress(text + strlen(saved_settings->is_named ? NAMED : FOUND));
}

static char *format_configured(const struct saved_settings *saved_settings, const char *root)
{
    g_autofree char *settings = settings_format(&saved_settings->configured, root);
    g_autofree char *file = saved_settings->file ? g_strescape(saved_settings->file, NULL) : NULL;
    return file ? g_strconcat(saved_settings->is_named ? NAMED : FOUND, file, "\n", settings, NULL)
                : g_steal_pointer(&settings);
}

static void read_settings(struct store *store, const char *key, const char *root,
                          struct settings *settings)
{
    g_autofree char *text = db_meta_string(store, key);
    g_autoptr(GError) problem = NULL;
    if (text && !settings_parse(settings, text, key, *root ? root : "/", &problem))
        db_damaged(store, problem->message);
}

bool store_saved_settings(struct store *store, struct saved_settings *saved_settings,
                          GError **error)
{
    store_resume(store);
    g_autofree char *root = store_root(store, error);
    if (!root)
        return false;
    read_settings(store, "configuration", root, &saved_settings->configured);
    read_origin(store, saved_settings);
    read_settings(store, "options", root, &saved_settings->given);
    return db_check(store, error);
}

/* An index inside its tree names the root relative to itself, and so moves with it. */
static char *root_to_store(const struct store *store, const char *root)
{
    const char *inside = path_inside(root, store->path);
    if (!inside)
        return g_strdup(root);
    GString *up = g_string_new(".");
    for (; (inside = strchr(inside, '/')); inside++)
        g_string_append(up, "/..");
    return g_string_free(up, FALSE);
}

void store_remember(struct store *store, const char *root,
                    const struct saved_settings *saved_settings)
{
    g_autofree char *stored_root = root_to_store(store, root);
    g_autofree char *configured = format_configured(saved_settings, root);
    g_autofree char *given = settings_format(&saved_settings->given, root);
    db_write(store);
    db_set_meta(store, "root", TEXT(stored_root));
    db_set_meta(store, "configuration", TEXT(configured));
    db_set_meta(store, "options", TEXT(given));
}
