#include "store/remembered.h"

#include "base/path.h"
#include "store/reading.h"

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
    g_autofree char *configured = settings_format(&recipe->configured, root);
    g_autofree char *given = settings_format(&recipe->given, root);
    db_write(store);
    db_set_meta(store, "root", TEXT(stored_root));
    db_set_meta(store, "configuration", TEXT(configured));
    db_set_meta(store, "options", TEXT(given));
}
