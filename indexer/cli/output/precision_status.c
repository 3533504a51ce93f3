#include "cli/output/precision_status.h"

#include "query/symbols/occurrence_json.h"

#include <inttypes.h>

static bool keeps_facts(const struct unit_problem *problem)
{
    return problem->outcome == UNIT_HAS_ERRORS;
}

json_t *precision_status_json(const struct precision_status *precision)
{
    json_t *problems = json_array();
    VECTOR_FOREACH (const struct unit_problem, problem, precision->problems) {
        json_t *object = json_pack("{sosb}", "reason", string_json(problem->reason), "kept",
                                   keeps_facts(problem));
        path_json_set(object, problem->path);
        json_array_append_new(problems, object);
    }
    return json_pack("{sososIsIsIsIso}", "version", string_json(precision->version), "missing",
                     string_json(precision->missing), "units", (json_int_t)precision->units,
                     "parsed", (json_int_t)precision->parsed, "files", (json_int_t)precision->files,
                     "tokens", (json_int_t)precision->tokens, "problems", problems);
}

static double percent(int64_t part, int64_t whole)
{
    return whole ? 100.0 * (double)MIN(part, whole) / (double)whole : 0;
}

/* Takes ownership of `text`. */
static void append_line(struct output *output, char *text)
{
    output_append(output, STYLE_PLAIN, slice_of(text));
    g_string_append_c(output->text, '\n');
    g_free(text);
}

void precision_status_append(struct output *output, const struct precision_status *precision,
                             const struct index_status *status)
{
    if (precision->units == 0) {
        append_line(output,
                    g_strconcat("precise:     nothing: ",
                                precision->missing ? precision->missing
                                                   : "no compile commands or flags are in use",
                                NULL));
        return;
    }
    append_line(output, g_strdup_printf("precise:     %" PRId64 " files (%.1f%%), %" PRId64
                                        " occurrences (%.1f%%)",
                                        precision->files, percent(precision->files, status->files),
                                        precision->tokens,
                                        percent(precision->tokens, status->occurrences)));
    append_line(output, g_strdup_printf("units:       %" PRId64 ", by %s", precision->units,
                                        precision->version ? precision->version : "libclang"));
    VECTOR_FOREACH (const struct unit_problem, problem, precision->problems)
        append_line(output,
                    g_strdup_printf("%-13s%s: %s", keeps_facts(problem) ? "  errors:" : "  failed:",
                                    problem->path, problem->reason));
}
