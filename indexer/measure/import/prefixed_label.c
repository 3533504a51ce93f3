#include "measure/import/prefixed_label.h"

bool language_has_labels(enum language language)
{
    return language == LANGUAGE_ASSEMBLY || language_is_dynasm(language);
}

bool definition_is_label(struct source *source, const struct hit *definition)
{
    if (source_language(source) == LANGUAGE_ASSEMBLY || definition->heads_function)
        return true;
    struct slice line = source_line_at(source, definition->offset).text;
    return memchr(line.data, '|', line.length) != NULL;
}

unsigned label_weight(const char *label, enum language language)
{
    /* DynASM makes no symbols itself, so a program that does is free to name them. */
    return language_is_dynasm(language) && strchr(label, '_') ? PREFIX_WEIGHT_MIN : 1;
}

static bool has_word(const char *path, const char *word)
{
    for (const char *at = path; *word && (at = strstr(at, word)); at++)
        if ((at == path || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(word)]))
            return true;
    return false;
}

bool path_names_machine(const char *path, const char *machine)
{
    static const char *const aliases[][2] = {
        {"x86_64", "x64"},    {"x86_64", "amd64"}, {"i?86", "x86"},     {"i?86", "i386"},
        {"aarch64", "arm64"}, {"armv*", "arm"},    {"ppc*", "powerpc"}, {"ppc64*", "ppc64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_pattern_match_simple(aliases[i][0], machine) && has_word(path, aliases[i][1]))
            return true;
    return has_word(path, machine);
}
