#include "resolve/macros/name_fragments.h"

#include "resolve/macros/macro_table.h"
#include "snapshot/files.h"

enum { FRAGMENTS_MAX = 48 }; /* of each sort */

bool name_has_boundary(const char *name, size_t at)
{
    if (at == 0 || !name[at])
        return true;
    char before = name[at - 1];
    return before == '_' || name[at] == '_' ||
           g_ascii_isdigit(before) != g_ascii_isdigit(name[at]) ||
           (g_ascii_isupper(name[at]) &&
            (!g_ascii_isupper(before) || g_ascii_islower(name[at + 1])));
}

static bool is_usual(const char *name, size_t start, size_t end)
{
    /* After a prefix of one letter, as in kName, there may be no sign of a boundary. */
    return (name_has_boundary(name, start) || start == 1) && name_has_boundary(name, end) &&
           (start == 0 || name[start] != '_') && (!name[end] || name[end - 1] != '_');
}

/* It keeps an underscore, or a letter was pasted on after it. */
static bool is_possible(const char *name, size_t start, size_t end)
{
    return name_has_boundary(name, start) &&
           (name_has_boundary(name, end) || (end - start > 1 && name_has_boundary(name, end + 1)));
}

/* Longest first, since a longer part is likelier to be the one, and is in fewer files. */
static void add_fragments(fragment_vector *fragments, const char *name, bool are_odd)
{
    size_t total = strlen(name);
    if (total > FRAGMENTS_NAME_BYTES_MAX)
        return;
    guint limit = fragments->count + FRAGMENTS_MAX;
    for (size_t length = total; length > 0 && fragments->count < limit; length--) {
        for (size_t start = 0, end = length; end <= total; start++, end++) {
            if (g_ascii_isdigit(name[start]) || is_usual(name, start, end) == are_odd ||
                (are_odd && !is_possible(name, start, end)))
                continue;
            struct fragment fragment = {g_strndup(name, start), g_strndup(name + start, length),
                                        g_strdup(name + end), .is_odd = are_odd};
            *vector_push(fragments) = fragment;
        }
    }
}

fragment_vector *fragments_of(const char *name)
{
    fragment_vector *fragments = fragment_vector_new();
    add_fragments(fragments, name, false);
    add_fragments(fragments, name, true);
    return fragments;
}

static bool find_fed(struct snapshot *snapshot, const char *word, size_t limit, file_vector **files,
                     GError **error)
{
    *files = snapshot_files_with_rare_word(snapshot, word, WORD_FEEDS_MACRO, limit, error);
    if (!*files)
        return false;
    keep_preprocessed(*files);
    files_sort(*files);
    return true;
}

bool fragment_find_files(struct fragment *fragment, struct snapshot *snapshot, size_t limit,
                         GError **error)
{
    if (!find_fed(snapshot, fragment->text, limit, &fragment->files, error))
        return false;
    return fragment->files->count == 0 ||
           ((!*fragment->prefix ||
             find_fed(snapshot, fragment->prefix, limit, &fragment->with_prefix, error)) &&
            (!*fragment->suffix ||
             find_fed(snapshot, fragment->suffix, limit, &fragment->with_suffix, error)));
}

bool fragment_has_its_rest(const struct fragment *fragment)
{
    return (!fragment->with_prefix || fragment->with_prefix->count) &&
           (!fragment->with_suffix || fragment->with_suffix->count);
}

bool name_may_be_pasted(struct snapshot *snapshot, const char *name, bool *may_be, GError **error)
{
    g_autoptr(fragment_vector) fragments = fragment_vector_new();
    add_fragments(fragments, name, false);
    *may_be = false;
    for (size_t i = 0; i < fragments->count && !*may_be; i++) {
        struct fragment *fragment = &fragments->items[i];
        if (!fragment_find_files(fragment, snapshot, SIZE_MAX, error))
            return false;
        *may_be =
            (fragment->with_prefix || fragment->with_suffix) && fragment_has_its_rest(fragment);
    }
    return true;
}
