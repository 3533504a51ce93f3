#include "input/excludes.h"

#include "config/settings.h"
#include "input/ignore.h"
#include "util/path.h"
#include "util/vector.h"

struct exclude {
    const char *pattern; /* as it was given */
    bool is_negated, has_matched;
    struct ignore_list *readings;
};

struct excludes {
    VECTOR(struct exclude) list;
    bool skips_dotfiles;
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
}

struct excludes *excludes_new(const char *const *patterns, const char *root, bool skips_dotfiles)
{
    struct excludes *excludes = g_new0(struct excludes, 1);
    excludes->skips_dotfiles = skips_dotfiles;
    for (; patterns && *patterns; patterns++) {
        g_autofree char *copy = g_strdup(*patterns);
        const char *pattern = settings_trim(copy);
        struct exclude *exclude = vector_push(&excludes->list);
        *exclude = (struct exclude){
            .pattern = *patterns, .is_negated = *pattern == '!', .readings = ignore_list_new()};
        add_pattern(exclude, pattern + exclude->is_negated, root);
        /* A name may really start or end with a blank. */
        if (strcmp(pattern, *patterns) != 0 && !exclude->is_negated)
            add_reading(exclude->readings, *patterns, root);
    }
    return excludes;
}

void excludes_free(struct excludes *excludes)
{
    VECTOR_FOREACH (struct exclude, exclude, &excludes->list)
        ignore_list_free(exclude->readings);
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

bool excludes_match_name(const struct excludes *excludes, const char *name)
{
    static const char *const ours[] = {".sextant", "GTAGS", "GRTAGS", "GPATH", "cscope.out", NULL};
    return name_is_version_control(name) || g_strv_contains(ours, name) ||
           (excludes->skips_dotfiles && *name == '.');
}

bool excludes_cover(struct excludes *excludes, const char *path)
{
    g_autofree char *part = g_strdup(path);
    for (char *end = part + strlen(part); end; end = strrchr(part, '/')) {
        bool is_folder = *end == '/';
        *end = 0;
        if (excludes_match_name(excludes, path_name(part)) ||
            excludes_match(excludes, part, is_folder))
            return true;
    }
    return false;
}

void excludes_list_unmatched(const struct excludes *excludes, GPtrArray *unmatched)
{
    VECTOR_FOREACH (const struct exclude, exclude, &excludes->list)
        if (!exclude->has_matched && !exclude->is_negated)
            g_ptr_array_add(unmatched, (char *)exclude->pattern);
}
