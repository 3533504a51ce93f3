#include "cli/request/filters.h"

#include "cmdline/spelling.h"
#include "measure/imports.h"
#include "measure/measures.h"
#include "snapshot/files.h"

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
static bool add_paths(GStrvBuilder *paths, struct snapshot *snapshot, const char *value,
                      GError **error)
{
    const char *whole = without_dot(value);
    bool is_list = strchr(whole, ',') != NULL;
    if (is_list) {
        g_autofree char *prefix = g_strndup(whole, strcspn(whole, "*?["));
        g_autoptr(file_vector) files = snapshot_files(snapshot, prefix, error);
        if (!files)
            return false;
        for (size_t i = 0; i < files->count && is_list; i++)
            is_list = !path_filter_matches(whole, files->items[i].path);
    }
    g_auto(GStrv) filters = g_strsplit(value, ",", is_list ? -1 : 1);
    for (char **filter = filters; *filter; filter++) {
        if (!**filter)
            return fail(error, ERROR_INVALID, "--path '%s' has an empty path in its list", value);
        g_strv_builder_add(paths, without_dot(*filter));
    }
    return true;
}

bool filters_paths(const struct arguments *arguments, struct snapshot *snapshot, char ***paths,
                   GError **error)
{
    const GPtrArray *values = arguments->values[OPTION_PATH];
    if (!values)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < values->len; i++)
        if (!add_paths(builder, snapshot, values->pdata[i], error))
            return false;
    *paths = g_strv_builder_end(builder);
    return true;
}

bool filters_measures(const struct arguments *arguments, bool has_own_orders,
                      struct session *session, GError **error)
{
    const GPtrArray *imports = arguments->values[OPTION_IMPORT];
    for (guint i = 0; imports && i < imports->len; i++)
        if (!measure_use_import(session->snapshot, imports->pdata[i], error))
            return false;
    const char *orders[] = {[SORT_PATH] = "path", [SORT_HOT] = "hot", [SORT_TOTAL] = "total", NULL};
    unsigned sorts = 0;
    if (!parse_set(arguments, OPTION_COVERED, (const char **)covered_names, &session->covered,
                   error) ||
        (!has_own_orders && !parse_set(arguments, OPTION_SORT, orders, &sorts, error)))
        return false;
    if (sorts & (sorts - 1))
        return fail(error, ERROR_INVALID, "--sort takes one order");
    session->sort = sorts ? (enum sort)g_bit_nth_lsf(sorts, -1) : SORT_PATH;
    return measure_check_available(session->snapshot, session->covered, session->sort != SORT_PATH,
                                   error);
}

struct time_limit *filters_time_limit(const struct arguments *arguments, GError **error)
{
    enum { DEFAULT_SECONDS = 60, MAX_SECONDS = 86400 };
    guint seconds = DEFAULT_SECONDS;
    return arguments_number(arguments, OPTION_TIME_LIMIT, 1, MAX_SECONDS, &seconds, error)
               ? time_limit_new(seconds)
               : NULL;
}

enum { MAX_CONTEXT = 1000000 };

bool context_read(const struct arguments *arguments, struct line_listing *listing, GError **error)
{
    listing->as_json = arguments_have(arguments, OPTION_JSON);
    if (!arguments_number(arguments, OPTION_CONTEXT, 0, MAX_CONTEXT, &listing->before, error))
        return false;
    listing->after = listing->before;
    return arguments_number(arguments, OPTION_BEFORE, 0, MAX_CONTEXT, &listing->before, error) &&
           arguments_number(arguments, OPTION_AFTER, 0, MAX_CONTEXT, &listing->after, error);
}
