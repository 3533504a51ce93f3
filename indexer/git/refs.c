#include "git/refs.h"

#include <fnmatch.h>

#define REFS "refs/"

/* Tags come first, since git too prefers them where a name is ambiguous. */
static const char *const namespaces[] = {REFS "tags/", REFS "heads/", REFS "remotes/"};

static bool is_chosen(const char *full, const char *name, const char *const *patterns,
                      bool *has_matched)
{
    bool is_remote = g_str_has_prefix(full, REFS "remotes/"), answer = false;
    for (size_t i = 0; patterns[i]; i++) {
        bool is_negated = *patterns[i] == '!';
        const char *glob = patterns[i] + is_negated;
        if ((is_negated || !is_remote || strchr(glob, '/')) &&
            fnmatch(glob, g_str_has_prefix(glob, REFS) ? full : name, 0) == 0) {
            has_matched[i] = true;
            answer = !is_negated;
        }
    }
    return answer;
}

ref_vector *refs_matching(const char *top, const char *const *patterns, bool *has_matched,
                          GError **error)
{
    struct git_call call = {top,
                            GIT_ARGUMENTS("for-each-ref",
                                          "--format=%(objectname) %(refname) %(symref)",
                                          namespaces[0], namespaces[1], namespaces[2]),
                            .deadline = g_get_monotonic_time() + 10 * G_TIME_SPAN_MINUTE};
    g_autoptr(GBytes) output = git_run(&call, error);
    if (!output)
        return NULL;
    ref_vector *refs = ref_vector_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(namespaces); i++) {
        struct slice rest = git_output(output), id, field, alias_of;
        while (git_next_field(&rest, ' ', &id) && git_next_field(&rest, ' ', &field) &&
               git_next_field(&rest, '\n', &alias_of)) {
            if (alias_of.length || !slice_starts_with(field, slice_of(namespaces[i])))
                continue;
            g_autofree char *full = slice_dup(field);
            const char *name = full + strlen(namespaces[i]);
            if (!is_chosen(full, name, patterns, has_matched))
                continue;
            name = g_hash_table_contains(taken, name) ? full + strlen(REFS) : name;
            *vector_push(refs) = (struct ref){g_strdup(name), slice_dup(id)};
            g_hash_table_add(taken, vector_last(refs)->name);
        }
    }
    return refs;
}
