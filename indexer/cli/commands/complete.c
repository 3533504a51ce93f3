#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/symbols/names.h"
#include "query/symbols/occurrence_json.h"

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    g_autoptr(GPtrArray) names =
        query_complete(session->snapshot, arguments->operand, WORD_NAME, 0, error);
    if (!names)
        return EXIT_TROUBLE;

    struct output *output = &session->output;
    for (guint i = 0; i < names->len; i++) {
        if (!session_admit_row(session))
            continue;
        struct slice name = slice_of(names->pdata[i]);
        if (arguments_have(arguments, OPTION_JSON)) {
            output_append_json(output, json_pack("{so}", "name", text_json(name)));
        } else {
            output_append(output, STYLE_PLAIN, name);
            g_string_append_c(output->text, '\n');
        }
        if (output_is_full(output) && !session_flush(session))
            break;
    }
    return names->len > 0 ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command complete_command = {
    .name = "complete",
    .operand = "PREFIX",
    .withheld = OFFERED_IN_MCP,
    .summary = "list the names that start with a prefix",
    .examples = "  sextant complete mutex_\n"
                "  sextant complete '' | wc -l\n",
    .options = "project rev limit json db",
    .answer = answer,
};
