/* Terms about a file as a whole: path:, ext:, type: and project:. */
#include "query/files/typed_path.h"
#include "query/search/term.h"
#include "snapshot/narrowing.h"
#include "util/path.h"

#include <fnmatch.h>

/* OpenGrok's names for files that are text to us. */
static const struct {
    const char *name, *extensions;
} text_types[] = {
    {"csharp", "cs"}, {"fortran", "f,f90,f95"}, {"json", "json"},     {"perl", "pl,pm"},
    {"ruby", "rb"},   {"xml", "xml,html"},      {"yaml", "yaml,yml"},
};

/* `list` has commas between extensions, which may start with their dot. */
static bool has_extension(const char *path, const char *list)
{
    struct slice name = slice_of(path_name(path));
    while (*list) {
        list += strspn(list, ".,");
        size_t length = strcspn(list, ",");
        if (length && length < name.length) {
            const char *end = name.data + name.length - length;
            if (end[-1] == '.' && g_ascii_strncasecmp(end, list, length) == 0)
                return true;
        }
        list += length;
    }
    return false;
}

static bool prepare_path(struct term *term, struct search_place *fault, GError **error)
{
    const struct clause *clause = term->clause;
    bool is_pattern = clause->form == FORM_REGEX || clause->form == FORM_WILDCARD;
    if (clause->field == SEARCH_EXT)
        return !is_pattern ||
               fail_at(fault, clause->place, error, "ext: takes a list, such as c,h");
    struct clause tidied = *clause;
    if (clause->form != FORM_REGEX) {
        term->path = typed_path_parse(clause->text, is_pattern);
        /* A name may really hold a backslash, or end like a line number. */
        if (clause->form == FORM_QUOTED) {
            g_free(term->path.path);
            term->path.path = g_strdup(clause->text + (*clause->text == '/'));
            term->path.is_rooted = *clause->text == '/';
        }
        tidied.text = term->path.path;
    }
    if (clause->form == FORM_WILDCARD && g_str_has_suffix(tidied.text, "/")) {
        term->path.path = g_strconcat(tidied.text, "*", NULL);
        g_free(tidied.text);
    }
    if (clause->form == FORM_WILDCARD)
        return true;
    unsigned flags = term->path.is_rooted ? REGEX_AT_START : 0;
    term->regex = term_compile(term, &tidied, "", flags, fault, error);
    return term->regex != NULL;
}

/* A glob may start at any folder, or after a slash at the root; it may end at a folder too. */
static bool glob_matches(const struct term *term, const char *path)
{
    const char *glob = term->path.path;
    int flags = FNM_LEADING_DIR | (term->ignores_case ? FNM_CASEFOLD : 0);
    if (term->path.is_rooted || *glob == '*')
        return fnmatch(glob, path, flags) == 0;
    for (const char *slash; fnmatch(glob, path, flags) != 0; path = slash + 1)
        if (!(slash = strchr(path, '/')))
            return false;
    return true;
}

static bool path_matches(const struct term *term, struct regex_matcher *matcher, const char *path)
{
    const struct clause *clause = term->clause;
    if (clause->field == SEARCH_EXT)
        return has_extension(path, clause->text);
    if (clause->form == FORM_WILDCARD)
        return glob_matches(term, path);
    return regex_matches(term->regex, matcher, slice_of(path));
}

static bool judge_path(struct term *term, const uint8_t *within, GError **error G_GNUC_UNUSED)
{
    enum { FILES_PER_CLOCK_CHECK = 256 };
    const struct catalogue *catalogue = term->context->catalogue;
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(term->context->deadline);
    bool gave_up = false;
    for (uint32_t number = 0; number < catalogue->count; number++) {
        gave_up |= number % FILES_PER_CLOCK_CHECK == 0 && search_context_is_late(term->context);
        if (within[number] == VERDICT_NO)
            continue;
        bool matches = !gave_up && path_matches(term, matcher, catalogue->files[number].path);
        gave_up |= regex_gave_up(matcher);
        term->verdicts[number] = gave_up ? VERDICT_MAYBE : matches ? VERDICT_YES : VERDICT_NO;
    }
    if (gave_up)
        term->context->is_cut_short = true;
    return true;
}

const struct term_type path_term = {.prepare = prepare_path, .judge = judge_path};

static bool is_type(const struct term *term, const char *name)
{
    return g_ascii_strcasecmp(term->clause->text, name) == 0;
}

static const char *extensions_of_type(const struct term *term)
{
    for (size_t i = 0; i < G_N_ELEMENTS(text_types); i++)
        if (is_type(term, text_types[i].name))
            return text_types[i].extensions;
    return NULL;
}

static bool prepare_type(struct term *term, struct search_place *fault, GError **error)
{
    if (languages_of_type(term->clause->text) || extensions_of_type(term))
        return true;
    g_autofree char *languages = language_list();
    g_autoptr(GString) names = g_string_new(languages);
    for (size_t i = 0; i < G_N_ELEMENTS(text_types); i++)
        g_string_append_printf(names, ", %s", text_types[i].name);
    return fail_at(fault, term->clause->place, error,
                   "type: takes %s; for others, try ext:", names->str);
}

static bool judge_type(struct term *term, const uint8_t *within, GError **error G_GNUC_UNUSED)
{
    const struct catalogue *catalogue = term->context->catalogue;
    const char *extensions = extensions_of_type(term);
    uint64_t languages = languages_of_type(term->clause->text);
    for (uint32_t number = 0; number < catalogue->count; number++) {
        const struct indexed_file *file = &catalogue->files[number];
        if (within[number] != VERDICT_NO &&
            (languages ? languages & BIT(file->language) : has_extension(file->path, extensions)))
            term->verdicts[number] = VERDICT_YES;
    }
    return true;
}

const struct term_type type_term = {.prepare = prepare_type, .judge = judge_type};

static bool prepare_project(struct term *term, struct search_place *fault, GError **error)
{
    term->projects = snapshot_narrow(snapshot_whole(term->context->snapshot),
                                     (const char *[]){term->clause->text, NULL}, NULL, error);
    if (!term->projects)
        *fault = term->clause->place;
    return term->projects != NULL;
}

static bool judge_project(struct term *term, const uint8_t *within, GError **error G_GNUC_UNUSED)
{
    const struct catalogue *catalogue = term->context->catalogue;
    for (uint32_t number = 0; number < catalogue->count; number++)
        if (within[number] != VERDICT_NO &&
            snapshot_admits(term->projects, &catalogue->files[number]))
            term->verdicts[number] = VERDICT_YES;
    return true;
}

const struct term_type project_term = {.prepare = prepare_project, .judge = judge_project};
