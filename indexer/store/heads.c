#include "store/heads.h"

#include "store/reading.h"

char *store_heads(struct store *store, GError **error)
{
    store_resume(store);
    g_autofree char *heads = db_meta_string(store, "heads");
    if (!db_check(store, error))
        return NULL;
    return heads ? g_steal_pointer(&heads) : g_strdup("");
}
