#include "measure/hot.h"
#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/symbols/occurrence_json.h"

#include <inttypes.h>

enum { CALLERS_NAMED = 3, LINES_NAMED = 3 };

static json_t *lines_json(const struct profile *profile, const struct hot_function *function)
{
    const struct function_line *lines;
    size_t count = profile_hottest_lines(profile, function, &lines);
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(count, LINES_NAMED); i++)
        json_array_append_new(list, json_pack("{sIsIsI}", "line", (json_int_t)lines[i].line, "self",
                                              (json_int_t)lines[i].cost.self, "total",
                                              (json_int_t)lines[i].cost.total));
    return list;
}

static json_t *function_json(const struct profile *profile, const struct hot_function *function,
                             const char **inlined_into)
{
    json_t *object = json_object();
    json_object_set_new(object, "name", string_json(function->name));
    if (function->path)
        path_json_set(object, function->path);
    else
        json_object_set_new(object, "path", json_null());
    json_object_set_new(object, "line",
                        function->line && !function->is_stale ? json_integer(function->line)
                                                              : json_null());
    json_object_set_new(object, "self", json_integer((json_int_t)function->cost.self));
    json_object_set_new(object, "total", json_integer((json_int_t)function->cost.total));
    if (profile->baseline) {
        json_object_set_new(object, "self_before", json_integer((json_int_t)function->before.self));
        json_object_set_new(object, "total_before",
                            json_integer((json_int_t)function->before.total));
    }
    json_object_set_new(object, "stale", json_boolean(function->is_stale));
    json_object_set_new(object, "jit", json_boolean(function->is_jit));
    json_object_set_new(object, "candidates",
                        json_integer(function->path ? 1 : function->candidates));
    json_t *names = json_array();
    for (; *inlined_into; inlined_into++)
        json_array_append_new(names, text_json(slice_of(*inlined_into)));
    json_object_set_new(object, "inlined_into", names);
    json_object_set_new(object, "hottest_lines", lines_json(profile, function));
    return object;
}

static void append_note(struct output *output, const struct profile *profile,
                        const struct hot_function *function, const char **inlined_into)
{
    g_autoptr(GString) note = g_string_new(NULL);
    if (function->candidates)
        g_string_append_printf(note, "  [%u definitions fit]", function->candidates);
    if (function->is_jit)
        g_string_append(note, "  [JIT]");
    if (function->is_stale)
        g_string_append(note, "  [stale]");
    for (size_t i = 0; inlined_into[i] && i <= CALLERS_NAMED; i++)
        g_string_append_printf(note, "%s%s", i ? ", " : "  [inlined into ",
                               i < CALLERS_NAMED ? inlined_into[i] : "...");
    g_string_append(note, *inlined_into ? "]" : "");
    const struct function_line *lines;
    size_t count = profile_hottest_lines(profile, function, &lines);
    for (size_t i = 0; i < MIN(count, LINES_NAMED); i++)
        g_string_append_printf(note, "%s%u", i ? ", " : "  [hottest at ", lines[i].line);
    g_string_append(note, count ? "]" : "");
    if (note->len)
        output_append(output, STYLE_NOTE, slice_of(note->str));
}

static void append_cost(GString *text, const struct profile *profile, uint64_t before,
                        uint64_t cost)
{
    if (profile->baseline)
        g_string_append_printf(text, "%13" PRIu64 " %13" PRIu64 " %8s  ", before, cost,
                               cost_change_of(before, cost).text);
    else
        g_string_append_printf(text, "%6s %13" PRIu64 "  ",
                               percentage_of(cost, profile->import->cost).text, cost);
}

static void append_row(struct output *output, const struct viewpoint *viewpoint,
                       const struct profile *profile, const struct hot_function *function,
                       const char **inlined_into)
{
    append_cost(output->text, profile, function->before.self, function->cost.self);
    append_cost(output->text, profile, function->before.total, function->cost.total);
    output_append(output, STYLE_PLAIN, slice_of(function->name));
    if (function->path) {
        g_autoptr(GString) place = g_string_new(NULL);
        viewpoint_path(viewpoint, function->path, place);
        if (function->line)
            g_string_append_printf(place, ":%u", function->line);
        g_string_append(output->text, "  ");
        output_append(output, STYLE_PATH, slice_of(place->str));
    }
    append_note(output, profile, function, inlined_into);
    g_string_append_c(output->text, '\n');
}

static char *heading_of(const struct profile *profile)
{
    const struct import *import = profile->import;
    if (!profile->baseline)
        return g_strdup_printf("%20s  %20s  %s: %s", "Self", "Total", import->name, import->label);
    const struct import *old = profile->baseline->import;
    return g_strdup_printf("%13s %13s %8s  %13s %13s %8s  %s to %s: %s, %s in all", "Self before",
                           "after", "change", "Total before", "after", "change", old->name,
                           import->name, import->label,
                           cost_change_of(old->cost, import->cost).text);
}

static void print(struct session *session, const struct profile *profile,
                  const GPtrArray *functions, bool as_json)
{
    struct output *output = &session->output;
    if (!as_json && functions->len && !session_only_counts(session)) {
        g_autofree char *heading = heading_of(profile);
        output_append(output, STYLE_NOTE, slice_of(heading));
        g_string_append_c(output->text, '\n');
    }
    struct viewpoint viewpoint = viewpoint_of(session->snapshot);
    for (guint i = 0; i < functions->len && (!output_is_full(output) || session_flush(session));
         i++) {
        if (!session_admit_row(session))
            continue;
        g_autofree const char **inlined_into = profile_inlined_into(profile, functions->pdata[i]);
        if (as_json)
            output_append_json(output, function_json(profile, functions->pdata[i], inlined_into));
        else
            append_row(output, &viewpoint, profile, functions->pdata[i], inlined_into);
    }
    viewpoint_clear(&viewpoint);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct profile profile;
    const char *baseline = arguments_value(arguments, OPTION_BASELINE);
    bool ok = profile_load(&profile, session->snapshot, error) &&
              (!baseline || profile_load_baseline(&profile, session->snapshot, baseline, error));
    g_autofree char *path =
        ok ? paths_find_place(session->snapshot, arguments->operand, error) : NULL;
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
                "  sextant hot --baseline before  what has become faster or slower\n"
                "  sextant hot --covered partial  hot functions with branches never taken\n",
    .options = "as-indexed baseline covered limit json db",
    .answer = answer,
};
