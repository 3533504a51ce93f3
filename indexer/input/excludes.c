#include "input/excludes.h"

#include "util/path.h"
#include "config/settings.h"
#include "util/vector.h"
#include "input/ignore.h"

struct exclude {
    const char *pattern; /* as it was given */
    bool is_negated, has_matched;
    struct ignore_list *readings;
    /* What else it may have been meant to match, in lower case; and the first such path. */
    struct ignore_list *near_readings;
    char *near_path;
};

struct excludes {
    VECTOR(struct exclude) list;
};

/* `pattern` with each match of `regex` replaced. The caller owns it. */
static char *replaced(const char *pattern, const char *regex, const char *replacement)
{
    g_autoptr(GRegex) compiled = g_regex_new(regex, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(compiled, pattern, -1, 0, replacement, 0, NULL);
}

/* Reads `./a//b/.` as `/a/b/`, and a path that starts with the root as one from there. */
static void add_reading(struct ignore_list *list, const char *pattern, const char *root)
{
    g_autofree char *plain = replaced(pattern, "(?:^\\./|/)(?:\\.?/)*(?:\\.$)?", "/");
    g_autofree char *escaped = g_strconcat(*plain == '#' || *plain == '!' ? "\\" : "", plain, NULL);
    ignore_list_add(list, escaped);
    const char *inside = path_inside(root, plain);
    if (inside && inside > plain && *inside)
        ignore_list_add(list, inside - 1);
}

/* Adds `*.key` and `*.pem` for `*.{key,pem}`, and each item of a list such as `a, b`. */
static void add_near_readings(struct ignore_list *list, const char *pattern, const char *root)
{
    g_auto(GStrv) around = g_regex_split_simple("^(.*?)[{(](.*?)[})]", pattern, G_REGEX_RAW, 0);
    bool has_group = g_strv_length(around) == 4;
    g_auto(GStrv) items = g_regex_split_simple("(?:(?<!\\\\)[\\s,;|#\"']|\\xc2?\\xa0|//)+",
                                               has_group ? around[2] : pattern, G_REGEX_RAW, 0);
    for (char **item = items; *item; item++) {
        g_autofree char *whole =
            has_group ? g_strconcat(around[1], *item, around[3], NULL) : g_strdup(*item);
        /* `*,v` does not mean `*`. */
        if (strpbrk(*item, G_CSET_a_2_z G_CSET_DIGITS))
            add_reading(list, whole, root);
    }
}

static void add_pattern(struct exclude *exclude, const char *pattern, const char *root)
{
    add_reading(exclude->readings, pattern, root);
    /* An accent is part of its letter on most systems, and follows it on macOS. */
    for (int i = 0; i < 2 && !g_str_is_ascii(pattern) && g_utf8_validate(pattern, -1, NULL); i++) {
        g_autofree char *form =
            g_utf8_normalize(pattern, -1, i ? G_NORMALIZE_NFC : G_NORMALIZE_NFD);
        add_reading(exclude->readings, form, root);
    }
    /* A backslash is an escape, or what Windows writes for a slash. */
    g_autofree char *slashed = replaced(pattern, "\\\\+(?![ #!\\[\\],])", "/");
    if (!exclude->is_negated && strcmp(slashed, pattern) != 0)
        add_reading(exclude->readings, slashed, root);
    if (exclude->is_negated)
        return;

    g_autofree char *lower = g_ascii_strdown(slashed, -1);
    add_near_readings(exclude->near_readings, lower, root);
    g_autofree char *blanks = replaced(lower, "\\xc2\\xa0", " ");
    add_reading(exclude->near_readings, blanks, root);
    /* As a path from the folder above the root. */
    g_autofree char *name = g_ascii_strdown(path_name(root), -1);
    const char *below = path_inside(name, lower + strspn(lower, "./"));
    if (*name && below && strpbrk(below, G_CSET_a_2_z))
        add_reading(exclude->near_readings, below - 1, root);
    /* As a regular expression, such as `.*\.key$`. */
    g_autofree char *glob = replaced(pattern, "^\\^|\\$$|\\.(?=\\*)|\\\\(?=\\.)", "");
    if (strpbrk(pattern, "^$\\") && strpbrk(glob, G_CSET_a_2_z))
        add_reading(exclude->near_readings, glob, root);
}

struct excludes *excludes_new(const char *const *patterns, const char *root)
{
    struct excludes *excludes = g_new0(struct excludes, 1);
    for (; patterns && *patterns; patterns++) {
        g_autofree char *copy = g_strdup(*patterns);
        const char *pattern = settings_trim(copy);
        struct exclude *exclude = vector_push(&excludes->list);
        *exclude = (struct exclude){.pattern = *patterns,
                                    .is_negated = *pattern == '!',
                                    .readings = ignore_list_new(),
                                    .near_readings = ignore_list_new()};
        add_pattern(exclude, pattern + exclude->is_negated, root);
        /* A name may really start or end with a blank. */
        if (strcmp(pattern, *patterns) != 0 && !exclude->is_negated)
            add_reading(exclude->readings, *patterns, root);
    }
    return excludes;
}

void excludes_free(struct excludes *excludes)
{
    VECTOR_FOREACH (struct exclude, exclude, &excludes->list) {
        ignore_list_free(exclude->readings);
        ignore_list_free(exclude->near_readings);
        g_free(exclude->near_path);
    }
    vector_release(&excludes->list);
    g_free(excludes);
}

const char *excludes_match(struct excludes *excludes, const char *path, bool is_folder)
{
    const char *pattern = NULL;
    VECTOR_FOREACH (struct exclude, exclude, &excludes->list) {
        if (!ignore_list_match(exclude->readings, path, is_folder))
            continue;
        exclude->has_matched = true;
        pattern = exclude->is_negated ? NULL : exclude->pattern;
    }
    return pattern;
}

void excludes_note_kept(struct excludes *excludes, const char *path, bool is_folder)
{
    g_autofree char *lower = excludes->list.count ? g_ascii_strdown(path, -1) : NULL;
    VECTOR_FOREACH (struct exclude, exclude, &excludes->list)
        if (!exclude->has_matched && !exclude->near_path &&
            ignore_list_match(exclude->near_readings, lower, is_folder))
            exclude->near_path = g_strdup(path);
}

bool excludes_check(const struct excludes *excludes, GPtrArray *unmatched, GError **error)
{
    VECTOR_FOREACH (const struct exclude, exclude, &excludes->list) {
        if (exclude->has_matched || exclude->is_negated)
            continue;
        if (exclude->near_path)
            return fail(error, ERROR_INVALID,
                        "the exclude pattern '%s' matches nothing, but seems meant for %s; give "
                        "one gitignore pattern at a time, from the root and in the letter case of "
                        "the name, or remove it",
                        exclude->pattern, exclude->near_path);
        g_ptr_array_add(unmatched, (char *)exclude->pattern);
    }
    return true;
}
