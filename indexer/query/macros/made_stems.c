#include "query/macros/made_stems.h"

#include "query/files.h"
#include "query/macros/macro_table.h"

enum { STEMS_MAX = 48 }; /* of each sort */

/* Where pasting may have joined two parts. */
static bool is_joint(const char *name, size_t at)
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
    /* After a prefix of one letter, as in kName, there may be no sign of a joint. */
    return (is_joint(name, start) || start == 1) && is_joint(name, end) &&
           (start == 0 || name[start] != '_') && (!name[end] || name[end - 1] != '_');
}

/* It keeps an underscore, or a letter was pasted on after it. */
static bool is_possible(const char *name, size_t start, size_t end)
{
    return is_joint(name, start) &&
           (is_joint(name, end) || (end - start > 1 && is_joint(name, end + 1)));
}

static void clear_stem(void *item)
{
    struct stem *stem = item;
    g_free(stem->prefix);
    g_free(stem->text);
    g_free(stem->suffix);
    g_clear_pointer(&stem->files, g_array_unref);
    g_clear_pointer(&stem->with_prefix, g_array_unref);
    g_clear_pointer(&stem->with_suffix, g_array_unref);
}

/* Longest first, since a longer part is likelier to be the one, and is in fewer files. */
static void add_stems(GArray *stems, const char *name, bool are_odd)
{
    size_t total = strlen(name);
    if (total > STEMS_NAME_BYTES_MAX)
        return;
    guint limit = stems->len + STEMS_MAX;
    for (size_t length = total; length > 0 && stems->len < limit; length--) {
        for (size_t start = 0, end = length; end <= total; start++, end++) {
            if (g_ascii_isdigit(name[start]) || is_usual(name, start, end) == are_odd ||
                (are_odd && !is_possible(name, start, end)))
                continue;
            struct stem stem = {g_strndup(name, start), g_strndup(name + start, length),
                                g_strdup(name + end), .is_odd = are_odd};
            g_array_append_val(stems, stem);
        }
    }
}

GArray *stems_of(const char *name)
{
    GArray *stems = g_array_new(FALSE, FALSE, sizeof(struct stem));
    g_array_set_clear_func(stems, clear_stem);
    add_stems(stems, name, false);
    add_stems(stems, name, true);
    return stems;
}

static bool find_fed(struct query *query, const char *word, GArray **files, GError **error)
{
    *files = query_files_with_word(query, word, WORD_FEEDS_MACRO, error);
    if (!*files)
        return false;
    keep_preprocessed(*files);
    file_list_sort(*files);
    return true;
}

bool stem_find_files(struct stem *stem, struct query *query, GError **error)
{
    if (!find_fed(query, stem->text, &stem->files, error))
        return false;
    return stem->files->len == 0 ||
           ((!*stem->prefix || find_fed(query, stem->prefix, &stem->with_prefix, error)) &&
            (!*stem->suffix || find_fed(query, stem->suffix, &stem->with_suffix, error)));
}

bool stem_has_its_rest(const struct stem *stem)
{
    return (!stem->with_prefix || stem->with_prefix->len) &&
           (!stem->with_suffix || stem->with_suffix->len);
}

bool query_may_be_pasted(struct query *query, const char *name, bool *may_be, GError **error)
{
    g_autoptr(GArray) stems = g_array_new(FALSE, FALSE, sizeof(struct stem));
    g_array_set_clear_func(stems, clear_stem);
    add_stems(stems, name, false);
    *may_be = false;
    for (guint i = 0; i < stems->len && !*may_be; i++) {
        struct stem *stem = &g_array_index(stems, struct stem, i);
        if (!stem_find_files(stem, query, error))
            return false;
        *may_be = (stem->with_prefix || stem->with_suffix) && stem_has_its_rest(stem);
    }
    return true;
}
