#include "cli/filters.h"

#include "cli/spelling.h"
#include "query/files.h"
#include "query/measured/imports.h"
#include "query/measured/measures.h"

/* Adds to `set` the BIT of each word's place in `names`, which ends with NULL. */
static bool add_words(const char *list, enum option_id option, const char **names, unsigned *set,
                      GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        unsigned place = 0;
        while (names[place] && strcmp(names[place], *word) != 0)
            place++;
        if (names[place]) {
            *set |= BIT(place);
            continue;
        }
        const char *what = option_specs[option].name;
        const char *nearest = spelling_nearest(*word, names, place);
        if (nearest)
            return fail(error, ERROR_INVALID, "unknown %s '%s'; did you mean '%s'?", what, *word,
                        nearest);
        g_autofree char *known = g_strjoinv(", ", (char **)names);
        return fail(error, ERROR_INVALID, "unknown %s '%s'; choose from %s", what, *word, known);
    }
    return true;
}

static bool parse_set(const struct arguments *arguments, enum option_id option, const char **names,
                      unsigned *set, GError **error)
{
    const GPtrArray *lists = arguments->values[option];
    *set = 0;
    for (guint i = 0; lists && i < lists->len; i++)
        if (!add_words(lists->pdata[i], option, names, set, error))
            return false;
    return true;
}

bool filters_kinds(const struct arguments *arguments, unsigned *kinds, GError **error)
{
    enum { FIRST_KIND = KIND_UNKNOWN + 1 };
    const char *names[KIND_COUNT] = {NULL};
    for (int kind = FIRST_KIND; kind < KIND_COUNT; kind++)
        names[kind - FIRST_KIND] = kind_name(kind);
    bool ok = parse_set(arguments, OPTION_KIND, names, kinds, error);
    *kinds <<= FIRST_KIND;
    return ok;
}

bool filters_access(const struct arguments *arguments, unsigned *access, GError **error)
{
    const char *names[ACCESS_COUNT + 1] = {NULL};
    for (unsigned bit = 0; bit < ACCESS_COUNT; bit++)
        names[bit] = access_name(BIT(bit));
    return parse_set(arguments, OPTION_ACCESS, names, access, error);
}

/* Shells complete "src" to "./src". */
static const char *without_dot(const char *filter)
{
    return g_str_has_prefix(filter, "./") ? filter + 2 : strcmp(filter, ".") == 0 ? "" : filter;
}

/* A comma separates filters, unless it is part of a path that the index has. */
static bool add_paths(GStrvBuilder *paths, struct query *query, const char *value, GError **error)
{
    const char *whole = without_dot(value);
    bool is_list = strchr(whole, ',') != NULL;
    if (is_list) {
        g_autofree char *prefix = g_strndup(whole, strcspn(whole, "*?["));
        g_autoptr(GArray) files = query_files(query, prefix, error);
        if (!files)
            return false;
        for (guint i = 0; i < files->len && is_list; i++)
            is_list = !query_path_matches(whole, g_array_index(files, struct indexed_file, i).path);
    }
    g_auto(GStrv) filters = g_strsplit(value, ",", is_list ? -1 : 1);
    for (char **filter = filters; *filter; filter++) {
        if (!**filter)
            return fail(error, ERROR_INVALID, "--path '%s' has an empty path in its list", value);
        g_strv_builder_add(paths, without_dot(*filter));
    }
    return true;
}

bool filters_paths(const struct arguments *arguments, struct query *query, char ***paths,
                   GError **error)
{
    const GPtrArray *values = arguments->values[OPTION_PATH];
    if (!values)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < values->len; i++)
        if (!add_paths(builder, query, values->pdata[i], error))
            return false;
    *paths = g_strv_builder_end(builder);
    return true;
}

bool filters_measures(const struct arguments *arguments, bool has_own_orders, struct reader *reader,
                      GError **error)
{
    const GPtrArray *imports = arguments->values[OPTION_IMPORT];
    for (guint i = 0; imports && i < imports->len; i++)
        if (!query_use_import(reader->query, imports->pdata[i], error))
            return false;
    const char *orders[] = {[SORT_PATH] = "path", [SORT_HOT] = "hot", [SORT_TOTAL] = "total", NULL};
    unsigned sorts = 0;
    if (!parse_set(arguments, OPTION_COVERED, (const char **)covered_names, &reader->covered,
                   error) ||
        (!has_own_orders && !parse_set(arguments, OPTION_SORT, orders, &sorts, error)))
        return false;
    if (sorts & (sorts - 1))
        return fail(error, ERROR_INVALID, "--sort takes one order");
    reader->sort = sorts ? (enum sort)g_bit_nth_lsf(sorts, -1) : SORT_PATH;
    return query_check_measured(reader->query, reader->covered, reader->sort != SORT_PATH, error);
}
