#include "input/path_rule.h"

#include "util/path.h"

#include <fnmatch.h>
#include <glib.h>

const char *path_rule_find(const char *const *rules, const char *path)
{
    for (guint i = rules ? g_strv_length((char **)rules) : 0; i-- > 0;) {
        const char *colon = strchr(rules[i], ':');
        const char *glob = colon + 1 + strspn(colon + 1, " \t");
        const char *subject = strchr(glob, '/') ? path : path_name(path);
        glob += g_str_has_prefix(glob, "./") ? 2 : *glob == '/';
        /* "legacy/" is all that the folder holds. */
        g_autofree char *below = g_str_has_suffix(glob, "/") ? g_strconcat(glob, "*", NULL) : NULL;
        if (fnmatch(below ? below : glob, subject, FNM_CASEFOLD) == 0)
            return rules[i];
    }
    return NULL;
}
