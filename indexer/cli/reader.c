#include "cli/reader.h"

#include "cli/command.h"
#include "cli/filters.h"
#include "cli/index_location.h"
#include "query/files.h"
#include "query/projects.h"
#include "query/status.h"

static bool choose_projects(struct query *query, const struct arguments *arguments, GError **error)
{
    const GPtrArray *values = arguments->values[OPTION_PROJECT];
    return !values || query_choose_projects(query, (const char *const *)values->pdata, error);
}

static bool choose_types(struct query *query, const struct arguments *arguments, GError **error)
{
    g_auto(GStrv) types = arguments_list(arguments, OPTION_TYPE);
    return query_choose_types(query, (const char *const *)types, error);
}

enum exit_status reader_run(const struct command *command, const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *index_path = index_locate(arguments_value(arguments, OPTION_DB), &error);
    if (!index_path)
        return message_error(error);

    struct reader reader = {.index_path = index_path, .query = query_new(index_path)};
    if (command->admits_unfinished)
        query_admit_unfinished(reader.query);
    output_open(&reader.output);
    enum exit_status status = EXIT_TROUBLE;
    if (query_begin(reader.query, &error) && choose_projects(reader.query, arguments, &error) &&
        choose_types(reader.query, arguments, &error) &&
        (!command_takes(command, OPTION_IMPORT) ||
         filters_measures(arguments, command->options & BIT(OPTION_SORT), &reader, &error)))
        status = command->answer(&reader, arguments, &error);
    if (status != EXIT_TROUBLE && !error && !query_confirm(reader.query, &error))
        status = EXIT_TROUBLE;
    query_end(reader.query);
    query_free(reader.query);

    if (error)
        message_error(error);
    return output_close(&reader.output, status);
}

bool reader_flush(struct reader *reader)
{
    query_pause(reader->query);
    return output_flush(&reader->output);
}
