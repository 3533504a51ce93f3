#include "store/remembered.h"

#include "base/path.h"
#include "store/reading.h"

/* The settings of a sextant.conf start with a comment that says how it was come by, and its path.
 * Those that format 1 stored have none, and count as found. */
#define NAMED "# named "
#define FOUND "# found "

static void read_origin(struct store *store, struct recipe *recipe)
{
    g_autofree char *text = db_meta_string(store, "configuration");
    recipe->is_named = text && g_str_has_prefix(text, NAMED);
    if (!recipe->is_named && !(text && g_str_has_prefix(text, FOUND)))
        return;
    text[strcspn(text, "\n")] = 0;
    recipe->file = g_strcompress(text + strlen(recipe->is_named ? NAMED : FOUND));
}

static char *format_configured(const struct recipe *recipe, const char *root)
{
    g_autofree char *settings = settings_format(&recipe->configured, root);
    g_autofree char *file = recipe->file ? g_strescape(recipe->file, NULL) : NULL;
    return file ? g_strconcat(recipe->is_named ? NAMED : FOUND, file, "\n", settings, NULL)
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

bool store_recipe(struct store *store, struct recipe *recipe, GError **error)
{
    store_resume(store);
    g_autofree char *root = store_root(store, error);
    if (!root)
        return false;
    read_settings(store, "configuration", root, &recipe->configured);
    read_origin(store, recipe);
    read_settings(store, "options", root, &recipe->given);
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

void store_remember(struct store *store, const char *root, const struct recipe *recipe)
{
    g_autofree char *stored_root = root_to_store(store, root);
    g_autofree char *configured = format_configured(recipe, root);
    g_autofree char *given = settings_format(&recipe->given, root);
    db_write(store);
    db_set_meta(store, "root", TEXT(stored_root));
    db_set_meta(store, "configuration", TEXT(configured));
    db_set_meta(store, "options", TEXT(given));
}
