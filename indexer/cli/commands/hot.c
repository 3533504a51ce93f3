#include "measure/hot.h"
#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/symbols/occurrence_json.h"

#include <inttypes.h>

static json_t *function_json(const struct hot_function *function, const char **hosts)
{
    json_t *object = json_object();
    json_object_set_new(object, "name", text_json(slice_of(function->name)));
    if (function->path)
        path_json_set(object, function->path);
    else
        json_object_set_new(object, "path", json_null());
    json_object_set_new(object, "line",
                        function->line && !function->is_stale ? json_integer(function->line)
                                                              : json_null());
    json_object_set_new(object, "self", json_integer((json_int_t)function->cost.self));
    json_object_set_new(object, "total", json_integer((json_int_t)function->cost.total));
    json_object_set_new(object, "stale", json_boolean(function->is_stale));
    json_object_set_new(object, "jit", json_boolean(function->is_jit));
    json_object_set_new(object, "candidates",
                        json_integer(function->path ? 1 : function->candidates));
    json_t *names = json_array();
    for (; *hosts; hosts++)
        json_array_append_new(names, text_json(slice_of(*hosts)));
    json_object_set_new(object, "inlined_into", names);
    return object;
}

static void append_note(struct output *output, const struct hot_function *function,
                        const char **hosts)
{
    enum { HOSTS_NAMED = 3 };
    g_autoptr(GString) note = g_string_new(NULL);
    if (function->candidates)
        g_string_append_printf(note, "  [%u definitions fit]", function->candidates);
    if (function->is_jit)
        g_string_append(note, "  [JIT]");
    if (function->is_stale)
        g_string_append(note, "  [stale]");
    for (size_t i = 0; hosts[i] && i <= HOSTS_NAMED; i++)
        g_string_append_printf(note, "%s%s", i ? ", " : "  [inlined into ",
                               i < HOSTS_NAMED ? hosts[i] : "...");
    g_string_append(note, *hosts ? "]" : "");
    if (note->len)
        output_append(output, STYLE_NOTE, slice_of(note->str));
}

static void append_row(struct output *output, const struct viewpoint *viewpoint, uint64_t whole,
                       const struct hot_function *function, const char **hosts)
{
    struct cost cost = function->cost;
    g_string_append_printf(output->text, "%6s %13" PRIu64 "  %6s %13" PRIu64 "  ",
                           percentage_of(cost.self, whole).text, cost.self,
                           percentage_of(cost.total, whole).text, cost.total);
    output_append(output, STYLE_PLAIN, slice_of(function->name));
    if (function->path) {
        g_autoptr(GString) place = g_string_new(NULL);
        viewpoint_path(viewpoint, function->path, place);
        if (function->line)
            g_string_append_printf(place, ":%u", function->line);
        g_string_append(output->text, "  ");
        output_append(output, STYLE_PATH, slice_of(place->str));
    }
    append_note(output, function, hosts);
    g_string_append_c(output->text, '\n');
}

static void print(struct session *session, const struct profile *profile,
                  const GPtrArray *functions, bool as_json)
{
    struct output *output = &session->output;
    if (!as_json && functions->len && session->bounds.limit) {
        g_autofree char *heading = g_strdup_printf("%20s  %20s  %s: %s", "Self", "Total",
                                                   profile->import->name, profile->import->label);
        output_append(output, STYLE_NOTE, slice_of(heading));
        g_string_append_c(output->text, '\n');
    }
    struct viewpoint viewpoint = viewpoint_of(session->snapshot);
    for (guint i = 0; i < functions->len && (!output_is_full(output) || session_flush(session));
         i++) {
        if (!session_admit_row(session))
            continue;
        g_autofree const char **hosts = profile_hosts(profile, functions->pdata[i]);
        if (as_json)
            output_append_json(output, function_json(functions->pdata[i], hosts));
        else
            append_row(output, &viewpoint, profile->import->cost, functions->pdata[i], hosts);
    }
    viewpoint_clear(&viewpoint);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct profile profile;
    g_autofree char *path = profile_load(&profile, session->snapshot, error)
                                ? paths_find_place(session->snapshot, arguments->operand, error)
                                : NULL;
    struct hot_request request = {
        path, session->covered,
        session->sort == SORT_TOTAL                                            ? HOT_BY_TOTAL
        : session->sort == SORT_PATH && arguments_have(arguments, OPTION_SORT) ? HOT_BY_PATH
                                                                               : HOT_BY_SELF};
    g_autoptr(GPtrArray) functions =
        path ? profile_functions(&profile, session->snapshot, &request, error) : NULL;
    if (functions)
        print(session, &profile, functions, arguments_have(arguments, OPTION_JSON));
    profile_release(&profile);
    return !functions ? EXIT_TROUBLE : functions->len ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command hot_command = {
    .name = "hot",
    .operand = "PATH",
    .operand_is_optional = true,
    .summary = "list the functions of a profile, costliest first",
    .description = "The costliest functions of the imported profile, with their own and total cost "
                   "and their place. `path` narrows it to a file or folder.",
    .examples = "  sextant hot\n"
                "  sextant hot src/compiler --sort total\n"
                "  sextant hot --covered partial  hot functions with branches never taken\n",
    .options = "as-indexed covered limit json db",
    .answer = answer,
};
