#include "measure/imports.h"
#include "cli/request/filters.h"
#include "cmdline/command.h"
#include "measure/import/import.h"
#include "query/symbols/occurrence_json.h"

static json_t *import_json(const struct import *import, const char *date)
{
    json_t *object = json_object();
    json_object_set_new(object, "name", string_json(import->name));
    json_object_set_new(object, "kind", json_string(import_kind_name(import->kind)));
    json_object_set_new(object, "format", string_json(import->format));
    json_object_set_new(object, "label", string_json(import->label));
    json_object_set_new(object, "date", json_string(date));
    json_object_set_new(object, "files", json_integer(import->files));
    json_object_set_new(object, "cost",
                        import->kind == IMPORT_PROFILE ? json_integer((json_int_t)import->cost)
                                                       : json_null());
    json_object_set_new(object, "chosen", json_boolean(import->is_chosen));
    return object;
}

static void append_import(struct output *output, const struct import *import, bool as_json)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(import->date);
    g_autofree char *date = time ? g_date_time_format_iso8601(time) : g_strdup("");
    if (as_json) {
        output_append_json(output, import_json(import, date));
        return;
    }
    g_autofree char *row =
        g_strdup_printf("%c %-8s  %-9s  %s  %s%s%s%s", import->is_chosen ? '*' : ' ',
                        import_kind_name(import->kind), import->format, date, import->name,
                        *import->label ? " (" : "", import->label, *import->label ? ")" : "");
    output_append(output, STYLE_PLAIN, slice_of(row));
    g_string_append_c(output->text, '\n');
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    const GPtrArray *chosen = arguments->values[OPTION_USE];
    const GPtrArray *removed = arguments->values[OPTION_REMOVE];
    if (!filters_check_imports(arguments, OPTION_USE, session->snapshot, error))
        return EXIT_TROUBLE;
    for (guint i = 0; chosen && i < chosen->len; i++)
        if (!import_choose(session->snapshot, chosen->pdata[i], error))
            return EXIT_TROUBLE;
    for (guint i = 0; removed && i < removed->len; i++)
        if (!import_remove(session->snapshot, removed->pdata[i], error))
            return EXIT_TROUBLE;
    if (chosen || removed)
        return EXIT_DONE;

    const import_vector *imports = measure_imports(session->snapshot, error);
    if (!imports)
        return EXIT_TROUBLE;
    for (size_t i = 0; i < imports->count; i++)
        append_import(&session->output, &imports->items[i], arguments_have(arguments, OPTION_JSON));
    return imports->count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command imports_command = {
    .name = "imports",
    .summary = "list, choose or remove imported coverage and profiles",
    .examples = "  sextant imports                * marks the chosen one of each kind\n"
                "  sextant imports --use nightly\n"
                "  sextant imports --remove perf.txt\n",
    .options = "use remove json db",
    .answer = answer,
};
