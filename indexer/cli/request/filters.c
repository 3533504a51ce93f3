#include "cli/request/filters.h"

#include "cli/output/paths.h"
#include "cmdline/spelling.h"
#include "input/read.h"
#include "measure/imports.h"
#include "measure/measures.h"
#include "preproc/dotconfig.h"
#include "snapshot/files.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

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

/* Shells complete "src" to "./src", and other programs give paths in full. The caller frees the
 * result. */
static char *from_root(const struct snapshot *snapshot, const char *filter)
{
    bool excludes = *filter == '!';
    const char *path = filter + excludes;
    const char *inside = *path == '/' && !paths_are_kept_to_index(snapshot)
                             ? path_inside(snapshot_root(snapshot), path)
                             : NULL;
    if (inside)
        path = inside;
    else if (g_str_has_prefix(path, "./") || strcmp(path, ".") == 0)
        path += path[1] ? 2 : 1;
    return g_strconcat(excludes ? "!" : *path == '!' ? "./" : "", path, NULL);
}

/* A comma separates filters, unless it is part of a path that the index has. */
static bool add_paths(GStrvBuilder *paths, struct snapshot *snapshot, const char *value,
                      GError **error)
{
    g_autofree char *filter_of_all = from_root(snapshot, value);
    const char *whole = filter_of_all + (*filter_of_all == '!');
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
        if (!**filter || strcmp(*filter, "!") == 0)
            return fail(error, ERROR_INVALID, "--path '%s' has an empty path in its list", value);
        g_autofree char *path = from_root(snapshot, *filter);
        g_strv_builder_add(paths, path);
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

bool filters_mention_unknown_paths(const struct arguments *arguments, struct snapshot *snapshot,
                                   GError **error)
{
    g_auto(GStrv) paths = NULL;
    if (!filters_paths(arguments, snapshot, &paths, error))
        return false;
    g_autoptr(file_vector) files = paths ? snapshot_files(snapshot, "", error) : NULL;
    if (files)
        files_keep_paths(files, (const char *const *)paths);
    if (files && !files->count)
        message_print("no indexed file passes --path, which starts at the root of the tree");
    return files || !paths;
}

bool filters_check_imports(const struct arguments *arguments, enum option_id option,
                           struct snapshot *snapshot, GError **error)
{
    const GPtrArray *names = arguments->values[option];
    const struct import *named[IMPORT_KIND_COUNT] = {NULL};
    for (guint i = 0; names && i < names->len; i++) {
        const struct import *import = measure_import_named(snapshot, names->pdata[i], error);
        if (!import)
            return false;
        if (named[import->kind])
            return fail(error, ERROR_INVALID, "--%s takes one %s import, but got '%s' and '%s'",
                        option_specs[option].name, import_kind_name(import->kind),
                        named[import->kind]->name, import->name);
        named[import->kind] = import;
    }
    return true;
}

bool filters_measures(const struct arguments *arguments, bool has_own_orders,
                      struct session *session, GError **error)
{
    const GPtrArray *imports = arguments->values[OPTION_IMPORT];
    if (!filters_check_imports(arguments, OPTION_IMPORT, session->snapshot, error))
        return false;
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

struct time_limit *filters_time_limit(const struct arguments *arguments, guint fallback,
                                      GError **error)
{
    enum { DEFAULT_SECONDS = 60, MAX_SECONDS = 86400 };
    guint seconds = fallback ? fallback : DEFAULT_SECONDS;
    return arguments_number(arguments, OPTION_TIME_LIMIT, 1, MAX_SECONDS, &seconds, error)
               ? time_limit_new(seconds)
               : NULL;
}

static bool read_context(const struct arguments *arguments, struct session *session, GError **error)
{
    enum { MAX_CONTEXT = 1000000 };
    if (!arguments_number(arguments, OPTION_CONTEXT, 0, MAX_CONTEXT, &session->before, error))
        return false;
    session->after = session->before;
    if (!arguments_number(arguments, OPTION_BEFORE, 0, MAX_CONTEXT, &session->before, error) ||
        !arguments_number(arguments, OPTION_AFTER, 0, MAX_CONTEXT, &session->after, error))
        return false;
    bool is_given = arguments_have(arguments, OPTION_CONTEXT) ||
                    arguments_have(arguments, OPTION_BEFORE) ||
                    arguments_have(arguments, OPTION_AFTER);
    /* To an assistant, 0 means that it wants none. */
    session->has_context =
        session->output.is_compact ? session->before || session->after : is_given;
    return true;
}

bool filters_bounds(const struct command *command, const struct arguments *arguments,
                    struct session *session, GError **error)
{
    guint limit = 0;
    session->file_limit = G_MAXUINT;
    if (!arguments_number(arguments, OPTION_LIMIT, 1, G_MAXINT, &limit, error) ||
        !arguments_number(arguments, OPTION_MAX_COUNT, 0, G_MAXINT, &session->file_limit, error) ||
        !read_context(arguments, session, error) ||
        !arguments_check_apart(arguments, OPTION_VIMGREP, OPTION_JSON, error))
        return false;
    session->as_vimgrep = arguments_have(arguments, OPTION_VIMGREP);

    bool counts = arguments_have(arguments, OPTION_COUNT_ROWS);
    if (counts && command->counts_by_file)
        session->summary = SUMMARY_COUNT;
    if (arguments_have(arguments, OPTION_FILES_WITH_MATCHES)) {
        session->summary = SUMMARY_PATH;
        session->file_limit = MIN(session->file_limit, 1);
    }
    if (session->summary && session->sort != SORT_PATH)
        return fail(error, ERROR_INVALID, "--sort orders lines, and this asks for a list of files");
    if (counts && !command->counts_by_file)
        session->bounds.limit = 0;
    else if (limit)
        session->bounds.limit = limit;
    return true;
}

static bool add_dotconfig(const char *path, GStrvBuilder *items, GError **error)
{
    enum { DOTCONFIG_BYTES_MAX = 16 << 20 };
    g_autoptr(byte_vector) bytes = byte_vector_new();
    g_autoptr(GBytes) converted = NULL;
    const char *problem =
        access(path, R_OK) != 0
            ? g_strerror(errno)
            : read_source(AT_FDCWD, path, true, DOTCONFIG_BYTES_MAX, bytes, &(struct stamp){0});
    struct slice text = {(const char *)bytes->items, bytes->count};
    if (problem || (problem = read_convert(text, NULL, &converted)))
        return fail(error, ERROR_INVALID, "cannot assume %s: %s", path, problem);
    return dotconfig_add_items(path, converted ? slice_of_gbytes(converted) : text, items, error);
}

bool filters_assumed(const struct arguments *arguments, const struct snapshot *snapshot,
                     char ***assumed, GError **error)
{
    g_auto(GStrv) given = arguments_list(arguments, OPTION_ASSUME);
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (char **item = given; *item; item++) {
        if (paths_are_kept_to_index(snapshot) || !dotconfig_is_named_by(g_strstrip(*item)))
            g_strv_builder_add(items, *item);
        else if (!add_dotconfig(*item, items, error))
            return false;
    }
    *assumed = *given ? g_strv_builder_end(items) : NULL;
    return true;
}
