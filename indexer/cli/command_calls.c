/* `callers` and `callees`. */
#include "cli/call_listing.h"
#include "cli/name_lookup.h"
#include "query/measured_calls.h"

enum { DEPTH_MAX = 100 };

static enum exit_status print(struct reader *reader, const struct arguments *arguments,
                              const struct call_graph *graph, enum call_direction direction,
                              GError **error)
{
    if (graph->sites.count == 0) {
        query_pause(reader->query);
        if (reader->output.is_terminal)
            message_print("no calls %s '%s' are known", direction == CALLERS ? "of" : "in",
                          graph->nodes.items->name);
        return EXIT_NOTHING_FOUND;
    }
    if (!arguments_have(arguments, OPTION_DOT) && !arguments_have(arguments, OPTION_TREE))
        return call_listing_sites(reader, graph, arguments_have(arguments, OPTION_JSON), error);
    g_autoptr(GArray) calls = calls_measure(reader->query, graph, error);
    if (!calls)
        return EXIT_TROUBLE;
    if (arguments_have(arguments, OPTION_DOT))
        call_listing_dot(reader, graph, calls, direction);
    else
        call_listing_tree(reader, graph, calls);
    return EXIT_DONE;
}

static bool read_options(const struct arguments *arguments, guint64 *depth, GError **error)
{
    const char *text = arguments_value(arguments, OPTION_DEPTH);
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, DEPTH_MAX, depth, NULL))
        return fail(error, ERROR_INVALID, "--depth needs a number from 1 to %d, but got '%s'",
                    DEPTH_MAX, text);
    if ((arguments_have(arguments, OPTION_DOT) || arguments_have(arguments, OPTION_TREE)) &&
        (arguments_have(arguments, OPTION_COVERED) || arguments_have(arguments, OPTION_SORT)))
        return fail(error, ERROR_INVALID,
                    "--covered and --sort are for lists, not --tree or --dot");
    int forms = arguments_have(arguments, OPTION_DOT) + arguments_have(arguments, OPTION_TREE) +
                arguments_have(arguments, OPTION_JSON);
    return forms <= 1 || fail(error, ERROR_INVALID, "give only one of --tree, --dot and --json");
}

static enum exit_status answer(struct reader *reader, const struct arguments *arguments,
                               enum call_direction direction, GError **error)
{
    guint64 depth = 1;
    struct name_request named = {0};
    struct call_graph graph = {0};
    enum exit_status status = EXIT_TROUBLE;
    if (read_options(arguments, &depth, error) &&
        name_request_read(&named, reader->query, arguments, error) &&
        query_calls(reader->query, &named.request, direction, (unsigned)depth, &graph, error))
        status = print(reader, arguments, &graph, direction, error);
    call_graph_release(&graph);
    name_request_clear(&named);
    return status;
}

static enum exit_status answer_callers(struct reader *reader, const struct arguments *arguments,
                                       GError **error)
{
    return answer(reader, arguments, CALLERS, error);
}

static enum exit_status answer_callees(struct reader *reader, const struct arguments *arguments,
                                       GError **error)
{
    return answer(reader, arguments, CALLEES, error);
}

#define CALL_OPTIONS                                                                      \
    ((NAME_LOOKUP_OPTIONS & ~BIT(OPTION_ASSUME)) | BIT(OPTION_DEPTH) | BIT(OPTION_TREE) | \
     BIT(OPTION_DOT))

const struct command callers_command = {
    .name = "callers",
    .operand = "NAME",
    .summary = "list the calls of a function or macro",
    .examples = "  sextant callers kfree --path mm/\n"
                "  sextant callers Compiler::Optimize --depth 3 --tree\n",
    .options = CALL_OPTIONS,
    .answer = answer_callers,
};

const struct command callees_command = {
    .name = "callees",
    .operand = "NAME",
    .summary = "list the calls that a function or macro makes",
    .examples = "  sextant callees start_kernel\n"
                "  sextant callees main --depth 2 --dot | dot -Tsvg > calls.svg\n",
    .options = CALL_OPTIONS,
    .answer = answer_callees,
};
