#include "input/ignore.h"

#include "util/path.h"
#include "util/vector.h"

#include <fnmatch.h>
#include <string.h>

struct ignore_list {
    VECTOR(struct ignore_rule) rules;
};

struct ignore_list *ignore_list_new(void)
{
    return g_new0(struct ignore_list, 1);
}

void ignore_list_free(struct ignore_list *list)
{
    if (!list)
        return;
    VECTOR_FOREACH (struct ignore_rule, rule, &list->rules) {
        g_free(rule->glob);
    }
    vector_release(&list->rules);
    g_free(list);
}

void ignore_list_add(struct ignore_list *list, const char *pattern)
{
    size_t length = strlen(pattern);
    while (length && pattern[length - 1] == ' ' && (length < 2 || pattern[length - 2] != '\\'))
        length--;
    if (length == 0 || pattern[0] == '#')
        return;
    struct ignore_rule rule = {.is_negated = pattern[0] == '!',
                               .is_for_folders = pattern[length - 1] == '/'};
    const char *start = pattern + rule.is_negated;
    const char *end = MAX(start, pattern + length - rule.is_for_folders);
    rule.is_anchored = memchr(start, '/', (size_t)(end - start)) != NULL;
    start += rule.is_anchored && *start == '/';
    rule.glob = g_strndup(start, (size_t)(end - start));
    *vector_push(&list->rules) = rule;
}

/* Matches component by component. Only the last ** seen is ever retried, which is enough, and
 * keeps the time at the product of the two lengths. */
static bool components_match(char **globs, char **names)
{
    char **retry_globs = NULL;
    char **retry_names = NULL;
    while (*names) {
        if (*globs && strcmp(*globs, "**") == 0) {
            if (!globs[1])
                return true;
            retry_globs = ++globs;
            retry_names = names;
        } else if (*globs && fnmatch(*globs, *names, 0) == 0) {
            globs++;
            names++;
        } else if (retry_globs) {
            globs = retry_globs;
            names = ++retry_names;
        } else {
            return false;
        }
    }
    return !*globs;
}

static bool rule_matches(const struct ignore_rule *rule, const char *path, const char *name)
{
    if (!rule->is_anchored)
        return fnmatch(rule->glob, name, 0) == 0;
    if (!strstr(rule->glob, "**"))
        return fnmatch(rule->glob, path, FNM_PATHNAME) == 0;
    g_auto(GStrv) globs = g_strsplit(rule->glob, "/", -1);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return components_match(globs, names);
}

const struct ignore_rule *ignore_list_last_match(const struct ignore_list *list, const char *path,
                                                 bool is_folder)
{
    const char *name = path_name(path);
    for (size_t i = list->rules.count; i-- > 0;) {
        const struct ignore_rule *rule = &list->rules.items[i];
        if ((is_folder || !rule->is_for_folders) && rule_matches(rule, path, name))
            return rule;
    }
    return NULL;
}

const struct ignore_rule *ignore_list_match(const struct ignore_list *list, const char *path,
                                            bool is_folder)
{
    const struct ignore_rule *rule = ignore_list_last_match(list, path, is_folder);
    return rule && !rule->is_negated ? rule : NULL;
}
